package receipt

// These stand in for SUNAT's message in an Answer that came without one. They are
// stored, and translated by their text, so rewording one strands older documents.
const (
	AcceptedByValidity = "SUNAT's validity service has this number, date and total. The reply with the CDR was lost."
	VoidedByLookup     = "SUNAT's register shows the document as voided. No CDR came."
	RejectedByLookup   = "SUNAT's register shows this number as rejected. The reply with the reason was lost."
	AnothersCDR        = "SUNAT's CDR for this number answers another document."
	SettledByPerson    = "A person gave this verdict, not SUNAT."
	NothingToVoid      = "The document was rejected, so there is nothing to void."
	// DependsOnRejected goes on to name the other document.
	DependsOnRejected = "It was never sent, because it depends on "
)

// StandIns lists them all.
var StandIns = []string{AcceptedByValidity, VoidedByLookup, RejectedByLookup, AnothersCDR, SettledByPerson, NothingToVoid, DependsOnRejected}
