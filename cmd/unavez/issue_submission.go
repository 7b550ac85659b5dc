package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/unavez/unavez/client"
)

// submission decides whether a file holds a new sale or one that was sent before.
// Whatever it decides, the server gives one external id one document.
type submission struct {
	server *client.Client
	file   *saleFile
	memory *saleMemory

	// slot is where the record goes, and last is the one that this run follows, if any.
	slot string
	last *saleRecord
	// repeat means that last has the file's very sale, and cameBack that the file held another in between.
	repeat, cameBack bool
	// existed means that the document was there before this run sent anything.
	existed bool
}

const identicalSaleAdvice = "If this is another sale, give it a name of its own with --external-id NAME."

func (s *submission) run(ctx context.Context) (*client.Document, error) {
	if err := s.recall(); err != nil {
		return nil, err
	}
	externalID := s.file.externalID
	if s.last != nil {
		externalID = s.last.ExternalID
	}
	if externalID == "" {
		return s.send(ctx, s.newRecord("cli-"+rand.Text(), ""))
	}
	// Ask first: the key may have expired, and a rejection frees the external id.
	found, err := s.server.Find(ctx, s.file.sale.CompanyID, externalID)
	s.existed = found != nil
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return s.sendAfter(ctx, externalID, "")
	case s.cameBack:
		return nil, exitf(exitAmbiguous, "this file held this very sale before, which is %s, and has held another since. Nothing was issued.\n%s\nTo fetch %[1]s, add --external-id %[3]s",
			describeDocument(found), identicalSaleAdvice, externalID)
	case s.repeat && slices.Contains(s.last.Documents, found.ID):
		return s.remember(s.last, found)
	case found.Status != client.Rejected && s.repeat:
		return s.post(ctx, s.last)
	case found.Status != client.Rejected:
		return s.post(ctx, s.newRecord(externalID, found.ReplacesDocumentID))
	case s.repeat && found.ID != s.last.After:
		return s.remember(s.last, found)
	default:
		return s.sendAfter(ctx, externalID, found.ID)
	}
}

// recall finds the record that this run follows. A named sale has a slot of its
// own; unnamed ones take turns in the current slot.
func (s *submission) recall() (err error) {
	s.slot = "current"
	if s.file.externalID != "" {
		s.slot = "named-" + digestOf([]byte(s.file.sale.CompanyID+"\n"+s.file.externalID))
	}
	if s.last, err = s.memory.load(s.slot); s.last == nil {
		return err
	}
	if s.repeat = s.last.holds(s.file); s.repeat || s.file.externalID != "" {
		return nil
	}
	earlier, err := s.memory.load("earlier-" + s.file.meaning)
	if err != nil {
		return err
	}
	told := len(s.last.Documents) > 0 || s.last.Held != "" && s.last.Held != s.file.meaning
	if earlier == nil && !told {
		// The file may be a correction of a sale that did go through. Under the same
		// external id, the two cannot both be issued.
		return nil
	}
	left := s.last
	s.last, s.repeat, s.cameBack = earlier, earlier != nil, earlier != nil
	if earlier == nil {
		tell("The file has changed since its last document, so it counts as a new sale.")
	}
	return s.memory.save("earlier-"+meaningOf([]byte(left.Request)), left)
}

// newRecord derives the key from the bytes, so that a copy of a named sale replays on any machine.
func (s *submission) newRecord(externalID, rejectedID string) *saleRecord {
	request := s.file.request(externalID, rejectedID)
	return &saleRecord{ExternalID: externalID, Key: "issue-" + digestOf(request), Request: string(request), After: rejectedID}
}

// sendAfter sends a sale that has no document on this server, but for any rejected one.
func (s *submission) sendAfter(ctx context.Context, externalID, rejectedID string) (*client.Document, error) {
	s.existed = false
	if s.repeat && len(s.last.Documents) > 0 {
		tell("This sale has a document on another server or environment, and none on this one.")
	} else if s.last != nil && !s.repeat && rejectedID == "" {
		tell("What this file held before has no document here, and will get none.")
	}
	if s.repeat && s.last.After == rejectedID {
		return s.send(ctx, s.last)
	}
	record := s.newRecord(externalID, rejectedID)
	if s.repeat {
		record.Documents = s.last.Documents
	}
	return s.send(ctx, record)
}

func (s *submission) send(ctx context.Context, record *saleRecord) (*client.Document, error) {
	if err := s.memory.save(s.slot, record); err != nil {
		return nil, err
	}
	return s.post(ctx, record)
}

func (s *submission) post(ctx context.Context, record *saleRecord) (*client.Document, error) {
	outcome, err := s.server.IssueJSON(ctx, []byte(record.Request), client.WithKey(record.Key))
	if errors.Is(err, client.KeyReused) {
		// The same bytes went to another company, with an API key limited to that one.
		outcome, err = s.server.IssueJSON(ctx, []byte(record.Request))
	}
	if err == nil {
		return s.remember(record, outcome.Document)
	}
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == client.ExternalIDConflict {
		return s.resolveConflict(ctx, record, refusal.DocumentID)
	}
	return nil, err
}

// resolveConflict takes the external id's document only if it is this sale's.
func (s *submission) resolveConflict(ctx context.Context, record *saleRecord, documentID string) (*client.Document, error) {
	document, err := s.server.Document(ctx, documentID)
	if err != nil {
		return nil, err
	}
	preview, err := s.server.PreviewJSON(ctx, []byte(record.Request))
	ours := err == nil && s.sameContent(*preview, document.Content)
	if errors.Is(err, client.ValidationFailed) || errors.Is(err, client.CreditExceedsOriginal) {
		// Its date has gone stale, or it has itself used up what it credits or deducts.
		ours = s.repeat && record.Held != s.file.meaning
	} else if err != nil {
		return nil, err
	}
	if ours {
		return s.remember(record, document)
	}
	kept := cmp.Or(s.last, record)
	kept.Held = s.file.meaning
	if err := s.memory.save(s.slot, kept); err != nil {
		return nil, err
	}
	cause := "an interrupted run issued what this file held before"
	if s.file.externalID != "" {
		cause = "the external_id " + s.file.externalID + " has a document that cannot be matched with this file"
	}
	return nil, exitf(exitAmbiguous, "%s: %s. Nothing was issued now.\nTo correct that document, cancel it or issue a note. %s",
		cause, describeDocument(document), identicalSaleAdvice)
}

// sameContent leaves out what depends on the moment of issue.
func (s *submission) sameContent(preview, issued client.Content) bool {
	preview.Number, preview.IssueTime = issued.Number, issued.IssueTime
	preview.Issuer, preview.Establishment = issued.Issuer, issued.Establishment
	if s.file.sale.IssueDate == "" {
		preview.IssueDate = issued.IssueDate
	}
	return reflect.DeepEqual(preview, issued)
}

// remember tells the person of the document before recording that it did.
func (s *submission) remember(record *saleRecord, document *client.Document) (*client.Document, error) {
	if !s.existed {
		tell("Issued %s.", describeDocument(document))
	} else {
		tell("This sale was already issued, at %s, as %s. %s",
			document.CreatedAt.Local().Format(time.DateTime), describeDocument(document), identicalSaleAdvice)
	}
	if slices.Contains(record.Documents, document.ID) {
		return document, nil
	}
	record.Documents = append(record.Documents, document.ID)
	return document, s.memory.save(s.slot, record)
}
