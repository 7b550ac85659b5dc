package receipt

import (
	"cmp"
	"strings"

	"github.com/unavez/unavez/internal/fault"
)

// ValidRUC reports whether text is eleven digits that start with 1 or 2 and end in the right check digit.
func ValidRUC(text string) bool {
	if !hasDigits(text, 11) || text[0] != '1' && text[0] != '2' {
		return false
	}
	sum := 0
	for i, weight := range [...]int{5, 4, 3, 2, 7, 6, 5, 4, 3, 2} {
		sum += weight * int(text[i]-'0')
	}
	return (11-sum%11)%10 == int(text[10]-'0')
}

func (s spot) ruc(field, ruc, sunat string) {
	switch {
	case !hasDigits(ruc, 11):
		s.refuse(field, requiredOr(ruc == "", fault.Invalid), "Give the RUC's 11 digits%s.", citing(sunat))
	case !ValidRUC(ruc):
		s.refuse(field, fault.Invalid, "No RUC has these digits: the first is 1 or 2, and the last is a check digit. Look for a typing mistake%s.", citing(sunat))
	}
}

// Check normalises a company and records what SUNAT would object to in its documents.
func (i *Issuer) Check(p *fault.Problems) {
	i.RUC = tidyID(i.RUC)
	i.LegalName = tidyLine(i.LegalName)
	i.TradeName = tidyLine(i.TradeName)
	i.TaxRegime = cmp.Or(tidyLower(i.TaxRegime), General)

	body := spot{problems: p}
	body.ruc("/ruc", i.RUC, "0151")
	// Invoices would take 1,500 characters, but summaries and cancellations take only 100.
	body.requiredText("/legal_name", i.LegalName, textRule{"the legal name", 3, 100, "2228"})
	body.optionalText("/trade_name", i.TradeName, textRule{"the trade name", 1, 1500, "4092"})
	if i.TaxRegime != General && i.TaxRegime != Restaurant {
		body.refuse("/tax_regime", fault.Invalid, "Give general or restaurant.")
	}
	i.Address.check(body.object("/address"))
}

func (a *Address) check(at spot) {
	a.normalize()
	at.requiredText("/street", a.Street, textRule{"the street and number", 3, 200, "4094"})
	// SUNAT takes 30 characters of each name. Some districts have more, which the XML cuts and the print keeps.
	at.requiredText("/district", a.District, textRule{"the district", 2, 60, ""})
	at.requiredText("/province", a.Province, textRule{"the province", 2, 30, "4096"})
	at.requiredText("/department", a.Department, textRule{"the department", 2, 30, "4097"})
	// Congress creates districts every year, so only the department is held to a list.
	if !hasDigits(a.Ubigeo, 6) || a.Ubigeo < "01" || a.Ubigeo >= "26" {
		at.refuse("/ubigeo", requiredOr(a.Ubigeo == "", fault.Invalid),
			`Give INEI's six digits for the district, starting with its department's 01 to 25, as in "150101" (SUNAT 4093).`)
	}
}

// Check normalises a series and records what is wrong with it.
func (s *Series) Check(p *fault.Problems) {
	s.Type = tidyLower(s.Type)
	s.Name = tidyUpper(s.Name)

	body := spot{problems: p}
	body.documentType(s.Type)
	body.ownSeries(s.Type, s.Name)
	if branch := s.Establishment; branch != nil {
		if branch.Code = tidyDigits(branch.Code, 4); !hasDigits(branch.Code, 4) {
			body.refuse("/establishment/code", requiredOr(branch.Code == "", fault.Invalid),
				`Give the four digits under which the company's RUC lists the branch, as in "0001" (SUNAT 3030, 4242).`)
		}
		branch.Address.check(body.object("/establishment/address"))
	}
}

// ownSeries checks a series in which we would give numbers. A numeric one belongs to
// printed forms, which come with their own numbers.
func (s spot) ownSeries(t Type, series string) {
	letters := t.seriesLetters()
	switch {
	case allDigits(series):
		s.refuse("/series", fault.NotAllowed, "A numeric series is for printed contingency forms, which this server does not report. Use one like %c001.", letters[0])
	case !isSeries(series, letters):
		s.refuse("/series", requiredOr(series == "", fault.Invalid), "Give %s followed by three letters or digits, as in %c001 (SUNAT 1001).",
			strings.Join(strings.Split(letters, ""), " or "), letters[0])
	}
}

// CheckVoidReason returns the reason for a cancellation as it will be sent, and records what is wrong with it.
func CheckVoidReason(reason string, p *fault.Problems) string {
	reason = tidyLine(reason)
	spot{problems: p}.requiredText("/reason", reason, textRule{"the reason for cancelling", 3, 100, "2315, 4203"})
	return reason
}
