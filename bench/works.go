package main

// work is one row of the table.
type work struct {
	name   string
	target target
	setup  setup
	// prepare does what is not timed, and returns the part that is.
	prepare func(*server) (timedPart, error)
}

type timedPart func() (timing, error)

func works() []work {
	onPostgres := setup{flags: apiOnly.flags, postgres: true}
	withOpenSSL := setup{flags: apiOnly.flags, buildFlag: "-tags=openssl"}
	return []work{
		{"5 lines, one series, SQLite", target{ratio: 0.70}, apiOnly, issuing(clients, 5)},
		{"100 lines", target{ratio: 0.40}, apiOnly, issuing(clients, 100)},
		{"999 lines", target{ratio: 0.07}, apiOnly, issuing(clients, 999)},
		{"5 lines, PostgreSQL", target{ratio: 0.60}, onPostgres, issuing(clients, 5)},
		{"5 lines, built with -tags openssl", target{ratio: 1.5}, withOpenSSL, issuing(clients, 5)},
		{"Replay", target{ratio: 6}, apiOnly, replaying},
		{"A4 PDF, 5 lines", target{ratio: 0.5}, apiOnly, reading(2000, 5, documentPath("/pdf"))},
		{"5 lines, one client alone", target{p50InSignatures: 3}, apiOnly, issuing(1, 5)},
		{"Credit note for a whole factura", target{}, apiOnly, crediting},
		{"Preview, 5 lines", target{}, apiOnly, previewing(5)},
		{"Preview, 999 lines", target{}, apiOnly, previewing(999)},
		{"Read by id", target{}, apiOnly, reading(1000, 5, documentPath(""))},
		{"Read by external_id", target{}, apiOnly, reading(1000, 5, func(d identified) string { return "/v1/documents?external_id=" + d.ExternalID })},
		{"List of 100", target{}, apiOnly, reading(1000, 5, func(identified) string { return "/v1/documents?limit=100" })},
		{"XML, 5 lines", target{}, apiOnly, reading(1000, 5, documentPath("/xml"))},
		{"A4 PDF, 999 lines", target{}, apiOnly, reading(64, 999, documentPath("/pdf"))},
	}
}
