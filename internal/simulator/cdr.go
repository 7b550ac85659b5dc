package simulator

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

const (
	// cdrHead has a placeholder for a signature, as the CDRs of SUNAT's beta do.
	cdrHead = `<?xml version="1.0" encoding="UTF-8"?>` +
		`<ar:ApplicationResponse xmlns:ar="urn:oasis:names:specification:ubl:schema:xsd:ApplicationResponse-2"` +
		` xmlns:ext="urn:oasis:names:specification:ubl:schema:xsd:CommonExtensionComponents-2"` +
		` xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2"` +
		` xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2">` +
		`<ext:UBLExtensions><ext:UBLExtension><ext:ExtensionContent><Signature xmlns="http://www.w3.org/2000/09/xmldsig#">` +
		`<SignatureValue>Constancia simulada, sin valor ante SUNAT</SignatureValue>` +
		`</Signature></ext:ExtensionContent></ext:UBLExtension></ext:UBLExtensions>` +
		`<cbc:UBLVersionID>2.0</cbc:UBLVersionID><cbc:CustomizationID>1.0</cbc:CustomizationID>`
	sunatRUC     = "20131312955"
	cdrSignatory = `<cac:Signature><cbc:ID>SignSUNAT</cbc:ID><cac:SignatoryParty>` +
		`<cac:PartyIdentification><cbc:ID>` + sunatRUC + `</cbc:ID></cac:PartyIdentification>` +
		`<cac:PartyName><cbc:Name>SUNAT</cbc:Name></cac:PartyName></cac:SignatoryParty>` +
		`<cac:DigitalSignatureAttachment><cac:ExternalReference><cbc:URI>#SignSUNAT</cbc:URI></cac:ExternalReference>` +
		`</cac:DigitalSignatureAttachment></cac:Signature>`
)

// titles begin the sentence with which a CDR accepts each type.
var titles = map[string]string{
	"01": "La Factura numero ", "03": "La Boleta numero ", "07": "La Nota de Credito numero ", "08": "La Nota de Debito numero ",
	"RC": "El Resumen diario ", "RA": "La Comunicacion de baja ",
}

// cdr builds the ZIP for an answer in the register. The same answer gives the same bytes.
func cdr(name sunat.FileName, answer store.SimulatedAnswer, buyer string) []byte {
	at := answer.At.In(receipt.Lima)
	date, clock := at.Format(time.DateOnly), at.Format(time.TimeOnly)
	description, observations := titles[name.Type]+name.Label()+", ha sido aceptada", answer.Notes
	if answer.Code != "0" {
		description, observations = strings.Join(answer.Notes, " "), nil
	} else if name.Type == "RC" {
		description = strings.TrimSuffix(description, "a") + "o"
	}
	var notes strings.Builder
	for _, observation := range observations {
		notes.WriteString(element("cbc:Note", observation))
	}
	xml := cdrHead + element("cbc:ID", strconv.FormatInt(at.UnixMilli(), 10)) +
		element("cbc:IssueDate", date) + element("cbc:IssueTime", clock) +
		element("cbc:ResponseDate", date) + element("cbc:ResponseTime", clock) +
		notes.String() + cdrSignatory + party("cac:SenderParty", sunatRUC) + party("cac:ReceiverParty", name.RUC) +
		"<cac:DocumentResponse><cac:Response>" + element("cbc:ReferenceID", name.Label()) +
		element("cbc:ResponseCode", answer.Code) + element("cbc:Description", description) + "</cac:Response>" +
		"<cac:DocumentReference>" + element("cbc:ID", name.Label()) + "</cac:DocumentReference>" +
		party("cac:RecipientParty", buyer) + "</cac:DocumentResponse></ar:ApplicationResponse>"
	return sunat.Zip(sunat.File{Name: "dummy/"}, sunat.File{Name: "R-" + name.String() + ".xml", Content: []byte(xml)})
}

// recipient is the buyer as a CDR names it: 6-20123456789.
func recipient(idType, number string) string { return clip(idType, 1) + "-" + clip(number, 20) }

// clip keeps what a sender wrote from swelling the register.
func clip(text string, characters int) string { return fmt.Sprintf("%.*s", characters, text) }

func party(name, id string) string {
	return "<" + name + "><cac:PartyIdentification><cbc:ID>" + html.EscapeString(id) + "</cbc:ID></cac:PartyIdentification></" + name + ">"
}

// answerNow is a verdict as the register keeps it.
func (s service) answerNow(v *verdict) store.SimulatedAnswer {
	code, notes := v.answer()
	return store.SimulatedAnswer{Code: code, Notes: notes, At: s.now()}
}
