package receipt

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
)

var (
	wordsBelowThirty = strings.Fields(`CERO UNO DOS TRES CUATRO CINCO SEIS SIETE OCHO NUEVE
		DIEZ ONCE DOCE TRECE CATORCE QUINCE DIECISÉIS DIECISIETE DIECIOCHO DIECINUEVE
		VEINTE VEINTIUNO VEINTIDÓS VEINTITRÉS VEINTICUATRO VEINTICINCO VEINTISÉIS VEINTISIETE VEINTIOCHO VEINTINUEVE`)
	wordsFromThirty  = strings.Fields(`TREINTA CUARENTA CINCUENTA SESENTA SETENTA OCHENTA NOVENTA`)
	wordsForHundreds = strings.Fields(`CIENTO DOSCIENTOS TRESCIENTOS CUATROCIENTOS QUINIENTOS
		SEISCIENTOS SETECIENTOS OCHOCIENTOS NOVECIENTOS`)
)

// amountInWords spells an amount from 0 to decimal.MaxMoney: CIENTO DIECIOCHO CON 00/100 SOLES.
func amountInWords(amount decimal.Money, currency string) string {
	digits := amount.String()
	return spell(int64(amount/100)) + " CON " + digits[len(digits)-2:] + "/100 " + Currencies.Name(currency)
}

func spell(n int64) string {
	switch {
	case n < 30:
		return wordsBelowThirty[n]
	case n < 100:
		return spellAfter(wordsFromThirty[n/10-3], " Y ", n%10)
	case n == 100:
		return "CIEN"
	case n < 1000:
		return spellAfter(wordsForHundreds[n/100-1], " ", n%100)
	case n < 2000:
		return spellAfter("MIL", " ", n%1000)
	case n < 1_000_000:
		return spellAfter(spellCount(n/1000)+" MIL", " ", n%1000)
	case n < 2_000_000:
		return spellAfter("UN MILLÓN", " ", n%1_000_000)
	}
	return spellAfter(spellCount(n/1_000_000)+" MILLONES", " ", n%1_000_000)
}

func spellAfter(head, joint string, rest int64) string {
	if rest == 0 {
		return head
	}
	return head + joint + spell(rest)
}

// spellCount spells a number before MIL or MILLONES, where UNO loses its last letter.
func spellCount(n int64) string {
	words := spell(n)
	if head, found := strings.CutSuffix(words, "VEINTIUNO"); found {
		return head + "VEINTIÚN"
	}
	if head, found := strings.CutSuffix(words, "UNO"); found {
		return head + "UN"
	}
	return words
}
