package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/store"
)

// visit is one request. Templates read what it exports.
type visit struct {
	*Server
	request  *http.Request
	response http.ResponseWriter
	query    url.Values

	// Caller is the key that signed in, or nil.
	Caller *store.APIKey
	// Company is the one being worked for, or nil for all that the key sees.
	Company *store.Company
	// Sole says that the key sees exactly one company.
	Sole bool
	Form *form
}

func (v *visit) read() store.Queries { return v.DB.Read(v.request.Context()) }

// id returns the path's {id}.
func (v *visit) id() string { return v.request.PathValue("id") }

// withDocument reads the path's document, and turns to its company.
func withDocument(next func(*visit, *store.Document) error) handler {
	return func(v *visit) error {
		document, err := v.read().Document(v.Caller.Scope, v.id())
		if err != nil {
			return err
		}
		if v.Company, err = v.read().Company(v.Caller.Scope, document.CompanyID); err != nil {
			return err
		}
		return next(v, document)
	}
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.response, v.request, to, http.StatusSeeOther)
	return nil
}

// Link leads to a path for the same company, with further parameters as name, value pairs.
func (v *visit) Link(path string, pairs ...string) string {
	query := url.Values{}
	if v.Company != nil && !v.Sole {
		query.Set(companyParameter, v.Company.ID)
	}
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// Path is this page's.
func (v *visit) Path() string { return v.request.URL.Path }

// In reports whether this page lies under any of the paths.
func (v *visit) In(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(v.Path(), path) })
}

// CanWrite and SeesAll hide what the key would be refused.
func (v *visit) CanWrite() bool { return write.Authorize(v.Caller) == nil }
func (v *visit) SeesAll() bool  { return wholeAccount.Authorize(v.Caller) == nil }

// InTest reports whether nothing here reaches the real SUNAT's register.
func (v *visit) InTest() bool { return v.Caller.Tenant.Environment() == store.Test }
