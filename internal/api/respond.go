package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/observe"
)

const (
	jsonType    = "application/json"
	problemType = fault.ReportType
)

// Error is the body of every refusal and failure.
type Error fault.Report

// WriteError answers with an error's code and words. Its cause goes only to the log.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	refusal := fault.From(err)
	observe.Refused(r.Context(), refusal)
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(refusal.RetryAfter/time.Second)))
	}
	if refusal.Code == fault.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	// Plain strings and numbers always marshal, once invalid UTF-8 is let through as U+FFFD.
	body, _ := json.Marshal(refusal.Report(), jsontext.AllowInvalidUTF8(true))
	writeJSON(w, refusal.Status(), problemType, body)
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, body []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
