CREATE TABLE mount (
    code TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    flange_mm REAL NOT NULL
);

CREATE TABLE camera (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    mount TEXT NOT NULL REFERENCES mount,
    megapixels INTEGER NOT NULL,
    grams INTEGER NOT NULL,
    shots INTEGER NOT NULL
);

CREATE TABLE field_report (
    camera INTEGER NOT NULL REFERENCES camera,
    shots INTEGER NOT NULL,
    sent_on TEXT NOT NULL DEFAULT CURRENT_DATE
);

INSERT INTO mount VALUES ('hx', 'Halden X', 18.0), ('ob', 'Orrery bayonet', 44.5), ('pm', 'Pipit Micro', 19.3);

INSERT INTO camera VALUES
    (1, 'Halden X20', 'hx', 24, 480, 390),
    (2, 'Halden X90 Studio', 'hx', 61, 735, 510),
    (3, 'Orrery D4', 'ob', 20, 910, 1450),
    (4, 'Orrery D6 Sport', 'ob', 26, 1240, 2600),
    (5, 'Pipit One', 'pm', 16, 295, 260),
    (6, 'Pipit Rambler', 'pm', 20, 410, 340),
    (7, 'Halden X35', 'hx', 33, 560, 470);

INSERT INTO field_report (camera, shots) VALUES (1, 420), (1, 360), (3, 1600), (5, 210);
