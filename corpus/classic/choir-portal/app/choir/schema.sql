CREATE TABLE singers (
    id INTEGER PRIMARY KEY,
    handle TEXT NOT NULL UNIQUE,
    voice TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

CREATE TABLE sittings (
    token TEXT PRIMARY KEY,
    singer_id INTEGER NOT NULL REFERENCES singers,
    ends_at TEXT NOT NULL DEFAULT (datetime('now', '+12 hours'))
);

CREATE TABLE rehearsals (
    id INTEGER PRIMARY KEY,
    week INTEGER NOT NULL,
    venue TEXT NOT NULL,
    music TEXT NOT NULL
);

CREATE TABLE replies (
    rehearsal_id INTEGER NOT NULL REFERENCES rehearsals,
    singer_id INTEGER NOT NULL REFERENCES singers,
    coming INTEGER NOT NULL,
    PRIMARY KEY (rehearsal_id, singer_id)
);

CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    singer_id INTEGER NOT NULL REFERENCES singers,
    body TEXT NOT NULL
);
