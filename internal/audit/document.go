package audit

import (
	"github.com/beevik/etree"
	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func checkDocument(q store.Queries, e *store.Evidence, fail report) {
	checkOwners(e, fail)
	checkState(q, e, fail)
	if e.Body == nil {
		fail(Orphan, "its XML and its content are missing")
		return
	}
	signed, err := e.Body.XML(e.Certificate)
	if err != nil {
		fail(Corrupt, "its XML cannot be read: %v", err)
		return
	}
	root, hash := checkSignature(signed, fail)
	if root == nil {
		return
	}
	if hash != "" && hash != e.Hash {
		fail(Signature, "the stored hash is %q, and the XML's is %q", e.Hash, hash)
	}
	xml := readFacts(root)
	xml.compare("the row", rowFacts(e), fail)
	checkContent(e, xml, fail)
}

func checkContent(e *store.Evidence, xml facts, fail report) {
	var frozen view.Frozen
	content, err := e.Body.Content()
	if err == nil {
		err = json.Unmarshal(content, &frozen)
	}
	if err != nil {
		fail(Corrupt, "its content cannot be read: %v", err)
		return
	}
	xml.compare("the content", contentFacts(&frozen.Document), fail)
	if frozen.Hash != e.Hash || frozen.QR != frozen.Document.QR(e.Hash) {
		fail(Mismatch, "the content's hash or QR text does not follow from the stored hash and totals")
	}
}

func checkOwners(e *store.Evidence, fail report) {
	switch {
	case e.Company.Tenant == "":
		fail(Orphan, "its company %s is missing", e.CompanyID)
	case e.Company.Tenant != e.Tenant || e.Company.RUC != e.RUC:
		fail(Mismatch, "its company is %s of %s", e.Company.RUC, e.Company.Tenant)
	}
	switch {
	case e.NextNumber == 0:
		fail(Orphan, "its series is missing")
	case e.NextNumber <= e.Number:
		fail(Repeat, "its number will be issued again, since the series' next is %d", e.NextNumber)
	}
}

func checkState(q store.Queries, e *store.Evidence, fail report) {
	var state receipt.State
	if err := json.Unmarshal([]byte(e.StateJSON), &state); err != nil {
		fail(Corrupt, "its state cannot be read: %v", err)
		return
	}
	if string(state.Status()) != e.Status {
		fail(Mismatch, "it is listed as %q, but its state is %q", e.Status, state.Status())
	}
	if !state.Status().Settled() && e.Queue == "" {
		fail(Orphan, "it is %s but in no queue, so it will never be sent", state.Status())
	}
	checkAnswer(q, e, verdict{"its CDR", state.Verdict == receipt.Accepted, state.Sunat, e.CDR}, fail)
	if cancellation := state.Cancellation; cancellation != nil {
		checkAnswer(q, e, verdict{"its cancellation's CDR", cancellation.Verdict == receipt.Accepted, cancellation.Sunat, e.VoidCDR}, fail)
	}
}

// checkSignature returns the XML's root if it has one, and its hash if the signature holds.
func checkSignature(signed []byte, fail report) (root *etree.Element, hash string) {
	xml, err := sign.ReadXML(signed)
	if err != nil {
		fail(Corrupt, "its XML cannot be read: %v", err)
		return nil, ""
	}
	if hash, _, err = sign.VerifyDocument(xml); err != nil {
		fail(Signature, "%v", err)
	}
	return xml.Root(), hash
}
