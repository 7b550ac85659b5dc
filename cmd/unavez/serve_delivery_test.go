package main

import (
	"testing"
	"time"

	"github.com/unavez/unavez/internal/sunat"
)

func TestSunatsOwnServicesAreAskedOnlyOfWhatWentToSunat(t *testing.T) {
	const elsewhere = "http://127.0.0.1:1/"
	production := sunat.URLs{
		Bill: sunat.ProductionBillURL, Consult: sunat.ProductionConsultURL, Token: sunat.ProductionTokenURL, Validity: sunat.ProductionValidityURL,
	}
	for given, want := range map[serviceFlags]sunat.URLs{
		{}:                                      production,
		{URL: sunat.ProductionBillURL}:          production,
		{URL: elsewhere}:                        {Bill: elsewhere},
		{URL: elsewhere, ConsultURL: elsewhere}: {Bill: elsewhere, Consult: elsewhere},
	} {
		if got := (sunatFlags{Live: given}).live(); got != want {
			t.Errorf("%+v gave %+v", given, got)
		}
	}
}

func TestTestDocumentsMayGoToBetaButNotToProduction(t *testing.T) {
	for url, allowed := range map[string]bool{sunat.BetaBillURL: true, sunat.ProductionBillURL: false, sunat.ProductionBillURL + "?wsdl": false} {
		if err := (sunatFlags{SunatTimeout: time.Second, Test: serviceFlags{URL: url}}).check(); (err == nil) != allowed {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
