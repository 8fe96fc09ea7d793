-- One edition of a named set of products.
CREATE TABLE scopes (
    name TEXT NOT NULL,
    edition INTEGER NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (name, edition)
);

CREATE TABLE scope_products (
    name TEXT NOT NULL,
    edition INTEGER NOT NULL,
    product TEXT NOT NULL,
    FOREIGN KEY (name, edition) REFERENCES scopes
);

-- A row is written once, after its day has ended. `series` is the name of its scope, and `scope` the edition.
CREATE TABLE ledger (
    series TEXT NOT NULL,
    day TEXT NOT NULL,
    scope TEXT NOT NULL,
    products TEXT NOT NULL,
    definition INTEGER NOT NULL,
    written INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    closed INTEGER NOT NULL,
    merged INTEGER NOT NULL,
    open INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    parked INTEGER NOT NULL,
    blocked_issue INTEGER NOT NULL,
    blocked_permission INTEGER NOT NULL,
    blocked_decision INTEGER NOT NULL,
    hand_backs INTEGER NOT NULL,
    self_settled INTEGER NOT NULL,
    lead_time DOUBLE PRECISION,
    cost DOUBLE PRECISION,
    unpriced_runs INTEGER NOT NULL,
    cost_per_merge DOUBLE PRECISION,
    PRIMARY KEY (series, day)
);

CREATE INDEX runs_by_end ON runs (ended_at) WHERE ended_at IS NOT NULL;
