package web

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// noteKind is one of the ways to modify a document, each with its own small form.
type noteKind struct {
	Slug, Name, Help string
	Type             receipt.Type
	// reasons are those that suit the kind, the usual one first.
	reasons []string
}

var noteKinds = []noteKind{
	{"total", "Todo", "Devuelve el importe completo del comprobante.", receipt.CreditNote, []string{"01", "06", "02"}},
	{"parcial", "Algunos ítems", "Escribe cuánto se devuelve de cada ítem. Sus descuentos se reparten solos.", receipt.CreditNote, []string{"07", "11"}},
	{"importe", "Un importe", "Rebaja un importe sin devolver mercadería.", receipt.CreditNote, []string{"09", "04", "05", "08", "03", "10", "11", "12"}},
	{"cuotas", "Las cuotas", "Cambia las cuotas de una factura al crédito, sin tocar su total.", receipt.CreditNote, []string{"13"}},
	{"debito", "Cobrar más", "Cobra intereses, penalidades o un mayor valor con una nota de débito.", receipt.DebitNote, []string{"02", "01", "13", "03", "11", "12"}},
}

type notePage struct {
	draft
	Kind     noteKind
	Kinds    []noteKind
	Original *store.Document
	Frozen   *receipt.Document
	Reasons  receipt.Catalog
	// Parts are the original's lines, with the field for the quantity to credit of each.
	Parts []notePart
}

type notePart struct {
	item
	Field string
}

// openNote prepares the form that the path names for an original.
func openNote(v *visit, original *store.Document) (*notePage, error) {
	frozen, err := original.Receipt()
	if err != nil {
		return nil, err
	}
	p := &notePage{Original: original, Frozen: frozen}
	p.Kinds = slices.DeleteFunc(slices.Clone(noteKinds), func(kind noteKind) bool { return kind.Slug == "cuotas" && len(frozen.Installments) == 0 })
	i := slices.IndexFunc(p.Kinds, func(kind noteKind) bool { return kind.Slug == v.request.PathValue("kind") })
	if i < 0 {
		return nil, fault.Missing("page")
	}
	p.Kind = p.Kinds[i]
	for _, code := range p.Kind.reasons {
		if suits(code, p.Kind.Type, frozen) {
			p.Reasons = append(p.Reasons, receipt.Entry{Code: code, Name: p.Kind.Type.Reasons().Name(code)})
		}
	}
	for i, line := range items(frozen) {
		p.Parts = append(p.Parts, notePart{line, "part-" + strconv.Itoa(i+1)})
	}
	return p, nil
}

// suits leaves out of the list the reasons that this original would be refused.
func suits(reason string, kind receipt.Type, original *receipt.Document) bool {
	switch reason {
	case "04", "05", "08":
		return kind == receipt.DebitNote || !original.InBoletaFamily()
	case "11":
		return original.Totals.Export > 0
	case "12":
		return original.SellsRice()
	default:
		return true
	}
}

func newNote(v *visit, original *store.Document) error {
	p, err := openNote(v, original)
	if err != nil {
		return err
	}
	replaced, err := v.replaced()
	if err != nil {
		return err
	}
	v.Form.fill("/lines/0/affectation", string(p.Frozen.Lines[0].Affectation.Kind()))
	return p.show(v, draft{Replaced: replaced})
}

func (p *notePage) show(v *visit, d draft) error {
	p.draft = d
	return render(v, "note", "Nota para "+p.Original.Label(), p)
}

func postNote(v *visit, original *store.Document) error {
	p, err := openNote(v, original)
	if err != nil {
		return err
	}
	return v.answerSale(p.read(v.Form), p.show)
}

func (p *notePage) read(f *form) receipt.Sale {
	code := f.text("/reason_code")
	note := receipt.Sale{
		Type: p.Kind.Type, Reference: &receipt.Reference{Link: receipt.Link{DocumentID: p.Original.ID}},
		ReasonCode: code, Reason: cmp.Or(f.text("/reason"), p.Reasons.Name(code)),
	}
	switch p.Kind.Slug {
	case "parcial":
		note.Lines = p.readParts(f)
	case "importe", "debito":
		// Without lines, some reasons would credit the whole original.
		if note.Lines = f.lines(p.Frozen.Currency); len(note.Lines) == 0 {
			f.cannotRead("/lines/0/description", "Escribe el concepto y su importe.")
		}
	case "cuotas":
		note.Installments = f.installments(p.Frozen.Currency)
	}
	return note
}

func (p *notePage) readParts(f *form) (lines []receipt.SaleLine) {
	for i, part := range p.Parts {
		if quantity := f.number(part.Field); quantity != nil && !quantity.IsZero() {
			f.aliases[rowAt("/lines", len(lines))] = part.Field
			lines = append(lines, receipt.SaleLine{Line: new(i + 1), Quantity: quantity})
		}
	}
	f.aliases["/lines"] = p.Parts[0].Field
	if len(lines) == 0 && len(f.unread) == 0 {
		f.cannotRead(p.Parts[0].Field, "Escribe cuánto se devuelve de al menos un ítem.")
	}
	return lines
}
