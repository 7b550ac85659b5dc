package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

func TestEveryGuaranteeNamesATestThatExists(t *testing.T) {
	var tests strings.Builder
	root := os.DirFS(testenv.Root())
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, "_test.go") {
			tests.WriteString(readText(t, filepath.Join(testenv.Root(), path)))
		}
		return err
	})
	names := regexp.MustCompile("`(Test|Fuzz)\\w+`").FindAllString(manualPage("guarantees.md"), -1)
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d names, %v", len(names), err)
	}
	for _, name := range names {
		if !strings.Contains(tests.String(), "\nfunc "+strings.Trim(name, "`")+"(") {
			t.Errorf("docs/guarantees.md names %s, which is gone", name)
		}
	}
}
