package web

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/storable"
)

// The most bytes that each kind of form may have.
const (
	smallForm       = 32 << 10
	certificateForm = 256 << 10
	saleForm        = 1 << 20
	logoForm        = pdf.MaxLogoBytes + smallForm

	// Forms past smallForm share this much, which bounds memory however many arrive.
	// One account can hold all but a sale's worth.
	largeFormBudget = logoForm + saleForm
)

// withForm reads the request's form, and keeps its share of memory until handle returns.
func (v *visit) withForm(most int64, handle handler) error {
	size := v.request.ContentLength
	if size < 0 {
		size = most
	}
	if size > most {
		return fault.New(fault.PayloadTooLarge, "The form is too large.")
	}
	if size > smallForm {
		// Only those who have signed in may send a form this large.
		release, taken := v.largeForms.Take(v.request.Context(), v.Caller.Tenant.Account(), size)
		if !taken {
			return fault.Busy()
		}
		defer release()
	}
	v.request.Body = http.MaxBytesReader(v.response, v.request.Body, most)
	values, err := readValues(v.request, most)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.PayloadTooLarge, "The form is too large.")
	}
	if err != nil || !allText(values) {
		return fault.New(fault.JSONInvalid, "The form is malformed.")
	}
	v.Form = newForm(values)
	return handle(v)
}

// readValues gives each file as a value in base64, which is how the services take it. No file touches the disk.
func readValues(r *http.Request, most int64) (url.Values, error) {
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	if err := r.ParseMultipartForm(most); errors.Is(err, http.ErrNotMultipart) {
		return r.PostForm, nil
	} else if err != nil {
		return nil, err
	}
	for name, uploads := range r.MultipartForm.File {
		file, err := uploads[0].Open()
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(file)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		r.PostForm.Set(name, base64.StdEncoding.EncodeToString(content))
	}
	return r.PostForm, nil
}

func allText(values url.Values) bool {
	for _, texts := range values {
		if slices.ContainsFunc(texts, func(text string) bool { return !storable.IsText(text) }) {
			return false
		}
	}
	return true
}
