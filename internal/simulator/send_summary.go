package simulator

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// serveSummary settles a summary at once, whole or not at all. Only its ticket pretends to wait.
func (s service) serveSummary(ctx context.Context, r request) (response, error) {
	sent, err := examine(ctx, s, r, examineSummary)
	if err != nil {
		return response{}, err
	}
	c := callAbout(sunat.SendSummary, sent.name)
	for _, line := range sent.lines {
		c.documents = append(c.documents, line.name)
	}
	return s.withFaults(ctx, c, func(trouble Faults) (response, error) {
		trouble.sway(&sent.checked, 1+slices.IndexFunc(c.documents[1:], trouble.names))
		if refusal := sent.checked.refusal; refusal != nil && refusal.code < "2000" {
			return response{}, refusal
		}
		var ticket string
		err := s.db.Write(func(tx *store.Tx) (err error) {
			ticket, err = s.settle(tx, sent)
			return err
		})
		return soapResult(sunat.SendSummary, element("ticket", ticket)), err
	})
}

func (s service) settle(tx *store.Tx, sent *summary) (ticket string, err error) {
	if err := tx.LockSimulatedIssuer(s.scope, sent.name.RUC, true); err != nil {
		return "", err
	}
	// A refused summary leaves its name free, so only the latest can hold it.
	latest, err := tx.LatestSimulatedSummary(s.scope, sent.name.Unpadded())
	switch {
	case err != nil:
		return "", err
	case latest.Answer.Code == "0" && !latest.Polled:
		return "", found("0402", "El archivo %s ya fue enviado y está en proceso", sent.name.Label())
	case latest.Answer.Code == "0":
		return "", found(sent.code("2223", "2324"), "El archivo %s ya fue presentado", sent.name.Label())
	}
	v := sent.checked
	if v.refusal == nil {
		if err := s.applyLines(tx, sent, &v); err != nil {
			return "", err
		}
	}
	entry := store.SimulatedSummary{Name: sent.name.Unpadded(), Sending: latest.Sending + 1, Answer: s.answerNow(&v)}
	entry.Ticket = ticketFor(entry.Name, entry.Sending)
	return entry.Ticket, tx.AddSimulatedSummary(s.scope, entry)
}

// ticketFor gives 15 digits that do not depend on the order of concurrent calls.
func ticketFor(name string, sending int) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s/%d", name, sending))
	return strconv.FormatUint(1e14+binary.BigEndian.Uint64(digest[:])%9e14, 10)
}

// applyLines writes every line to the register, or refuses one and writes none.
func (s service) applyLines(tx *store.Tx, sent *summary, v *verdict) error {
	today, changed := s.today(), map[string]store.SimulatedDocument{}
	// A line sees what the lines before it did.
	find := func(name sunat.FileName) (store.SimulatedDocument, error) {
		if entry, ok := changed[name.Unpadded()]; ok || name.RUC == "" {
			return entry, nil
		}
		return tx.SimulatedDocument(s.scope, name.Unpadded())
	}
	for i, line := range sent.lines {
		entry, err := find(line.name)
		if err != nil {
			return err
		}
		original, err := find(line.original)
		if err != nil {
			return err
		}
		if refusal := sent.checkLine(line, entry, original, today); refusal != nil {
			v.add(refusal.on(i + 1))
			return nil
		}
		if line.action == voids {
			entry.State = receipt.Cancelled
		} else {
			entry = store.SimulatedDocument{
				Name: line.name.Unpadded(), State: receipt.Accepted, Issued: sent.issued, Currency: clip(line.currency, 3),
				Total: line.total.Money(), Buyer: line.buyer, Answer: s.answerNow(&verdict{}),
			}
		}
		changed[entry.Name] = entry
	}
	for _, entry := range changed {
		if err := tx.PutSimulatedDocument(s.scope, entry); err != nil {
			return err
		}
	}
	return nil
}

// checkLine applies the register's rules to a line, given the entries for its document and its original.
func (s *summary) checkLine(line summaryLine, held, original store.SimulatedDocument, today receipt.Date) *finding {
	refuse := func(code, reason string) *finding {
		return found(code, "El comprobante %s-%s %s", line.name.Type, line.name.Label(), reason)
	}
	needsOriginal := line.action != voids && line.original.Type == "03" && !isContingency(line.original.Series)
	switch {
	case held.State == receipt.Rejected:
		return refuse(s.code("2987", "2398"), stateWords[held.State])
	case held.State == receipt.Cancelled:
		return refuse(s.code("2987", "2323"), stateWords[held.State])
	case held.State == "" && line.action != adds:
		return refuse(s.code("2663", "2105"), stateWords[held.State])
	case held.State != "" && line.action == adds:
		return refuse("2282", "ya fue informado")
	case s.name.Type == "RA" && held.Issued != s.issued:
		return refuse("2375", "tiene otra fecha de emisión")
	case line.action == voids && !isContingency(line.name.Series) && today > s.issued.AddDays(voidDays):
		return refuse("2957", fmt.Sprintf("ya no puede anularse: pasaron más de %d días", voidDays))
	case needsOriginal && original.State == "":
		return refuse("2989", "modifica uno que "+stateWords[original.State])
	case needsOriginal && original.State != receipt.Accepted:
		return refuse("2990", "modifica uno que "+stateWords[original.State])
	}
	return nil
}

func (s service) serveTicket(ctx context.Context, ticket string) (response, error) {
	status := func(content, code string) response {
		return soapResult(sunat.GetStatus, "<status>"+content+element("statusCode", code)+"</status>")
	}
	entry, err := s.db.Read(ctx).SimulatedSummary(s.scope, ticket)
	if err != nil {
		return response{}, err
	}
	name, known := sunat.ParseFileName(entry.Name)
	return s.withFaults(ctx, callAbout(sunat.GetStatus, name), func(trouble Faults) (response, error) {
		switch {
		case !known || trouble.Fault == LostTicket:
			return status(element("content", "El ticket no existe"), "0127"), nil
		case trouble.Fault == StuckTicket:
			return status("", "98"), nil
		case !entry.Polled:
			return status("", "98"), s.db.Write(func(tx *store.Tx) error { return tx.PollSimulatedSummary(s.scope, ticket) })
		}
		content := binaryElement("content", cdr(name, entry.Answer, "6-"))
		if entry.Answer.Code != "0" {
			return status(content, "99"), nil
		}
		return status(content, "0"), nil
	})
}
