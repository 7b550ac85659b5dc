-- +goose Up
-- A call to SUNAT about a document or a summary. It is written before the call, and finished after.
CREATE TABLE attempts (
    id          TEXT PRIMARY KEY,
    subject_id  TEXT NOT NULL,
    operation   TEXT NOT NULL,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER,
    outcome     TEXT,
    reply       BLOB,
    cdr         BLOB
) STRICT;
CREATE INDEX attempts_by_subject ON attempts (subject_id, id);

-- Why a company's queue waits. cause is NULL while its failures are only being counted.
CREATE TABLE holds (
    company_id     TEXT PRIMARY KEY,
    cause          TEXT,
    credentials_id TEXT NOT NULL,
    failures       INTEGER NOT NULL,
    probe_at       INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE summaries (
    id              TEXT PRIMARY KEY,
    tenant          TEXT NOT NULL,
    company_id      TEXT NOT NULL,
    ruc             TEXT NOT NULL,
    kind            TEXT NOT NULL,
    made_on         TEXT NOT NULL,
    number          INTEGER NOT NULL,
    issue_date      TEXT NOT NULL,
    voids           INTEGER NOT NULL,
    lines           INTEGER NOT NULL,
    status          TEXT NOT NULL,
    answer          TEXT NOT NULL,
    ticket          TEXT,
    queue           TEXT,
    next_attempt_at INTEGER,
    lease_until     INTEGER,
    holder_id       TEXT,
    doubt_since     INTEGER,
    progress        TEXT,
    cdr_id          TEXT,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    UNIQUE (company_id, made_on, number)
) STRICT;
CREATE INDEX summaries_by_tenant ON summaries (tenant, id);
CREATE INDEX summaries_by_company ON summaries (company_id, id);
CREATE INDEX summaries_by_turn ON summaries (company_id, queue, next_attempt_at) WHERE queue IS NOT NULL;

-- The signed XML, compressed. It is added once, just before the first sending.
CREATE TABLE summary_bodies (
    id  TEXT PRIMARY KEY,
    xml BLOB NOT NULL
) STRICT;

CREATE TABLE summary_lines (
    summary_id  TEXT NOT NULL,
    position    INTEGER NOT NULL,
    document_id TEXT NOT NULL,
    PRIMARY KEY (summary_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX summary_lines_by_document ON summary_lines (document_id);

-- The last number in the name of a company's summaries of one day.
CREATE TABLE summary_numbers (
    company_id TEXT NOT NULL,
    made_on    TEXT NOT NULL,
    last       INTEGER NOT NULL,
    PRIMARY KEY (company_id, made_on)
) STRICT, WITHOUT ROWID;
