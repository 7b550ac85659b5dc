package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

func clientExample(path string) string {
	return filepath.Join(testenv.Root(), "examples", "clients", path)
}

func TestExamplesIssueOnceThroughALostReply(t *testing.T) {
	for language, prepare := range map[string]func(*testing.T, caller) []string{
		"php": func(t *testing.T, _ caller) []string {
			return []string{testenv.Program(t, "php"), clientExample("php/issue.php")}
		},
		"python": func(t *testing.T, _ caller) []string {
			return []string{testenv.Program(t, "python3"), clientExample("python/issue.py")}
		},
		"typescript": compileTypeScriptExample,
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			in := newInstall(t)
			first := in.serve()
			shop := first.demo()
			program := prepare(t, shop)
			issue := func(url, saleID string) string {
				command := exec.Command(program[0], program[1], saleID)
				command.Env = append(os.Environ(), "UNAVEZ_URL="+url, "UNAVEZ_API_KEY="+shop.key)
				return outputOf(t, command)
			}
			lossy, posts := losingFirstReply(t, shop.url)
			printed := issue(lossy, "venta-1")
			documents := shop.documents("")
			if len(documents) != 1 || posts.Load() != 2 || printed != "B001-1 15.00 "+documents[0].ID+"\n" {
				t.Fatalf("%d posts made %d documents, and it printed %q", posts.Load(), len(documents), printed)
			}

			first.Crash()
			forgetful := in.serve("--idempotency-ttl", "1ms")
			if once, again := issue(forgetful.URL, "venta-2"), issue(forgetful.URL, "venta-2"); once != again || !strings.HasPrefix(once, "B001-2 ") {
				t.Errorf("after the key's expiry, %q became %q", once, again)
			}
		})
	}
}

// compileTypeScriptExample checks the example against types generated from the running server.
func compileTypeScriptExample(t *testing.T, shop caller) []string {
	node, modules := testenv.Program(t, "node"), clientExample("typescript/node_modules")
	if _, err := os.Stat(modules); err != nil {
		testenv.Lacks(t, "npm ci in examples/clients/typescript")
	}
	folder := t.TempDir()
	if err := os.Symlink(modules, filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"issue.ts", "package.json", "tsconfig.json"} {
		writeText(t, filepath.Join(folder, name), readText(t, clientExample("typescript/"+name)))
	}
	writeText(t, filepath.Join(folder, "openapi.json"), shop.get("/openapi.json").is(http.StatusOK).body)
	for _, step := range [][]string{
		{"node_modules/openapi-typescript/bin/cli.js", "openapi.json", "--output", "unavez.d.ts"},
		{"node_modules/typescript/bin/tsc"},
	} {
		command := exec.Command(node, step...)
		command.Dir = folder
		outputOf(t, command)
	}
	return []string{node, filepath.Join(folder, "issue.js")}
}
