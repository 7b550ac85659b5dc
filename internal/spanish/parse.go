package spanish

import (
	"regexp"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// Complaint is a sentence that tells a person why what they typed cannot be read.
type Complaint string

var (
	// Peru groups thousands with commas, and often millions with an apostrophe.
	// Whoever groups with spaces uses nothing else, so a comma after them is the decimal mark.
	pointDecimal = regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(([,']\d{3})+|( \d{3})+))(\.\d*)?$`)
	commaDecimal = regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(([.']\d{3})+|( \d{3})+))(,\d+)?$`)
	// eitherWay is 1,250: a thousand and more to a Peruvian shop, one and a quarter to many keyboards.
	// So is 1'250.500, whose apostrophe may mark millions or thousands.
	eitherWay = regexp.MustCompile(`^-?[1-9]\d{0,2}(,|'\d{3}\.)\d{3}$`)

	apostrophes   = strings.NewReplacer("’", "'", "´", "'", "−", "-")
	dropCommas    = strings.NewReplacer(",", "", "'", "", " ", "")
	commaToPoint  = strings.NewReplacer(".", "", "'", "", " ", "", ",", ".")
	currencySigns = []struct{ sign, currency string }{{"S/.", "PEN"}, {"S/", "PEN"}, {"US$", "USD"}, {"$", "USD"}, {"€", "EUR"}}
)

// ParseNumber reads a number as people type it: 1250.5, 1,250.50, 1 250,50 or 12,5.
func ParseNumber(typed string) (decimal.Decimal, Complaint) {
	text := apostrophes.Replace(strings.Join(strings.Fields(typed), " "))
	switch {
	case eitherWay.MatchString(text):
		head, tail := dropCommas.Replace(text[:len(text)-len(",000")]), text[len(text)-len("000"):]
		return decimal.Decimal{}, Complaint("«" + text + "» puede leerse de dos maneras. Escribe " +
			head + tail + " si son miles, o " + head + "." + tail + " si son decimales.")
	case !strings.ContainsAny(text, "0123456789"):
		return decimal.Decimal{}, notANumber
	case pointDecimal.MatchString(text):
		text = dropCommas.Replace(text)
	case commaDecimal.MatchString(text):
		text = commaToPoint.Replace(text)
	default:
		return decimal.Decimal{}, notANumber
	}
	number, err := decimal.Parse(text)
	if err != nil {
		return number, "El número es demasiado grande: SUNAT admite hasta 12 cifras enteras."
	}
	return number, ""
}

const notANumber Complaint = "Escribe solo un número, con punto para los decimales: 1250.50."

// ParsePrice is ParseNumber that also takes the sign of the currency in front.
func ParsePrice(typed, currency string) (decimal.Decimal, Complaint) {
	for _, known := range currencySigns {
		if number, signed := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(typed)), known.sign); signed {
			if known.currency != currency {
				return decimal.Decimal{}, Complaint("Escribiste " + known.sign + ", pero el comprobante va en " + symbol(currency) + ". Cambia la moneda o el importe.")
			}
			return ParseNumber(number)
		}
	}
	return ParseNumber(typed)
}

// ParseAmount is ParsePrice for a sum of money, where a third decimal is more likely a misplaced point.
func ParseAmount(typed, currency string) (decimal.Money, Complaint) {
	number, complaint := ParsePrice(typed, currency)
	if complaint == "" && (number.Round(2) != number || thousandsByPoint.MatchString(typed)) {
		return 0, "Un importe lleva dos decimales como máximo. Escribe los miles sin punto: 1250.00."
	}
	return number.Money(), complaint
}

// thousandsByPoint is 1.250, with no other group before it.
var thousandsByPoint = regexp.MustCompile(`^\D*\d+\.\d{3}$`)

// ParseDate reads a day as a browser's calendar sends it, or as Peru writes it.
func ParseDate(typed string) (receipt.Date, Complaint) {
	for _, layout := range []string{time.DateOnly, "2/1/2006"} {
		if day, err := time.ParseInLocation(layout, typed, receipt.Lima); err == nil {
			return receipt.DateOf(day), ""
		}
	}
	return "", "Escribe una fecha que exista, como 31/01/2027."
}
