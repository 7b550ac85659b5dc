-- +goose Up
-- A one_time row is a sign-in link, and the others are cookies. Only hashes are kept.
CREATE TABLE sessions (
    hash       BYTEA PRIMARY KEY,
    api_key_id TEXT COLLATE "C" NOT NULL REFERENCES api_keys (id),
    one_time   BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- What documents add up to, so that the chart reads none of them. A row belongs
-- to one company, whose lock guards it.
CREATE TABLE daily_totals (
    tenant     TEXT COLLATE "C" NOT NULL,
    issue_date TEXT COLLATE "C" NOT NULL,
    currency   TEXT NOT NULL,
    company_id TEXT COLLATE "C" NOT NULL,
    pending    BIGINT NOT NULL,
    accepted   BIGINT NOT NULL,
    rejected   BIGINT NOT NULL,
    cancelled  BIGINT NOT NULL,
    sales      BIGINT NOT NULL,
    PRIMARY KEY (tenant, issue_date, currency, company_id)
);

CREATE INDEX series_by_pause ON series (company_id) WHERE pause IS NOT NULL;
