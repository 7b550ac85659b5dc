package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

const (
	yearLong = 365 * 24 * time.Hour
	// walkIn is the buyer of three boletas in ten, and regular of one document in five hundred.
	walkIn, regular = "99999999", "20000000001"
	// retiredSeries was used for the year's first tenth alone.
	retiredSeries = "B900"
	// sharedExternalID is every company's first, as when each counts its own orders.
	sharedExternalID = "order-1"
)

// replica is what tells a document from the seed that it copies.
type replica struct {
	id, companyID string
	receipt.Name
	made                 time.Time
	externalID, customer string
	// state is nil if it is the seed's.
	state *receipt.State
}

type seriesOf struct {
	companyID string
	receipt.Series
}

// year makes up the replicas in the order of their time.
type year struct {
	start time.Time
	count int
	// companyIDs starts with the large company.
	companyIDs []string
	random     *rand.Rand
	last       map[seriesOf]int64
	begun      map[string]bool
}

func (y *year) replica(n int) replica {
	r := replica{made: y.start.Add(yearLong / time.Duration(y.count) * time.Duration(n)), companyID: y.companyIDs[0], externalID: rig.FreshName()}
	r.id = fmt.Sprintf("%s%012d0", store.IDAt("doc", r.made), n)
	if y.random.IntN(10) > 0 {
		r.companyID = y.companyIDs[1+y.random.IntN(len(y.companyIDs)-1)]
	}
	if !y.begun[r.companyID] {
		y.begun[r.companyID], r.externalID = true, sharedExternalID
	}
	series := seriesOf{r.companyID, y.series(n)}
	y.last[series]++
	r.Name = receipt.Name{Type: series.Type, Series: series.Name, Number: y.last[series]}
	r.customer, r.state = y.customer(r.Type), y.state(n)
	return r
}

func (y *year) series(n int) receipt.Series {
	switch draw := y.random.IntN(10_000); {
	case draw < 1:
		return receipt.Series{Type: receipt.DebitNote, Name: "FD01"}
	case draw < 100:
		return receipt.Series{Type: receipt.CreditNote, Name: "FC01"}
	case draw < 3000:
		return receipt.Series{Type: receipt.Factura, Name: "F001"}
	case n < y.count/10:
		return receipt.Series{Type: receipt.Boleta, Name: retiredSeries}
	case draw < 4000:
		return receipt.Series{Type: receipt.Boleta, Name: fmt.Sprintf("B%03d", 2+draw%4)} // branches
	default:
		return receipt.Series{Type: receipt.Boleta, Name: "B001"}
	}
}

func (y *year) customer(of receipt.Type) string {
	switch draw := y.random.IntN(1000); {
	case draw < 2:
		return regular
	case draw < 300 && of == receipt.Boleta:
		return walkIn
	default:
		return fmt.Sprint(10_000_000 + y.random.IntN(y.count/5))
	}
}

// state leaves the last thousandth of the year pending.
func (y *year) state(n int) *receipt.State {
	switch draw := y.random.IntN(10_000); {
	case n >= y.count-y.count/1000:
		return &receipt.State{Verdict: receipt.Pending}
	case draw < 1:
		return &receipt.State{Verdict: receipt.Rejected, Attention: &receipt.Attention{Code: receipt.NumberTaken}}
	case draw < 10:
		return &receipt.State{Verdict: receipt.Rejected}
	case draw < 50:
		return &receipt.State{Verdict: receipt.Accepted, Cancellation: &receipt.Cancellation{Verdict: receipt.Accepted}}
	default:
		return nil
	}
}
