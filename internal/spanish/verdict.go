package spanish

import (
	"strings"

	"github.com/unavez/unavez/internal/receipt"
)

var standIns = map[string]string{
	receipt.AcceptedByValidity: "La consulta de validez de SUNAT lo tiene con esta fecha y este total. La respuesta con la constancia se perdió.",
	receipt.VoidedByLookup:     "SUNAT lo tiene como anulado, pero no entregó la constancia.",
	receipt.RejectedByLookup:   "SUNAT tiene este número como rechazado. La respuesta con el motivo se perdió.",
	receipt.AnothersCDR:        "La constancia que SUNAT guarda para este número es de otro comprobante.",
	receipt.SettledByPerson:    "Este resultado lo registró una persona, no SUNAT.",
	receipt.NothingToVoid:      "El comprobante fue rechazado, así que no hay nada que anular.",
	receipt.DependsOnRejected:  "No se envió a SUNAT, porque depende de un comprobante que fue rechazado.",
}

// Verdict returns a verdict's message in Spanish. SUNAT's own already are.
func Verdict(message string) string {
	for start, words := range standIns {
		if strings.HasPrefix(message, start) {
			return words
		}
	}
	return message
}
