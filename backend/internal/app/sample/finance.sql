CREATE TABLE customers (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL,
    country      TEXT NOT NULL,
    segment      TEXT NOT NULL CHECK (segment IN ('retail', 'premium', 'business')),
    credit_score INTEGER NOT NULL,
    joined_date  TEXT NOT NULL
);

CREATE TABLE accounts (
    id          INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    type        TEXT NOT NULL CHECK (type IN ('checking', 'savings')),
    status      TEXT NOT NULL CHECK (status IN ('open', 'frozen')),
    opened_date TEXT NOT NULL,
    balance     REAL NOT NULL
);

CREATE TABLE loans (
    id            INTEGER PRIMARY KEY,
    customer_id   INTEGER NOT NULL REFERENCES customers (id),
    type          TEXT NOT NULL CHECK (type IN ('personal', 'car', 'mortgage')),
    status        TEXT NOT NULL CHECK (status IN ('active', 'late', 'defaulted', 'repaid')),
    principal     REAL NOT NULL,
    outstanding   REAL NOT NULL,
    interest_rate REAL NOT NULL,
    term_months   INTEGER NOT NULL,
    start_date    TEXT NOT NULL
);

CREATE TABLE transactions (
    id          INTEGER PRIMARY KEY,
    account_id  INTEGER NOT NULL REFERENCES accounts (id),
    booked_date TEXT NOT NULL,
    category    TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('posted', 'declined')),
    amount      REAL NOT NULL
);

CREATE INDEX transactions_by_account ON transactions (account_id);
