package e2e

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// dump returns every value in the database, with the compressed ones opened.
func (in *install) dump() []byte {
	listing := `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`
	if in.databaseURL == "" {
		listing = `SELECT name FROM sqlite_schema WHERE type = 'table'`
	}
	var all []byte
	for _, table := range in.rowsOf(listing) {
		for _, value := range slices.Concat(in.rowsOf("SELECT * FROM " + string(table[0]))...) {
			all = append(all, value...)
			// Random bytes may claim to hold gigabytes.
			if size, err := s2.DecodedLen(value); err == nil && size < 1<<20 {
				opened, _ := store.Packed(value).Unpack()
				all = append(all, opened...)
			}
		}
	}
	return all
}

func TestNoSecretIsKeptOrShown(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serve("--log-level", "debug", "--allow-private", "127.0.0.1/32")
		c, solPassword, clientSecret := s.demo(), rand.Text(), rand.Text()
		made := c.newKey()
		hook := decode[view.Webhook](c.post("/v1/webhooks", object(nil, property("url", s.URL+"/healthz"))).is(201))
		file := p12Upload(pkcs12.Modern2023, certificateOf(demoRUC, taxpayerKey(), aYear))
		upload := object(nil, file, property("certificate_password", filePassword), `"sol_user": "MODDATOS"`,
			property("sol_password", solPassword), `"client_id": "app"`, property("client_secret", clientSecret))
		shown := []reply{
			made.post(credentialsPath, upload[:len(upload)-2]).is(400),
			made.post(credentialsPath, strings.Replace(upload, "sol_password", "password", 1)).is(422),
			made.postWithKey("upload", credentialsPath, upload).is(201), made.postWithKey("upload", credentialsPath, upload).is(201),
		}
		// The simulator knows this user's password, so ours is sent and refused.
		document := made.issue(factura())
		eventually(t, "the refusal", func() bool { return decode[view.Document](c.get(document.Links.Self)).Attention != nil })
		for _, path := range []string{document.Links.Self + "/attempts", credentialsPath, "/v1/companies", "/v1/keys", "/v1/webhooks", "/v1/events", "/metrics"} {
			shown = append(shown, c.get(path).is(200))
		}

		places := map[string]string{"the database": string(in.dump()), "the log": s.log()}
		if !strings.Contains(places["the database"], "<cbc:ID>F001-1<") || !strings.Contains(places["the log"], credentialsPath) {
			t.Fatal("the dump or the log is not whole")
		}
		for _, r := range shown {
			places["a response"] += r.body
		}
		plainHash := sha256.Sum256([]byte(upload)) // from which a weak password could be guessed
		for name, secret := range map[string]string{
			"the SOL password": solPassword, "the client secret": clientSecret, "the file's password": filePassword, "the file": file[200:240],
			"the first API key": c.key, "a later API key": made.key, "a webhook's secret": strings.TrimPrefix(hook.Secret, "whsec_"),
			"the private key": string(taxpayerKey().D.Bytes()[:30]), "a PEM key": "PRIVATE KEY", "the upload's hash": string(plainHash[:]),
		} {
			for place, text := range places {
				if slices.ContainsFunc(spellingsOf(secret), func(spelling string) bool { return strings.Contains(text, spelling) }) {
					t.Errorf("%s is in %s", name, place)
				}
			}
		}
	})
}

// spellingsOf returns a secret as it is, in hex, and in base64 wherever a group of three bytes may start.
func spellingsOf(secret string) []string {
	spellings := []string{secret, hex.EncodeToString([]byte(secret))}
	for skipped := range 3 {
		rest := secret[skipped:]
		spellings = append(spellings, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
	}
	return spellings
}
