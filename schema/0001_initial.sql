-- Each `id` is a UUID that means the same in every database; each `key` is local to this one.
-- Times are UTC, as 2026-01-31T12:00:00.000Z. Columns marked JSON hold JSON text.

-- One invocation or job.
CREATE TABLE reports (
    key          INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    invocation   TEXT,
    repository   TEXT,
    pull_request INTEGER,
    base_commit  TEXT,
    head_commit  TEXT,
    suite_text   TEXT,
    created_at   TEXT NOT NULL
) STRICT;

-- One try at a report, on one host.
CREATE TABLE attempts (
    key          INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    report_key   INTEGER NOT NULL REFERENCES reports,
    number       INTEGER NOT NULL,
    host         TEXT NOT NULL,    -- JSON
    -- Whether its process holds byte `key` of the lock file for as long as it lives.
    holds_lock   INTEGER NOT NULL CHECK (holds_lock IN (0, 1)),
    started_at   TEXT NOT NULL,
    UNIQUE (report_key, number)
) STRICT;

-- One A-B-B-A loop.
CREATE TABLE trials (
    key          INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    attempt_key  INTEGER NOT NULL REFERENCES attempts,
    benchmark    TEXT NOT NULL,
    parameters   TEXT NOT NULL,    -- JSON
    plan         TEXT NOT NULL,    -- JSON
    state        TEXT NOT NULL CHECK (state IN ('running', 'done', 'interrupted', 'cancelled')),
    stop_reason  TEXT,
    reasons      TEXT NOT NULL,    -- JSON
    machine      TEXT,             -- JSON
    started_at   TEXT NOT NULL,
    finished_at  TEXT
) STRICT;
CREATE INDEX trials_by_attempt ON trials (attempt_key);
CREATE INDEX trials_by_benchmark ON trials (benchmark);
CREATE INDEX running_trials ON trials (attempt_key) WHERE state = 'running';

CREATE TABLE arms (
    trial_key    INTEGER NOT NULL REFERENCES trials,
    side         TEXT NOT NULL CHECK (side IN ('a', 'b')),
    commit_id    TEXT,
    tree_id      TEXT,
    command      TEXT,
    backend      TEXT,
    device       TEXT,             -- JSON
    details      TEXT NOT NULL,    -- JSON
    PRIMARY KEY (trial_key, side)
) STRICT;

-- Four executions. `sequence` counts them as they ran; a rerun repeats its `number`.
CREATE TABLE blocks (
    trial_key    INTEGER NOT NULL REFERENCES trials,
    sequence     INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    mirrored     INTEGER NOT NULL CHECK (mirrored IN (0, 1)),    -- 1 for B-A-A-B
    set_aside    TEXT,
    readings     TEXT,             -- JSON
    finished_at  TEXT NOT NULL,
    PRIMARY KEY (trial_key, sequence)
) STRICT;

-- One metric of one trial.
CREATE TABLE runs (
    key          INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    trial_key    INTEGER NOT NULL REFERENCES trials,
    position     INTEGER NOT NULL,
    metric       TEXT NOT NULL,
    unit         TEXT NOT NULL,
    better       TEXT NOT NULL CHECK (better IN ('lower', 'higher')),
    judged       INTEGER NOT NULL CHECK (judged IN (0, 1)),
    exact        INTEGER NOT NULL CHECK (exact IN (0, 1)),
    self_reported INTEGER NOT NULL CHECK (self_reported IN (0, 1)),
    min_speedup  REAL,
    max_regression_pct REAL,
    UNIQUE (trial_key, position)
) STRICT;

CREATE TABLE samples (
    run_key      INTEGER NOT NULL REFERENCES runs,
    block_sequence INTEGER NOT NULL,
    position     INTEGER NOT NULL CHECK (position BETWEEN 0 AND 3),
    value        REAL NOT NULL,
    resolution   REAL NOT NULL,    -- one unit of the last printed digit; 0 if measured
    PRIMARY KEY (run_key, block_sequence, position)
) STRICT, WITHOUT ROWID;

-- A cache for finished runs: any row may be deleted, and is rebuilt from the samples.
CREATE TABLE verdicts (
    run_key      INTEGER PRIMARY KEY REFERENCES runs,
    verdict      TEXT NOT NULL,
    gate         TEXT,
    pairs        INTEGER NOT NULL,
    speedup      REAL,
    speedup_low  REAL,
    speedup_high REAL
) STRICT;

CREATE TRIGGER samples_never_change BEFORE UPDATE ON samples
BEGIN SELECT RAISE(ABORT, 'samples are never changed'); END;
CREATE TRIGGER samples_never_go BEFORE DELETE ON samples
BEGIN SELECT RAISE(ABORT, 'samples are never deleted'); END;
CREATE TRIGGER blocks_never_change BEFORE UPDATE ON blocks
BEGIN SELECT RAISE(ABORT, 'blocks are never changed'); END;
CREATE TRIGGER blocks_never_go BEFORE DELETE ON blocks
BEGIN SELECT RAISE(ABORT, 'blocks are never deleted'); END;
