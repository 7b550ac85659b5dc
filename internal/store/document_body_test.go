package store_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"testing"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

func TestXMLGetsBackTheCertificateThatLastSignedIt(t *testing.T) {
	const content = `{"note":"<ds:X509Certificate></ds:X509Certificate>\n"}`
	signedWith := func(certificate string) []byte {
		return []byte("<?xml?>\n<Invoice><ds:X509Certificate>" + certificate + "</ds:X509Certificate><Note>&lt;ds:X509Certificate></Note></Invoice>")
	}
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		d := newDocument(addCompany(t, db, "one"), 1, "")
		first, second := rand.Text(), rand.Text()
		if d.Body = store.PackBody([]byte(content), signedWith(first)); bytes.Contains(d.Body, []byte(first)) {
			t.Error("the certificate is stored with the document")
		}
		storetest.Write(t, db, func(tx *store.Tx) error {
			return errors.Join(tx.AddCertificate(d.CredentialsID, first), tx.AddCertificate("cre2", second), tx.AddDocument(d))
		})
		readsAs := func(certificate string) {
			if xml, err := storedXML(db.Read(t.Context()), d.ID); !bytes.Equal(xml, signedWith(certificate)) {
				t.Errorf("got %s, %v", xml, err)
			}
			if got, err := d.Body.Content(); string(got) != content {
				t.Errorf("got %s, %v", got, err)
			}
		}
		readsAs(first)
		storetest.Write(t, db, func(tx *store.Tx) error {
			return tx.ReplaceSignature(d.ID, "cre2", store.PackBody([]byte(content), signedWith(second)))
		})
		readsAs(second)
	})
}

func storedXML(q store.Queries, id string) ([]byte, error) {
	d, err := q.AnyDocument(id)
	if d == nil {
		return nil, err
	}
	return q.DocumentXML(d)
}
