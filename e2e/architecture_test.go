package e2e

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

func TestImportsPointDownTheArchitectureTable(t *testing.T) {
	_, table, _ := strings.Cut(manualPage("architecture.md"), "## Packages")
	table, _, _ = strings.Cut(table, "## Tests")
	rowOf := map[string]int{}
	for row, cell := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(table, -1) {
		for _, name := range regexp.MustCompile(`[a-z/]+`).FindAllString(cell, -1) {
			rowOf[name] = row
		}
	}
	const module = "github.com/unavez/unavez/"
	short := strings.NewReplacer(module+"internal/", "", module, "").Replace
	list := exec.Command("go", "list", "-deps", "-f", `{{if .Module}}{{if .Module.Main}}{{.ImportPath}} {{join .Imports " "}}{{end}}{{end}}`, "./cmd/unavez")
	list.Dir = testenv.Root()
	for line := range strings.Lines(outputOf(t, list)) {
		paths := strings.Fields(line)
		importer := short(paths[0])
		if _, listed := rowOf[importer]; !listed {
			t.Errorf("the table lacks %s", importer)
		}
		for _, path := range paths[1:] {
			if strings.HasPrefix(path, module) && rowOf[short(path)] <= rowOf[importer] {
				t.Errorf("%s imports %s, which is not below it", importer, short(path))
			}
		}
	}
}
