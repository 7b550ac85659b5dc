package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/secret"
)

// backUp returns the path of a new backup.
func (in *install) backUp() string {
	in.t.Helper()
	path := filepath.Join(in.t.TempDir(), "copia de #1?.db")
	in.run("backup", path)
	return path
}

func (in *install) keyText() string { return strings.TrimSpace(string(in.readFile(in.keyFile()))) }

func TestBackupWhileSellingRestoresOnANewMachine(t *testing.T) {
	in := newInstall(t)
	c := in.serve().demo()
	first := c.postWithKey("first", "/v1/documents", factura()).is(http.StatusCreated)
	sold, stop := c.keepSelling()
	before := sold.Load()
	said := in.run("backup", "shop.db")
	stop()
	path := filepath.Join(in.folder, "shop.db")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(said, "master.key") {
		t.Errorf("the backup is open to others, or %v; it said:\n%s", err, said)
	}

	other := newInstall(t)
	other.fails("copy its file to "+filepath.Join("unavez-data", "master.key"), "restore", path)
	other.fails("not at hand", "restore", path, "--master-key", secret.NewMasterKey().Encode())
	other.mustDo(os.WriteFile(other.keyFile(), in.readFile(in.keyFile()), 0o600))
	other.run("restore", path)
	other.isSound()
	const sessions = `SELECT count(*) FROM sessions`
	if had, has := valueOf[int](in, sessions), valueOf[int](other, sessions); had == 0 || has != 0 {
		t.Errorf("%d of %d sign-in links work again", has, had)
	}
	restored := other.serve().as(c.key)
	if again := restored.postWithKey("first", "/v1/documents", factura()); again.body != first.body || !again.replayed() {
		t.Errorf("the stored response became %s", again.body)
	}
	if kept := restored.documents("type=boleta"); int64(len(kept)) < before {
		t.Errorf("the backup has %d of the %d boletas sold before it", len(kept), before)
	}
}

func TestBackupReplacesNothingAndLeavesNoDraft(t *testing.T) {
	in := newInstall(t)
	in.fails("no database in", "backup", "a.db")
	in.serve().Crash()
	in.run("backup", "a.db")
	saved := in.readFile(filepath.Join(in.folder, "a.db"))
	in.createKey()
	in.fails("a.db exists", "backup", "a.db")
	in.fails("exists", "backup", in.keyFile())
	in.fails("the database itself uses", "backup", in.sqliteFile()+"-journal")
	in.fails("the backup's folder", "backup", "missing/a.db")
	in.fails("pg_dump", "backup", "b.db", "--database", "postgres://127.0.0.1:1/x")
	if !bytes.Equal(saved, in.readFile(filepath.Join(in.folder, "a.db"))) {
		t.Error("the first backup changed")
	}

	spoilPage(in, in.sqliteFile(), "api_keys")
	in.fails("copying the database", "backup", "c.db")
	if left, _ := filepath.Glob(filepath.Join(in.folder, "*c.db*")); len(left) > 0 {
		t.Errorf("a failed backup left %v", left)
	}
}

// spoilPage overwrites the first page of a table in a file that no process has open.
func spoilPage(in *install, path, table string) {
	pageSize := valueOf[int](in, `PRAGMA page_size`)
	page := valueOf[int](in, `SELECT rootpage FROM sqlite_schema WHERE name = '`+table+`'`)
	content := in.readFile(path)
	copy(content[(page-1)*pageSize:], bytes.Repeat([]byte{0xff}, pageSize))
	in.mustDo(os.WriteFile(path, content, 0o600))
}

func TestRestoreUnderAServerThatIsSellingRepeatsNoNumber(t *testing.T) {
	in := newInstall(t)
	s := in.serve()
	live, companyID := s.openLiveShop()
	live.issue(factura())
	path := in.backUp()
	laterKey := in.createKey()
	live.moveSeries(companyID, "factura", "F002", 41).is(http.StatusCreated)
	s.demo().issue(factura())

	_, stop := live.keepSelling()
	said := in.run("restore", path)
	live.post("/v1/documents", boleta()).refused(http.StatusConflict, fault.SeriesPaused)
	sold := stop()
	checkNumbering(t, sold)
	for _, words := range []string{"Sales", "Revocations", `B001 +\d+`, `F002 +41`} {
		if !regexp.MustCompile(words).MatchString(said) {
			t.Errorf("restore did not say %s:\n%s", words, said)
		}
	}
	in.isSound()
	s.as(laterKey).get("/v1/companies").refused(http.StatusUnauthorized, fault.Unauthorized)
	if next := s.demo().issue(factura()); next.Number != 2 {
		t.Errorf("the test series went on at %d", next.Number)
	}

	next := int64(len(sold)) + 1
	live.moveSeries(companyID, "boleta", "B001", next-1).refused(http.StatusUnprocessableEntity, fault.ValidationFailed)
	live.moveSeries(companyID, "boleta", "B001", next).is(http.StatusCreated)
	if resumed := live.issue(boleta()); resumed.Number != next {
		t.Errorf("resumed at %d after %d sales", resumed.Number, len(sold))
	}
	live.post("/v1/documents", factura()).refused(http.StatusConflict, fault.SeriesPaused)

	in.run("restore", regexp.MustCompile(`\S+replaced-\S+\.db`).FindString(said))
	if kept := live.documents("type=boleta"); len(kept) != len(sold) {
		t.Errorf("the replaced database kept %d of %d acknowledged sales", len(kept), len(sold))
	}
	in.isSound()
}

func TestRestoreChecksTheFileFirst(t *testing.T) {
	in := newInstall(t)
	s := in.serve()
	path := in.backUp()
	sale := s.demo().issue(factura())
	good := in.readFile(path)
	stranger := newInstall(t)
	stranger.serve().Crash()
	newer := newInstall(t)
	newer.run("restore", path, "--master-key", in.keyText())
	newer.execSQL(fromTheFuture)

	for words, content := range map[string][]byte{
		"not a backup of unavez": []byte("not a database, though long enough to hold the header of one"),
		"no such table":          nil,
		"is damaged":             good[:len(good)/2],
		"not at hand":            in.readFile(stranger.backUp()),
		"newer than this binary": in.readFile(newer.backUp()),
	} {
		in.mustDo(os.WriteFile(path, content, 0o600))
		in.fails(words, "restore", path)
	}
	in.fails("no such file", "restore", "missing.db")
	in.fails("is not a file", "restore", ".")
	in.fails("mark-restored", "restore", path, "--database", "postgres://127.0.0.1:1/x")
	// A server holds its keyring in memory, so it cannot go on with another installation's data.
	in.fails("stop the server", "restore", stranger.backUp(), "--old-master-key", stranger.keyText())
	s.demo().get("/v1/documents/" + sale.ID).is(http.StatusOK)
}

func TestRestoreOverADamagedDatabase(t *testing.T) {
	original := newInstall(t)
	s := original.serve()
	live, _ := s.openLiveShop()
	path := original.backUp()
	original.mustDo(s.Stop())
	for name, damage := range map[string]func(*install){
		"header": func(in *install) { in.mustDo(os.WriteFile(in.sqliteFile(), bytes.Repeat([]byte("x"), 5000), 0o600)) },
		"cut":    func(in *install) { in.mustDo(os.Truncate(in.sqliteFile(), 10_000)) },
		"series": func(in *install) { spoilPage(in, in.sqliteFile(), "series") },
	} {
		t.Run(name, func(t *testing.T) {
			in := original.cloneFolder(t)
			damage(in)
			if _, _, err := in.try("verify"); err == nil {
				t.Error("verify passed a damaged file")
			}
			if said := in.run("restore", path); !strings.Contains(said, "is kept as") || strings.Contains(said, "moved past") {
				t.Errorf("restore said:\n%s", said)
			}
			in.isSound()
			in.serve().as(live.key).post("/v1/documents", factura()).refused(http.StatusConflict, fault.SeriesPaused)
		})
	}
}

func TestRestoreOverADatabaseRebuiltWithOtherPages(t *testing.T) {
	in := newInstall(t)
	s := in.serve()
	s.demo().issue(factura())
	path := in.backUp()
	in.mustDo(s.Stop())
	in.execSQL(`PRAGMA journal_mode = DELETE; PRAGMA page_size = 4096; VACUUM; PRAGMA journal_mode = WAL`)
	in.run("restore", path)
	in.isSound()
}

func TestBackupPutInPlaceByHandIsRefused(t *testing.T) {
	in := newInstall(t)
	in.mustDo(in.serve().Stop())
	in.mustDo(os.Rename(in.backUp(), in.sqliteFile()))
	in.fails("is a backup", "serve", "--listen", "127.0.0.1:0")
}

const fromTheFuture = `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`

func TestNewerDatabaseIsRefused(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		in.createKey()
		in.execSQL(fromTheFuture)
		in.fails("newer than this binary", "serve", "--listen", "127.0.0.1:0")
		in.fails("newer than this binary", "verify")
	})
}
