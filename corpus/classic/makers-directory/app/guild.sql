BEGIN;
CREATE TABLE makers (
  handle TEXT PRIMARY KEY,
  passphrase_hash TEXT NOT NULL,
  studio TEXT NOT NULL,
  craft TEXT NOT NULL,
  village TEXT NOT NULL,
  story TEXT NOT NULL,
  website TEXT NOT NULL
);
CREATE TABLE pieces (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  maker TEXT NOT NULL REFERENCES makers,
  caption TEXT NOT NULL,
  pounds INTEGER NOT NULL,
  on_show INTEGER NOT NULL
);
INSERT INTO makers VALUES
  ('kilnlane', 'pbkdf2:sha256:600000$EXlN3WFDGM2MCTuT$179e6d8f8b1e71463684b374fe4be5b6399f5718bd91547d7dfcfa7418eada9b',
   'Kiln Lane Pottery', 'Ceramics', 'Marlpit', 'Wood-fired tableware with ash glazes.', ''),
  ('heddle', 'pbkdf2:sha256:600000$p2iqUlsnBa1kReLV$678fe0334a4cf4dcb0671926248b076c65c9e7f2c15a3e0ed976551e2030c96c',
   'Heddle & Reed', 'Weaving', 'Fullers End', 'Blankets from the fleece of local flocks.', 'https://heddle.example/');
INSERT INTO pieces (maker, caption, pounds, on_show) VALUES
  ('kilnlane', 'Lidded bread crock', 85, 1),
  ('heddle', 'Herringbone throw', 140, 1),
  ('heddle', 'Sample for the winter range', 60, 0);
PRAGMA user_version = 1;
COMMIT;
