package rig

import (
	"crypto/rand"
	"fmt"
	random "math/rand/v2"
	"strings"
)

var (
	goods  = strings.Fields("Arroz Aceite Azúcar Cemento Tubería Cuaderno Lapicero Polo Zapatilla Gaseosa Detergente Pintura Cable Foco Leche Atún")
	traits = strings.Fields("extra premium económico industrial escolar clásico familiar reforzado natural importado")
)

// FreshName is as random as the UUIDs that callers use for keys and sales.
func FreshName() string { return rand.Text() }

// Sales are bodies whose words, quantities and prices differ, and change with every run.
type Sales []string

func NewSales(documentType string, lines int) Sales {
	bodies := make(Sales, 64)
	for i := range bodies {
		items := make([]string, lines)
		for j := range items {
			items[j] = fmt.Sprintf(`{"code":"P%05d","description":"%s %s x %d unidades","quantity":%d,"unit_price":"%d.%02d"}`,
				random.N(100_000), goods[random.N(len(goods))], traits[random.N(len(traits))],
				1+random.N(48), 1+random.N(12), 1+random.N(200), random.N(100))
		}
		bodies[i] = fmt.Sprintf(`"type":%q,"customer":{"id_type":"ruc","id_number":"20000000001","name":"CLIENTE DE PRUEBA S.A.C."},"lines":[%s]}`,
			documentType, strings.Join(items, ","))
	}
	return bodies
}

// Body returns the nth sale under an external id.
func (s Sales) Body(n int, externalID string) string {
	return `{"external_id":"` + externalID + `",` + s[n%len(s)]
}
