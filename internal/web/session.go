package web

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

const (
	signInPath = "/panel/entrar"
	// sessionLife covers a working day.
	sessionLife = 12 * time.Hour
)

var errSpentLink = trouble{fault.Unauthorized, spanish.Notice{
	Title:  "Este enlace ya se usó o venció",
	Advice: "Cada enlace sirve una sola vez. Entra con tu clave de API, o pide otro con el comando «unavez dashboard».",
}}

// NewLink returns an address that signs in as an API key, once and for a limited time.
func NewLink(db *store.DB, publicURL, keyID string, now time.Time, life time.Duration) (string, error) {
	token := rand.Text()
	return publicURL + signInPath + "/" + token, db.Write(func(tx *store.Tx) error {
		return tx.AddSession(store.Session{Hash: account.HashKey(token), APIKeyID: keyID, OneTime: true, ExpiresAt: now.Add(life)}, now)
	})
}

// cookie is the session's. Over HTTPS its prefix keeps a neighbouring subdomain from setting it.
func (s *Server) cookie(token string, life time.Duration) *http.Cookie {
	name := "unavez_session"
	if s.secure {
		name = "__Host-" + name
	}
	return &http.Cookie{
		Name: name, Value: token, Path: "/", MaxAge: int(life / time.Second),
		HttpOnly: true, Secure: s.secure, SameSite: http.SameSiteLaxMode,
	}
}

// sessionHash returns nil if the browser sent no cookie.
func (v *visit) sessionHash() []byte {
	cookie, err := v.request.Cookie(v.cookie("", 0).Name)
	if err != nil {
		return nil
	}
	return account.HashKey(cookie.Value)
}

// resume asks the database every time, so that a sign-out or a revocation holds at once on every node.
func (v *visit) resume() (err error) {
	if hash := v.sessionHash(); hash != nil {
		v.Caller, err = v.read().SessionKey(hash, false, v.Now())
	}
	return err
}

func (v *visit) askToSignIn() error {
	if v.request.Method != http.MethodGet || v.request.URL.RequestURI() == homePath {
		return v.redirect(signInPath)
	}
	return v.redirect(signInPath + "?" + url.Values{"volver": {v.request.URL.RequestURI()}}.Encode())
}

// ownPage has no room for a dot or a backslash, with which an address could climb out to another site.
var ownPage = regexp.MustCompile(`^/panel(/[\w-]+)*(\?[\w=&%+.~-]*)?$`)

// Return is the dashboard's page to which the address asks to go back.
func (v *visit) Return() string {
	if back := v.query.Get("volver"); ownPage.MatchString(back) {
		return back
	}
	return homePath
}

func showSignIn(v *visit) error { return render(v, "sign_in", "Entrar", false) }

func signInByKey(v *visit) error {
	key, err := v.Accounts.Authenticate(v.request.Context(), strings.Trim(v.Form.text("key"), `"'`))
	if err == nil {
		err = v.startSession(key, nil)
	}
	return v.orAgain(err, showSignIn)
}

// showLink only offers a button, because chat programs fetch a link to preview it.
func showLink(v *visit) error {
	if _, err := v.linkKey(); err != nil {
		return v.orAgain(err, showSignIn)
	}
	return render(v, "sign_in", "Entrar", true)
}

func (v *visit) linkHash() []byte { return account.HashKey(v.request.PathValue("token")) }

func (v *visit) linkKey() (*store.APIKey, error) {
	key, err := v.read().SessionKey(v.linkHash(), true, v.Now())
	if key == nil && err == nil {
		return nil, errSpentLink
	}
	return key, err
}

func signInByLink(v *visit) error {
	// Reading first keeps strangers' guesses away from the one writer.
	key, err := v.linkKey()
	if err == nil {
		err = v.startSession(key, v.linkHash())
	}
	return v.orAgain(err, showSignIn)
}

// startSession replaces any session that the browser had, and spends the link that led here, if one did.
func (v *visit) startSession(key *store.APIKey, link []byte) error {
	token, now := rand.Text(), v.Now()
	err := v.DB.Write(func(tx *store.Tx) error {
		if link != nil {
			if unspent, err := tx.EndSession(link); !unspent {
				return cmp.Or[error](err, errSpentLink)
			}
		}
		if _, err := tx.EndSession(v.sessionHash()); err != nil {
			return err
		}
		return tx.AddSession(store.Session{Hash: account.HashKey(token), APIKeyID: key.ID, ExpiresAt: now.Add(sessionLife)}, now)
	})
	if err != nil {
		return err
	}
	http.SetCookie(v.response, v.cookie(token, sessionLife))
	return v.redirect(v.Return())
}

func signOut(v *visit) error {
	err := v.resume()
	if v.Caller != nil {
		err = v.DB.Write(func(tx *store.Tx) error {
			_, err := tx.EndSession(v.sessionHash())
			return err
		})
	}
	if err != nil {
		return err
	}
	http.SetCookie(v.response, v.cookie("", -time.Second))
	return v.redirect(signInPath)
}
