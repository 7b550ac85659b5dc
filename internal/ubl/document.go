package ubl

import (
	"slices"

	"cmp"
	"unicode/utf8"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
)

// layout names the elements in which the three kinds of document differ.
type layout struct {
	root                   root
	line, quantity, totals string
}

var (
	invoiceLayout    = layout{invoiceRoot, "cac:InvoiceLine", "cbc:InvoicedQuantity", "cac:LegalMonetaryTotal"}
	creditNoteLayout = layout{creditNoteRoot, "cac:CreditNoteLine", "cbc:CreditedQuantity", "cac:LegalMonetaryTotal"}
	debitNoteLayout  = layout{debitNoteRoot, "cac:DebitNoteLine", "cbc:DebitedQuantity", "cac:RequestedMonetaryTotal"}
)

func layoutOf(t receipt.Type) *layout {
	switch t {
	case receipt.CreditNote:
		return &creditNoteLayout
	case receipt.DebitNote:
		return &debitNoteLayout
	}
	return &invoiceLayout
}

// Document writes a factura, a boleta or a note, with no optional attribute that SUNAT does not ask for.
func Document(d *receipt.Document) sign.Unsigned { return DocumentOver(nil, d) }

// DocumentOver is Document that reuses a buffer's memory.
func DocumentOver(buffer []byte, d *receipt.Document) sign.Unsigned {
	names := layoutOf(d.Type)
	w := begin(names.root, slices.Grow(buffer[:0], estimateBytes(d)))
	w.currency = d.Currency

	w.heading(d)
	w.references(d)
	w.signatory(&d.Issuer)
	w.seller(d)
	w.customer(d)
	w.optional("cac:Delivery/cac:DeliveryLocation/cac:Address/cac:Country/cbc:IdentificationCode", d.CountryOfUse)
	w.payment(d)

	sums := d.LineTotals()
	if !d.Type.IsNote() {
		w.prepayments(d, &sums)
		w.charges(d)
	}
	w.taxTotals(d, &sums)
	w.monetaryTotals(d, &sums, names)
	w.lines(d, names)
	return w.finish()
}

// estimateBytes is nearly always enough to write the document without copying it.
func estimateBytes(d *receipt.Document) int {
	size := 5000 + 600*len(d.Prepayments) + 220*len(d.Installments)
	for i := range d.Lines {
		l := &d.Lines[i]
		size += 1120 + len(l.Description)
		for _, present := range [...]bool{l.Code != "" || l.SunatCode != "", l.Discount > 0, l.Excise != nil, l.ICBPER > 0} {
			if present {
				size += 400
			}
		}
	}
	return size
}

func (w *writer) heading(d *receipt.Document) {
	w.text("cbc:ID", d.Label())
	w.text("cbc:IssueDate", string(d.IssueDate))
	w.text("cbc:IssueTime", d.IssueTime)
	if !d.Type.IsNote() {
		w.optional("cbc:DueDate", string(d.DueDate))
		w.textWith("cbc:InvoiceTypeCode", d.Type.Code(), attr{"listID", d.OperationType})
	}
	w.textWith("cbc:Note", d.AmountInWords, attr{"languageLocaleID", "1000"})
	for _, legend := range d.Legends {
		w.textWith("cbc:Note", legend.Text, attr{"languageLocaleID", legend.Code})
	}
	w.optional("cbc:Note", d.Note)
	w.text("cbc:DocumentCurrencyCode", d.Currency)
}

// advanceCodes are the codes of catalog 12 for the document of an advance.
var advanceCodes = map[receipt.Type]string{receipt.Factura: "02", receipt.Boleta: "03"}

// references writes the other documents that this one names.
func (w *writer) references(d *receipt.Document) {
	if d.Type.IsNote() {
		w.open("cac:DiscrepancyResponse")
		w.text("cbc:ResponseCode", d.ReasonCode)
		w.text("cbc:Description", padded(clipped(d.Reason, reasonLimit)))
		w.close()
	}
	w.optional("cac:OrderReference/cbc:ID", d.PurchaseOrder)
	w.original(d)
	for _, guide := range d.DispatchGuides {
		w.openReference("cac:DespatchDocumentReference", guide.Label(), guide.Type)
		w.close()
	}
	for i, advance := range d.Prepayments {
		w.openReference("cac:AdditionalDocumentReference", advance.Name().Label(), advanceCodes[advance.Type])
		w.integer("cbc:DocumentStatusCode", int64(i+1))
		w.textWith("cac:IssuerParty/cac:PartyIdentification/cbc:ID", d.Issuer.RUC, attr{"schemeID", receipt.RUC.Code()})
		w.close()
	}
}

// original names the document that a note modifies.
func (w *writer) original(d *receipt.Document) {
	if r := d.Reference; r != nil {
		w.openReference("cac:BillingReference/cac:InvoiceDocumentReference", r.Name().Label(), r.Type.Code())
		w.close()
	}
}

func (w *writer) openReference(path, label, typeCode string) {
	w.open(path)
	w.text("cbc:ID", label)
	w.text("cbc:DocumentTypeCode", typeCode)
}

func (w *writer) seller(d *receipt.Document) {
	w.open("cac:AccountingSupplierParty/cac:Party")
	w.textWith("cac:PartyIdentification/cbc:ID", d.Issuer.RUC, attr{"schemeID", receipt.RUC.Code()})
	if utf8.RuneCountInString(d.Issuer.TradeName) >= shortestText { // SUNAT observes a shorter one (4092).
		w.text("cac:PartyName/cbc:Name", d.Issuer.TradeName)
	}
	w.open("cac:PartyLegalEntity")
	w.text("cbc:RegistrationName", d.Issuer.LegalName)

	address := &d.Issuer.Address
	if d.Establishment != nil {
		address = &d.Establishment.Address
	}
	w.open("cac:RegistrationAddress")
	w.optional("cbc:ID", address.Ubigeo)
	w.text("cbc:AddressTypeCode", d.Establishment.BranchCode())
	w.optional("cbc:CityName", clipped(address.Province, placeNameLimit))
	w.optional("cbc:CountrySubentity", clipped(address.Department, placeNameLimit))
	w.optional("cbc:District", clipped(address.District, placeNameLimit))
	w.optional("cac:AddressLine/cbc:Line", address.Street)
	w.text("cac:Country/cbc:IdentificationCode", "PE")
	w.close()
	w.close()
	w.close()
}

func (w *writer) customer(d *receipt.Document) {
	var buyer receipt.Customer
	if d.Customer != nil {
		buyer = *d.Customer
	}
	if d.Type.IsNote() {
		buyer.Name = clipped(buyer.Name, noteBuyerLimit)
	}
	typeCode, number := d.Buyer()
	w.open("cac:AccountingCustomerParty/cac:Party")
	w.textWith("cac:PartyIdentification/cbc:ID", number, attr{"schemeID", typeCode})
	w.open("cac:PartyLegalEntity")
	w.text("cbc:RegistrationName", cmp.Or(buyer.Name, "CLIENTES VARIOS"))
	w.optional("cac:RegistrationAddress/cac:AddressLine/cbc:Line", buyer.Address)
	w.close()
	w.close()
}
