package audit

import (
	"github.com/beevik/etree"
	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func checkDocument(e *store.Evidence, fail report) {
	checkOwners(e, fail)
	checkState(e, fail)
	if e.XML == nil {
		fail(Orphan, "its XML and its content are missing")
		return
	}
	root := checkSignature(e.XML, e.Hash, fail)
	if root == nil {
		return
	}
	xml := readFacts(root)
	xml.compare("the row", rowFacts(e), fail)
	var frozen view.Frozen
	content, err := e.Content.Unpack()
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

func checkState(e *store.Evidence, fail report) {
	var state receipt.State
	if err := json.Unmarshal([]byte(e.StateJSON), &state); err != nil {
		fail(Corrupt, "its state cannot be read: %v", err)
		return
	}
	if string(state.Status()) != e.Status {
		fail(Mismatch, "it is listed as %q, but its state is %q", e.Status, state.Status())
	}
}

// checkSignature returns the XML's root, or nil if there is none to go by.
func checkSignature(packed store.Packed, storedHash string, fail report) *etree.Element {
	var xml *etree.Document
	signed, err := packed.Unpack()
	if err == nil {
		xml, err = sign.ReadXML(signed)
	}
	if err != nil {
		fail(Corrupt, "its XML cannot be read: %v", err)
		return nil
	}
	if hash, _, err := sign.VerifyDocument(xml); err != nil {
		fail(Signature, "%v", err)
	} else if hash != storedHash {
		fail(Signature, "the stored hash is %q, and the XML's is %q", storedHash, hash)
	}
	return xml.Root()
}
