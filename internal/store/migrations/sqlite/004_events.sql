-- +goose Up
-- Taking a position locks the tenant's row until commit, so positions appear in order.
CREATE TABLE event_positions (
    tenant TEXT PRIMARY KEY,
    last   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- state is the document's at that moment; a company's event has attention instead.
CREATE TABLE events (
    tenant      TEXT NOT NULL,
    position    INTEGER NOT NULL,
    id          TEXT NOT NULL,
    type        TEXT NOT NULL,
    company_id  TEXT NOT NULL,
    document_id TEXT,
    state       TEXT,
    attention   TEXT,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (tenant, position)
) STRICT;
CREATE INDEX events_by_company ON events (company_id, position);

-- An empty company_id hears every company, and NULL events means every type.
-- probe_at is set while the endpoint is down, and nothing is sent to it before then.
CREATE TABLE webhooks (
    id             TEXT PRIMARY KEY,
    tenant         TEXT NOT NULL,
    company_id     TEXT NOT NULL,
    url            TEXT NOT NULL,
    events         TEXT,
    sealed_secrets BLOB NOT NULL,
    overlap_until  INTEGER,
    failures       INTEGER NOT NULL,
    probe_at       INTEGER,
    created_at     INTEGER NOT NULL
) STRICT;
CREATE INDEX webhooks_by_company ON webhooks (tenant, company_id);

-- A row outlives its webhook until the purge, so that deleting one with a backlog is quick.
-- next_attempt_at is set while it is pending, and is also the lease.
-- expires_at is when a pending row is given up, and when any other is purged.
CREATE TABLE webhook_deliveries (
    webhook_id      TEXT NOT NULL,
    event_id        TEXT NOT NULL,
    event_position  INTEGER NOT NULL,
    event_type      TEXT NOT NULL,
    document_id     TEXT,
    status          TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    next_attempt_at INTEGER,
    expires_at      INTEGER NOT NULL,
    log             TEXT,
    created_at      INTEGER NOT NULL,
    PRIMARY KEY (webhook_id, event_id)
) STRICT;
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, next_attempt_at) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX webhook_deliveries_failed ON webhook_deliveries (webhook_id, event_id) WHERE status = 'failed';
CREATE INDEX webhook_deliveries_by_expiry ON webhook_deliveries (expires_at);

-- The mail to a document's buyer. next_attempt_at is as in webhook_deliveries.
CREATE TABLE mails (
    document_id     TEXT PRIMARY KEY,
    status          TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    next_attempt_at INTEGER,
    error           TEXT,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX mails_due ON mails (next_attempt_at) WHERE next_attempt_at IS NOT NULL;
