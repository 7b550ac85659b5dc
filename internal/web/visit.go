package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/unavez/unavez/internal/store"
)

const (
	// companyParameter narrows a page to one company. It lives in the address and not
	// in the session, so that two tabs can work for two companies.
	companyParameter = "empresa"
	cursorParameter  = "antes"
	pageSize         = 25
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

// focus finds the company that the address names, or else the only one.
func (v *visit) focus() error {
	sole, err := v.read().SoleCompanyID(v.Caller.Scope)
	v.Sole = sole != ""
	if id := cmp.Or(v.request.PathValue("company"), v.query.Get(companyParameter), sole); id != "" && err == nil {
		v.Company, err = v.read().Company(v.Caller.Scope, id)
	}
	return err
}

// scope is what the page shows: the caller's, narrowed to the company in focus.
func (v *visit) scope() store.Scope {
	if v.Company != nil {
		return v.Company.Scope()
	}
	return v.Caller.Scope
}

// withCompany asks which company a page is for, unless that is known.
func withCompany(next handler) handler {
	return func(v *visit) error {
		if v.Company == nil {
			return v.redirect(v.Chooser())
		}
		return next(v)
	}
}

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
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// Path is this page's.
func (v *visit) Path() string { return v.request.URL.Path }

// In reports whether this page lies under any of the paths.
func (v *visit) In(paths ...string) bool {
	for _, path := range paths {
		if strings.HasPrefix(v.Path(), path) {
			return true
		}
	}
	return false
}

// CanWrite and SeesAll hide what the key would be refused.
func (v *visit) CanWrite() bool { return write.Authorize(v.Caller) == nil }
func (v *visit) SeesAll() bool  { return wholeAccount.Authorize(v.Caller) == nil }

// InTest reports whether nothing here reaches the real SUNAT's register.
func (v *visit) InTest() bool { return v.Caller.Tenant.Environment() == store.Test }

// listing is one page of rows, and the link to older ones if there are any.
type listing[Row any] struct {
	Rows  []Row
	Older string
}

// listPage reads the page that the address asks for, and one row more to learn if another follows.
func listPage[Row any](v *visit, rows func(store.Page) ([]Row, error), id func(Row) string) (listing[Row], error) {
	found, err := rows(store.Page{Before: v.query.Get(cursorParameter), Limit: pageSize + 1})
	if err != nil || len(found) <= pageSize {
		return listing[Row]{Rows: found}, err
	}
	query := maps.Clone(v.query)
	query.Set(cursorParameter, id(found[pageSize-1]))
	return listing[Row]{found[:pageSize], "?" + query.Encode()}, nil
}
