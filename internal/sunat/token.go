package sunat

import (
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	validityScope = "https://api.sunat.gob.pe/v1/contribuyente/contribuyentes"
	// tokenMargin keeps a token from expiring on its way.
	tokenMargin  = time.Minute
	maxTokenLife = time.Hour
)

// Tokens remembers OAuth tokens until they expire.
type Tokens struct {
	now   func() time.Time
	mutex sync.Mutex
	held  map[tokenKey]heldToken
}

// tokenKey covers the secret too, so that knowing another's client_id gains nothing.
type tokenKey [sha256.Size]byte

type heldToken struct {
	value   string
	expires time.Time
}

func NewTokens(now func() time.Time) *Tokens {
	return &Tokens{now: now, held: map[tokenKey]heldToken{}}
}

func (t *Tokens) find(key tokenKey) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if token := t.held[key]; token.expires.After(t.now()) {
		return token.value
	}
	return ""
}

func (t *Tokens) remember(key tokenKey, value string, life time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := t.now()
	maps.DeleteFunc(t.held, func(_ tokenKey, token heldToken) bool { return token.expires.Before(now) })
	t.held[key] = heldToken{value, now.Add(min(life, maxTokenLife) - tokenMargin)}
}

func (t *Tokens) forget(key tokenKey) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.held, key)
}

func (c Client) tokenKey() tokenKey {
	return sha256.Sum256([]byte(c.URLs.Token + "\x00" + c.Login.ClientID + "\x00" + c.Login.ClientSecret))
}

// grantedToken finds a token in a reply that could not be read whole.
var grantedToken = regexp.MustCompile(`(_token"\s*:\s*")[^"]*`)

// token returns a bearer token, or else the reply that gave none.
func (c Client) token(ctx context.Context) (string, Reply) {
	if token := c.Tokens.find(c.tokenKey()); token != "" {
		return token, Reply{}
	}
	form := url.Values{
		"grant_type": {"client_credentials"}, "scope": {validityScope},
		"client_id": {c.Login.ClientID}, "client_secret": {c.Login.ClientSecret},
	}
	address := strings.ReplaceAll(c.URLs.Token, "{client_id}", url.PathEscape(c.Login.ClientID))
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	reply, body := c.post(ctx, Validate, address, header, strings.NewReader(form.Encode()))
	var grant struct {
		Token   string `json:"access_token"`
		Seconds int32  `json:"expires_in"`
	}
	if reply.HTTPStatus == http.StatusOK && json.Unmarshal(body, &grant) == nil && grant.Token != "" {
		c.Tokens.remember(c.tokenKey(), grant.Token, time.Duration(grant.Seconds)*time.Second)
		return grant.Token, Reply{}
	}
	reply.Failure = cmp.Or(reply.Failure, "no OAuth token was granted for the client_id and client_secret")
	reply.keep(grantedToken.ReplaceAll(body, []byte("${1}"+redacted)), c.Login.ClientSecret)
	return "", reply
}
