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
		book, sale := a.books[r.address()], &r.sale.Value
		if book == nil || pointsAtDocuments(sale) {
			continue
		}
		if setting := book.setting; r.computeIn(&setting) == nil {
			if _, refusal := book.giveNumber(&r.draft); refusal == nil {
				a.signers.add(r.signing)
			}
		}
	}
	a.seen = len(next)
}
