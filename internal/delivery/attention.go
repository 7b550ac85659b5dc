package delivery

import (
	"fmt"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

const maxQuotedRunes = 300

// quote gives SUNAT's code and words for a detail.
func quote(answer receipt.Answer) string {
	var said []string
	if answer.Code != nil {
		said = append(said, *answer.Code)
	}
	if answer.Message != nil {
		said = append(said, fmt.Sprintf("%.*s", maxQuotedRunes, *answer.Message))
	}
	return strings.Join(said, ": ")
}

func attend(code receipt.AttentionCode, format string, args ...any) *receipt.Attention {
	return &receipt.Attention{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// troubleWith returns nil unless a reply without a verdict needs a person.
func troubleWith(r result) *receipt.Attention {
	switch r.outcome {
	case sunat.CredentialsRefused:
		return credentialsRefused(r.ruling().answer)
	case sunat.FileRefused:
		return fileRefused(r.ruling().answer)
	default:
		return nil
	}
}

func credentialsRefused(answer receipt.Answer) *receipt.Attention {
	return attend(receipt.CredentialsRefused, "SUNAT refused the login (%s). The company's queue is held while one call keeps trying, "+
		"and drains by itself. If this lasts, check the SOL user's password and profile, or the OSE's URL, and upload them with POST /v1/credentials.", quote(answer))
}

func issuerUnfit(answer receipt.Answer) *receipt.Attention {
	return attend(receipt.IssuerUnfit, "SUNAT refused the company's certificate, RUC or tax rate (%s). Its other documents are held, so that no more "+
		"numbers are spent. Mend the cause, then upload credentials or POST /v1/companies/{id}/retry. Replace any document that was rejected.", quote(answer))
}

func fileRefused(answer receipt.Answer) *receipt.Attention {
	return attend(receipt.FileRefused, "SUNAT refused the file without judging the sale (%s). It is sent again at growing intervals, so do not "+
		"issue the sale again. If this lasts, report it with the document's XML and attempts.", quote(answer))
}

func numberTaken(name receipt.Name) *receipt.Attention {
	return attend(receipt.NumberTaken, "Another system has already used %s, so series %s is paused. Move the series past that system's last number "+
		"with POST /v1/companies/{id}/series, then issue the sale again with replaces_document_id.", name.Label(), name.Series)
}

func unconfirmed(m *move) *receipt.Attention {
	subject, statuses := m.Label(), "accepted or rejected"
	if m.voiding() {
		subject, statuses = "the cancellation of "+m.Label(), "cancelled or accepted"
	}
	return attend(receipt.Unconfirmed, "SUNAT refused %s (%s) after an attempt whose reply was lost, and no look-up shows what became of that one. "+
		"Do not issue the sale again. Look the document up in SOL, then POST /v1/documents/%s/settle with %s.", subject, quote(m.Refusal.Answer), m.ID, statuses)
}

func acceptedAfterAll(name receipt.Name) *receipt.Attention {
	return attend(receipt.Unconfirmed, "A late reply shows that SUNAT accepted %s after it was taken as rejected; the CDR is in its attempts. "+
		"If the sale was issued again, credit one of the two.", name.Label())
}

func deadlineNear(sendBy receipt.Date) *receipt.Attention {
	return attend(receipt.DeadlineNear, "SUNAT has not accepted the document, and %s is its last day. It is still being tried: "+
		"its attempts, and its company's attention, show what is in the way.", sendBy)
}
