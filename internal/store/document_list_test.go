package store_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

const walkIn = "99999999"

// mostly returns the first value nine times in ten, and any of them otherwise.
func mostly[T any](random *rand.Rand, values ...T) T {
	if random.IntN(10) > 0 {
		return values[0]
	}
	return values[random.IntN(len(values))]
}

// fillMonths issues documents over some months, dated as far from their day as
// SUNAT allows, and returns them newest first.
func fillMonths(t *testing.T, db *store.DB, random *rand.Rand) (documents []*store.NewDocument) {
	// One account's name starts with the other's and a space, which separates the parts of a shelf's key.
	first := addCompany(t, db, "one")
	second := *first
	second.ID, second.Issuer.RUC = store.NewID("com"), "20000000019"
	companies := []*store.Company{first, &second, addCompany(t, db, "one F001")}
	storetest.Write(t, db, func(tx *store.Tx) error {
		if _, err := tx.AddCompany(&second); err != nil {
			return err
		}
		last := map[store.Series]int64{}
		for n := range 3000 {
			company, made := mostly(random, companies...), noon.Add(time.Duration(n)*37*time.Minute)
			kind := mostly(random, receipt.Series{Type: receipt.Factura, Name: "F001"},
				receipt.Series{Type: receipt.Boleta, Name: "B001"}, receipt.Series{Type: receipt.CreditNote, Name: "F001"})
			series := store.Series{CompanyID: company.ID, Series: kind}
			last[series]++
			d := newDocument(company, last[series], fmt.Sprint(kind.Type, last[series]))
			d.ID, d.Type, d.Series = store.IDAt("doc", made), kind.Type, kind.Name
			d.IssueDate = receipt.DateOf(made).AddDays([]int{-7, 0, 2}[random.IntN(3)])
			d.Frozen.Customer = &receipt.Customer{IDNumber: mostly(random, walkIn, "", "10000001", "10000001 F001")}
			if err := addAndMove(tx, d, random); err != nil {
				return err
			}
			documents = append(documents, d)
		}
		for series, number := range last {
			series.NextNumber = number + 1
			if series.CompanyID == first.ID {
				series.NextNumber += 1_000_000 // a large company's lists go another way
			}
			if err := tx.SaveSeries(&series); err != nil {
				return err
			}
		}
		return tx.Analyze()
	})
	slices.Reverse(documents)
	return documents
}

func addAndMove(tx *store.Tx, d *store.NewDocument, random *rand.Rand) error {
	next := mostly(random, d.State, receipt.State{Verdict: receipt.Accepted},
		receipt.State{Verdict: receipt.Rejected, Attention: &receipt.Attention{Code: receipt.NumberTaken}},
		receipt.State{Verdict: receipt.Pending, Attention: &receipt.Attention{Code: receipt.Unconfirmed}})
	if err := tx.AddDocument(d); err != nil || next.Status() == receipt.Pending && next.Attention == nil {
		return err
	}
	moved := &store.Delivery{Document: d.Document}
	err := tx.SaveState(moved, next, noon)
	d.Document = moved.Document
	return err
}

// sometimes returns one of the values one time in four, and the zero value otherwise.
func sometimes[T any](random *rand.Rand, values ...T) (value T) {
	if random.IntN(4) == 0 {
		value = values[random.IntN(len(values))]
	}
	return value
}

// filterNear makes a filter of a document's own values and of others.
func filterNear(d *store.NewDocument, stranger string, random *rand.Rand) store.DocumentFilter {
	return store.DocumentFilter{
		CompanyID: sometimes(random, d.CompanyID, d.CompanyID, stranger), ExternalID: sometimes(random, d.ExternalID, ""),
		Name: receipt.Name{
			Type: sometimes(random, d.Type, receipt.CreditNote, receipt.DebitNote), Series: sometimes(random, d.Series, "B001", "F00"),
			Number: sometimes(random, d.Number, 1, 100, 101),
		},
		Status:    sometimes(random, d.State.Status(), receipt.Rejected, receipt.Cancelled),
		Attention: sometimes(random, store.AnyAttention, store.NoAttention, receipt.Unconfirmed),
		Customer:  sometimes(random, walkIn, "10000001"), From: sometimes(random, d.IssueDate), To: sometimes(random, d.IssueDate),
	}
}

func passes(d *store.NewDocument, f store.DocumentFilter) bool {
	attention := []receipt.AttentionCode{"", store.NoAttention}
	if d.State.Attention != nil {
		attention = []receipt.AttentionCode{"", store.AnyAttention, d.State.Attention.Code}
	}
	return unsetOr(f.CompanyID, d.CompanyID) && unsetOr(f.ExternalID, d.ExternalID) && unsetOr(f.Type, d.Type) &&
		unsetOr(f.Series, d.Series) && unsetOr(f.Number, d.Number) && unsetOr(f.Status, d.State.Status()) &&
		unsetOr(f.Customer, d.Frozen.Customer.IDNumber) && slices.Contains(attention, f.Attention) &&
		d.IssueDate >= f.From && (f.To == "" || d.IssueDate <= f.To)
}

func unsetOr[T comparable](wanted, value T) bool { return wanted == *new(T) || wanted == value }

// scan finds a step that reads all documents, or all of a tenant's or a company's, in either engine's words.
var scan = regexp.MustCompile(`SCAN documents|AUTOMATIC|SEARCH documents .*\((tenant|company_id)=\?\)|documents_by_issue_date|` +
	`Seq Scan on documents|using documents_pkey .*\n *(Filter|->|SubPlan)`)

func TestListsAgreeWithReadingEveryDocumentAndScanNone(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		random := rand.New(rand.NewPCG(1, 2))
		documents := fillMonths(t, db, random)
		for range 300 {
			near, other := documents[random.IntN(len(documents))], documents[random.IntN(len(documents))]
			scope := store.Scope{Tenant: near.Tenant, CompanyID: sometimes(random, near.CompanyID)}
			filter, page := filterNear(near, other.CompanyID, random), store.Page{Before: sometimes(random, other.ID), Limit: 1 + random.IntN(101)}
			var want, got []string
			for _, d := range documents {
				if d.Tenant == scope.Tenant && scope.Sees(d.CompanyID) && passes(d, filter) && (page.Before == "" || d.ID < page.Before) && len(want) < page.Limit {
					want = append(want, d.ID)
				}
			}
			listed, err := db.Read(t.Context()).Explaining(func(plan string) {
				if scan.MatchString(plan) {
					t.Fatalf("%+v has the step %q in\n%s", filter, scan.FindString(plan), plan)
				}
			}).Documents(scope, filter, page)
			for _, d := range listed {
				got = append(got, d.ID)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%+v %+v %+v gave %v, %v; want %v", scope, filter, page, got, err, want)
			}
		}
	})
}
