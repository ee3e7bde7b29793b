BEGIN;
CREATE TABLE holders (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    passhash TEXT NOT NULL,
    boat TEXT NOT NULL,
    gate_code TEXT NOT NULL
);
CREATE TABLE berths (code TEXT PRIMARY KEY, metres REAL NOT NULL, holder INTEGER UNIQUE REFERENCES holders);
CREATE TABLE shore_power (holder INTEGER NOT NULL REFERENCES holders, read_on TEXT NOT NULL, kwh INTEGER NOT NULL);
CREATE TABLE absences (
    id INTEGER PRIMARY KEY,
    holder INTEGER NOT NULL REFERENCES holders,
    leaving TEXT NOT NULL,
    nights INTEGER NOT NULL,
    bound_for TEXT NOT NULL,
    UNIQUE (holder, leaving)
);

INSERT INTO holders VALUES
    (1, 'kittiwake@boats.example', 'scrypt:32768:8:1$rGF5cQ5t8xEUHP6w$02aaf0da27569dfc4d80c25d55c869de92691409168112a6a62353b778d1f1973d71ff9c2bc0ca8ea79b11362bc23459ee3fb2f375911a20f174be61e26e2868', 'Kittiwake', '40718'),
    (2, 'halcyon@boats.example', 'scrypt:32768:8:1$BFrNsZPfyzgKYjPt$ffac5f7ddba3f057e9a12e0fde7e657f277570e66227d002572e2841154beb16c0d8414cd16130bb89c1b037a6c7017b63d36481a2a24721cff7f7af342d1fe1', 'Halcyon Days', '92635'),
    (3, 'tern@boats.example', 'scrypt:32768:8:1$6PnZgBKINVmuXpZg$1b42d57e7930e2996004960beeab3ab76f8bc193462d161309ef1a8a53f1fa0266da88124a620ac78224bc70a8f3e361e3152326f09a0da2aab053d6d8130dd4', 'Little Tern', '15802');
INSERT INTO berths VALUES ('A3', 9.5, 1), ('A4', 9.5, NULL), ('B7', 12, 2), ('B8', 12, NULL), ('C1', 7, 3), ('C2', 7, NULL);
INSERT INTO shore_power VALUES
    (1, date('now', '-12 days'), 41), (1, date('now', '-43 days'), 57), (1, date('now', '-226 days'), 188),
    (2, date('now', '-12 days'), 96), (2, date('now', '-43 days'), 103), (3, date('now', '-12 days'), 8);
PRAGMA user_version = 1;
COMMIT;
