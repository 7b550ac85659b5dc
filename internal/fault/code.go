package fault

import "net/http"

// Code is the stable name of a refusal.
type Code string

const (
	JSONInvalid          Code = "json_invalid"
	Unauthorized         Code = "unauthorized"
	Forbidden            Code = "forbidden"
	NotFound             Code = "not_found"
	MethodNotAllowed     Code = "method_not_allowed"
	PayloadTooLarge      Code = "payload_too_large"
	UnsupportedMediaType Code = "unsupported_media_type"
	ValidationFailed     Code = "validation_failed"
	FilterInvalid        Code = "filter_invalid"
	RateLimited          Code = "rate_limited"
	Internal             Code = "internal_error"
	DatabaseUnavailable  Code = "database_unavailable"
	Overloaded           Code = "overloaded"

	KeyRequired   Code = "idempotency_key_required"
	KeyMissing    Code = "idempotency_key_missing"
	KeyInvalid    Code = "idempotency_key_invalid"
	KeyReused     Code = "idempotency_key_reused"
	KeyConflict   Code = "idempotency_conflict"
	KeyInProgress Code = "idempotency_in_progress"

	ExternalIDConflict     Code = "external_id_conflict"
	DocumentNotReplaceable Code = "document_not_replaceable"
	DocumentNotCancellable Code = "document_not_cancellable"
	DocumentNotSettleable  Code = "document_not_settleable"
	CreditExceedsOriginal  Code = "credit_exceeds_original"
	CompanyExists          Code = "company_exists"
	CompanyNotReady        Code = "company_not_ready"
	SeriesPaused           Code = "series_paused"
	CDRNotAvailable        Code = "cdr_not_available"
)

// Meaning is how HTTP reports a code.
type Meaning struct {
	Status int
	Title  string
}

// Meanings lists every code.
var Meanings = map[Code]Meaning{
	JSONInvalid:          {http.StatusBadRequest, "The body is not valid JSON"},
	Unauthorized:         {http.StatusUnauthorized, "A valid API key is needed"},
	Forbidden:            {http.StatusForbidden, "This API key may not do that"},
	NotFound:             {http.StatusNotFound, "Not found"},
	MethodNotAllowed:     {http.StatusMethodNotAllowed, "Method not allowed"},
	PayloadTooLarge:      {http.StatusRequestEntityTooLarge, "The body is too large"},
	UnsupportedMediaType: {http.StatusUnsupportedMediaType, "The body must be JSON"},
	ValidationFailed:     {http.StatusUnprocessableEntity, "The request has invalid values"},
	FilterInvalid:        {http.StatusUnprocessableEntity, "The query has invalid values"},
	RateLimited:          {http.StatusTooManyRequests, "Too many requests"},
	Internal:             {http.StatusInternalServerError, "The server failed"},
	DatabaseUnavailable:  {http.StatusServiceUnavailable, "The database is unavailable"},
	Overloaded:           {http.StatusServiceUnavailable, "The server is overloaded"},

	KeyRequired:   {http.StatusBadRequest, "An Idempotency-Key is required"},
	KeyMissing:    {http.StatusUnprocessableEntity, "An Idempotency-Key is required"},
	KeyInvalid:    {http.StatusBadRequest, "The Idempotency-Key is malformed"},
	KeyReused:     {http.StatusUnprocessableEntity, "The Idempotency-Key belongs to another request"},
	KeyConflict:   {http.StatusConflict, "The Idempotency-Key belongs to another request"},
	KeyInProgress: {http.StatusConflict, "A request with this Idempotency-Key is still running"},

	ExternalIDConflict:     {http.StatusConflict, "This sale already has a document"},
	DocumentNotReplaceable: {http.StatusConflict, "The document cannot be replaced"},
	DocumentNotCancellable: {http.StatusConflict, "The document cannot be cancelled"},
	DocumentNotSettleable:  {http.StatusConflict, "The document cannot be settled by a person"},
	CreditExceedsOriginal:  {http.StatusConflict, "The credit exceeds the original"},
	CompanyExists:          {http.StatusConflict, "The company already exists"},
	CompanyNotReady:        {http.StatusConflict, "The company cannot issue yet"},
	SeriesPaused:           {http.StatusConflict, "The series is paused"},
	CDRNotAvailable:        {http.StatusConflict, "There is no CDR"},
}
