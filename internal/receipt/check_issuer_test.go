package receipt

import (
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
)

func pointersOf(problems fault.Problems) string {
	var pointers []string
	for _, problem := range problems {
		pointers = append(pointers, problem.Pointer)
	}
	slices.Sort(pointers)
	return strings.Join(pointers, " ")
}

func TestValidRUC(t *testing.T) {
	for text, want := range map[string]bool{
		"20131312955": true, "20100070970": true, "20000000001": true, "10000000006": true,
		"20131312954": false, "20131319255": false, "30000000007": false, "2013131295": false, "201313129550": false, "2013131295٥": false, "": false,
	} {
		if got := ValidRUC(text); got != want {
			t.Errorf("ValidRUC(%q) = %v", text, got)
		}
	}
}

func limaAddress() Address { return Address{"Av. Arequipa 123", "150101", "Lima", "Lima", "Lima"} }

func TestIssuerCheck(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Issuer)
		want   string
	}{
		"empty": {func(i *Issuer) { *i = Issuer{} },
			"/address/department /address/district /address/province /address/street /address/ubigeo /legal_name /ruc"},
		"mistyped RUC":          {func(i *Issuer) { i.RUC = "20000000002" }, "/ruc"},
		"longest name":          {func(i *Issuer) { i.LegalName = strings.Repeat("Ñ", 100) }, ""},
		"name too long for RC":  {func(i *Issuer) { i.LegalName = strings.Repeat("Ñ", 101) }, "/legal_name"},
		"name too short":        {func(i *Issuer) { i.LegalName = "ÑÑ" }, "/legal_name"},
		"trade name too long":   {func(i *Issuer) { i.TradeName = strings.Repeat("a", 1501) }, "/trade_name"},
		"street too long":       {func(i *Issuer) { i.Address.Street = strings.Repeat("a", 201) }, "/address/street"},
		"a long district":       {func(i *Issuer) { i.Address.District = "Coronel Gregorio Albarracín Lanchipa" }, ""},
		"a new district":        {func(i *Issuer) { i.Address.Ubigeo = "259999" }, ""},
		"no such department":    {func(i *Issuer) { i.Address.Ubigeo = "260101" }, "/address/ubigeo"},
		"department zero":       {func(i *Issuer) { i.Address.Ubigeo = "000101" }, "/address/ubigeo"},
		"ubigeo lost its zero":  {func(i *Issuer) { i.Address.Ubigeo = "40101" }, "/address/ubigeo"},
		"regime in upper case":  {func(i *Issuer) { i.TaxRegime = "RESTAURANT" }, ""},
		"regime that is absent": {func(i *Issuer) { i.TaxRegime = "mype" }, "/tax_regime"},
	} {
		issuer := Issuer{RUC: "20000000001", LegalName: "EMPRESA S.A.C.", Address: limaAddress()}
		test.change(&issuer)
		var problems fault.Problems
		if issuer.Check(&problems); pointersOf(problems) != test.want {
			t.Errorf("%s: got %v, want problems at %q", name, problems, test.want)
		}
	}
}

func TestIssuerCheckNormalises(t *testing.T) {
	issuer := Issuer{RUC: "20 000000001", LegalName: "EMPRESA\tS.A.C.", Address: limaAddress()}
	issuer.Address.Street = "Av. Arequipa\r\n123"
	var problems fault.Problems
	issuer.Check(&problems)
	if want := (Issuer{"20000000001", "EMPRESA S.A.C.", "", limaAddress(), General}); issuer != want || problems != nil {
		t.Errorf("got %+v and %v, want %+v", issuer, problems, want)
	}
}

func TestSeriesCheck(t *testing.T) {
	for _, test := range []struct {
		series Series
		want   string
	}{
		{Series{"FACTURA", "fa01", nil}, ""},
		{Series{CreditNote, "B001", nil}, ""},
		{Series{DebitNote, "F001", &Establishment{"1", limaAddress()}}, ""},
		{Series{}, "/series /type"},
		{Series{Factura, "B001", nil}, "/series"},
		{Series{Boleta, "F001", nil}, "/series"},
		{Series{CreditNote, "NC01", nil}, "/series"},
		{Series{Factura, "F0001", nil}, "/series"},
		{Series{Factura, "F-01", nil}, "/series"},
		{Series{Factura, "FÑ1", nil}, "/series"},
		{Series{Factura, "0001", nil}, "/series"},
		{Series{Factura, "F001", &Establishment{"00001", limaAddress()}}, "/establishment/code"},
		{Series{Factura, "F001", &Establishment{"0001", Address{"Av. Sol 1", "080101", "Cusco", "Cusco", ""}}}, "/establishment/address/department"},
	} {
		var problems fault.Problems
		if test.series.Check(&problems); pointersOf(problems) != test.want {
			t.Errorf("%+v: got %v, want problems at %q", test.series, problems, test.want)
		}
	}
}

func TestCheckVoidReason(t *testing.T) {
	for reason, want := range map[string]string{
		"": "/reason", "no": "/reason", "mal": "", strings.Repeat("ñ", 100): "", strings.Repeat("ñ", 101): "/reason",
	} {
		var problems fault.Problems
		if CheckVoidReason(reason, &problems); pointersOf(problems) != want {
			t.Errorf("%q: got %v, want problems at %q", reason, problems, want)
		}
	}
	if got := CheckVoidReason("Error\r\nde caja ", new(fault.Problems)); got != "Error de caja" {
		t.Errorf("reason = %q", got)
	}
}
