package store

import "strings"

// CompaniesInNeed lists those within the scope that need a person or have no certificate yet.
func (q Queries) CompaniesInNeed(scope Scope, limit int) ([]*Company, error) {
	w := scope.where("id")
	w.add("(attention IS NOT NULL OR certificate_expires_at IS NULL)")
	return all(q, scanCompany, selectCompanies+w.String()+` ORDER BY attention IS NULL, id LIMIT `+w.bind(limit), w.args...)
}

// PausedSeries lists those within the scope.
func (q Queries) PausedSeries(scope Scope, limit int) ([]*Series, error) {
	w := scope.where("id")
	return all(q, scanSeries, `SELECT `+seriesColumns+` FROM series
		WHERE pause IS NOT NULL AND company_id IN (SELECT id FROM companies`+w.String()+`) ORDER BY company_id LIMIT `+w.bind(limit), w.args...)
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// CompaniesMatching lists those within the scope that have some text in their RUC or names.
func (q Queries) CompaniesMatching(scope Scope, text string, page Page) ([]*Company, error) {
	w := scope.where("id")
	if text != "" {
		issuer := "issuer"
		if q.postgres {
			issuer += "::json"
		}
		// The database may change the case of ASCII alone, so an accent is tried both ways.
		names := `upper(ruc || ' ' || (` + issuer + ` ->> 'legal_name') || ' ' || coalesce(` + issuer + ` ->> 'trade_name', ''))`
		like := func(text string) string {
			return names + ` LIKE upper(` + w.bind("%"+likeEscaper.Replace(text)+"%") + `) ESCAPE '\'`
		}
		w.add("(" + like(strings.ToUpper(text)) + " OR " + like(strings.ToLower(text)) + ")")
	}
	return all(q, scanCompany, selectCompanies+w.page("id", page), w.args...)
}
