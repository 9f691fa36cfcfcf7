-- Three column types serve both engines: BIGINT (also for times, in Unix milliseconds, and for flags),
-- TEXT (also for JSON) and BYTEA.

-- One row. Whoever edits a supplier locks it until commit, so revisions appear in order.
CREATE TABLE revision (value BIGINT NOT NULL);
INSERT INTO revision (value) VALUES (0);

CREATE TABLE plans (
    name TEXT PRIMARY KEY,
    calls_per_second BIGINT,
    enquiries_per_day BIGINT,
    storage_megabytes BIGINT
);
INSERT INTO plans (name, calls_per_second, enquiries_per_day, storage_megabytes) VALUES ('free', 50, 200, 1000);

CREATE TABLE suppliers (
    id BIGINT PRIMARY KEY,
    slug TEXT NOT NULL,
    plan TEXT NOT NULL REFERENCES plans (name),
    profile TEXT NOT NULL,
    reply_seconds BIGINT,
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
    -- When it was opened, followed by 20 random bits: short, and in order of age.
    number BIGINT NOT NULL,
    salt BYTEA NOT NULL,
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
    buyer_mail TEXT NOT NULL,
    buyer_told BIGINT NOT NULL DEFAULT 0,
    callback_url TEXT,
    callback_verified BIGINT NOT NULL DEFAULT 0,
    first_reply_at BIGINT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    UNIQUE (id, supplier_id)
);
CREATE UNIQUE INDEX conversations_by_retry_key ON conversations (retry_key) WHERE retry_key IS NOT NULL;
CREATE INDEX conversations_by_state ON conversations (supplier_id, state, updated_at, id);
CREATE INDEX conversations_by_number ON conversations (supplier_id, number);

-- All that both sides of a conversation may see, in order. Only messages have a seq.
CREATE TABLE entries (
    conversation_id TEXT NOT NULL,
    supplier_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    seq BIGINT,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    attachments TEXT,
    quote_id TEXT,
    retry_key BYTEA,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (conversation_id, position),
    FOREIGN KEY (conversation_id, supplier_id) REFERENCES conversations (id, supplier_id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX entries_by_retry_key ON entries (retry_key) WHERE retry_key IS NOT NULL;

-- What an agent saves for itself. No query of the supplier's side reads this.
CREATE TABLE agent_notes (
    conversation_id TEXT PRIMARY KEY REFERENCES conversations (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    saved_at BIGINT NOT NULL
);

CREATE TABLE quotes (
    id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    supplier_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    status TEXT NOT NULL,
    offer TEXT NOT NULL,
    valid_until BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (supplier_id, number),
    FOREIGN KEY (conversation_id, supplier_id) REFERENCES conversations (id, supplier_id) ON DELETE CASCADE
);
CREATE INDEX quotes_by_conversation ON quotes (conversation_id, status);

-- Apart from quotes, so that erasing one never frees its number.
CREATE TABLE quote_numbers (
    supplier_id BIGINT PRIMARY KEY REFERENCES suppliers (id) ON DELETE CASCADE,
    last BIGINT NOT NULL
);

CREATE TABLE files (
    id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    supplier_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    size BIGINT NOT NULL,
    from_enquirer BIGINT NOT NULL,
    -- Set until the file is part of a message.
    loose_since BIGINT,
    FOREIGN KEY (conversation_id, supplier_id) REFERENCES conversations (id, supplier_id) ON DELETE CASCADE
);
CREATE INDEX files_by_conversation ON files (conversation_id);
CREATE INDEX files_by_supplier ON files (supplier_id, size);
CREATE INDEX files_loose ON files (loose_since) WHERE loose_since IS NOT NULL;

CREATE TABLE file_chunks (
    file_id TEXT NOT NULL REFERENCES files (id) ON DELETE CASCADE,
    start BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (file_id, start)
);

-- A job with no due_at is dead, and failure says why.
CREATE TABLE jobs (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    lane TEXT NOT NULL,
    due_at BIGINT,
    leased_until BIGINT NOT NULL DEFAULT 0,
    asked BIGINT NOT NULL DEFAULT 1,
    failures BIGINT NOT NULL DEFAULT 0,
    failure TEXT,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX jobs_by_due_time ON jobs (lane, due_at);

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
