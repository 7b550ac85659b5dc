package web

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/unavez/unavez/internal/store"
)

// watchPatience is how long a page's script is kept waiting for SUNAT's verdict.
const watchPatience = 10 * time.Second

// Standing changes whenever the page has news.
func (p *documentPage) Standing() string { return standing(p.Document) }

func standing(d *store.Document) string {
	return fmt.Sprint(d.State.Status(), " ", d.State.Verdict, " ", orZero(d.State.Attention).Code)
}

func awaitDocument(v *visit) error {
	patience, cancel := context.WithTimeout(v.Serving, watchPatience)
	defer cancel()
	d, err := v.DB.SettledDocument(v.request.Context(), v.Caller.Scope, v.id(), patience.Done())
	if err == nil {
		v.response.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(v.response, standing(d)) // a browser that has gone needs no answer
	}
	return err
}
