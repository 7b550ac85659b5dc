package main

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/delivery"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

type sunatFlags struct {
	SunatTimeout    time.Duration `default:"30s" help:"The longest that one call may take. A dead node's work is taken over within three times this."`
	SummaryInterval time.Duration `default:"10m" help:"How long a boleta or a cancellation waits to share a summary."`

	Test serviceFlags `embed:"" prefix:"sunat-test-" set:"environment=test"`
	Live serviceFlags `embed:"" prefix:"sunat-live-" set:"environment=live"`
}

// serviceFlags are one environment's URLs. Once the first is given, a service that has none is never asked.
type serviceFlags struct {
	URL         string `placeholder:"URL" help:"billService for ${environment}. By default test has the built-in simulator, and live SUNAT's production. With this set, only the services given are asked."`
	ConsultURL  string `placeholder:"URL" help:"billConsultService for ${environment}."`
	TokenURL    string `placeholder:"URL" help:"The validity API's OAuth service for ${environment}. It may hold {client_id}."`
	ValidityURL string `placeholder:"URL" help:"The validity API for ${environment}. It may hold {ruc}."`
}

func (f serviceFlags) urls() sunat.URLs {
	return sunat.URLs{Bill: f.URL, Consult: f.ConsultURL, Token: f.TokenURL, Validity: f.ValidityURL}
}

// live fills in SUNAT's own services only where documents go to SUNAT itself.
func (f sunatFlags) live() sunat.URLs {
	if f.Live.URL != "" && !isProduction(f.Live.URL) {
		return f.Live.urls()
	}
	return sunat.URLs{
		Bill: cmp.Or(f.Live.URL, sunat.ProductionBillURL), Consult: cmp.Or(f.Live.ConsultURL, sunat.ProductionConsultURL),
		Token: cmp.Or(f.Live.TokenURL, sunat.ProductionTokenURL), Validity: cmp.Or(f.Live.ValidityURL, sunat.ProductionValidityURL),
	}
}

func isProduction(billURL string) bool { return strings.HasPrefix(billURL, sunat.ProductionBillURL) }

func (f sunatFlags) check() error {
	for _, services := range []serviceFlags{f.Test, f.Live} {
		for _, url := range []string{services.URL, services.ConsultURL, services.TokenURL, services.ValidityURL} {
			if url != "" && !isWebURL(url) {
				return errors.New("each --sunat-…-url must be a whole URL, like " + sunat.BetaBillURL)
			}
		}
	}
	switch {
	case f.SunatTimeout <= 0 || f.SummaryInterval < 0:
		return errors.New("--sunat-timeout must be above zero, and --summary-interval 0 or more")
	case f.Test.URL == "" && f.Test != serviceFlags{}:
		return errors.New("the other --sunat-test-…-url flags need --sunat-test-url, since no other service knows what the built-in simulator accepted")
	case isProduction(f.Test.URL):
		return errors.New("--sunat-test-url is SUNAT's production service, where test documents would be real; its beta is " + sunat.BetaBillURL)
	default:
		return nil
	}
}

func (n *node) addDelivery() {
	flags := n.flags.Sunat
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.MaxResponseHeaderBytes = transport.MaxIdleConns, 64<<10
	n.Delivery = &delivery.Service{
		DB: n.DB, Accounts: n.Accounts, View: n.View, Metrics: n.metrics, Now: time.Now,
		Pace: delivery.Pace{Backoff: n.backoff, Timeout: flags.SunatTimeout, SummaryInterval: flags.SummaryInterval},
		Endpoints: delivery.Endpoints{
			Test: flags.Test.urls(), Live: flags.live(), Simulator: simulator.New(n.DB, time.Now).Transport,
			HTTP: &http.Client{Transport: transport}, Guarded: n.guard.Client(), Tokens: sunat.NewTokens(time.Now),
		},
	}
	n.work(n.Delivery.Loop(), store.DocumentsDue)
	n.every(n.Delivery.DeadlineInterval(), "deadline warnings", n.Delivery.WarnOfDeadlines)
}
