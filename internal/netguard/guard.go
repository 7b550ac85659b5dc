// Package netguard keeps URLs that callers give us away from private networks.
package netguard

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/publicsuffix"
)

const maxURLLength = 2000

var (
	errMalformed   = errors.New("write a whole URL of at most 2,000 characters, starting with https://")
	errPort        = errors.New("give a port from 1 to 65535, or none")
	errCredentials = errors.New("leave the user and password out of the URL")
	errPlainHTTP   = errors.New("use https://; plain HTTP is only for an address or an internal name within the operator's --allow-private")
	errPrivate     = errors.New("the address is not public, and the operator has not listed it in --allow-private")
)

var publicOnly = ssrf.New(ssrf.WithAnyPort())

// Guard allows public addresses over HTTPS, and the operator's networks over HTTP too.
type Guard struct{ Allowed []netip.Prefix }

// CheckURL refuses what can be told from the URL alone. It resolves no name,
// since the answer could change: the client checks again when it dials.
func (g Guard) CheckURL(text string) error {
	target, err := url.Parse(text)
	if err != nil || len(text) > maxURLLength || target.Hostname() == "" || target.Scheme != "https" && target.Scheme != "http" {
		return errMalformed
	}
	if target.User != nil {
		return errCredentials
	}
	if port, err := strconv.ParseUint(cmp.Or(target.Port(), "443"), 10, 16); err != nil || port == 0 {
		return errPort
	}
	host := strings.TrimSuffix(strings.ToLower(target.Hostname()), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return g.check(target.Scheme, address)
	}
	return g.checkName(target.Scheme, host)
}

func (g Guard) checkName(scheme, host string) error {
	topLevel := host[strings.LastIndexByte(host, '.')+1:]
	// A name of one label is a machine or a container, even if it is called "app".
	_, inPublicDNS := publicsuffix.PublicSuffix(topLevel)
	inPublicDNS = inPublicDNS && topLevel != host
	switch {
	case topLevel == "localhost":
		if g.check(scheme, netip.IPv6Loopback()) == nil {
			return nil
		}
		return g.check(scheme, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	case topLevel == "" || topLevel[0] <= '9':
		// No top-level domain starts with a digit, so this is an address in disguise, such as 0x7f.1.
		return errMalformed
	case scheme == "http" && (len(g.Allowed) == 0 || inPublicDNS):
		return errPlainHTTP
	default:
		return nil
	}
}

func (g Guard) check(scheme string, address netip.Addr) error {
	address = address.Unmap().WithZone("")
	switch {
	case slices.ContainsFunc(g.Allowed, func(network netip.Prefix) bool { return network.Contains(address) }):
		return nil
	case publicOnly.SafeAddr(address) != nil:
		return errPrivate
	case scheme != "https":
		return errPlainHTTP
	default:
		return nil
	}
}

// Client returns a client that checks each address it dials, uses no proxy and follows no redirect.
func (g Guard) Client() *http.Client {
	return &http.Client{
		Transport:     byScheme{plain: g.transport("http"), secure: g.transport("https")},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (g Guard) transport(scheme string) *http.Transport {
	dialer := &net.Dialer{Timeout: 10 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.check(scheme, target.Addr())
	}}
	return &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: 10 * time.Second, MaxResponseHeaderBytes: 64 << 10,
		MaxIdleConns: 256, MaxIdleConnsPerHost: 32, IdleConnTimeout: 30 * time.Second,
	}
}

// byScheme exists because a dialer is not told the scheme.
type byScheme struct{ plain, secure *http.Transport }

func (b byScheme) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == "https" {
		return b.secure.RoundTrip(request)
	}
	return b.plain.RoundTrip(request)
}
