package api

import "net/http"

// mountReference serves /openapi.json and /docs.
func (s *Server) mountReference(mux *http.ServeMux, routes []route) {}
