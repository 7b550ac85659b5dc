package main

import "github.com/unavez/unavez/bench/rig"

// work is one row of the table.
type work struct {
	name   string
	target target
	setup  rig.Setup
	// prepare does what is not timed, and returns the part that is.
	prepare func(*server) (timedPart, error)
}

type timedPart func() (rig.Timing, error)

func works() []work {
	onPostgres := rig.Setup{Flags: rig.APIOnly.Flags, Postgres: true}
	withOpenSSL := rig.Setup{Flags: rig.APIOnly.Flags, BuildFlag: "-tags=openssl"}
	promptSummaries := rig.Setup{Flags: []string{"--summary-interval", "200ms", "--retry-min", "20ms"}}
	return []work{
		{"5 lines, one series, SQLite", target{ratio: 0.70}, rig.APIOnly, issuing(rig.Clients, 5)},
		{"100 lines", target{ratio: 0.40}, rig.APIOnly, issuing(rig.Clients, 100)},
		{"999 lines", target{ratio: 0.07}, rig.APIOnly, issuing(rig.Clients, 999)},
		{"5 lines, PostgreSQL", target{ratio: 0.60}, onPostgres, issuing(rig.Clients, 5)},
		{"5 lines, built with -tags openssl", target{ratio: 1.5}, withOpenSSL, issuing(rig.Clients, 5)},
		{"Replay", target{ratio: 6}, rig.APIOnly, replaying},
		{"A4 PDF, 5 lines", target{ratio: 0.5}, rig.APIOnly, reading(2000, 5, documentPath("/pdf"))},
		{"Issued and accepted by the built-in simulator", target{ratio: 0.35}, rig.Setup{}, accepting("factura")},
		{"5 lines, one client alone", target{p50InSignatures: 3}, rig.APIOnly, issuing(1, 5)},
		{"5 lines, 40 companies, SQLite", target{}, rig.APIOnly, issuingForCompanies(40)},
		{"5 lines, 40 companies, PostgreSQL", target{}, onPostgres, issuingForCompanies(40)},
		{"Credit note for a whole factura", target{}, rig.APIOnly, crediting},
		{"Issued and accepted, PostgreSQL", target{}, rig.Setup{Postgres: true}, accepting("factura")},
		{"Boletas issued and accepted by daily summary", target{}, promptSummaries, summarizing},
		{"Facturas cancelled by comunicación de baja", target{}, promptSummaries, cancelling},
		{"Backlog of 1,000 when SUNAT takes 500 ms", target{rate: 1000.0 / 60}, rig.APIOnly, drainingSlowly},
		{"Issued, accepted and told by webhook", target{}, rig.Setup{Flags: []string{"--allow-private", "127.0.0.1/32"}}, notifying},
		{"Preview, 5 lines", target{}, rig.APIOnly, previewing(5)},
		{"Preview, 999 lines", target{}, rig.APIOnly, previewing(999)},
		{"Read by id", target{}, rig.APIOnly, reading(1000, 5, documentPath(""))},
		{"Read by external_id", target{}, rig.APIOnly, reading(1000, 5, func(d rig.Identified) string { return "/v1/documents?external_id=" + d.ExternalID })},
		{"List of 100", target{}, rig.APIOnly, reading(1000, 5, func(rig.Identified) string { return "/v1/documents?limit=100" })},
		{"XML, 5 lines", target{}, rig.APIOnly, reading(1000, 5, documentPath("/xml"))},
		{"A4 PDF, 999 lines", target{}, rig.APIOnly, reading(64, 999, documentPath("/pdf"))},
		{"Dashboard: first page", target{}, rig.APIOnly, browsing(func(rig.Identified) string { return "/panel" })},
		{"Dashboard: search", target{}, rig.APIOnly, browsing(func(rig.Identified) string { return "/panel/comprobantes" })},
		{"Dashboard: a document", target{}, rig.APIOnly, browsing(func(d rig.Identified) string { return "/panel/comprobantes/" + d.ID })},
		{"Go client, 5 lines", target{}, rig.APIOnly, issuingByClient},
		{"unavez issue with its files, one at a time", target{}, rig.Setup{}, issuingByCommand},
		{"Export, in documents", target{}, rig.Setup{}, exporting},
		{"unavez verify, in documents", target{}, rig.Setup{}, running("verify")},
		{"unavez backup, in documents", target{}, rig.Setup{}, running("backup", "backup.db")},
	}
}
