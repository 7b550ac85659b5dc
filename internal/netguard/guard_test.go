package netguard

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func allowing(network string) Guard { return Guard{[]netip.Prefix{netip.MustParsePrefix(network)}} }

// CheckURL resolves and dials nothing, so these addresses are only text.
func TestCheckURL(t *testing.T) {
	office := allowing("10.1.0.0/16")
	for _, test := range []struct {
		guard Guard
		want  error
		urls  []string
	}{
		{Guard{}, nil, []string{"https://example.com", "HTTPS://Example.com.:8443/a?b=c", "https://93.184.215.14/", "https://[2606:2800:21f::1]/", "https://1password.example/"}},
		{Guard{}, errPlainHTTP, []string{"http://example.com/", "http://erp/", "http://93.184.215.14/"}},
		{Guard{}, errPort, []string{"https://example.com:0/", "https://example.com:65536/"}},
		{Guard{}, errCredentials, []string{"https://user:secret@example.com/", "https://example.com@127.0.0.1/"}},
		{Guard{}, errPrivate, []string{
			"https://127.0.0.1/", "http://127.9.9.9:8080/", "https://localhost/", "https://LOCALHOST./", "https://app.localhost/",
			"https://0.0.0.0/", "https://10.0.0.1/", "https://172.16.0.1/", "https://192.168.1.1/", "https://169.254.1.1/",
			"https://100.64.0.1/", "https://224.0.0.1/", "https://[::1]/", "https://[::]/", "https://[fd00::1]/", "https://[fe80::1%25eth0]/",
			"https://[::ffff:127.0.0.1]/", "https://[64:ff9b::a00:1]/", "https://[2002:a00:1::]/",
		}},
		{Guard{}, errMalformed, []string{
			"", "example.com/hook", "ftp://example.com/", "file:///tmp/a", "https://", "https://:443/", "https://./", "https://exa mple.com/",
			"https://example.com/\r\nHost: a", "https://2130706433/", "https://0x7f.1/", "https://127.1/", "https://0177.0.0.1/",
			"https://example.com/" + strings.Repeat("a", maxURLLength),
		}},
		{office, nil, []string{"http://10.1.2.3/", "https://10.1.2.3/", "http://[::ffff:10.1.2.3]/", "http://erp.internal/", "http://app/", "https://erp.example.com/"}},
		{office, errPrivate, []string{"http://10.2.0.1/", "http://localhost/"}},
		{office, errPlainHTTP, []string{"http://example.com/", "http://example.com.pe/", "http://93.184.215.14/"}},
		{allowing("::1/128"), nil, []string{"http://[::1]:8080/", "http://localhost:8080/"}},
	} {
		for _, url := range test.urls {
			if got := test.guard.CheckURL(url); got != test.want {
				t.Errorf("allowing %v, %.60q gave %v and not %v", test.guard.Allowed, url, got, test.want)
			}
		}
	}
}

func TestClientChecksWhatItDials(t *testing.T) {
	var calls atomic.Int32
	handler := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) })
	plain, secure := httptest.NewServer(handler), httptest.NewTLSServer(handler)
	defer plain.Close()
	defer secure.Close()
	byName := strings.Replace(plain.URL, "127.0.0.1", "localhost", 1)
	for _, guard := range []Guard{{}, allowing("127.0.0.2/32")} {
		for _, url := range []string{plain.URL, secure.URL, byName} {
			if _, err := guard.Client().Get(url); !errors.Is(err, errPrivate) || calls.Load() != 0 {
				t.Errorf("allowing %v, %s gave %v after %d calls", guard.Allowed, url, err, calls.Load())
			}
		}
	}
	client := allowing("127.0.0.1/32").Client()
	if _, err := client.Get(secure.URL); err == nil || calls.Load() != 0 {
		t.Error("an allowed network was excused from having a good certificate")
	}
	response, err := client.Get(byName)
	if err != nil || calls.Load() != 1 {
		t.Fatalf("an allowed address gave %v after %d calls", err, calls.Load())
	}
	response.Body.Close()
}

func TestClientFollowsNoRedirect(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer server.Close()
	response, err := allowing("127.0.0.1/32").Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusTemporaryRedirect || response.Request.URL.Path != "" {
		t.Errorf("got %d from %s", response.StatusCode, response.Request.URL)
	}
}
