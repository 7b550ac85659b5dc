package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/view"
)

const (
	tillCount = 6
	// unitsSold is the quantity of every sale. Each credit note returns one.
	unitsSold = 2
)

// tills are the clients of a chaos run. Each repeats an order under its key until it has a final answer.
type tills struct {
	front     caller
	seen      *tally
	companies []string
	wanted    chan struct{}
	close     func()
	begun     atomic.Uint64
	finished  atomic.Int64

	mutex sync.Mutex
	// sold are the acknowledged facturas and boletas, which credits and cancellations aim at.
	sold     []view.Document
	orders   []*tillOrder
	readings []counterReading
}

// tillOrder is one sale, credit or cancellation. Its name is its key, and shows in what it makes.
type tillOrder struct {
	name, path, body string
	// target is the document that it credits or cancels.
	target string
	// exchanges are the requests that got a final answer, and begun is when the first of any was sent.
	exchanges []exchange
	begun     time.Time
}

type exchange struct {
	reply
	sent, answered time.Time
}

// counterReading is a look at the next numbers of a company's series.
type counterReading struct {
	series         []view.Series
	sent, answered time.Time
}

func openTills(front caller, seen *tally) *tills {
	t := &tills{front: front, seen: seen, wanted: make(chan struct{}, tillCount/2)}
	front.retry("company", "/v1/companies", company(otherRUC, property("boleta_delivery", "summary"))).is(http.StatusCreated)
	for _, c := range decode[view.List[view.Company]](front.retryGet("/v1/companies")).Data {
		// Without the validity API, a boleta whose reply was lost would wait for a person.
		login := object(nil, property("company_id", c.ID), property("client_id", "till"), property("client_secret", "secret"))
		front.retry(c.ID, "/v1/credentials", login).is(http.StatusCreated)
		t.companies = append(t.companies, c.ID)
	}
	var working sync.WaitGroup
	for range tillCount {
		working.Go(func() {
			for range t.wanted {
				t.work(t.begun.Add(1))
				t.finished.Add(1)
			}
		})
	}
	t.close = sync.OnceFunc(func() {
		close(t.wanted)
		working.Wait()
	})
	front.t.Cleanup(t.close)
	return t
}

// offer gives an order to every idle till, and queues a few more.
func (t *tills) offer() {
	for range tillCount {
		select {
		case t.wanted <- struct{}{}:
		default:
		}
	}
}

// finish keeps the tills busy until some more orders have their answers.
func (t *tills) finish(count int64) {
	goal := t.finished.Load() + count
	eventually(t.front.t, "the clients to make headway", func() bool {
		t.offer()
		return t.finished.Load() >= goal
	})
}

func (t *tills) work(number uint64) {
	random := rand.New(rand.NewPCG(*chaosSeed, number))
	order, twice := t.draw(random, fmt.Sprint("order-", number)), random.IntN(5) == 0
	order.begun = time.Now()
	order.exchanges = make([]exchange, 1, 2)
	var sending sync.WaitGroup
	// An impatient till sends again while its first request is still out.
	if twice {
		order.exchanges = order.exchanges[:2]
	}
	for i := range order.exchanges {
		sending.Go(func() { order.exchanges[i] = t.send(order) })
	}
	sending.Wait()
	t.record(order)
	if random.IntN(4) == 0 {
		t.readCounters(t.companies[random.IntN(len(t.companies))])
	}
}

func (t *tills) draw(random *rand.Rand, name string) *tillOrder {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	order := &tillOrder{name: name, path: "/v1/documents"}
	kind, back := random.IntN(10), 1+random.IntN(4)
	if kind < 3 && back <= len(t.sold) {
		target := t.sold[len(t.sold)-back]
		order.target = target.ID
		if kind == 0 {
			order.path, order.body = target.Links.Self+"/cancel", object(nil, property("reason", name))
		} else {
			order.body = object(nil, property("company_id", target.CompanyID), `"type": "credit_note", "reason_code": "07"`, property("reason", name),
				property("note", name), `"reference": `+object(nil, property("document_id", target.ID)), `"lines": [{"line": 1, "quantity": 1}]`)
		}
		return order
	}
	sale := []string{property("company_id", t.companies[random.IntN(len(t.companies))]), property("note", name), aCustomer,
		property("type", []string{"factura", "boleta"}[kind%2]),
		fmt.Sprintf(`"lines": [{"description": "Arroz", "quantity": %d, "unit_price": %d}]`, unitsSold, 1+random.IntN(300))}
	// An external_id would hide a broken key, so half of the sales rely on the key alone.
	if random.IntN(2) == 0 {
		sale = append(sale, property("external_id", name))
	}
	order.body = object(sale)
	return order
}

func (t *tills) send(order *tillOrder) (last exchange) {
	last.reply = untilFinal(func() reply {
		last.sent = time.Now()
		answer := t.front.postWithKey(order.name, order.path, order.body)
		if answer.status == http.StatusServiceUnavailable {
			t.seen.add(toldUnavailable)
		}
		return answer
	})
	last.answered = time.Now()
	if !last.succeeded() && !order.mayBeRefused(last.reply) {
		t.front.t.Errorf("%s got %d: %.500s", order.name, last.status, last.body)
	}
	return last
}

func (r reply) succeeded() bool { return r.status/100 == 2 }

func (o *tillOrder) cancels() bool { return strings.HasSuffix(o.path, "/cancel") }

// mayBeRefused allows only for a target that another order, or SUNAT, got to first.
func (o *tillOrder) mayBeRefused(r reply) bool {
	says := func(words string) bool { return strings.Contains(r.body, words) }
	if o.cancels() {
		return says(string(fault.DocumentNotCancellable))
	}
	return o.target != "" && (says(string(fault.CreditExceedsOriginal)) || says(`"pointer":"/reference`))
}

// acknowledged returns the exchanges that succeeded, the earliest answer first.
func (o *tillOrder) acknowledged() []exchange {
	good := slices.DeleteFunc(slices.Clone(o.exchanges), func(e exchange) bool { return !e.succeeded() })
	slices.SortFunc(good, func(a, b exchange) int { return a.answered.Compare(b.answered) })
	return good
}

func (t *tills) record(order *tillOrder) {
	var document view.Document
	_ = json.Unmarshal([]byte(order.exchanges[0].body), &document) // a refusal has no type
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.orders = append(t.orders, order)
	if order.target == "" && document.Type != "" {
		t.sold = append(t.sold, document)
	}
}

func (t *tills) readCounters(companyID string) {
	var list view.List[view.Series]
	sent := time.Now()
	if answer := t.front.get("/v1/companies/" + companyID + "/series"); answer.succeeded() && json.Unmarshal([]byte(answer.body), &list) == nil {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.readings = append(t.readings, counterReading{list.Data, sent, time.Now()})
	}
}
