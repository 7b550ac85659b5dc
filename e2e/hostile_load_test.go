package e2e

import (
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
)

func filledToTheLimit(body string) string { return body + strings.Repeat(" ", bodyLimit-len(body)) }

// largestSale has every line that a document may have, each with the longest description in three-byte letters.
func largestSale() string {
	return filledToTheLimit(saleOfLines(`{"quantity":1,"unit_price":1,"description":"`+strings.Repeat("米", 500)+`"}`, 999))
}

func (r reply) wasShed() {
	r.t.Helper()
	if r.refused(http.StatusServiceUnavailable, fault.Overloaded); r.header.Get("Retry-After") == "" {
		r.t.Error("overloaded came without Retry-After")
	}
}

func TestHostileCrowdOfLargestBodiesFitsInMemory(t *testing.T) {
	const clients = 200
	kinds := []struct {
		body   string
		status int
	}{
		{largestSale(), http.StatusCreated},
		{filledToTheLimit(factura()), http.StatusCreated},
		{filledToTheLimit(manyUnknownProperties()), http.StatusUnprocessableEntity},
		{filledToTheLimit(saleOfLines("{}", 690_000)), http.StatusUnprocessableEntity},
		{filledToTheLimit(`{"note":"`), http.StatusBadRequest},
	}
	onBothEngines(t, func(t *testing.T, in *install) {
		node := in.serve()
		c, started := node.demo(), time.Now()
		answers := make([]<-chan reply, clients)
		for i := range answers {
			answers[i] = inBackground(func() reply { return c.upload(kinds[i%len(kinds)].body, i%2 == 0) })
		}
		statuses := map[int]int{}
		for i, pending := range answers {
			answer := <-pending
			if statuses[answer.status]++; answer.status != kinds[i%len(kinds)].status {
				answer.wasShed()
			}
		}
		t.Logf("statuses %v in %v", statuses, time.Since(started))
		// A busy machine may have shed all of one kind, and sending it to SUNAT takes memory too.
		for _, kind := range kinds {
			c.upload(kind.body, false).is(kind.status)
		}
		eventually(t, "every verdict", func() bool { return !strings.Contains(c.get("/v1/documents?status=pending&limit=1").body, `"id"`) })
		if number := c.issue(factura()).Number; number != int64(statuses[http.StatusCreated]+3) {
			t.Errorf("after %d documents comes number %d", statuses[http.StatusCreated]+2, number)
		}
		node.checkPeakMemory(512)
	})
}

// stall opens requests that send some bytes of a body and then do nothing.
func (c caller) stall(count, bodyLength int, sent string) (conns []net.Conn) {
	c.t.Helper()
	c.t.Cleanup(func() { hangUpAll(conns) })
	for range count {
		conn, err := c.openPost(rand.Text(), "Content-Length: "+strconv.Itoa(bodyLength))
		if err != nil {
			c.t.Fatal(err)
		}
		conns = append(conns, conn)
		io.WriteString(conn, sent)
	}
	return conns
}

func hangUpAll(conns []net.Conn) {
	for _, conn := range conns {
		conn.Close()
	}
}

// A refusal waits in memory for as long as its client does not read it.
func TestHostileClientsThatNeverReadFitInMemory(t *testing.T) {
	for _, body := range []string{`{"` + strings.Repeat("~", bodyLimit-10) + `":0}`, "{" + numbered(`"%x":0`, 5000) + "}"} {
		node := newInstall(t).serve()
		for _, conn := range node.demo().stall(200, len(body), body) {
			// Its first byte shows that the answer has been made.
			if _, err := conn.Read(make([]byte, 1)); err != nil {
				t.Fatal(err)
			}
		}
		node.checkPeakMemory(512)
	}
}

func TestHostileStalledUploadsShedOnlyLargeBodies(t *testing.T) {
	t.Parallel()
	c := newInstall(t).serve().demo()
	stalled := c.stall(6, bodyLimit, strings.Repeat(" ", 40<<10))
	var answer reply
	eventually(t, "a large body to be shed", func() bool {
		answer = c.upload(filledToTheLimit(factura()), false)
		return answer.status != http.StatusCreated
	})
	answer.wasShed()
	c.issue(factura())
	hangUpAll(stalled)
	c.upload(filledToTheLimit(factura()), false).is(http.StatusCreated)
}

func TestHostileFloodOfRequestsIsShed(t *testing.T) {
	node := newInstall(t).serve("--log-level", "warn")
	c := node.demo()
	stalled := c.stall(4200, 100, "{")
	var answer reply
	eventually(t, "a request to be shed", func() bool {
		answer = c.get("/v1/companies")
		return answer.status != http.StatusOK
	})
	answer.wasShed()
	c.get("/healthz").is(http.StatusOK)
	hangUpAll(stalled)
	c.retry("after", "/v1/documents", factura()).is(http.StatusCreated)
	node.checkPeakMemory(512)
}
