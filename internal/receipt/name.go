package receipt

import (
	"strconv"
	"strings"
)

// Type is the kind of a document.
type Type string

const (
	Factura    Type = "factura"
	Boleta     Type = "boleta"
	CreditNote Type = "credit_note"
	DebitNote  Type = "debit_note"
)

// Types lists them all.
var Types = []Type{Factura, Boleta, CreditNote, DebitNote}

var typeCodes = map[Type]string{Factura: "01", Boleta: "03", CreditNote: "07", DebitNote: "08"}

// Code returns the type's code in SUNAT's catalog 01, or "" for an unknown type.
func (t Type) Code() string { return typeCodes[t] }

func (t Type) IsNote() bool { return t == CreditNote || t == DebitNote }

// MaxNumber is the last number of a series: SUNAT allows eight digits.
const MaxNumber = 99_999_999

// Name identifies a document among those of its issuer.
type Name struct {
	Type   Type   `json:"type" enum:"factura,boleta,credit_note,debit_note"`
	Series string `json:"series"`
	Number int64  `json:"number"`
}

// Label is the name as people and SUNAT write it: F001-42.
func (n Name) Label() string { return n.Series + "-" + strconv.FormatInt(n.Number, 10) }

// FileName is SUNAT's name for the document's files, without an extension.
func (n Name) FileName(ruc string) string { return ruc + "-" + n.Type.Code() + "-" + n.Label() }

// InBoletaFamily reports whether this is a boleta or a note on one.
func (n Name) InBoletaFamily() bool { return strings.HasPrefix(n.Series, "B") }
