DROP TABLE IF EXISTS sights;
DROP TABLE IF EXISTS happenings;
DROP TABLE IF EXISTS translations;

CREATE TABLE sights (
  slug TEXT PRIMARY KEY, name TEXT, kind TEXT, hours TEXT, pence INTEGER, latitude REAL, longitude REAL
);
CREATE TABLE happenings (key TEXT, weekday INTEGER, starts TEXT, venue TEXT REFERENCES sights);
CREATE TABLE translations (language TEXT, key TEXT, text TEXT, PRIMARY KEY (language, key));
