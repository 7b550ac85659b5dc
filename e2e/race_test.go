package e2e

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/view"
)

// atOnce starts count requests together and returns their replies in order.
func atOnce(count int, request func(i int) reply) []reply {
	replies, start := make([]reply, count), make(chan struct{})
	var all sync.WaitGroup
	for i := range replies {
		all.Go(func() {
			<-start
			replies[i] = request(i)
		})
	}
	close(start)
	all.Wait()
	return replies
}

// winners returns the documents that a race issued. Every other reply must be one refusal.
func winners(replies []reply, losers refusal) (issued []view.Document) {
	for _, r := range replies {
		r.t.Helper()
		if r.status == 201 {
			issued = append(issued, decode[view.Document](r))
		} else {
			r.refusedAs(losers)
		}
	}
	return issued
}

// freshSeries gives a race numbers of its own, and returns the property that names them.
func (c caller) freshSeries(companyID, name string) string {
	c.t.Helper()
	c.post("/v1/companies/"+companyID+"/series", object(nil, `"type": "factura"`, property("series", name), `"next_number": 1`)).is(201)
	return property("series", name)
}

// numberedTo ends the test unless a series holds exactly the numbers from 1 to last.
func (c caller) numberedTo(series string, last int) {
	c.t.Helper()
	var numbers []int64
	for _, document := range c.documents("series=" + series) {
		numbers = append(numbers, document.Number)
	}
	slices.Sort(numbers)
	if len(slices.Compact(slices.Clone(numbers))) != len(numbers) || len(numbers) != last || numbers[0] != 1 || numbers[last-1] != int64(last) {
		c.t.Fatalf("%s has the numbers %v, and not 1 to %d", series, numbers, last)
	}
}

func TestRaces(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve("--role", "api").demo()
		companyID := owner.issue(boleta()).CompanyID
		for name, race := range map[string]func(*testing.T, caller, string){
			"one key": raceOneKey, "one key and many bodies": raceManyBodies, "many keys": raceManyKeys,
			"one external_id": raceOneExternalID, "refusals among sales": raceWithRefusals, "a moving series": raceMovingSeries,
			"credit notes": raceCreditNotes, "prepayments": racePrepayments,
		} {
			t.Run(name, func(t *testing.T) { race(t, owner.during(t), companyID) })
		}
	})
}

func raceOneKey(t *testing.T, c caller, companyID string) {
	sale := factura(c.freshSeries(companyID, "FKEY"))
	replies := atOnce(200, func(int) reply { return c.postWithKey("one", documentsPath, sale) })
	firsts := slices.DeleteFunc(slices.Clone(replies), func(r reply) bool { return r.status != 201 || r.replayed() })
	if len(firsts) != 1 {
		t.Fatalf("%d replies claim to be the first", len(firsts))
	}
	for _, r := range replies {
		if r.replayed() {
			r.replays(firsts[0], keyDialects[0])
		} else if r.status != 201 {
			r.refused(409, "idempotency_in_progress")
		}
	}
	c.numberedTo("FKEY", 1)
}

func raceManyBodies(t *testing.T, c caller, companyID string) {
	series := c.freshSeries(companyID, "FBOD")
	replies := atOnce(100, func(i int) reply {
		return c.postWithKey("bodies", documentsPath, factura(series, property("note", fmt.Sprint(i))))
	})
	replies = slices.DeleteFunc(replies, func(r reply) bool { return r.header.Get("Retry-After") != "" && r.status == 409 })
	if issued := winners(replies, keyDialects[0].reused); len(issued) != 1 {
		t.Errorf("%d bodies were answered with a document", len(issued))
	}
	c.numberedTo("FBOD", 1)
}

func raceManyKeys(t *testing.T, c caller, companyID string) {
	series, answered := c.freshSeries(companyID, "FALL"), map[int64]bool{}
	for i, r := range atOnce(200, func(i int) reply { return c.post(documentsPath, factura(series, property("note", fmt.Sprint(i)))) }) {
		document := decode[view.Document](r.is(201))
		if answered[document.Number] || document.Note != fmt.Sprint(i) {
			t.Errorf("request %d got %s, with the note %q", i, document.Label(), document.Note)
		}
		answered[document.Number] = true
	}
	c.numberedTo("FALL", 200)
}

func raceOneExternalID(t *testing.T, c caller, companyID string) {
	sale := factura(c.freshSeries(companyID, "FEXT"), `"external_id": "one"`)
	replies := atOnce(200, func(int) reply { return c.post(documentsPath, sale) })
	issued := winners(replies, refusal{409, "external_id_conflict"})
	if len(issued) != 1 {
		t.Fatalf("%d requests got a document", len(issued))
	}
	for _, r := range replies {
		if r.status == 409 && r.refused(409, "external_id_conflict").DocumentID != issued[0].ID {
			t.Fatalf("a loser is told %s", r.body)
		}
	}
	c.numberedTo("FEXT", 1)
}

// Each valid sale shares its external_id with an invalid one, which must neither block it nor leave a gap.
func raceWithRefusals(t *testing.T, c caller, companyID string) {
	series, totals := c.freshSeries(companyID, "FMIX"), []string{`"expected_total": 1`, `"expected_total": 118`}
	replies := atOnce(100, func(i int) reply {
		return c.post(documentsPath, factura(series, totals[i%2], property("external_id", fmt.Sprint("mixed-", i/2))))
	})
	for pair := range slices.Chunk(replies, 2) {
		if pair[1].is(201); pair[0].status != 409 {
			pair[0].invalidAt("/expected_total")
		}
	}
	c.numberedTo("FMIX", 50)
}

func raceMovingSeries(t *testing.T, c caller, companyID string) {
	series, seen := c.freshSeries(companyID, "FMOV"), map[int64]bool{}
	for i, r := range atOnce(60, func(i int) reply {
		if i%3 == 0 {
			return c.post("/v1/companies/"+companyID+"/series", object(nil, `"type": "factura"`, series, fmt.Sprint(`"next_number": `, i+1)))
		}
		return c.post(documentsPath, factura(series))
	}) {
		if i%3 != 0 {
			seen[decode[view.Document](r.is(201)).Number] = true
		} else if r.status != 201 {
			r.invalidAt("/next_number")
		}
	}
	if len(seen) != 40 {
		t.Errorf("40 sales got %d numbers", len(seen))
	}
}

func payableOf(documents []view.Document) (sum decimal.Money) {
	for _, document := range documents {
		sum += document.Totals.Payable
	}
	return sum
}

func raceCreditNotes(t *testing.T, c caller, _ string) {
	exceeds := refusal{409, "credit_exceeds_original"}
	for lines, want := range map[string]struct {
		notes int
		sum   string
	}{
		`null`:                         {1, "100.03"},
		`[{"line": 1, "quantity": 1}]`: {7, "100.03"},
		`[{"description": "Rebaja", "quantity": 1, "unit_price": 30}]`: {3, "90.00"},
	} {
		original := c.issue(object(nil, `"type": "factura"`, aCustomer, `"lines": [{"description": "Caja", "quantity": 7, "unit_price": "14.29"}]`))
		references := []string{property("document_id", original.ID), fmt.Sprintf(`"type": "factura", "series": "F001", "number": %d`, original.Number)}
		notes := winners(atOnce(30, func(i int) reply {
			return c.post(documentsPath, noteOn("credit_note", references[i%2], "06", `"lines": `+lines))
		}), exceeds)
		if len(notes) != want.notes || payableOf(notes).String() != want.sum {
			t.Errorf("%s: %d notes credit %s of %s", lines, len(notes), payableOf(notes), original.Totals.Payable)
		}
	}
}

func racePrepayments(t *testing.T, c caller, _ string) {
	advance := c.issue(factura())
	links := []string{property("document_id", advance.ID), fmt.Sprintf(`"type": "factura", "series": "F001", "number": %d`, advance.Number)}
	finals := winners(atOnce(30, func(i int) reply {
		return c.post(documentsPath, factura(`"prepayments": [{`+links[i%2]+`, "amount": 25}]`))
	}), refusal{422, "validation_failed"})
	rest := c.issue(factura(`"prepayments": [{` + links[0] + `}]`))
	if len(finals) != 4 || rest.Totals.Prepaid.String() != "18.00" {
		t.Errorf("%d sales deducted 25.00 of 118.00, which left %s", len(finals), rest.Totals.Prepaid)
	}
	c.post(documentsPath, factura(`"prepayments": [{`+links[0]+`}]`)).refused(422, "validation_failed")
}
