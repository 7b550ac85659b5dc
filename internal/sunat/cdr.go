package sunat

import (
	"cmp"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

const (
	// maxCDRBytes leaves room for several observations on each of 999 lines.
	maxCDRBytes     = 2 << 20
	maxObservations = 1000
)

// CDR is the constancia de recepción: SUNAT's or an OSE's verdict on one file.
type CDR struct {
	// FileName is that of the document answered, taken from the ZIP's entry.
	FileName string
	// ReferenceID is the label of the document answered: F001-42.
	ReferenceID  string
	Code         string
	Message      string
	Observations []string
	// Buyer is the number of the buyer's identity document, "-" for an anonymous one, or empty.
	Buyer string
	// AnsweredAt is zero if the CDR gives no readable time.
	AnsweredAt time.Time
	// Only an OSE gives these three.
	DocumentHash, TypeCode, IssuerRUC string
}

// ReadCDR reads the ZIP in which a CDR travels.
func ReadCDR(archive []byte) (*CDR, error) {
	files, err := Unzip(archive, maxCDRBytes)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if name, isXML := strings.CutSuffix(strings.ToUpper(path.Base(file.Name)), ".XML"); isXML {
			reader := cdrReader{CDR: CDR{FileName: strings.TrimPrefix(name, "R-")}}
			return reader.read(file.Content)
		}
	}
	return nil, errors.New("the ZIP holds no XML file")
}

type cdrReader struct {
	CDR
	documentID, date, clock string
	statusCode, statusText  string
}

func (r *cdrReader) read(xml []byte) (*CDR, error) {
	if err := Walk(xml, "", r.take); err != nil {
		return nil, err
	}
	if r.Code == "" {
		return nil, errors.New("it has no response code")
	}
	r.ReferenceID = cmp.Or(r.ReferenceID, r.documentID)
	stamp := r.date + "T" + r.clock
	var err error
	if r.AnsweredAt, err = time.Parse(time.RFC3339, stamp); err != nil {
		r.AnsweredAt, _ = time.ParseInLocation("2006-01-02T15:04:05", stamp, receipt.Lima)
	}
	return &r.CDR, nil
}

func (r *cdrReader) take(path []string, text string) {
	if path[0] != "ApplicationResponse" || len(path) > 2 && path[1] != "DocumentResponse" {
		return
	}
	switch strings.TrimPrefix(strings.Join(path[1:], "/"), "DocumentResponse/") {
	case "ResponseDate":
		r.date = text
	case "ResponseTime":
		r.clock = text
	case "Note":
		r.observe(text)
	case "Response/ReferenceID":
		r.ReferenceID = text
	case "Response/ResponseCode":
		r.Code = normalCode(text)
	case "Response/Description":
		r.Message = text
	case "Response/Status/StatusReasonCode":
		r.statusCode = text
	case "Response/Status/StatusReason":
		r.statusText = text
	case "Response/Status":
		r.observe(strings.Trim(r.statusCode+" - "+r.statusText, " -"))
		r.statusCode, r.statusText = "", ""
	case "DocumentReference/ID":
		r.documentID = text
	case "DocumentReference/DocumentTypeCode":
		r.TypeCode = text
	case "DocumentReference/Attachment/ExternalReference/DocumentHash":
		r.DocumentHash = text
	case "IssuerParty/PartyLegalEntity/CompanyID":
		r.IssuerRUC = text
	case "RecipientParty/PartyLegalEntity/CompanyID":
		r.Buyer = text
	case "RecipientParty/PartyIdentification/ID":
		r.Buyer = withoutIDType(text)
	}
}

func (r *cdrReader) observe(text string) {
	if text != "" && len(r.Observations) < maxObservations {
		r.Observations = append(r.Observations, text)
	}
}

// withoutIDType reads "6-20123456789", in which the type is one character, perhaps itself a dash.
func withoutIDType(party string) string {
	if party != "" {
		if number, typed := strings.CutPrefix(strings.TrimSpace(party[1:]), "-"); typed {
			return strings.TrimSpace(number)
		}
	}
	return party
}

// answers reports whether everything by which the CDR names a file names this one.
func (c *CDR) answers(name FileName) bool {
	if _, named := ParseFileName(c.FileName); named && unpadded(c.FileName) != name.Unpadded() {
		return false
	}
	if c.IssuerRUC != "" && c.IssuerRUC != name.RUC || c.TypeCode != "" && c.TypeCode != name.Type {
		return false
	}
	reference := unpadded(c.ReferenceID)
	return reference == unpadded(name.Label()) || reference == name.Unpadded()
}
