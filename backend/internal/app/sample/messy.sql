CREATE TABLE accounts (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    country     TEXT NOT NULL,
    channel     INTEGER NOT NULL,
    is_test     INTEGER NOT NULL,
    joined_date TEXT NOT NULL
);

CREATE TABLE currencies (
    code     TEXT PRIMARY KEY,
    usd_rate REAL NOT NULL
);

CREATE TABLE orders (
    id           INTEGER PRIMARY KEY,
    account_id   INTEGER REFERENCES accounts (id),
    created_at   BIGINT NOT NULL,
    product      TEXT NOT NULL,
    status       TEXT NOT NULL,
    currency     TEXT NOT NULL REFERENCES currencies (code),
    amount_cents INTEGER NOT NULL
);

CREATE TABLE tickets (
    id          INTEGER PRIMARY KEY,
    account_id  INTEGER NOT NULL REFERENCES accounts (id),
    opened_date TEXT NOT NULL,
    topic       TEXT NOT NULL
);

CREATE TABLE snapshots (
    snapshot_date TEXT NOT NULL,
    plan          TEXT NOT NULL,
    subscribers   INTEGER NOT NULL
);
