-- +goose Up
-- Times are Unix milliseconds, amounts are cents, and dates are YYYY-MM-DD in Lima.
-- A tenant is an environment and an account: 'test/default'.

-- The one row holds the data and fingerprint keys, sealed by the master key.
CREATE TABLE keyring (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    sealed BLOB NOT NULL
) STRICT;

CREATE TABLE companies (
    id                     TEXT PRIMARY KEY,
    tenant                 TEXT NOT NULL,
    ruc                    TEXT NOT NULL,
    issuer                 TEXT NOT NULL,
    boleta_delivery        TEXT NOT NULL,
    logo_id                TEXT,
    credentials_id         TEXT,
    certificate_expires_at INTEGER,
    attention              TEXT,
    created_at             INTEGER NOT NULL,
    updated_at             INTEGER NOT NULL,
    UNIQUE (tenant, ruc)
) STRICT;
CREATE INDEX companies_by_tenant ON companies (tenant, id);

CREATE TABLE credentials (
    company_id TEXT PRIMARY KEY REFERENCES companies (id),
    sealed     BLOB NOT NULL
) STRICT;

-- A logo is never changed or deleted, since documents keep the one they were issued with.
CREATE TABLE logos (
    id    TEXT PRIMARY KEY,
    image BLOB NOT NULL
) STRICT;

CREATE TABLE series (
    company_id    TEXT NOT NULL REFERENCES companies (id),
    type          TEXT NOT NULL,
    name          TEXT NOT NULL,
    position      INTEGER NOT NULL,
    next_number   INTEGER NOT NULL,
    establishment TEXT,
    pause         TEXT,
    PRIMARY KEY (company_id, type, name)
) STRICT, WITHOUT ROWID;

-- Numbers that a person told us to leave to another system, so they are no gap.
CREATE TABLE series_skips (
    company_id   TEXT NOT NULL REFERENCES companies (id),
    type         TEXT NOT NULL,
    name         TEXT NOT NULL,
    first_number INTEGER NOT NULL,
    last_number  INTEGER NOT NULL,
    PRIMARY KEY (company_id, type, name, first_number)
) STRICT, WITHOUT ROWID;

CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    tenant     TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    hint       TEXT NOT NULL,
    dialect    TEXT NOT NULL,
    company_id TEXT REFERENCES companies (id),
    read_only  INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;

-- The first answer to each Idempotency-Key. key_hash covers the tenant too.
CREATE TABLE responses (
    key_hash    BLOB PRIMARY KEY,
    fingerprint BLOB NOT NULL,
    company_id  TEXT,
    status      INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    sealed_body BLOB NOT NULL
) STRICT;
CREATE INDEX responses_by_expiry ON responses (expires_at);
