-- Three column types serve both engines: BIGINT (also for times, in Unix milliseconds, and for flags),
-- TEXT (also for JSON) and BYTEA.

-- One row. Whoever edits a supplier locks it until commit, so revisions appear in order.
CREATE TABLE revision (value BIGINT NOT NULL);
INSERT INTO revision (value) VALUES (0);

CREATE TABLE plans (
    name TEXT PRIMARY KEY,
    calls_per_second BIGINT,
    enquiries_per_day BIGINT
);
INSERT INTO plans (name, calls_per_second, enquiries_per_day) VALUES ('free', 50, 200);

CREATE TABLE suppliers (
    id BIGINT PRIMARY KEY,
    slug TEXT NOT NULL,
    plan TEXT NOT NULL REFERENCES plans (name),
    profile TEXT NOT NULL,
    revision BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX suppliers_by_revision ON suppliers (revision);

-- Every slug ever used. A row outlives its supplier, so that no address passes to a stranger.
CREATE TABLE slugs (
    slug TEXT PRIMARY KEY,
    supplier_id BIGINT NOT NULL
);

CREATE TABLE services (
    supplier_id BIGINT NOT NULL REFERENCES suppliers (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    position BIGINT NOT NULL,
    listing TEXT NOT NULL,
    questions TEXT NOT NULL,
    PRIMARY KEY (supplier_id, id)
);

-- A price list between its upload and its import.
CREATE TABLE uploads (
    supplier_id BIGINT PRIMARY KEY REFERENCES suppliers (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    file_name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    file BYTEA NOT NULL
);

-- How to undo each supplier's last import.
CREATE TABLE imports (
    supplier_id BIGINT PRIMARY KEY REFERENCES suppliers (id) ON DELETE CASCADE,
    file_name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    way_back TEXT NOT NULL
);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    confirmed BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE members (
    supplier_id BIGINT NOT NULL REFERENCES suppliers (id) ON DELETE CASCADE,
    account_id BIGINT NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    joined_at BIGINT NOT NULL,
    PRIMARY KEY (supplier_id, account_id)
);
CREATE INDEX members_by_account ON members (account_id);

CREATE TABLE logins (
    token_hash BYTEA PRIMARY KEY,
    supplier_id BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    FOREIGN KEY (supplier_id, account_id) REFERENCES members (supplier_id, account_id) ON DELETE CASCADE
);
CREATE INDEX logins_by_account ON logins (account_id);

CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    supplier_id BIGINT NOT NULL REFERENCES suppliers (id) ON DELETE CASCADE,
    token_hash BYTEA NOT NULL,
    retry_key BYTEA,
    subject TEXT NOT NULL,
    details TEXT NOT NULL,
    state TEXT NOT NULL,
    -- The position of the last entry, and the number of the last message.
    position BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    unanswered BIGINT NOT NULL,
    -- Positions: the last message for each side, and how far that side has read.
    last_for_supplier BIGINT NOT NULL,
    last_for_agent BIGINT NOT NULL DEFAULT 0,
    supplier_read BIGINT NOT NULL DEFAULT 0,
    agent_read BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    UNIQUE (id, supplier_id)
);
CREATE UNIQUE INDEX conversations_by_retry_key ON conversations (retry_key) WHERE retry_key IS NOT NULL;
CREATE INDEX conversations_by_state ON conversations (supplier_id, state, updated_at, id);

-- All that both sides of a conversation may see, in order. Only messages have a seq.
CREATE TABLE entries (
    conversation_id TEXT NOT NULL,
    supplier_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    seq BIGINT,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    retry_key BYTEA,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (conversation_id, position),
    FOREIGN KEY (conversation_id, supplier_id) REFERENCES conversations (id, supplier_id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX entries_by_retry_key ON entries (retry_key) WHERE retry_key IS NOT NULL;

-- What has been used of an allowance. Addresses and emails appear in names only as keyed hashes.
CREATE TABLE tallies (
    ends_at BIGINT NOT NULL,
    name TEXT NOT NULL,
    used BIGINT NOT NULL,
    PRIMARY KEY (ends_at, name)
);

CREATE TABLE usage (
    supplier_id BIGINT NOT NULL,
    day TEXT NOT NULL,
    tool TEXT NOT NULL,
    calls BIGINT NOT NULL,
    PRIMARY KEY (supplier_id, day, tool)
);
