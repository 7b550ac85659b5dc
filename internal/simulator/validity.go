package simulator

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

const (
	// A token is this prefix and the second at which it expires. It guards nothing.
	tokenPrefix = "simulated."
	tokenLife   = time.Hour
)

func jsonResponse[T any](status int, value T) (response, error) {
	body, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return response{status, jsonType, string(body)}, err
}

// grantToken takes any client_id and client_secret that are not empty.
func (s service) grantToken(body []byte) (response, error) {
	form, _ := url.ParseQuery(string(body)) // what cannot be read counts as missing
	if form.Get("grant_type") != "client_credentials" || form.Get("client_id") == "" || form.Get("client_secret") == "" {
		return response{http.StatusBadRequest, jsonType,
			`{"error":"invalid_request","error_description":"Envíe grant_type=client_credentials, client_id y client_secret"}`}, nil
	}
	return jsonResponse(http.StatusOK, struct {
		Token   string `json:"access_token"`
		Type    string `json:"token_type"`
		Seconds int    `json:"expires_in"`
	}{tokenPrefix + strconv.FormatInt(s.now().Add(tokenLife).Unix(), 10), "JWT", int(tokenLife.Seconds())})
}

func (s service) authorizes(header string) bool {
	expiry, isOurs := strings.CutPrefix(header, "Bearer "+tokenPrefix)
	second, _ := strconv.ParseInt(expiry, 10, 64)
	return s.builtIn || isOurs && s.now().Unix() < second
}

// scalar is a JSON string or number: clients send both.
type scalar string

func (s *scalar) UnmarshalJSON(value []byte) error {
	if string(value) != "null" {
		*s = scalar(strings.Trim(string(value), `"`))
	}
	return nil
}

type validityQuery struct {
	RUC    scalar `json:"numRuc"`
	Type   scalar `json:"codComp"`
	Series scalar `json:"numeroSerie"`
	Number scalar `json:"numero"`
	Date   string `json:"fechaEmision"`
	Total  scalar `json:"monto"`
}

type validityAnswer struct {
	Success bool   `json:"success"`
	Message string `json:"message"`
	Data    struct {
		State string `json:"estadoCp"`
	} `json:"data,omitzero"`
}

// validityStates lacks Rejected: to this service a rejected document was never reported.
var validityStates = map[receipt.Status]string{receipt.Accepted: "1", receipt.Cancelled: "2"}

func (s service) serveValidity(ctx context.Context, authorization string, body []byte) (response, error) {
	if !s.authorizes(authorization) {
		return jsonResponse(http.StatusUnauthorized, validityAnswer{Message: "Falta el token, o ya venció"})
	}
	var query validityQuery
	unreadable := json.Unmarshal(body, &query)
	name := nameOf(string(query.RUC), string(query.Type), string(query.Series+"-"+query.Number))
	issued, badDate := time.Parse(sunat.ValidityDateLayout, query.Date)
	total, badTotal := decimal.Parse(string(query.Total))
	if unreadable != nil || name.RUC == "" || badDate != nil || badTotal != nil {
		return jsonResponse(http.StatusUnprocessableEntity,
			validityAnswer{Message: "Envíe numRuc, codComp, numeroSerie, numero, fechaEmision (DD/MM/AAAA) y monto"})
	}
	return s.withFaults(ctx, callAbout(sunat.Validate, name), func(Faults) (response, error) {
		entry, err := s.db.Read(ctx).SimulatedDocument(s.scope, name.Unpadded())
		if err != nil {
			return response{}, err
		}
		answer := validityAnswer{Success: true, Message: "Consulta realizada"}
		answer.Data.State = "0"
		if state := validityStates[entry.State]; state != "" && string(entry.Issued) == issued.Format(time.DateOnly) && entry.Total == total.Money() {
			answer.Data.State = state
		}
		return jsonResponse(http.StatusOK, answer)
	})
}
