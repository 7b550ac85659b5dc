package ubl

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
)

// root is a document's outer element.
type root struct {
	name string
	// namespaces are declared as C14N orders them: the default, then by prefix.
	namespaces           string
	version, sunatLayout string
}

const (
	oasisSchemas = "urn:oasis:names:specification:ubl:schema:xsd:"
	sunatSchemas = "urn:sunat:names:specification:ubl:peru:schema:xsd:"

	commonPrefixes = ` xmlns:cac="` + oasisSchemas + `CommonAggregateComponents-2"` +
		` xmlns:cbc="` + oasisSchemas + `CommonBasicComponents-2"` +
		` xmlns:ds="` + sign.Namespace + `"` +
		` xmlns:ext="` + oasisSchemas + `CommonExtensionComponents-2"`
	sunatPrefix = ` xmlns:sac="` + sunatSchemas + `SunatAggregateComponents-1"`
)

var (
	invoiceRoot    = documentRoot("Invoice")
	creditNoteRoot = documentRoot("CreditNote")
	debitNoteRoot  = documentRoot("DebitNote")
	dailyRoot      = summaryRoot("SummaryDocuments", "1.1")
	voidedRoot     = summaryRoot("VoidedDocuments", "1.0")
)

func documentRoot(name string) root {
	return root{name, ` xmlns="` + oasisSchemas + name + `-2"` + commonPrefixes, "2.1", "2.0"}
}

func summaryRoot(name, sunatLayout string) root {
	return root{name, ` xmlns="` + sunatSchemas + name + `-1"` + commonPrefixes + sunatPrefix, "2.0", sunatLayout}
}

// begin writes everything up to cbc:CustomizationID, over whatever room holds.
func begin(outer root, room []byte) *writer {
	const deepest = 8
	w := &writer{xml: room[:0], opened: make([]string, 0, deepest), namespaces: outer.namespaces}
	w.xml = append(append(append(append(w.xml, '<'), outer.name...), outer.namespaces...), '>')
	w.opened = append(w.opened, outer.name)

	w.open("ext:UBLExtensions/ext:UBLExtension/ext:ExtensionContent")
	w.signatureAt = len(w.xml)
	w.close()
	w.text("cbc:UBLVersionID", outer.version)
	w.text("cbc:CustomizationID", outer.sunatLayout)
	return w
}

// signatory writes cac:Signature, which says who signs and points at the signature.
func (w *writer) signatory(issuer *receipt.Issuer) {
	w.open("cac:Signature")
	w.text("cbc:ID", sign.ID)
	w.open("cac:SignatoryParty")
	w.text("cac:PartyIdentification/cbc:ID", issuer.RUC)
	w.text("cac:PartyName/cbc:Name", issuer.LegalName)
	w.close()
	w.text("cac:DigitalSignatureAttachment/cac:ExternalReference/cbc:URI", "#"+sign.ID)
	w.close()
}

// finish closes the root.
func (w *writer) finish() sign.Unsigned {
	w.close()
	return sign.Unsigned{XML: w.xml, SignatureAt: w.signatureAt, Namespaces: w.namespaces}
}
