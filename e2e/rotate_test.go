package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/unavez/unavez/internal/secret"
)

// keepsItsSecrets checks that a stored response and a certificate, both sealed, still open.
func keepsItsSecrets(c caller, first reply) {
	c.t.Helper()
	if again := c.postWithKey("first", "/v1/documents", factura()); again.body != first.body || !again.replayed() {
		c.t.Errorf("the stored response became %s", again.body)
	}
	c.issue(factura())
}

func TestRotateAKeyGivenByFlag(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		old, next := secret.NewMasterKey().Encode(), secret.NewMasterKey().Encode()
		c := in.serve("--master-key", old).demo()
		first := c.postWithKey("first", "/v1/documents", factura()).is(http.StatusCreated)
		in.fails("--new-master-key", "rotate-master-key", "--master-key", old)
		in.fails("the same as", "rotate-master-key", "--master-key", old, "--new-master-key", old)
		in.fails("not the one", "rotate-master-key", "--master-key", secret.NewMasterKey().Encode(), "--new-master-key", next)
		for range 2 { // as after a lost answer
			in.run("rotate-master-key", "--master-key", old, "--new-master-key", next)
		}
		keepsItsSecrets(c, first)
		in.fails("not the one", "serve", "--listen", "127.0.0.1:0", "--master-key", old)
		keepsItsSecrets(in.serve("--master-key", next).as(c.key), first)
	})
}

func TestRotateTheKeyFile(t *testing.T) {
	in := newInstall(t)
	s := in.serve()
	c := s.demo()
	first := c.postWithKey("first", "/v1/documents", factura()).is(http.StatusCreated)
	path, old := in.backUp(), in.keyText()
	in.run("rotate-master-key")
	in.fails("not the one", "serve", "--listen", "127.0.0.1:0", "--master-key", old)

	in.run("restore", path)
	keepsItsSecrets(c, first)
	s.Crash()
	keepsItsSecrets(in.serve().as(c.key), first)

	elsewhere := newInstall(t)
	elsewhere.fails("--old-master-key", "restore", path, "--master-key", in.keyText())
	elsewhere.run("restore", path, "--master-key", in.keyText(), "--old-master-key", old)
	keepsItsSecrets(elsewhere.serve("--master-key", in.keyText()).as(c.key), first)
}

func TestRotationCutShortLosesNoKey(t *testing.T) {
	for name, committed := range map[string]bool{"before the commit": false, "after the commit": true} {
		t.Run(name, func(t *testing.T) {
			in := newInstall(t)
			in.serve().Crash()
			want, next := in.keyText(), secret.NewMasterKey().Encode()
			in.mustDo(os.WriteFile(filepath.Join(in.data(), "master.key.next"), []byte(next), 0o600))
			if committed {
				in.run("rotate-master-key", "--master-key", want, "--new-master-key", next) // which leaves the files alone
				want = next
			}
			in.serve().Crash()
			if in.keyText() != want {
				t.Error("master.key holds the other key")
			}
			in.run("rotate-master-key")
			in.serve()
		})
	}
}
