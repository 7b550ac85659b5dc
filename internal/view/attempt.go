package view

import (
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// Attempt is one call to SUNAT.
type Attempt struct {
	ID         string          `json:"id"`
	SubjectID  string          `json:"subject_id" doc:"The document or the summary that the call was about."`
	Operation  sunat.Operation `json:"operation" enum:"sendBill,sendSummary,getStatus,consultStatus,getStatusCdr,validity"`
	Outcome    sunat.Outcome   `json:"outcome" doc:"What the reply meant. It is uncertain while no reply is stored."`
	HTTPStatus *int            `json:"http_status"`
	Code       *string         `json:"code" doc:"\"0\" or four digits."`
	Message    *string         `json:"message"`
	Failure    *string         `json:"failure" doc:"Why the reply could not be read."`
	Reply      *string         `json:"reply" doc:"The reply's body as it came, cut at 64 KiB and without secrets."`
	StartedAt  time.Time       `json:"started_at"`
	FinishedAt *time.Time      `json:"finished_at" doc:"Null while the call runs, and for ever if its process died."`
}

func AttemptOf(a *store.Attempt) Attempt {
	return Attempt{
		ID: a.ID, SubjectID: a.SubjectID, Operation: a.Operation, Outcome: a.Outcome,
		HTTPStatus: orNull(a.Reply.HTTPStatus), Code: orNull(a.Reply.Code), Message: orNull(a.Reply.Message),
		Failure: orNull(a.Reply.Failure), Reply: orNull(a.Reply.Raw), StartedAt: a.StartedAt, FinishedAt: orNull(a.FinishedAt),
	}
}
