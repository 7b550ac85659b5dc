package main

import "net/http"

type dashboardCommands struct{}

func (n *node) mountWeb(mux *http.ServeMux) {}

// dashboardLink returns a link that signs in once with an API key.
func (n *node) dashboardLink(keyID string) string { return n.flags.PublicURL + "/" }
