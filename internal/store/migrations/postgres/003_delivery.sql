-- +goose Up
-- A call to SUNAT about a document or a summary. It is written before the call, and finished after.
CREATE TABLE attempts (
    id          TEXT COLLATE "C" PRIMARY KEY,
    subject_id  TEXT COLLATE "C" NOT NULL,
    operation   TEXT NOT NULL,
    started_at  BIGINT NOT NULL,
    finished_at BIGINT,
    outcome     TEXT,
    reply       BYTEA,
    cdr         BYTEA
);
CREATE INDEX attempts_by_subject ON attempts (subject_id, id);

-- Why a company's queue waits. cause is NULL while its failures are only being counted.
CREATE TABLE holds (
    company_id     TEXT COLLATE "C" PRIMARY KEY,
    cause          TEXT,
    credentials_id TEXT COLLATE "C" NOT NULL,
    failures       BIGINT NOT NULL,
    probe_at       BIGINT
);

CREATE TABLE summaries (
    id              TEXT COLLATE "C" PRIMARY KEY,
    tenant          TEXT COLLATE "C" NOT NULL,
    company_id      TEXT COLLATE "C" NOT NULL,
    ruc             TEXT NOT NULL,
    kind            TEXT NOT NULL,
    made_on         TEXT NOT NULL,
    number          BIGINT NOT NULL,
    issue_date      TEXT COLLATE "C" NOT NULL,
    voids           BOOLEAN NOT NULL,
    lines           BIGINT NOT NULL,
    status          TEXT NOT NULL,
    answer          TEXT NOT NULL,
    ticket          TEXT,
    queue           TEXT,
    next_attempt_at BIGINT,
    lease_until     BIGINT,
    holder_id       TEXT COLLATE "C",
    doubt_since     BIGINT,
    progress        TEXT,
    cdr_id          TEXT COLLATE "C",
    created_at      BIGINT NOT NULL,
    updated_at      BIGINT NOT NULL,
    UNIQUE (company_id, made_on, number)
);
CREATE INDEX summaries_by_tenant ON summaries (tenant, id);
CREATE INDEX summaries_by_company ON summaries (company_id, id);
CREATE INDEX summaries_by_turn ON summaries (company_id, queue, next_attempt_at) WHERE queue IS NOT NULL;

-- The signed XML, compressed. It is added once, just before the first sending.
CREATE TABLE summary_bodies (
    id  TEXT COLLATE "C" PRIMARY KEY,
    xml BYTEA NOT NULL
);

CREATE TABLE summary_lines (
    summary_id  TEXT COLLATE "C" NOT NULL,
    position    BIGINT NOT NULL,
    document_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (summary_id, position)
);
CREATE INDEX summary_lines_by_document ON summary_lines (document_id);

-- The last number in the name of a company's summaries of one day.
CREATE TABLE summary_numbers (
    company_id TEXT COLLATE "C" NOT NULL,
    made_on    TEXT NOT NULL,
    last       BIGINT NOT NULL,
    PRIMARY KEY (company_id, made_on)
);
