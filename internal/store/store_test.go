package store_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

var noon = time.Date(2027, 1, 15, 17, 0, 0, 0, time.UTC)

func addCompany(t *testing.T, db *store.DB, account string) *store.Company {
	t.Helper()
	company := &store.Company{
		ID: store.NewID("com"), Tenant: store.TenantOf(account, store.Test), Issuer: receipt.Issuer{RUC: "20000000001"},
		BoletaDelivery: store.Individually, CreatedAt: noon, UpdatedAt: noon,
	}
	storetest.Write(t, db, func(tx *store.Tx) error {
		if _, err := tx.AddCompany(company); err != nil {
			return err
		}
		return tx.SaveSeries(&store.Series{CompanyID: company.ID, Series: receipt.Series{Type: receipt.Factura, Name: "F001"}, NextNumber: 1})
	})
	return company
}

func newDocument(company *store.Company, number int64, externalID string) *store.NewDocument {
	return &store.NewDocument{
		Document: store.Document{
			ID: store.NewID("doc"), Scope: company.Scope(), Name: receipt.Name{Type: receipt.Factura, Series: "F001", Number: number},
			IssueDate: "2027-01-15", SendBy: "2027-01-18", ExternalID: externalID, Hash: "hash", CredentialsID: "cre",
			State:     receipt.State{Verdict: receipt.Pending, Sunat: receipt.Answer{Observations: []string{}}},
			CreatedAt: noon, UpdatedAt: noon, Body: store.PackBody([]byte(`{}`), []byte("<Invoice/>")),
		},
		Frozen: &receipt.Document{Currency: "PEN"},
	}
}

func add(db *store.DB, d *store.NewDocument) error {
	return db.Write(func(tx *store.Tx) error { return tx.AddDocument(d) })
}

func TestDocumentComesBackWholeAndOnlyToItsScope(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company, stranger := addCompany(t, db, "one"), addCompany(t, db, "two")
		written := newDocument(company, 1, "venta 'ñ' 1")
		if err := add(db, written); err != nil {
			t.Fatal(err)
		}
		q := db.Read(t.Context())
		read, err := q.Document(company.Scope(), written.ID)
		if diff := cmp.Diff(&written.Document, read); err != nil || diff != "" {
			t.Errorf("error %v, difference %s", err, diff)
		}
		if xml, err := storedXML(q, written.ID); string(xml) != "<Invoice/>" {
			t.Errorf("XML is %q, %v", xml, err)
		}
		for _, scope := range []store.Scope{stranger.Scope(), {Tenant: stranger.Tenant}, {Tenant: company.Tenant, CompanyID: stranger.ID}} {
			if _, err := q.Document(scope, written.ID); !fault.Is(err, fault.NotFound) {
				t.Errorf("%v reads the document: %v", scope, err)
			}
			if list, err := q.Documents(scope, store.DocumentFilter{}, store.Page{Limit: 10}); err != nil || len(list) != 0 {
				t.Errorf("%v lists %d documents, %v", scope, len(list), err)
			}
		}
	})
}

func TestIndexesHaveTheLastWord(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company := addCompany(t, db, "one")
		first := newDocument(company, 1, "sale")
		if err := add(db, first); err != nil {
			t.Fatal(err)
		}
		if add(db, newDocument(company, 1, "")) == nil {
			t.Error("a number was stored twice")
		}
		if add(db, newDocument(company, 2, "sale")) == nil {
			t.Error("an external id was stored twice")
		}
		storetest.Write(t, db, func(tx *store.Tx) error {
			return tx.SaveState(&store.Delivery{Document: first.Document}, receipt.State{Verdict: receipt.Rejected}, noon)
		})
		second := newDocument(company, 2, "sale")
		if err := add(db, second); err != nil {
			t.Errorf("a rejected document kept its external id: %v", err)
		}
		held := store.ExternalID{Company: company.Scope(), Name: "sale"}
		holders, err := db.Read(t.Context()).ExternalIDHolders(store.ExternalID{Company: company.Scope(), Name: "other"}, held,
			store.ExternalID{Company: store.Scope{Tenant: company.Tenant, CompanyID: "another"}, Name: "sale"},
			store.ExternalID{Company: store.Scope{Tenant: "test/another", CompanyID: company.ID}, Name: "sale"})
		if err != nil || len(holders) != 1 || holders[held] != second.ID {
			t.Errorf("holders are %v, %v", holders, err)
		}
	})
}

func TestFailedTransactionsLeaveTheirNeighboursWhole(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company := addCompany(t, db, "one")
		refused := errors.New("refused")
		var writers sync.WaitGroup
		for i := range 90 {
			writers.Go(func() {
				err := db.Write(func(tx *store.Tx) error {
					if _, err := tx.LockCompany(company.Scope(), company.ID); err != nil {
						return err
					}
					series, err := tx.Series(company.ID)
					if err != nil {
						return err
					}
					document := newDocument(company, series[0].NextNumber, "")
					series[0].NextNumber++
					accepted := receipt.State{Verdict: receipt.Accepted}
					err = errors.Join(tx.SaveNextNumber(series[0]), tx.AddDocument(document), tx.SaveState(&store.Delivery{Document: document.Document}, accepted, noon))
					switch i % 3 {
					case 1:
						return refused
					case 2:
						panic("a bug")
					}
					return err
				})
				if (err == nil) != (i%3 == 0) {
					t.Errorf("writer %d got %v", i, err)
				}
			})
		}
		writers.Wait()
		q := db.Read(t.Context())
		documents, err := q.Documents(company.Scope(), store.DocumentFilter{}, store.Page{Limit: 100})
		events, eventsErr := q.Events(company.Scope(), 0, 100)
		if err := errors.Join(err, eventsErr); err != nil || len(documents) != 30 || len(events) != 30 {
			t.Fatalf("%d documents and %d events, %v", len(documents), len(events), err)
		}
		slices.Reverse(documents)
		for i, document := range documents {
			if document.Number != int64(i+1) || events[i].Position != int64(i+1) || events[i].DocumentID != document.ID {
				t.Errorf("at %d are number %d and position %d", i, document.Number, events[i].Position)
			}
		}
	})
}

func TestPurgeTakesOnlyExpiredResponsesInBatches(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		var keys []store.KeyHash
		for i := range 5 {
			keys = append(keys, store.KeyHash{byte(i)})
			storetest.Write(t, db, func(tx *store.Tx) error {
				return tx.AddResponse(&store.Response{Key: keys[i], Fingerprint: []byte{1}, Status: 201,
					ExpiresAt: noon.Add(time.Duration(i) * time.Hour), SealedBody: []byte{1}})
			})
		}
		var purged []int64
		for range 3 {
			storetest.Write(t, db, func(tx *store.Tx) error {
				count, err := tx.PurgeResponses(noon.Add(2*time.Hour), 2)
				purged = append(purged, count)
				return err
			})
		}
		left, err := db.Read(t.Context()).Responses(keys...)
		if err != nil || fmt.Sprint(purged) != "[2 1 0]" || left[keys[3]] == nil || left[keys[4]] == nil {
			t.Errorf("purged %v and left %d, %v", purged, len(left), err)
		}
	})
}

func TestWatchersHearOnlyOfCommits(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		signalled, stop := db.Watch("topic")
		defer stop()
		_ = db.Write(func(tx *store.Tx) error { tx.Signal("topic"); return errors.New("undone") })
		if len(signalled) != 0 {
			t.Error("a rollback was signalled")
		}
		storetest.Write(t, db, func(tx *store.Tx) error { tx.Signal("topic"); return nil })
		if len(signalled) != 1 {
			t.Error("a commit was not signalled")
		}
	})
}

// A plan made for an empty table is kept while the table grows.
func TestExternalIDsAreProbedEvenInAYoungTable(t *testing.T) {
	probe := regexp.MustCompile(`\(tenant=\? AND external_id=\?|Index Cond: .*external_id = `)
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		var plan string
		q := db.Read(t.Context()).Explaining(func(seen string) { plan = seen })
		_, err := q.ExternalIDHolders(slices.Repeat([]store.ExternalID{{Company: addCompany(t, db, "one").Scope(), Name: "sale"}}, 16)...)
		if err != nil || !probe.MatchString(plan) {
			t.Errorf("%v, with the plan\n%s", err, plan)
		}
	})
}

func TestCompaniesAreLockedInOrderAndOnlyByTheirTenant(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		first, second, third := addCompany(t, db, "one"), addCompany(t, db, "two"), addCompany(t, db, "three")
		storetest.Write(t, db, func(tx *store.Tx) error {
			locked, err := tx.LockCompanies([]store.Scope{third.Scope(), {Tenant: first.Tenant, CompanyID: second.ID}, first.Scope()})
			if len(locked) != 2 || locked[0].ID != first.ID || locked[1].ID != third.ID {
				t.Errorf("locked %+v", locked)
			}
			return err
		})
	})
}
