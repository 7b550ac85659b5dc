-- +goose Up
-- The simulated SUNAT. A scope is a tenant, and a name is a file's name with its
-- number unpadded. CDRs are rebuilt from code, notes and answered_at.

CREATE TABLE simulated_documents (
    scope       TEXT NOT NULL,
    name        TEXT NOT NULL,
    state       TEXT NOT NULL,
    issued      TEXT NOT NULL,
    currency    TEXT NOT NULL,
    total       INTEGER NOT NULL,
    buyer       TEXT NOT NULL,
    code        TEXT NOT NULL,
    notes       TEXT NOT NULL,
    answered_at INTEGER NOT NULL,
    PRIMARY KEY (scope, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE simulated_summaries (
    scope       TEXT NOT NULL,
    name        TEXT NOT NULL,
    sending     INTEGER NOT NULL,
    ticket      TEXT NOT NULL,
    polled      INTEGER NOT NULL,
    code        TEXT NOT NULL,
    notes       TEXT NOT NULL,
    answered_at INTEGER NOT NULL,
    PRIMARY KEY (scope, name, sending),
    UNIQUE (scope, ticket)
) STRICT, WITHOUT ROWID;

-- remaining is NULL for a fault that lasts until it is cleared.
CREATE TABLE simulated_faults (
    scope     TEXT PRIMARY KEY,
    settings  TEXT NOT NULL,
    remaining INTEGER
) STRICT, WITHOUT ROWID;

-- Calls are counted only while a fault has a rate, to seed its draws.
CREATE TABLE simulated_calls (
    scope   TEXT NOT NULL,
    subject TEXT NOT NULL,
    calls   INTEGER NOT NULL,
    PRIMARY KEY (scope, subject)
) STRICT, WITHOUT ROWID;
