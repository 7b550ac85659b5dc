package issuing

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

var noon = time.Date(2027, time.March, 6, 12, 0, 0, 0, receipt.Lima)

// Each case changes something between the batch that signs a sale ahead and the one that issues it.
func TestSigningAheadIsKeptOnlyIfItGuessedRight(t *testing.T) {
	const next = maxBatchSales + 2
	for name, c := range map[string]struct {
		// before is the external id of the sale that waits in front.
		before string
		change func(*shop, *store.Tx, *store.Company) error
		number int64
		// shows is in the XML, and kept says that the early signature is used.
		shows string
		kept  bool
	}{
		"nothing":            {number: next, shows: ">12:00:00<", kept: true},
		"a refusal in front": {before: "0", number: next - 1},
		"the next second": {number: next, shows: ">12:00:01<", change: func(s *shop, _ *store.Tx, _ *store.Company) error {
			s.now = s.now.Add(time.Second)
			return nil
		}},
		"another node's sales": {number: 501, change: func(_ *shop, tx *store.Tx, company *store.Company) error {
			return tx.SaveNextNumber(&store.Series{CompanyID: company.ID, Series: receipt.Series{Type: receipt.Boleta, Name: "B001"}, NextNumber: 500})
		}},
		"a new name": {number: next, shows: ">OTRO NOMBRE S.A.C.<", change: func(_ *shop, tx *store.Tx, company *store.Company) error {
			company.Issuer.LegalName = "OTRO NOMBRE S.A.C."
			return tx.SaveCompany(company)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := openShop(t, noon)
			last := s.request("last")
			step := s.queueBehindABatch(s.request(cmp.Or(c.before, "before")), last)
			step()
			early := last.signing
			if early == nil {
				t.Fatal("nothing was signed ahead")
			}
			if c.change != nil {
				storetest.Write(t, s.DB, func(tx *store.Tx) error {
					company, err := tx.LockCompany(s.caller.Scope, s.companyID)
					if err != nil {
						return err
					}
					return c.change(s, tx, company)
				})
			}
			step()
			if err := <-last.done; err != nil {
				t.Fatal(err)
			}
			if kept := last.signing == early; kept != c.kept {
				t.Errorf("the early signature was kept: %t", kept)
			}
			s.wantSigned(t, receipt.Name{Type: receipt.Boleta, Series: "B001", Number: c.number}, last.externalID(), c.shows)
		})
	}
}

func TestDraftIsSignedAgainWithANewCertificate(t *testing.T) {
	d, renewed := draft{document: &receipt.Document{}}, &sign.Credential{}
	d.numberAs(1, &sign.Credential{})
	if d.numberAs(1, renewed); d.signing.certificate != renewed {
		t.Error("the old certificate was kept")
	}
}

func TestBugInAWaitingSaleFailsNoOther(t *testing.T) {
	s := openShop(t, noon)
	broken, last := s.request("broken"), s.request("last")
	broken.claim.Caller = nil
	step := s.queueBehindABatch(broken, last)
	step()
	step()
	if err := <-broken.done; !fault.Is(err, fault.Internal) {
		t.Errorf("the broken sale got %v", err)
	}
	s.wantSigned(t, receipt.Name{Type: receipt.Boleta, Series: "B001", Number: maxBatchSales + 1}, "last", "")
}

func TestDraftKeepsNothingOfAComputationThatPanicked(t *testing.T) {
	d := &openShop(t, noon).request("sale").draft
	sound := receipt.Setting{Now: noon, Rates: receipt.DefaultRates(), Series: []receipt.Series{{Type: receipt.Boleta, Name: "B001"}}}
	if err := d.computeIn(&sound); err != nil {
		t.Fatal(err)
	}
	for try := range 2 {
		func() {
			defer func() { _ = recover() }()
			err := d.computeIn(&receipt.Setting{Now: noon}) // which has no rates
			t.Errorf("try %d gave %v, and a document of another setting: %t", try, err, d.document != nil)
		}()
	}
}

// A second company makes the sale ambiguous, and explaining that rewrites the customer whom another core may be signing.
func TestRefusedSaleIsNoLongerSigned(t *testing.T) {
	s := openShop(t, noon)
	last := s.request("last")
	last.sale.Value.Customer = &receipt.Customer{IDType: "dni", IDNumber: "10000001", Name: "ANA"}
	step := s.queueBehindABatch(last)
	step()
	if last.signing == nil {
		t.Fatal("nothing was signed ahead")
	}
	storetest.Write(t, s.DB, func(tx *store.Tx) error {
		_, err := tx.AddCompany(&store.Company{ID: store.NewID("com"), Tenant: s.caller.Tenant, CreatedAt: noon})
		return err
	})
	step()
	if err := <-last.done; !fault.Is(err, fault.ValidationFailed) || last.signing != nil {
		t.Errorf("the sale got %v, and is still being signed: %t", err, last.signing != nil)
	}
}

// queueBehindABatch queues a full batch, with external ids from "0", and then the requests. step issues one batch.
func (s *shop) queueBehindABatch(requests ...*request) (step func()) {
	begin, end := make(chan struct{}), make(chan struct{})
	serve := func() { <-begin; s.issueBatch(); end <- struct{}{} }
	for i := range maxBatchSales {
		s.line.Join(s.request(strconv.Itoa(i)), serve)
	}
	for _, r := range requests {
		s.line.Join(r, serve)
	}
	return func() { begin <- struct{}{}; <-end }
}

func (s *shop) request(externalID string) *request {
	sale, _ := input.Decode[receipt.Sale](fmt.Appendf(nil, // if it fails, so does issuing
		`{"type": "boleta", "external_id": %q, "lines": [{"description": "Pan %[1]s", "quantity": 1, "unit_price": 1}]}`, externalID))
	return &request{claim: &idempotency.Claim{Caller: s.caller}, draft: draft{sale: sale}, done: make(chan error, 1)}
}

func (s *shop) wantSigned(t *testing.T, name receipt.Name, externalID, shows string) {
	t.Helper()
	q := s.DB.Read(t.Context())
	row, err := q.DocumentByName(s.companyID, name)
	if row == nil || row.ExternalID != externalID {
		t.Fatalf("%s is %+v, %v", name.Label(), row, err)
	}
	xml, err := q.DocumentXML(row)
	if err != nil {
		t.Fatal(err)
	}
	if hash, _, err := sign.Verify(xml); err != nil || hash != row.Hash {
		t.Errorf("the XML has hash %q and the row %q: %v", hash, row.Hash, err)
	}
	for _, want := range []string{">" + name.Label() + "<", ">Pan " + externalID + "<", shows} {
		if !bytes.Contains(xml, []byte(want)) {
			t.Errorf("the XML lacks %s", want)
		}
	}
}
