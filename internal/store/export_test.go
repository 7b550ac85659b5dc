package store

import "strings"

// Explaining returns queries that also hand each statement's plan to see.
func (q Queries) Explaining(see func(plan string)) Queries {
	return Queries{explaining{q.reader, q.postgres, see}, q.postgres}
}

type explaining struct {
	reader
	postgres bool
	see      func(plan string)
}

func (e explaining) query(sql string, args []any, each func(row) error) error {
	var step string
	explain, columns := "EXPLAIN QUERY PLAN ", []any{new(int), new(int), new(int), &step}
	if e.postgres {
		explain, columns = "EXPLAIN ", []any{&step}
	}
	var plan strings.Builder
	err := e.reader.query(explain+sql, args, func(r row) error {
		err := r.Scan(columns...)
		plan.WriteString(step + "\n")
		return err
	})
	if err != nil {
		return err
	}
	e.see(plan.String())
	return e.reader.query(sql, args, each)
}

// Analyze gathers the statistics that PostgreSQL would in time. SQLite never has any.
func (tx *Tx) Analyze() error {
	if !tx.postgres {
		return nil
	}
	return tx.send("ANALYZE")
}
