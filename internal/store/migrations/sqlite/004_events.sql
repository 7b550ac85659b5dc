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
