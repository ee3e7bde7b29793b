CREATE TABLE IF NOT EXISTS designs (
    slug TEXT PRIMARY KEY,
    occasion TEXT NOT NULL,
    headline TEXT NOT NULL,
    paper TEXT NOT NULL,
    verse TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS cards (
    token TEXT PRIMARY KEY,
    design TEXT NOT NULL REFERENCES designs (slug),
    recipient TEXT NOT NULL,
    message TEXT NOT NULL,
    sender TEXT NOT NULL,
    written_on TEXT NOT NULL DEFAULT (date('now'))
);

INSERT OR IGNORE INTO designs VALUES
    ('candles', 'birthday', 'Count the candles', 'butter', 'Another lap around the sun, {{ name }}, and the best is yet to come.'),
    ('balloons', 'birthday', 'Up and away', 'sky', 'Three cheers for {{ name | upper }}, and cake for everyone!'),
    ('teapot', 'recovery', 'Feet up, kettle on', 'mint', 'Rest well, {{ name }}. The world can wait a week.'),
    ('front-door', 'moving', 'Home at last', 'rose', 'May every box be empty soon, {{ name }}, and every chair be full.'),
    ('posy', 'thanks', 'You were so kind', 'rose', 'A small card for a large kindness. Thank you, {{ name }}.');
