// Package web serves the dashboard and the buyer's page, in Spanish. It holds no
// rule of its own: each form calls the service that the API calls.
package web

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/budget"
	"github.com/unavez/unavez/internal/delivery"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/issuing"
	"github.com/unavez/unavez/internal/observe"
	"github.com/unavez/unavez/internal/storable"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
	"github.com/unavez/unavez/internal/webhook"
)

const homePath = "/panel"

// Server is the dashboard and the buyer's page.
type Server struct {
	DB       *store.DB
	Accounts *account.Service
	Keeper   *idempotency.Keeper
	Issuing  *issuing.Service
	Delivery *delivery.Service
	Webhooks *webhook.Service
	View     view.Renderer
	// Throttle is the API's rate limit, which pages spend too.
	Throttle func(store.Tenant) error
	// Serving ends when the node begins to stop, which cuts long waits short.
	Serving context.Context
	Now     func() time.Time

	origins    http.CrossOriginProtection
	secure     bool
	largeForms *budget.Fair
}

// Mount adds the pages to a mux.
func (s *Server) Mount(mux *http.ServeMux) {
	s.largeForms = budget.NewFair(largeFormBudget, logoForm)
	if public, err := url.Parse(s.View.PublicURL); err == nil {
		s.secure = public.Scheme == "https"
		// A proxy may rewrite Host. A scheme and a host are always a valid origin.
		_ = s.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	for _, r := range routes {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
			v := &visit{Server: s, request: request, response: w, query: request.URL.Query(), Form: newForm(url.Values{})}
			switch err := v.serve(r); {
			case err == nil:
			case request.ContentLength < 0 || request.ContentLength > smallForm:
				observe.RefuseUpload(w, request, func() { v.fail(err) })
			default:
				v.fail(err)
			}
		})
	}
}

func (v *visit) serve(r route) error {
	// With no-referrer, a browser would hide a form's Origin from us too.
	v.response.Header().Set("Referrer-Policy", "same-origin")
	v.response.Header().Set("X-Robots-Tag", "noindex, nofollow, noarchive")
	if v.origins.Check(v.request) != nil {
		return errCrossOrigin
	}
	if !allText(v.query) || !storable.IsText(v.request.URL.Path) {
		return fault.Missing("page")
	}
	if !r.public {
		if err := v.resume(); err != nil {
			return err
		}
		if v.Caller == nil {
			return v.askToSignIn()
		}
		if err := v.Throttle(v.Caller.Tenant); err != nil {
			return err
		}
		if err := r.need.Authorize(v.Caller); err != nil {
			return err
		}
		if err := v.focus(); err != nil {
			return err
		}
	}
	if v.request.Method == http.MethodPost {
		return v.withForm(max(r.maxForm, smallForm), r.handle)
	}
	return r.handle(v)
}

func goHome(v *visit) error { return v.redirect(homePath) }

func missingPage(*visit) error { return fault.Missing("page") }
