CREATE TABLE student (candidate TEXT PRIMARY KEY, passphrase_hash TEXT NOT NULL);
CREATE TABLE question (id INTEGER PRIMARY KEY, wording TEXT NOT NULL, word_limit INTEGER NOT NULL);
CREATE TABLE essay (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    candidate TEXT NOT NULL REFERENCES student,
    question INTEGER NOT NULL REFERENCES question,
    handed_in TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    docx BLOB NOT NULL,
    UNIQUE (candidate, question)
);

INSERT INTO student VALUES
    ('c20417', 'scrypt:32768:8:1$ChO1X9EYd8xdw3zj$5c4782efc657e21b04988f19accb20cc6d8a6530bf987f69a61c7663b4f8707c168a2005f3213963b0f0ceafabe4f416d5464bc77f69c3a8676d7e674ff7b4fd'),
    ('c20588', 'scrypt:32768:8:1$BT8XjboV9uK3sXFf$fdb4a54374c9beea6f021635ef6188a00eb9016fd808704fb473c437b317d35647774d06de2afc478172bd5ca83dafdfab94a1426afe2b42b4f2a8dbed03474c');

INSERT INTO question (wording, word_limit) VALUES
    ('Did the canals make the towns, or the towns the canals?', 2000),
    ('What can a parish register tell us that a census cannot?', 1500);

PRAGMA user_version = 1;
