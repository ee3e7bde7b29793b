CREATE TABLE IF NOT EXISTS teas (
    code TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    pence INTEGER NOT NULL,
    celsius INTEGER NOT NULL,
    minutes INTEGER NOT NULL,
    taste TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS orders (
    reference TEXT PRIMARY KEY,
    collector TEXT NOT NULL,
    placed TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE IF NOT EXISTS order_lines (
    reference TEXT NOT NULL REFERENCES orders,
    code TEXT NOT NULL REFERENCES teas,
    name TEXT NOT NULL,
    pence INTEGER NOT NULL,
    pouches INTEGER NOT NULL,
    PRIMARY KEY (reference, code)
);

INSERT OR IGNORE INTO teas VALUES
    ('assam', 'Second Flush Assam', 'black', 640, 100, 4, 'Malty and strong enough for milk.'),
    ('keemun', 'Keemun Mao Feng', 'black', 890, 95, 3, 'Cocoa, with a thread of smoke.'),
    ('sencha', 'Spring Sencha', 'green', 975, 70, 1, 'Cut grass and sea air.'),
    ('genmaicha', 'Genmaicha', 'green', 720, 80, 2, 'Toasted rice over a mild leaf.'),
    ('dong-ding', 'Dong Ding', 'oolong', 1250, 90, 3, 'Roasted chestnut; good for five steepings.'),
    ('rooibos', 'Long Cut Rooibos', 'herbal', 480, 100, 6, 'Honeyed, and never bitter.');
