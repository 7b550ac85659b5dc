package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/testenv"
)

func (s *server) scrape() string { return s.as("").get("/metrics").is(http.StatusOK).body }

// sample returns the value of one series in a scrape, or -1.
func sample(scrape, series string) float64 {
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (\S+)$`).FindStringSubmatch(scrape)
	if match == nil {
		return -1
	}
	value, _ := strconv.ParseFloat(match[1], 64)
	return value
}

func TestMetricsShowTroubleAndNameNoTenant(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, in *install) {
		receiver := httptest.NewServer(http.NotFoundHandler())
		defer receiver.Close()
		s := in.serve("--allow-private", "127.0.0.1/32")
		c := s.as(in.createKey("--account", "secretshop"))
		companyID := c.createCompany(demoRUC).ID
		c.post("/v1/webhooks", object(nil, property("url", receiver.URL), `"events": ["document.accepted"]`)).is(http.StatusCreated)
		c.reaches(c.issue(factura()).ID, receipt.Accepted)
		c.setFaults(`{"fault": "code", "code": "0102"}`)
		for range 2 {
			c.postWithKey("held", "/v1/documents", factura()).is(http.StatusCreated)
		}
		s.openLiveShop()
		in.run("mark-restored")

		want := map[string]float64{
			`unavez_http_requests_total{route="/v1/documents",status="201"}`:                       3,
			`unavez_http_request_duration_seconds_count{route="/v1/documents"}`:                    3,
			`unavez_idempotent_replays_total`:                                                      1,
			`unavez_sunat_calls_total{environment="test",operation="sendBill",outcome="accepted"}`: 1,
			`unavez_database_up`:                                 1,
			`unavez_queue_depth{environment="test"}`:             1,
			`unavez_queue_depth{environment="live"}`:             0,
			`unavez_queue_needing_attention{environment="test"}`: 1,
			`unavez_held_companies{environment="test"}`:          1,
			`unavez_webhook_backlog{environment="test"}`:         1,
			`unavez_paused_series{environment="test"}`:           0,
			`unavez_paused_series{environment="live"}`:           2,
		}
		var scrape string
		eventually(t, "the hold and the webhook's failure", func() bool {
			scrape = s.scrape()
			return sample(scrape, `unavez_queue_oldest_age_seconds{environment="test"}`) > 0 &&
				sample(scrape, `unavez_queue_needing_attention{environment="test"}`) > 0 &&
				sample(scrape, `unavez_notifications_total{channel="webhook",result="failed"}`) > 0
		})
		for series, value := range want {
			if got := sample(scrape, series); got != value {
				t.Errorf("%s is %v and not %v", series, got, value)
			}
		}
		expiry := time.Unix(int64(sample(scrape, `unavez_certificate_expiry_timestamp_seconds{environment="live"}`)), 0)
		if days := time.Until(expiry).Hours() / 24; days < 89 || days > 91 {
			t.Errorf("the live certificate expires on %v", expiry)
		}
		if leak := regexp.MustCompile(`secretshop|` + companyID + `|` + demoRUC + `|doc_`).FindString(scrape); leak != "" {
			t.Errorf("the metrics name %s", leak)
		}
		for _, name := range regexp.MustCompile(`unavez_\w+`).FindAllString(manualPage("operations.md"), -1) {
			if !strings.Contains(scrape, "\n"+name) {
				t.Errorf("the manual names %s, which is not exposed", name)
			}
		}
	})
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	in := newInstall(t)
	manual := manualPage("operations.md")
	commands := regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z]+)?)  +[A-Z]`).FindAllStringSubmatch(in.run("--help"), -1)
	if len(commands) < 10 {
		t.Fatalf("found only the commands %v", commands)
	}
	for _, command := range commands {
		if !strings.Contains(manual, "`"+command[1]) {
			t.Errorf("the manual lacks the command %s", command[1])
		}
		if command[1] == "simulator" {
			continue // it has a page of its own
		}
		for _, flag := range regexp.MustCompile(`--[a-z][a-z-]+`).FindAllString(in.run(append(strings.Fields(command[1]), "--help")...), -1) {
			if !strings.Contains(manual, "`"+flag) {
				t.Errorf("the manual lacks %s of %s", flag, command[1])
			}
		}
	}
}

func TestAlertRulesAreValid(t *testing.T) {
	promtool, in := testenv.Program(t, "promtool"), newInstall(t)
	_, rules, _ := strings.Cut(manualPage("operations.md"), "```yaml\n")
	rules, _, _ = strings.Cut(rules, "```")
	path := filepath.Join(in.folder, "rules.yml")
	in.mustDo(os.WriteFile(path, []byte(rules), 0o600))
	if output, err := exec.Command(promtool, "check", "rules", path).CombinedOutput(); err != nil || strings.Contains(string(output), " 0 rules") {
		t.Errorf("%v\n%s", err, output)
	}
}
