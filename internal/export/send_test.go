package export

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

var manyDocuments = flag.Int("documents", 4000, "the size of the month whose memory is measured")

// shop is a company whose documents are written straight to the database.
type shop struct {
	t       testing.TB
	db      *store.DB
	company *store.Company
	numbers int64
}

func newShop(t testing.TB, db *store.DB) *shop {
	s := &shop{t: t, db: db, company: &store.Company{
		ID: store.NewID("com"), Tenant: "live/default", Issuer: receipt.Issuer{RUC: "20123456786"}, CreatedAt: time.Now(),
	}}
	storetest.Write(t, db, func(tx *store.Tx) error {
		_, err := tx.AddCompany(s.company)
		return err
	})
	return s
}

var someXML = bytes.Repeat([]byte("<Invoice/>"), 500)

func (s *shop) sell(count int, day receipt.Date, xml []byte) {
	frozen := &receipt.Document{Name: receipt.Name{Type: receipt.Boleta, Series: "B001"}, IssueDate: day, Currency: "PEN"}
	content, err := json.Marshal(frozen)
	must(s.t, err)
	body := store.PackBody(content, xml)
	storetest.Write(s.t, s.db, func(tx *store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			s.numbers++
			frozen.Number = s.numbers
			err = tx.AddDocument(&store.NewDocument{Frozen: frozen, Document: store.Document{
				ID: store.NewID("doc"), Scope: s.company.Scope(), RUC: s.company.Issuer.RUC, Name: frozen.Name, IssueDate: day, SendBy: day,
				State: receipt.State{Verdict: receipt.Pending}, CreatedAt: time.Now(), Body: body,
			}})
		}
		return err
	})
}

// download asks for January from a server with a write time-out, or with none if that is 0.
func (s *shop) download(writeTimeout time.Duration) (status int, body []byte, err error) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := Send(w, r, s.db, s.company.Scope(), s.company.ID, "2027-01"); err != nil {
			w.WriteHeader(fault.From(err).Status())
		}
	}))
	server.Config.WriteTimeout = writeTimeout
	server.Start()
	defer server.Close()
	response, err := http.Get(server.URL)
	must(s.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func TestMonthHasEachOfItsDocumentsOnceInOrder(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		s := newShop(t, db)
		s.sell(pageSize/2, "2027-01-31", someXML)
		s.sell(pageSize*3/2, "2027-01-01", someXML)
		s.sell(1, "2026-12-31", someXML)
		s.sell(1, "2027-02-01", someXML)
		var want, got []string
		for i := range 2 * pageSize {
			want = append(want, fmt.Sprintf("xml/20123456786-03-B001-%d.xml", (i+pageSize/2)%(2*pageSize)+1))
		}
		// The download outlasts this time-out, and must not be cut off by it.
		_, body, err := s.download(time.Nanosecond)
		must(t, err)
		read, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
		must(t, err)
		for _, file := range read.File {
			got = append(got, file.Name)
		}
		if !slices.Equal(got, append(want, "registro-de-ventas-20123456786-2027-01.xlsx")) {
			t.Errorf("the ZIP holds %q", got)
		}
	})
}

func TestFailureNeverLooksLikeAWholeZIP(t *testing.T) {
	s := newShop(t, storetest.Open(t, ""))
	s.sell(1, "2027-01-31", []byte("<ds:X509Certificate></ds:X509Certificate>")) // which the store lacks
	if status, body, err := s.download(0); status != http.StatusInternalServerError || len(body) > 0 || err != nil {
		t.Errorf("a failure at the start gave %d, %d bytes and %v", status, len(body), err)
	}
	s.sell(1000, "2027-01-01", someXML)
	if _, body, err := s.download(0); len(body) == 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failure midway gave %d bytes and %v", len(body), err)
	}
}

// heapGauge discards a download, and notes the most memory that was in use during it.
type heapGauge struct {
	chunks int
	peak   uint64
}

func (g *heapGauge) Write(chunk []byte) (int, error) {
	if g.chunks++; g.chunks%4 == 1 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		g.peak = max(g.peak, stats.HeapAlloc)
	}
	return len(chunk), nil
}

func TestMemoryDoesNotGrowWithTheMonth(t *testing.T) {
	s := newShop(t, storetest.Open(t, ""))
	peakAt := func(documents int) uint64 {
		s.sell(documents-int(s.numbers), "2027-01-15", someXML)
		var gauge heapGauge
		out := bufio.NewWriterSize(&gauge, bufferSize)
		must(t, (&month{db: s.db, company: s.company, name: "2027-01"}).write(t.Context(), out))
		t.Logf("%d documents: %d KB of heap", documents, gauge.peak>>10)
		return gauge.peak
	}
	// archive/zip would keep about 250 bytes for each entry.
	if few, many := peakAt(*manyDocuments/10), peakAt(*manyDocuments); many > few+400<<10 {
		t.Errorf("ten times the documents took %d KB more", (many-few)>>10)
	}
}

func TestExportsAtOnceAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := newTurns()
		finish := make(chan struct{})
		defer close(finish)
		ask := func(tenant store.Tenant) error {
			return turns.take(context.Background(), tenant, func() error { return nil })
		}
		fill := func(tenant store.Tenant) {
			for range maxPerTenant {
				go turns.take(context.Background(), tenant, func() error { <-finish; return nil })
			}
			synctest.Wait()
		}
		fill("live/a")
		if own, other := ask("live/a"), ask("live/b"); !fault.Is(own, fault.Overloaded) || other != nil {
			t.Errorf("a busy tenant got %v, and another %v", own, other)
		}
		fill("live/b")
		if err := ask("live/c"); !fault.Is(err, fault.Overloaded) {
			t.Errorf("a busy process gave %v", err)
		}
		finish <- struct{}{}
		must(t, ask("live/c"))
	})
}

func TestExportRestsOnlyWhileDocumentsAreIssued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, issued, started := newTurns(), make(chan struct{}, 1), time.Now()
		issued <- struct{}{}
		must(t, turns.take(t.Context(), "live/a", func() error {
			return errors.Join(turns.giveWay(t.Context(), issued, time.Millisecond), turns.giveWay(t.Context(), issued, time.Second))
		}))
		if rested := time.Since(started); rested != restFactor*time.Millisecond {
			t.Errorf("it rested %v", rested)
		}
	})
}
