package simulator

import (
	"context"
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// standings are what consult's getStatus says of each state.
var standings = map[receipt.Status]finding{
	receipt.Accepted:  {"0001", "El comprobante está aceptado"},
	receipt.Rejected:  {"0002", "El comprobante está rechazado"},
	receipt.Cancelled: {"0003", "El comprobante está de baja"},
	"":                {"0011", "El comprobante no está registrado"},
}

func (s service) serveConsult(ctx context.Context, r request) (response, error) {
	answer := func(content string, status finding) response {
		content += element("statusCode", status.code) + element("statusMessage", status.message)
		if r.operation == sunat.GetStatusCDR {
			return soapResult(sunat.GetStatusCDR, "<statusCdr>"+content+"</statusCdr>")
		}
		return soapResult(sunat.GetStatus, "<status>"+content+"</status>")
	}
	name := r.consulted
	if refusal := checkQuery(name); refusal != nil {
		return answer("", *refusal), nil
	}
	return s.withFaults(ctx, callAbout(r.operation, name), func(Faults) (response, error) {
		entry, err := s.db.Read(ctx).SimulatedDocument(s.scope, name.Unpadded())
		switch {
		case err != nil:
			return response{}, err
		case r.operation == sunat.ConsultStatus:
			return answer("", standings[entry.State]), nil
		case entry.State == "":
			return answer("", finding{"0127", "No hay constancia de ese comprobante"}), nil
		}
		return answer(binaryElement("content", cdr(name, entry.Answer, entry.Buyer)), finding{"0004", "La constancia existe"}), nil
	})
}

func checkQuery(name sunat.FileName) *finding {
	_, valid := sunat.ParseFileName(name.String())
	switch {
	case !rucFormat.MatchString(name.RUC):
		return found("0007", "El RUC debe tener 11 dígitos")
	case !slices.Contains([]string{"01", "07", "08"}, name.Type):
		return found("0010", "Solo se consultan facturas y sus notas")
	case len(name.Series) != 4 || !strings.HasPrefix(name.Series, "F"):
		return found("0006", "La serie debe ser una F y tres caracteres")
	case !valid:
		return found("0009", "La serie o el número no son válidos")
	}
	return nil
}
