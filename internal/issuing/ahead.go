package issuing

import "github.com/unavez/unavez/internal/store"

// ahead has the other cores sign for the next batch while this one commits. It
// guesses that each company stays as this batch leaves it, and that no waiting
// sale is refused. It reads and writes nothing: the next batch decides everything afresh.
type ahead struct {
	*batch
	books map[address]*book
	// seen counts the waiting sales that it has looked at.
	seen int
}

// address is all that decides which company a sale is for.
type address struct {
	caller store.Scope
	named  string
}

func (r *request) address() address { return address{r.claim.Caller.Scope, r.sale.Value.CompanyID} }

// lookAhead must follow numbering, since it moves the books' counters past what is saved.
func (b *batch) lookAhead() *ahead {
	a := &ahead{batch: b, books: map[address]*book{}}
	for _, e := range b.going() {
		a.books[e.address()] = e.book
	}
	return a
}

// guess starts on the sales that have arrived since it was last called.
func (a *ahead) guess() {
	next := firstBatch(a.line.Waiting())
	for _, r := range next[a.seen:] {
		a.start(r)
	}
	a.seen = len(next)
}

func (a *ahead) start(r *request) {
	// A sale that meets a bug must not fail this batch. Its own will report the panic.
	defer func() { _ = recover() }()
	book := a.books[r.address()]
	if book == nil || pointsAtDocuments(&r.sale.Value) {
		return
	}
	if r.computeIn(new(book.setting)) != nil {
		return
	}
	if _, refusal := book.giveNumber(&r.draft); refusal == nil {
		a.signers.add(r.signing)
	}
}
