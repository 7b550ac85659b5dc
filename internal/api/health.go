package api

import (
	"net/http"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/observe"
)

// MountHealth adds the probes, which every role serves and which need no key.
func (s *Server) MountHealth(mux *http.ServeMux) {
	healthy := []byte(`{"status":"ok"}`)
	mux.HandleFunc("GET "+observe.LivenessPath, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, jsonType, healthy)
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		err := s.DB.Read(r.Context()).Ping()
		if s.Serving.Err() != nil {
			err = fault.New(fault.Overloaded, "This node is stopping.")
		}
		if err != nil {
			WriteError(w, r, err)
			return
		}
		writeJSON(w, http.StatusOK, jsonType, healthy)
	})
}
