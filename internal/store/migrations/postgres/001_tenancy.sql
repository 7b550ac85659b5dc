-- +goose Up
-- Times are Unix milliseconds, amounts are cents, and dates are YYYY-MM-DD in Lima.
-- A tenant is an environment and an account: 'test/default'.

-- The one row holds the data and fingerprint keys, sealed by the master key.
CREATE TABLE keyring (
    id     BIGINT PRIMARY KEY CHECK (id = 1),
    sealed BYTEA NOT NULL
);

CREATE TABLE companies (
    id                     TEXT COLLATE "C" PRIMARY KEY,
    tenant                 TEXT COLLATE "C" NOT NULL,
    ruc                    TEXT NOT NULL,
    issuer                 TEXT NOT NULL,
    boleta_delivery        TEXT NOT NULL,
    logo_id                TEXT COLLATE "C",
    credentials_id         TEXT COLLATE "C",
    certificate_expires_at BIGINT,
    attention              TEXT,
    created_at             BIGINT NOT NULL,
    updated_at             BIGINT NOT NULL,
    UNIQUE (tenant, ruc)
);
CREATE INDEX companies_by_tenant ON companies (tenant, id);

CREATE TABLE credentials (
    company_id TEXT COLLATE "C" PRIMARY KEY REFERENCES companies (id),
    sealed     BYTEA NOT NULL
);

-- A logo is never changed or deleted, since documents keep the one they were issued with.
CREATE TABLE logos (
    id    TEXT COLLATE "C" PRIMARY KEY,
    image BYTEA NOT NULL
);

CREATE TABLE series (
    company_id    TEXT COLLATE "C" NOT NULL REFERENCES companies (id),
    type          TEXT NOT NULL,
    name          TEXT NOT NULL,
    position      BIGINT NOT NULL,
    next_number   BIGINT NOT NULL,
    establishment TEXT,
    pause         TEXT,
    PRIMARY KEY (company_id, type, name)
);

-- Numbers that a person told us to leave to another system, so they are no gap.
CREATE TABLE series_skips (
    company_id   TEXT COLLATE "C" NOT NULL REFERENCES companies (id),
    type         TEXT NOT NULL,
    name         TEXT NOT NULL,
    first_number BIGINT NOT NULL,
    last_number  BIGINT NOT NULL,
    PRIMARY KEY (company_id, type, name, first_number)
);

CREATE TABLE api_keys (
    id         TEXT COLLATE "C" PRIMARY KEY,
    tenant     TEXT COLLATE "C" NOT NULL,
    hash       BYTEA NOT NULL UNIQUE,
    hint       TEXT NOT NULL,
    dialect    TEXT NOT NULL,
    company_id TEXT COLLATE "C" REFERENCES companies (id),
    read_only  BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

-- The first answer to each Idempotency-Key. key_hash covers the tenant too.
CREATE TABLE responses (
    key_hash    BYTEA PRIMARY KEY,
    fingerprint BYTEA NOT NULL,
    company_id  TEXT COLLATE "C",
    status      BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    sealed_body BYTEA NOT NULL
);
CREATE INDEX responses_by_expiry ON responses (expires_at);
