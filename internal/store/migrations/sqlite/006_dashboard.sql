-- +goose Up
-- A one_time row is a sign-in link, and the others are cookies. Only hashes are kept.
CREATE TABLE sessions (
    hash       BLOB PRIMARY KEY,
    api_key_id TEXT NOT NULL REFERENCES api_keys (id),
    one_time   INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- What documents add up to, so that the chart reads none of them. A row belongs
-- to one company, whose lock guards it.
CREATE TABLE daily_totals (
    tenant     TEXT NOT NULL,
    issue_date TEXT NOT NULL,
    currency   TEXT NOT NULL,
    company_id TEXT NOT NULL,
    pending    INTEGER NOT NULL,
    accepted   INTEGER NOT NULL,
    rejected   INTEGER NOT NULL,
    cancelled  INTEGER NOT NULL,
    sales      INTEGER NOT NULL,
    PRIMARY KEY (tenant, issue_date, currency, company_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX series_by_pause ON series (company_id) WHERE pause IS NOT NULL;
