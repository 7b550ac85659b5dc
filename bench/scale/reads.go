package main

import (
	"cmp"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/receipt"
)

// measureLookups asks for each sample once, so none is in the server's own cache.
func (s *site) measureLookups() error {
	for _, lookup := range []struct {
		name string
		path func(replica) string
	}{
		{"id", func(r replica) string { return "/v1/documents/" + r.id }},
		{"external_id", func(r replica) string { return "/v1/documents?external_id=" + r.externalID }},
		{"an external_id that all companies use, in one", func(r replica) string {
			return "/v1/documents?external_id=" + sharedExternalID + "&company_id=" + r.companyID
		}},
	} {
		timed, err := s.Load(1, rig.Times(len(s.samples)), func(c *rig.Conn, n int) ([]byte, error) { return c.Get(lookup.path(s.samples[n])) })
		if err != nil {
			return err
		}
		under("Lookup by "+lookup.name+", p99", millis(timed.Percentile(0.99)), 5, "ms")
	}
	return nil
}

// filters holds common, rare and absent values of each.
func (s *site) filters() []string {
	old, middle := s.samples[len(s.samples)/20], s.samples[len(s.samples)/2]
	day := func(r replica) string { return string(receipt.DateOf(r.made)) }
	return []string{
		"company_id=" + s.large.id, "external_id=" + sharedExternalID, "external_id=absent",
		"type=factura", "type=boleta", "type=debit_note", "series=B001", "series=" + retiredSeries, "series=F999",
		"number=1", "number=101", "number=5000", "status=accepted", "status=pending", "status=rejected", "status=cancelling",
		"attention=true", "attention=false", "attention=unconfirmed",
		"customer=" + walkIn, "customer=" + regular, "customer=10000001", "customer=1",
		"from=" + day(old), "from=" + day(s.samples[len(s.samples)-1]), "from=2999-01-01", "to=" + day(old), "to=2000-01-01",
		"from=" + day(middle) + "&to=" + day(middle), "cursor=" + old.id,
	}
}

// listPaths asks for full pages with no filter, each alone and each two together.
func (s *site) listPaths() []string {
	const list = "/v1/documents?limit=100"
	paths := []string{list, "/v1/events?limit=100", "/v1/companies?limit=100"}
	filters := s.filters()
	for i, first := range filters {
		paths = append(paths, list+"&"+first)
		for _, second := range filters[:i] {
			if !sharesName(first, second) {
				paths = append(paths, list+"&"+second+"&"+first)
			}
		}
	}
	return paths
}

func sharesName(first, second string) bool {
	return slices.ContainsFunc(strings.Split(first, "&"), func(filter string) bool {
		name, _, _ := strings.Cut(filter, "=")
		return strings.Contains("&"+second, "&"+name+"=")
	})
}

func (s *site) measureLists() error {
	paths := s.listPaths()
	for _, holder := range [][2]string{{"the account's", s.Key}, {"the largest company's", s.large.key}, {"a small company's", s.small.key}} {
		if err := s.Connect(rig.Bearer(holder[1])); err != nil {
			return err
		}
		own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return holder[1] != s.Key && strings.Contains(path, "company_id") })
		if err := s.slowest("lists with "+holder[0]+" key", own); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) measurePages() error {
	old := s.samples[len(s.samples)/20]
	paths := []string{"/panel/comprobantes/" + old.id}
	for _, chosen := range []string{"", "&empresa=" + s.large.id} {
		for _, page := range []string{"?", "/elegir?", "/empresas?", "/empresas?q=nadie", "/claves?", "/webhooks?"} {
			paths = append(paths, "/panel"+page+chosen)
		}
		for _, search := range []string{"", "q=F001-1", "q=" + retiredSeries, "q=F999", "q=" + walkIn, "q=" + old.externalID, "q=nadie", "estado=atencion",
			"estado=rejected", "tipo=debit_note", "estado=rejected&q=" + walkIn, "hasta=" + string(receipt.DateOf(old.made)), "antes=" + old.id} {
			paths = append(paths, "/panel/comprobantes?"+search+chosen)
		}
	}
	for _, page := range []string{"emitir", "exportar", "empresas/" + s.large.id, "empresas/" + s.large.id + "/series", "empresas/" + s.large.id + "/credenciales"} {
		paths = append(paths, "/panel/"+page+"?empresa="+s.large.id)
	}
	if err := s.SignIn(s.Key); err != nil {
		return err
	}
	if err := s.slowest("dashboard pages", paths); err != nil {
		return err
	}
	return s.halt()
}

// slowest times each path as the median of a few requests, and reports the worst.
func (s *site) slowest(what string, paths []string) error {
	const limitMillis = 50
	times := map[string]time.Duration{}
	for _, path := range paths {
		timed, err := s.Load(1, rig.Times(3), func(c *rig.Conn, _ int) ([]byte, error) { return c.Get(path) })
		if err != nil {
			return err
		}
		if times[path] = timed.Percentile(0.5); s.verbose || millis(times[path]) >= limitMillis {
			log.Printf("%7.2f ms, %s: %s", millis(times[path]), what, path)
		}
	}
	byTime := slices.SortedFunc(slices.Values(paths), func(a, b string) int { return cmp.Compare(times[a], times[b]) })
	median, worst := byTime[len(byTime)/2], byTime[len(byTime)-1]
	under(fmt.Sprintf("Slowest of %d %s (median %.1f ms): `%s`", len(paths), what, millis(times[median]), worst), millis(times[worst]), limitMillis, "ms")
	return nil
}
