-- +goose Up
-- status and attention repeat what state holds, for the filters' sake.
CREATE TABLE documents (
    id              TEXT PRIMARY KEY,
    tenant          TEXT NOT NULL,
    company_id      TEXT NOT NULL,
    ruc             TEXT NOT NULL,
    type            TEXT NOT NULL,
    series          TEXT NOT NULL,
    number          INTEGER NOT NULL,
    issue_date      TEXT NOT NULL,
    external_id     TEXT,
    replaces_id     TEXT,
    customer        TEXT,
    currency        TEXT NOT NULL,
    payable         INTEGER NOT NULL,
    hash            TEXT NOT NULL,
    credentials_id  TEXT NOT NULL,
    logo_id         TEXT,
    mail_to         TEXT,
    by_summary      INTEGER NOT NULL,
    send_by         TEXT NOT NULL,
    state           TEXT NOT NULL,
    status          TEXT NOT NULL,
    attention       TEXT,
    -- The row is its own outbox. queue is NULL once SUNAT has nothing more to say.
    queue           TEXT,
    next_attempt_at INTEGER,
    lease_until     INTEGER,
    holder_id       TEXT,
    doubt_since     INTEGER,
    line_limit      INTEGER NOT NULL DEFAULT 0,
    progress        TEXT,
    -- These two name the attempts that brought the CDRs.
    cdr_id          TEXT,
    void_cdr_id     TEXT,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT;
-- A column with '' added to it keeps planners from trying any other index.
CREATE UNIQUE INDEX documents_by_name ON documents (company_id, series, type, number);
-- A rejected document gives up its external_id, and is still found by it.
CREATE UNIQUE INDEX documents_by_external_id
    ON documents (tenant, external_id, (company_id || ''), (CASE WHEN status = 'rejected' THEN id ELSE '' END))
    WHERE external_id IS NOT NULL;
CREATE UNIQUE INDEX documents_by_replaced ON documents (replaces_id) WHERE replaces_id IS NOT NULL;
-- Lists read these three: document_shelf.go says how.
CREATE INDEX documents_by_tenant ON documents
    ((tenant || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, '')), (id || ''), issue_date);
CREATE INDEX documents_by_company ON documents
    ((company_id || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, '')), (id || ''), issue_date, (customer || ''));
CREATE INDEX documents_by_customer ON documents
    (tenant, (customer || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, '')), (id || ''), issue_date, (company_id || ''))
    WHERE customer IS NOT NULL;
-- Nearly every series has the low numbers, too many to look in one by one.
CREATE INDEX documents_by_low_number ON documents (tenant, number, (id || '')) WHERE number <= 100;
-- The order of the sales register, in which an export reads a month.
CREATE INDEX documents_by_issue_date ON documents (company_id, issue_date, series, type, number);
CREATE INDEX documents_by_attention ON documents (tenant, id) WHERE attention IS NOT NULL;
-- One key for company, queue and deadline lets a query jump from each such group to the next.
CREATE INDEX documents_by_turn ON documents ((company_id || ' ' || queue || ' ' || send_by), next_attempt_at, id)
    WHERE queue IS NOT NULL;

-- Kept apart so that a change of state rewrites a small row.
CREATE TABLE document_bodies (
    id   TEXT PRIMARY KEY,
    body BLOB NOT NULL
) STRICT;

-- The certificate of each upload, as it stands in the XML. It is cut out of the documents that it signed.
CREATE TABLE certificates (
    credentials_id TEXT PRIMARY KEY,
    base64         TEXT NOT NULL
) STRICT;

-- A note points at its original, and a final invoice at its advances.
CREATE TABLE document_links (
    document_id TEXT NOT NULL,
    target_id   TEXT NOT NULL,
    PRIMARY KEY (document_id, target_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX document_links_by_target ON document_links (target_id);
