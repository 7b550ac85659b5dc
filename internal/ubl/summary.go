package ubl

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
)

// Summary writes a daily summary (RC) or a comunicación de baja (RA).
// It needs at least one line, and its documents must share an issue date.
func Summary(summary *receipt.Summary) sign.Unsigned {
	const headBytes = 2000
	outer, writeLine, lineBytes := dailyRoot, (*writer).dailyLine, 1500
	if summary.Kind == receipt.VoidedSummary {
		outer, writeLine, lineBytes = voidedRoot, (*writer).voidedLine, 400
	}
	w := begin(outer, make([]byte, 0, headBytes+lineBytes*len(summary.Lines)))
	w.text("cbc:ID", summary.Label())
	w.text("cbc:ReferenceDate", string(summary.Lines[0].Document.IssueDate))
	w.text("cbc:IssueDate", string(summary.Date))
	w.signatory(&summary.Issuer)
	w.summaryParty("cac:AccountingSupplierParty", receipt.RUC.Code(), summary.Issuer.RUC,
		clipped(summary.Issuer.LegalName, summaryIssuerNameLimit))
	for i, line := range summary.Lines {
		writeLine(w, int64(i+1), line)
	}
	return w.finish()
}

func (w *writer) summaryParty(role, idType, idNumber, name string) {
	w.open(role)
	w.text("cbc:CustomerAssignedAccountID", idNumber)
	w.text("cbc:AdditionalAccountID", idType)
	w.optional("cac:Party/cac:PartyLegalEntity/cbc:RegistrationName", name)
	w.close()
}

func (w *writer) voidedLine(position int64, line receipt.SummaryLine) {
	w.open("sac:VoidedDocumentsLine")
	w.integer("cbc:LineID", position)
	w.text("cbc:DocumentTypeCode", line.Document.Type.Code())
	w.text("sac:DocumentSerialID", line.Document.Series)
	w.integer("sac:DocumentNumberID", line.Document.Number)
	w.text("sac:VoidReasonDescription", line.VoidReason)
	w.close()
}
