package audit

import (
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// verdict is what the database says that SUNAT said, with the proof.
type verdict struct {
	// proof names the CDR in a fault.
	proof    string
	accepted bool
	answer   receipt.Answer
	cdr      store.CDR
}

// maxSummaries is far more than the summaries that one document passes through.
const maxSummaries = 1000

// checkAnswer checks a verdict on a document or its cancellation. Its CDR may be a summary's.
func checkAnswer(q store.Queries, e *store.Evidence, v verdict, fail report) {
	expected := sunat.Expected{FileName: e.FileName(e.RUC), Hash: e.Hash}
	if v.cdr.ZIP != nil && v.cdr.SubjectID != e.ID {
		// A summary's name and lines never change, so they may be read later than the document.
		summaries, err := q.Summaries(store.Scope{Tenant: e.Tenant}, store.SummaryFilter{DocumentID: e.ID}, store.Page{Limit: maxSummaries})
		if err != nil {
			fail(Corrupt, "its summaries cannot be read: %v", err)
			return
		}
		i := slices.IndexFunc(summaries, func(s *store.Summary) bool { return s.ID == v.cdr.SubjectID })
		if i < 0 {
			fail(CDR, "%s is that of %s, which is neither it nor a summary that holds it", v.proof, v.cdr.SubjectID)
			return
		}
		expected = sunat.Expected{FileName: summaries[i].FileName()}
	}
	v.check(expected, fail)
}

// check takes an empty hash for one that is not to be compared.
func (v verdict) check(expected sunat.Expected, fail report) {
	if v.cdr.ZIP == nil {
		if v.answer.HasCDR {
			fail(CDR, "%s is missing", v.proof)
		}
		return
	}
	cdr, err := sunat.ReadCDR(v.cdr.ZIP)
	if err != nil {
		fail(CDR, "%s cannot be read: %v", v.proof, err)
		return
	}
	switch {
	case !answers(cdr, expected.FileName):
		fail(CDR, "%s answers %q in the file %q, and not %s", v.proof, cdr.ReferenceID, cdr.FileName, expected.FileName)
	case expected.Hash != "" && cdr.DocumentHash != "" && cdr.DocumentHash != expected.Hash:
		fail(CDR, "%s answers a document with another hash", v.proof)
	case (cdr.Code == "0") != v.accepted || v.answer.Code == nil || *v.answer.Code != cdr.Code:
		fail(CDR, "%s has the code %q, which is not the stored verdict", v.proof, cdr.Code)
	}
}

// answers asks whether the CDR, had it been an acceptance of that file's sending, would be believed.
func answers(cdr *sunat.CDR, fileName string) bool {
	reply := sunat.Reply{Operation: sunat.SendBill, Code: "0", CDR: cdr}
	return sunat.Meaning(reply, sunat.Expected{FileName: fileName, Hash: cdr.DocumentHash}) == sunat.Accepted
}
