package spanish_test

import (
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

func TestEveryCodeHasItsSpanish(t *testing.T) {
	for code := range fault.Meanings {
		if code != fault.Internal && spanish.Refusal(code) == spanish.Refusal(fault.Internal) {
			t.Errorf("error %s has none", code)
		}
	}
	for _, code := range append([]receipt.AttentionCode{receipt.CertificateExpiring, receipt.Restored}, receipt.AttentionCodes...) {
		if spanish.Attention(code).Advice == "" {
			t.Errorf("attention %s has none", code)
		}
	}
	for _, message := range receipt.StandIns {
		if spanish.Verdict(message) == message {
			t.Errorf("the verdict %q has none", message)
		}
	}
	for _, change := range receipt.Changes {
		if spanish.Change(change) == string(change) {
			t.Errorf("event %s has none", change)
		}
	}
}

func TestProblemTakesTheMostSpecificHelp(t *testing.T) {
	for problem, want := range map[fault.Problem]string{
		{Pointer: "/certificate", Code: fault.Mismatch}:                 "otro RUC",
		{Pointer: "/lines/17/quantity", Code: fault.OutOfRange}:         "cantidad mayor que cero",
		{Pointer: "/establishment/address/ubigeo", Code: fault.Invalid}: "6 dígitos",
		{Pointer: "/unheard_of", Code: fault.Required}:                  "Completa este dato",
		{Pointer: "/unheard_of", Code: fault.WrongType}:                 "no es válido",
	} {
		if got := spanish.Problem(problem); !strings.Contains(got, want) {
			t.Errorf("%v gave %q", problem, got)
		}
	}
}
