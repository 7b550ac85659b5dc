package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

func TestLostAnswerRecipe(t *testing.T) {
	testenv.Program(t, "curl")
	testenv.Program(t, "jq")
	c := newInstall(t).serve().demo()
	lossy, posts := losingFirstReply(t, c.url)

	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manualPage("idempotency.md"), -1) {
		script.WriteString(block[1])
	}
	companyID, folder := decode[view.List[view.Company]](c.get("/v1/companies")).Data[0].ID, t.TempDir()
	for range 2 {
		shell := exec.Command("sh", "-euc", script.String())
		shell.Dir, shell.Env = folder, append(os.Environ(), "URL="+lossy, "API_KEY="+c.key, "COMPANY_ID="+companyID, "no_proxy=*")
		if printed, err := shell.Output(); err != nil || string(printed) != "B001-1\nB001-1\naccepted\n" {
			t.Fatalf("the recipe printed %q, %v", printed, err)
		}
	}
	if documents := c.documents(""); len(documents) != 1 || posts.Load() != 3 {
		t.Errorf("%d requests made %d documents", posts.Load(), len(documents))
	}
}

func TestManualNamesEveryEndpointAndCode(t *testing.T) {
	manual := manualPage("api.md")
	for _, e := range describedEndpoints(newInstall(t).serve("--role", "api").as("")) {
		if !regexp.MustCompile("(?m)^\\| [A-Z, ]*" + e.method + "[A-Z, ]* \\|[^|]*`" + regexp.QuoteMeta(e.path) + "`").MatchString(manual) {
			t.Errorf("%s is not in the table of endpoints", e)
		}
	}
	for code := range fault.Meanings {
		if !strings.Contains(manual+manualPage("idempotency.md"), "`"+string(code)+"`") {
			t.Errorf("%s is not explained", code)
		}
	}
}
