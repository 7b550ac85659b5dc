package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

func TestPrintedCurlLineIssuesOnce(t *testing.T) {
	testenv.Program(t, "curl")
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serve()
		line := regexp.MustCompile(`curl .*`).FindString(s.Printed)
		first, err := exec.Command("sh", "-c", line).Output()
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		document := decode[view.Document](reply{t: t, body: string(first)})
		if document.Label() != "F001-1" || document.Totals.Payable.String() != "118.00" {
			t.Errorf("got %s", first)
		}
		if second, _ := exec.Command("sh", "-c", line).Output(); string(second) != string(first) {
			t.Errorf("pasting it again gave %s", second)
		}
		if err := s.Stop(); err != nil {
			t.Errorf("stopping: %v", err)
		}
		if again := in.serve(); strings.Contains(again.Printed, "uv_test_") {
			t.Errorf("the second start printed a key:\n%s", again.Printed)
		}
	})
}

func TestDataFolderIsPrivate(t *testing.T) {
	in := newInstall(t)
	in.serve().demo().issue(boleta())
	files, _ := filepath.Glob(filepath.Join(in.data(), "*"))
	if len(files) < 2 {
		t.Fatalf("found only %v", files)
	}
	for _, path := range append(files, in.data()) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others, or %v", path, err)
		}
	}
}

func TestWrongMasterKeyStopsStartUp(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		in.serve().Crash()
		in.fails("master key is not the one", "serve", "--listen", "127.0.0.1:0", "--master-key", secret.NewMasterKey().Encode())
		in.fails("32 bytes in base64", "serve", "--listen", "127.0.0.1:0", "--master-key", "c2hvcnQ=")
		want := "--database needs --master-key"
		if in.masterKey = ""; in.databaseURL == "" {
			want = "master.key is missing"
			if err := os.Remove(filepath.Join(in.data(), "master.key")); err != nil {
				t.Fatal(err)
			}
		}
		in.fails(want, "serve", "--listen", "127.0.0.1:0")
	})
}

func TestKeysCommandsWorkWhileServing(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		first := in.createKey("--account", "shop")
		s := in.serve()
		second := in.createKey("--account", "shop", "--read-only")
		if !regexp.MustCompile(`^uv_test_\w{26}$`).MatchString(second) {
			t.Fatalf("printed more than a key: %q", second)
		}
		listed := in.run("keys", "list")
		ids := regexp.MustCompile(`key_\w+`).FindAllString(listed, -1)
		if len(ids) != 2 || strings.Contains(listed, first) || !strings.Contains(listed, "read-only") {
			t.Fatalf("listed:\n%s", listed)
		}
		for key, name := range map[string]string{first: first, second: ids[1]} {
			s.as(key).get("/v1/companies").is(http.StatusOK)
			in.run("keys", "revoke", name)
			eventually(t, "the revocation", func() bool { return s.as(key).get("/v1/companies").status != http.StatusOK })
			s.as(key).get("/v1/companies").refused(http.StatusUnauthorized, fault.Unauthorized)
		}
		in.fails("no such API key", "keys", "revoke", "uv_test_unknown")
	})
}

func TestUnsetShellVariableWidensNoAccess(t *testing.T) {
	in := newInstall(t)
	in.createKey()
	in.fails("--company is empty", "keys", "create", "--env", "test", "--company", "")
	in.fails("no such API key", "dashboard", "")
}

func TestPublicURLThatWouldBreakLinksIsRefused(t *testing.T) {
	in := newInstall(t)
	in.createKey()
	for _, wrong := range []string{"receipts.test", "https://receipts.test/panel", "https://receipts.test/?a=1", "https://receipts.test#top"} {
		in.fails("with no path", "dashboard", "--public-url", wrong)
		in.fails("with no path", "serve", "--listen", "nowhere", "--public-url", wrong)
	}
}

func TestHelpAndVersion(t *testing.T) {
	in := newInstall(t)
	if help := in.run("serve", "--help"); !strings.Contains(help, "$UNAVEZ_IDEMPOTENCY_TTL") {
		t.Errorf("help is:\n%s", help)
	}
	if version := in.run("--version"); !strings.HasPrefix(version, "unavez ") {
		t.Errorf("version is %q", version)
	}
	in.fails("no database in", "keys", "list")
}
