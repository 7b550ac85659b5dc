package mail

import (
	"testing"
	"time"
)

func TestTLSIsRequiredExceptOnLoopback(t *testing.T) {
	for _, test := range []struct {
		host string
		port int
		want Security
	}{
		{"smtp.example.com", 587, StartTLS}, {"smtp.example.com", 25, StartTLS}, {"10.0.0.1", 25, StartTLS},
		{"localhost.example.com", 25, StartTLS}, {"smtp.example.com", 465, Implicit},
		{"localhost", 25, None}, {"127.0.0.1", 1025, None}, {"::1", 25, None},
	} {
		server := Server{Host: test.host, Port: test.port, Security: Auto, User: "shop", Password: "secret", Timeout: time.Second}
		if got, err := server.security(), server.Check(); got != test.want || err != nil {
			t.Errorf("%s port %d gave %s and %v", test.host, test.port, got, err)
		}
		if server.Security = None; (server.Check() == nil) != (test.want == None) {
			t.Errorf("a password in the clear to %s gave %v", test.host, server.Check())
		}
	}
}

func TestScrubHidesEachFormOfThePassword(t *testing.T) {
	got := Server{User: "shop", Password: "secret"}.scrub("535 secret, c2VjcmV0, AHNob3AAc2VjcmV0")
	if got != "535 [password], [password], [password]" {
		t.Error(got)
	}
}
