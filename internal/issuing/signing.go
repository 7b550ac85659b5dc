package issuing

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/ubl"
	"github.com/unavez/unavez/internal/view"
)

// signing is the costly part of issuing one document. It needs no transaction,
// and is done by whichever core takes it first.
type signing struct {
	document    receipt.Document
	certificate *sign.Credential

	taken atomic.Bool
	// done is closed once the fields below are set.
	done   chan struct{}
	hash   string
	frozen []byte
	body   store.Body
	err    error
}

// XML is only needed until it is packed, and would be over half of all that issuing allocates.
type xmlBuffer struct{ unsigned, signed []byte }

var xmlBuffers = sync.Pool{New: func() any { return new(xmlBuffer) }}

func (s *signing) run() {
	if s.taken.Swap(true) {
		return
	}
	defer close(s.done)
	defer func() {
		if reason := recover(); reason != nil {
			s.err = fmt.Errorf("panic while signing: %v\n%s", reason, debug.Stack())
		}
	}()
	buffers := xmlBuffers.Get().(*xmlBuffer)
	defer xmlBuffers.Put(buffers)
	unsigned := ubl.DocumentOver(buffers.unsigned, &s.document)
	signed, err := s.certificate.SignOver(buffers.signed, unsigned)
	if err != nil {
		s.err = err
		return
	}
	buffers.unsigned, buffers.signed = unsigned.XML, signed.XML
	s.frozen, s.err = json.Marshal(&view.Frozen{Document: s.document, Hash: signed.Hash, QR: s.document.QR(signed.Hash)})
	s.hash, s.body = signed.Hash, store.PackBody(s.frozen, signed.XML)
}

func (s *signing) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// abandon returns once no core is at work on the signing, or ever will be.
func (s *signing) abandon() {
	if s.taken.Swap(true) {
		<-s.done
	}
}

// signers run the signings of one batch, and then those of the next, in order.
type signers struct {
	queue   chan *signing
	helpers errgroup.Group
}

// newSigners leaves one of the cores to the writer, which signs when it has nothing else to do.
func newSigners(cores int) *signers {
	s := &signers{queue: make(chan *signing, 2*maxBatchSales)}
	s.helpers.SetLimit(max(0, cores-1))
	return s
}

func (s *signers) add(job *signing) {
	s.queue <- job
	s.helpers.TryGo(func() error {
		for s.runNext() {
		}
		return nil
	})
}

// runNext reports false if nothing is queued.
func (s *signers) runNext() bool {
	select {
	case job := <-s.queue:
		job.run()
		return true
	default:
		return false
	}
}

// forget empties the queue. What a core has already taken goes on.
func (s *signers) forget() {
	for {
		select {
		case <-s.queue:
		default:
			return
		}
	}
}
