package api

import (
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
)

// mountReference serves /openapi.json and /docs. Each is built when first asked for, to keep start-up quick.
func (s *Server) mountReference(mux *http.ServeMux, routes []route) {
	serve := func(path, mediaType string, render func(*reference) ([]byte, error)) {
		build := sync.OnceValues(func() ([]byte, error) {
			described, err := describe(routes, s.Version, s.View.PublicURL)
			if err != nil {
				return nil, err
			}
			return render(described)
		})
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			body, err := build()
			if err != nil {
				WriteError(w, r, err)
				return
			}
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Content-Security-Policy", docsPolicy())
			_, _ = w.Write(body) // a client that has gone needs no answer
		})
	}
	serve("/openapi.json", jsonType, func(described *reference) ([]byte, error) { return json.Marshal(described.OpenAPI) })
	serve("/docs", "text/html; charset=utf-8", renderDocs)
}
