BEGIN;
CREATE TABLE runner (
    id INTEGER PRIMARY KEY,
    nickname TEXT NOT NULL UNIQUE,
    passphrase_hash TEXT NOT NULL,
    club TEXT NOT NULL DEFAULT '' COLLATE NOCASE
);
CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    runner_id INTEGER NOT NULL REFERENCES runner,
    day TEXT NOT NULL,
    metres INTEGER NOT NULL,
    minutes INTEGER NOT NULL,
    note TEXT NOT NULL
);
INSERT INTO runner VALUES
    (1, 'fellgoat', 'pbkdf2:sha256:600000$M9iFN1IWeKooFNnH$02aa9a8d209416711f6611dd687371dcdec8f149d603fb9ac38c8538617e220d', 'Edgemoor Harriers'),
    (2, 'towpath', 'pbkdf2:sha256:600000$fIpmasZddJkqN2FR$a47ecd1dc73fca12d223f158c7b55485d82f1e37ca4146438fb9a8c860c934be', 'Canalside Striders');
INSERT INTO run (runner_id, day, metres, minutes, note) VALUES
    (1, '2025-03-02', 16400, 104, 'Up to the trig point, boggy all the way down'),
    (1, '2025-03-18', 8000, 39, 'Club night, six hill repeats'),
    (1, '2025-04-06', 21100, 109, 'Spring half'),
    (2, '2025-03-08', 5000, 27, 'Left knee sore after the second bridge'),
    (2, '2025-04-12', 10000, 56, 'Out to the aqueduct and back');
PRAGMA user_version = 1;
COMMIT;
