-- +goose Up
-- Taking a position locks the tenant's row until commit, so positions appear in order.
CREATE TABLE event_positions (
    tenant TEXT COLLATE "C" PRIMARY KEY,
    last   BIGINT NOT NULL
);

-- state is the document's at that moment; a company's event has attention instead.
CREATE TABLE events (
    tenant      TEXT COLLATE "C" NOT NULL,
    position    BIGINT NOT NULL,
    id          TEXT COLLATE "C" NOT NULL,
    type        TEXT NOT NULL,
    company_id  TEXT COLLATE "C" NOT NULL,
    document_id TEXT COLLATE "C",
    state       TEXT,
    attention   TEXT,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (tenant, position)
);
