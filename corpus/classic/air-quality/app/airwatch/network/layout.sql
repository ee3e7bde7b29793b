CREATE TABLE IF NOT EXISTS site (
    code TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    ward TEXT NOT NULL,
    setting TEXT NOT NULL,
    keyholder TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS reading (
    station TEXT NOT NULL REFERENCES site,
    day TEXT NOT NULL,
    hour INTEGER NOT NULL,
    no2 REAL NOT NULL,
    pm25 REAL NOT NULL,
    o3 REAL NOT NULL,
    PRIMARY KEY (station, day, hour)
);

CREATE VIEW IF NOT EXISTS sample AS
SELECT station, ward, setting, day, hour, pollutant,
       CASE pollutant WHEN 'no2' THEN no2 WHEN 'pm25' THEN pm25 ELSE o3 END AS level
FROM reading
JOIN site ON code = station
CROSS JOIN (SELECT 'no2' AS pollutant UNION ALL SELECT 'pm25' UNION ALL SELECT 'o3');
