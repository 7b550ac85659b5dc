package sunat

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// ValidityDateLayout is how the validity API writes a date.
const ValidityDateLayout = "02/01/2006"

type validityQuery struct {
	RUC    string        `json:"numRuc"`
	Type   string        `json:"codComp"`
	Series string        `json:"numeroSerie"`
	Number string        `json:"numero"`
	Date   string        `json:"fechaEmision"`
	Total  decimal.Money `json:"monto"`
}

// Validate asks the validity API whether SUNAT holds a document with this name,
// date and payable total. It is the only service that knows boletas.
func (c Client) Validate(ctx context.Context, ruc string, name receipt.Name, issued receipt.Date, payable decimal.Money) Reply {
	header := http.Header{"Content-Type": {"application/json"}}
	var token string
	if c.Login.ClientID != "" {
		var refusal Reply
		if token, refusal = c.token(ctx); token == "" {
			return refusal
		}
		header.Set("Authorization", "Bearer "+token)
	}
	query, err := json.Marshal(validityQuery{
		ruc, name.Type.Code(), name.Series, strconv.FormatInt(name.Number, 10), issued.Start().Format(ValidityDateLayout), payable,
	})
	if err != nil {
		return Reply{Operation: Validate, Failure: err.Error(), NeverSent: true}
	}
	reply, body := c.post(ctx, Validate, strings.ReplaceAll(c.URLs.Validity, "{ruc}", url.PathEscape(ruc)), header, bytes.NewReader(query))
	if reply.HTTPStatus == http.StatusUnauthorized && token != "" {
		c.Tokens.forget(c.tokenKey())
	}
	if reply.Failure == "" {
		reply.readValidity(body)
	}
	reply.keep(body, token, c.Login.ClientSecret)
	return reply
}

func (r *Reply) readValidity(body []byte) {
	var answer struct {
		Success bool   `json:"success"`
		Message string `json:"message"`
		Data    struct {
			// State is documented as a number and seen as a string.
			State        jsontext.Value `json:"estadoCp"`
			Observations []string       `json:"observaciones"`
		} `json:"data"`
	}
	if err := json.Unmarshal(body, &answer, jsontext.AllowInvalidUTF8(true)); err != nil {
		r.Failure = "the reply is not the validity API's JSON: " + err.Error()
		return
	}
	r.Message = strings.TrimSpace(answer.Message)
	state := strings.Trim(string(answer.Data.State), `"`)
	if r.HTTPStatus != http.StatusOK || !answer.Success || normalCode(state) == "" {
		r.Failure = "the validity API gave no state"
		return
	}
	r.Status = state
	r.Observations = answer.Data.Observations[:min(len(answer.Data.Observations), maxObservations)]
}
