package delivery

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
)

type outcome struct {
	name string
	sale string
	// blind is a company without a client_id.
	blind bool
	// rival is the buyer of another system's document under the same number.
	rival  string
	script script
	// story is the calls that must follow, or that must come first if it ends in …, and want is the standing that they must lead to.
	story, want string
}

const (
	sent       = "sendBill:accepted"
	doubted    = "sendBill:uncertain "
	notThere   = "getStatusCdr:inconclusive consultStatus:absent "
	polled     = "sendSummary:ticketed getStatus:ticket_pending "
	summarized = polled + "getStatus:accepted"
	otherBuyer = "20000000028"
)

// refusedAfterDoubt loses a request, refuses its repeat, and meets the look-ups that follow as told.
func refusedAfterDoubt(code string, lookups ...fate) script {
	return append(script{dropped, well, well, says(code)}, lookups...)
}

var documentOutcomes = []outcome{
	{name: "CDR 0", sale: aFactura, story: sent, want: "accepted 0 cdr"},
	{name: "CDR 0 with observations", sale: aBoleta, script: script{with(simulator.Faults{Fault: simulator.Observe}, well)}, story: sent, want: "accepted 0 cdr"},
	{name: "rejection by CDR", sale: aFactura, script: script{rejected}, story: "sendBill:rejected", want: "rejected 2800 cdr"},
	{name: "rejection by fault", sale: aBoleta, script: script{says("3105")}, story: "sendBill:rejected", want: "rejected 3105"},
	{name: "fault below 2000", sale: aFactura, script: script{says("1001")}, story: "sendBill:rejected", want: "rejected 1001"},
	{name: "unreachable leaves no doubt", sale: aBoleta, script: script{down, says("2800")}, story: "sendBill:not_sent sendBill:rejected", want: "rejected 2800"},
	{name: "lost reply", sale: aFactura, script: script{lost}, story: doubted + "getStatusCdr:accepted", want: "accepted 0 cdr"},
	{name: "lost rejection", sale: aFactura, script: script{rejectedAndLost}, story: doubted + "getStatusCdr:rejected", want: "rejected 2800 cdr"},
	{name: "lost request", sale: aFactura, script: script{dropped}, story: doubted + notThere + sent, want: "accepted 0 cdr"},
	{name: "code below 1000", sale: aFactura, script: script{says("0109")}, story: doubted + notThere + sent, want: "accepted 0 cdr"},
	{name: "lost boleta", sale: aBoleta, script: script{lost}, story: doubted + "validity:accepted", want: "accepted 0"},
	{name: "boleta with nothing to ask", sale: aBoleta, blind: true, script: script{dropped}, story: doubted + sent, want: "accepted 0 cdr"},
	{name: "refusal after doubt, shown absent", sale: aFactura, script: script{dropped, well, well, says("2800")},
		story: doubted + notThere + "sendBill:rejected getStatusCdr:inconclusive consultStatus:absent", want: "rejected 2800"},
	{name: "refusal after doubt, with no CDR and no status", sale: aFactura, blind: true, script: refusedAfterDoubt("2108", says("0127"), down, down, down),
		story: doubted + "…", want: "rejected 2108"},
	{name: "refusal after doubt, with no CDR to be had", sale: aFactura, blind: true, script: refusedAfterDoubt("2800", says("0125"), down, down, down),
		story: doubted + "…", want: "rejected 2800"},
	{name: "lateness after doubt, with no CDR to be had", sale: aFactura, blind: true,
		script: script{lost, says("0125"), down, down, down, says("2108"), says("0125"), down, down, down}, story: doubted + "…", want: "accepted 0 cdr"},
	{name: "refusal after doubt, with no CDR but a status", sale: aFactura, blind: true,
		script: script{lost, says("0127"), well, says("2800"), says("0127"), well}, story: doubted + "…", want: "accepted 0 cdr"},
	{name: "refusal after doubt, shown accepted", sale: aBoleta, script: script{lost, down, down, down, says("2800")},
		story: doubted + "validity:not_sent validity:not_sent validity:not_sent sendBill:rejected validity:accepted", want: "accepted 0"},
	{name: "refusal after doubt, with nothing to ask", sale: aBoleta, blind: true, script: script{dropped, says("2800")},
		story: doubted + "sendBill:rejected", want: "pending unconfirmed"},
	{name: "duplicate after doubt, with nothing to ask", sale: aBoleta, blind: true, script: script{lost},
		story: doubted + "sendBill:duplicate", want: "pending unconfirmed"},
	{name: "lost rejection of a boleta", sale: aBoleta, script: script{rejectedAndLost},
		story: doubted + "validity:absent sendBill:duplicate validity:absent", want: "rejected 1032"},
	{name: "false duplicate after doubt", sale: aFactura, script: script{dropped, well, well, says("1033")},
		story: doubted + notThere + "sendBill:duplicate " + notThere + sent, want: "accepted 0 cdr"},
	{name: "duplicate without doubt", sale: aBoleta, rival: buyerRUC, story: "sendBill:duplicate", want: "rejected 1033 number_taken"},
	{name: "another buyer's CDR", sale: aFactura, rival: otherBuyer, script: script{lost},
		story: doubted + "getStatusCdr:number_taken", want: "rejected number_taken"},
	{name: "an older CDR for our buyer", sale: aFactura, rival: buyerRUC, blind: true, script: script{lost},
		story: doubted + "getStatusCdr:inconclusive consultStatus:held_accepted sendBill:duplicate getStatusCdr:inconclusive …", want: "pending unconfirmed"},
	{name: "bad password", sale: aBoleta, blind: true, script: script{says("0102")}, story: "sendBill:credentials_refused " + sent, want: "accepted 0 cdr"},
	{name: "1078 leaves no doubt", sale: aFactura, script: script{says("1078")}, story: "sendBill:credentials_refused " + sent, want: "accepted 0 cdr"},
	{name: "certificate unfit", sale: aFactura, script: script{says("2325")}, story: "sendBill:issuer_unfit", want: "rejected 2325 issuer_unfit"},
	{name: "lost refusal of the certificate", sale: aFactura, script: script{with(simulator.Faults{Fault: simulator.Reject, Code: "2325"}, lost)},
		story: doubted + "getStatusCdr:issuer_unfit", want: "rejected 2325 cdr issuer_unfit"},
	{name: "rate unfit after doubt", sale: aBoleta, script: script{dropped, well, well, says("3462")},
		story: doubted + "validity:absent sendBill:issuer_unfit validity:absent", want: "rejected 3462 issuer_unfit"},
	{name: "late boleta", sale: aBoleta, script: script{says("1079")}, story: "sendBill:late_boleta " + summarized, want: "accepted 0 cdr"},
	{name: "file refused", sale: aBoleta, blind: true, script: slices.Repeat(script{says("0306")}, 100), story: "sendBill:file_refused sendBill:file_refused …", want: "pending file_refused"},
}

var summaryOutcomes = []outcome{
	{name: "accepted", story: summarized, want: "accepted 0 cdr"},
	{name: "lost request", script: script{dropped}, story: "sendSummary:uncertain " + summarized, want: "accepted 0 cdr"},
	{name: "lost reply", script: script{lost}, story: "sendSummary:uncertain sendSummary:summary_repeats validity:accepted", want: "accepted 0"},
	{name: "lost reply with nothing to ask", blind: true, script: script{lost},
		story: "sendSummary:uncertain sendSummary:summary_repeats " + polled + "getStatus:summary_repeats", want: "pending unconfirmed"},
	{name: "2223 though nothing was registered", script: script{dropped, says("2223")},
		story: "sendSummary:uncertain sendSummary:summary_repeats validity:absent " + summarized, want: "accepted 0 cdr"},
	{name: "2282 that names no line", script: script{says("2282")}, story: "sendSummary:summary_repeats validity:absent " + summarized, want: "accepted 0 cdr"},
	{name: "name taken", script: script{says("2223")}, story: "sendSummary:summary_repeats " + summarized, want: "accepted 0 cdr"},
	{name: "ticket lost once", script: script{well, ticketLost}, story: "sendSummary:ticketed getStatus:ticket_lost getStatus:ticket_pending getStatus:accepted", want: "accepted 0 cdr"},
	{name: "ticket lost for a minute", blind: true, script: slices.Repeat(script{ticketLost}, 7),
		story: "sendSummary:ticketed " + strings.Repeat("getStatus:ticket_lost ", 6) + "getStatus:ticket_pending getStatus:accepted", want: "accepted 0 cdr"},
	{name: "ticket lost for good", script: slices.Repeat(script{ticketLost}, 100),
		story: "sendSummary:ticketed " + strings.Repeat("getStatus:ticket_lost ", 10) + "…", want: "accepted 0"},
	{name: "line refused alone", script: script{rejected}, story: polled + "getStatus:summary_refused", want: "rejected 2800 cdr"},
	{name: "heading refused", script: script{says("2335")}, story: "sendSummary:summary_refused " + summarized, want: "accepted 0 cdr"},
	{name: "issuer inactive", script: script{says("2226")}, story: "sendSummary:summary_refused " + summarized, want: "accepted 0 cdr"},
	{name: "issuer not authorized", script: script{says("2012")}, story: "sendSummary:summary_refused " + summarized, want: "accepted 0 cdr"},
	{name: "too early", script: script{says("2236")}, story: "sendSummary:summary_early " + summarized, want: "accepted 0 cdr"},
	{name: "certificate unfit", script: script{says("2325")}, story: "sendSummary:issuer_unfit", want: "pending"},
	{name: "bad password", script: slices.Repeat(script{says("0102")}, 100), story: "sendSummary:credentials_refused …", want: "pending credentials_refused"},
	{name: "number taken", rival: buyerRUC, story: polled + "getStatus:summary_repeats", want: "rejected 2282 number_taken"},
}

var cancellationOutcomes = []outcome{
	{name: "factura", sale: aFactura, story: summarized, want: "cancelled 0 cdr"},
	{name: "boleta", sale: aBoleta, story: summarized, want: "cancelled 0 cdr"},
	{name: "refused", sale: aFactura, script: script{rejected}, story: polled + "getStatus:summary_refused", want: "accepted 2800 cdr"},
	{name: "issuer inactive", sale: aFactura, script: script{says("2294")}, story: "sendSummary:summary_refused " + summarized, want: "cancelled 0 cdr"},
	{name: "lost baja", sale: aFactura, script: script{lost}, story: "sendSummary:uncertain sendSummary:summary_repeats consultStatus:voided", want: "cancelled 0"},
	{name: "lost summary", sale: aBoleta, script: script{lost}, story: "sendSummary:uncertain sendSummary:summary_repeats validity:voided", want: "cancelled 0"},
	{name: "refusal after doubt, shown voided", sale: aFactura, script: script{lost, says("2957")},
		story: "sendSummary:uncertain sendSummary:summary_refused consultStatus:voided", want: "cancelled 0"},
	{name: "refusal after doubt, shown standing", sale: aFactura, script: script{dropped, says("2957")},
		story: "sendSummary:uncertain sendSummary:summary_refused consultStatus:held_accepted", want: "accepted 2957"},
	{name: "false 2323", sale: aFactura, script: script{says("2323")}, story: "sendSummary:summary_repeats consultStatus:held_accepted " + summarized, want: "cancelled 0 cdr"},
	{name: "lost with nothing to ask", sale: aBoleta, blind: true, script: script{lost},
		story: "sendSummary:uncertain sendSummary:summary_repeats " + polled + "getStatus:summary_repeats", want: "cancelling unconfirmed"},
}

func TestOutcomesOfDocuments(t *testing.T) {
	play(t, documentOutcomes, store.Individually, func(*shop, string) {})
}

func TestOutcomesOfSummaries(t *testing.T) {
	play(t, summaryOutcomes, store.BySummary, func(*shop, string) {})
}

func TestOutcomesOfCancellations(t *testing.T) {
	play(t, cancellationOutcomes, store.Individually, func(s *shop, id string) {
		s.runFor(time.Second)
		s.cancel(id)
	})
}

// play issues each row's sale, prepares it, and follows the row's script for a while.
func play(t *testing.T, rows []outcome, boletas store.BoletaDelivery, prepare func(s *shop, id string)) {
	t.Parallel()
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			s := newWorld(t).openShop(boletas)
			if !row.blind {
				s.upload(withValidity)
			}
			id := s.issue(cmp.Or(row.sale, aBoleta))
			if row.rival != "" {
				s.rivalIssues(s.document(id).Name, row.rival)
			}
			prepare(s, id)
			before := s.story(id)
			s.follow(row.script)
			s.runFor(4 * testPace.SummaryInterval)
			s.expect(row.want, id)
			story := strings.TrimSpace(strings.TrimPrefix(s.story(id), before))
			if start, goesOn := strings.CutSuffix(row.story, "…"); !strings.HasPrefix(story, start) || !goesOn && story != start {
				t.Errorf("the calls were\n%s\nand not\n%s", story, row.story)
			}
		})
	}
}
