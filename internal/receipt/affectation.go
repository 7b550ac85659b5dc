package receipt

// Affectation is a code of SUNAT's catalog 07: how IGV bears on a line.
type Affectation string

// The affectations of lines that are paid for.
const (
	Taxed      Affectation = "10"
	Rice       Affectation = "17"
	Exempt     Affectation = "20"
	Unaffected Affectation = "30"
	Export     Affectation = "40"
)

var paidAffectations = []Affectation{Taxed, Rice, Exempt, Unaffected, Export}

// Kind returns the affectation that the line would have if it were paid for,
// or "" for a code outside the catalog.
func (a Affectation) Kind() Affectation {
	switch a {
	case Taxed, Rice, Exempt, Unaffected, Export:
		return a
	case "11", "12", "13", "14", "15", "16":
		return Taxed
	case "21":
		return Exempt
	case "31", "32", "33", "34", "35", "36", "37":
		return Unaffected
	}
	return ""
}

// Known reports whether the code is in the catalog.
func (a Affectation) Known() bool { return a.Kind() != "" }

// Free reports whether the line is given away.
func (a Affectation) Free() bool { return a.Known() && a.Kind() != a }

// BearsTax reports whether IGV or IVAP is computed on the line, be it paid or free.
func (a Affectation) BearsTax() bool { return a.Kind() == Taxed || a == Rice }

// Scheme returns the tax under which the line is reported.
func (a Affectation) Scheme() TaxScheme {
	switch a {
	case Taxed:
		return SchemeIGV
	case Rice:
		return SchemeIVAP
	case Exempt:
		return SchemeExempt
	case Unaffected:
		return SchemeUnaffected
	case Export:
		return SchemeExport
	}
	return SchemeFree
}

// TaxScheme is an entry of SUNAT's catalog 05.
type TaxScheme struct{ ID, Name, TypeCode string }

var (
	SchemeIGV        = TaxScheme{"1000", "IGV", "VAT"}
	SchemeIVAP       = TaxScheme{"1016", "IVAP", "VAT"}
	SchemeISC        = TaxScheme{"2000", "ISC", "EXC"}
	SchemeICBPER     = TaxScheme{"7152", "ICBPER", "OTH"}
	SchemeExport     = TaxScheme{"9995", "EXP", "FRE"}
	SchemeFree       = TaxScheme{"9996", "GRA", "FRE"}
	SchemeExempt     = TaxScheme{"9997", "EXO", "VAT"}
	SchemeUnaffected = TaxScheme{"9998", "INA", "FRE"}
)
