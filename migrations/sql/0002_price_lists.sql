-- The revision at which a service last changed, and what of it a person typed.
ALTER TABLE services ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE services ADD COLUMN typed TEXT;

ALTER TABLE imports ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- A price list between its arrival and its import: one from a member, and one that the supplier's assistant proposes.
CREATE TABLE drafts_of_prices (
    supplier_id BIGINT NOT NULL REFERENCES suppliers (id) ON DELETE CASCADE,
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    file_name TEXT NOT NULL,
    link TEXT,
    keep_missing BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    file BYTEA NOT NULL,
    PRIMARY KEY (supplier_id, source)
);
INSERT INTO drafts_of_prices (supplier_id, source, id, file_name, keep_missing, revision, created_at, file)
SELECT supplier_id, 'member', id, file_name, 0, 0, created_at, file FROM uploads;
DROP TABLE uploads;
ALTER TABLE drafts_of_prices RENAME TO uploads;

-- The answers of each supplier's last import, and the revision of its last import or undo.
CREATE TABLE import_answers (
    supplier_id BIGINT PRIMARY KEY REFERENCES suppliers (id) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    memory TEXT
);

-- The address from which a catalogue is kept in step.
CREATE TABLE price_links (
    supplier_id BIGINT PRIMARY KEY REFERENCES suppliers (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    keep_missing BIGINT NOT NULL,
    digest TEXT NOT NULL,
    checked_at BIGINT NOT NULL,
    outcome TEXT NOT NULL
);
