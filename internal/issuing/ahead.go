package issuing

import "github.com/unavez/unavez/internal/store"

// ahead has the other cores sign for the next batch while this one commits. It
// guesses that each company stays as its last batch left it, and that no waiting
// sale is refused. It reads and writes nothing: the next batch decides everything afresh.
type ahead struct {
	*batch
	// seen counts the waiting sales that it has looked at.
	seen int
}

// maxLastBooks keeps what is remembered of companies to a few megabytes.
const maxLastBooks = 2048

// address is all that decides which company a sale is for.
type address struct {
	caller store.Scope
	named  string
}

func (r *request) address() address { return address{r.claim.Caller.Scope, r.sale.Value.CompanyID} }

// lookAhead must follow numbering, since it moves the books' counters past what is saved.
func (b *batch) lookAhead() *ahead {
	if b.lastBooks == nil || len(b.lastBooks) > maxLastBooks {
		b.lastBooks = map[address]*book{}
	}
	for _, e := range b.going() {
		b.lastBooks[e.address()] = e.book
	}
	return &ahead{batch: b}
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
	book := a.lastBooks[r.address()]
	if book == nil || pointsAtDocuments(&r.sale.Value) {
		return
	}
	setting := book.setting
	if setting.Now = toSecond(a.now); r.computeIn(&setting) != nil {
		return
	}
	if _, refusal := book.giveNumber(&r.draft); refusal == nil {
		a.signers.add(r.signing)
	}
}
