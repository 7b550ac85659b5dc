package e2e

import (
	"fmt"
	"strings"
)

// RUCs with a right check digit. The first is the demo company's.
const (
	demoRUC  = "20123456786"
	otherRUC = "20000000028"
	buyerRUC = "20000000001"
)

const (
	aCustomer = `"customer": {"id_type": "ruc", "id_number": "` + buyerRUC + `", "name": "CLIENTE DE PRUEBA S.A.C."}`
	aLine     = `"lines": [{"description": "Consultoría", "quantity": 1, "unit_price": "118.00"}]`
)

// factura returns a sale of S/ 118.00 with any further properties, such as `"external_id": "a"`.
func factura(more ...string) string { return object(more, `"type": "factura"`, aCustomer, aLine) }

func boleta(more ...string) string { return object(more, `"type": "boleta"`, aLine) }

func company(ruc string, more ...string) string {
	return object(more, property("ruc", ruc), `"legal_name": "EMPRESA DE PRUEBA S.A.C."`,
		`"address": {"street": "Av. Ejemplo 123", "ubigeo": "150101", "district": "Lima", "province": "Lima", "department": "Lima"}`)
}

func property(name, value string) string { return fmt.Sprintf("%q: %q", name, value) }

func object(more []string, properties ...string) string {
	return "{" + strings.Join(append(properties, more...), ", ") + "}"
}
