package web

import (
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// choices are the lists that forms offer. The first entry of each is its default.
var choices = map[string]receipt.Catalog{
	"saleType":   named(spanish.TypeName, receipt.Boleta, receipt.Factura),
	"type":       types,
	"anyType":    orNone("Todos", types),
	"anyStatus":  orNone("Todos", append(named(spanish.Status, receipt.Statuses...), receipt.Entry{Code: needsAttention, Name: "Requiere atención"})),
	"idType":     orNone("DNI o RUC", receipt.IDTypes),
	"currency":   append(catalog("", "Soles"), sentenceCase(receipt.Currencies[1:])...),
	"unit":       receipt.Units,
	"detraction": orNone("Sin detracción", receipt.Detractions),
	"affectation": catalog("10", "Gravado", "20", "Exonerado", "30", "Inafecto", "40", "Exportación", "17", "Arroz (IVAP)",
		"15", "Gratuito, gravado", "21", "Gratuito, exonerado", "31", "Gratuito, inafecto"),
	"perception":  catalog("", "Sin percepción", "51", "Venta interna (2%)", "52", "Combustible (1%)", "53", "A otro agente (0.5%)"),
	"pricing":     catalog("", "Precios con IGV", "excluded", "Precios sin IGV"),
	"regime":      catalog("general", "General", "restaurant", "Restaurante u hotel con tasa reducida"),
	"delivery":    catalog("individual", "Una por una, al emitirlas", "summary", "En un resumen diario"),
	"verdict":     catalog("", "Elige…", "accepted", "Figura como aceptado", "rejected", "No figura, o figura rechazado"),
	"voidVerdict": catalog("", "Elige…", "cancelled", "Figura como anulado", "accepted", "Sigue vigente"),
	"event":       named(spanish.Change, receipt.Changes...),
	"dialect":     catalog("standard", "Estándar", "alternate", "Alternativo"),
}

var types = named(spanish.TypeName, receipt.Types...)

// catalog takes code, name pairs.
func catalog(pairs ...string) (entries receipt.Catalog) {
	for pair := range slices.Chunk(pairs, 2) {
		entries = append(entries, receipt.Entry{Code: pair[0], Name: pair[1]})
	}
	return entries
}

func named[Code ~string](name func(Code) string, codes ...Code) (entries receipt.Catalog) {
	for _, code := range codes {
		entries = append(entries, receipt.Entry{Code: string(code), Name: name(code)})
	}
	return entries
}

func orNone(name string, entries receipt.Catalog) receipt.Catalog {
	return append(catalog("", name), entries...)
}

func sentenceCase(entries receipt.Catalog) receipt.Catalog {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		entries[i].Name = entry.Name[:1] + strings.ToLower(entry.Name[1:])
	}
	return entries
}

func offers(entries receipt.Catalog, code string) bool {
	return slices.ContainsFunc(entries, func(entry receipt.Entry) bool { return entry.Code == code })
}
