CREATE TABLE club (code TEXT PRIMARY KEY, name TEXT NOT NULL, ground TEXT NOT NULL);
CREATE TABLE secretary (code TEXT PRIMARY KEY REFERENCES club, email TEXT NOT NULL, phone TEXT NOT NULL);
CREATE TABLE game (
    week INTEGER NOT NULL,
    home TEXT NOT NULL REFERENCES club,
    away TEXT NOT NULL REFERENCES club,
    home_goals INTEGER NOT NULL,
    away_goals INTEGER NOT NULL,
    PRIMARY KEY (week, home)
);
CREATE TABLE squad (
    code TEXT NOT NULL REFERENCES club,
    player TEXT NOT NULL,
    appearances INTEGER NOT NULL,
    goals INTEGER NOT NULL,
    assists INTEGER NOT NULL,
    bookings INTEGER NOT NULL
);

CREATE VIEW result AS
SELECT game.*, hosts.name AS hosts, visitors.name AS visitors
FROM game JOIN club hosts ON hosts.code = home JOIN club visitors ON visitors.code = away;

CREATE VIEW player_total AS SELECT squad.*, name AS club FROM squad JOIN club USING (code);

CREATE VIEW standing AS
WITH side (code, ours, theirs) AS (
    SELECT home, home_goals, away_goals FROM game UNION ALL SELECT away, away_goals, home_goals FROM game
)
SELECT code, name AS club, count(*) AS played,
    sum(ours > theirs) AS won, sum(ours = theirs) AS drawn, sum(ours < theirs) AS lost,
    sum(ours) AS scored, sum(theirs) AS conceded, sum(ours - theirs) AS difference,
    sum(3 * (ours > theirs) + (ours = theirs)) AS points
FROM side JOIN club USING (code) GROUP BY code;

INSERT INTO club VALUES
    ('rovers', 'Gasworks Rovers', 'Retort Lane'),
    ('arms', 'Drovers Arms', 'The Paddock'),
    ('athletic', 'Weirside Athletic', 'Flood Meadow'),
    ('posties', 'Sorting Office XI', 'Recreation Ground, pitch 2');
INSERT INTO secretary VALUES
    ('rovers', 'secretary@rovers.example', '01632 960114'),
    ('arms', 'landlord@arms.example', '01632 960382'),
    ('athletic', 'club@weirside.example', '01632 960746'),
    ('posties', 'football@sorting.example', '01632 960903');
INSERT INTO game VALUES
    (1, 'rovers', 'arms', 3, 1), (1, 'athletic', 'posties', 2, 2),
    (2, 'arms', 'athletic', 0, 1), (2, 'posties', 'rovers', 1, 4),
    (3, 'rovers', 'athletic', 1, 1), (3, 'arms', 'posties', 5, 2);
INSERT INTO squad VALUES
    ('rovers', 'Sparks', 3, 5, 1, 0), ('rovers', 'Lofty', 3, 3, 2, 1),
    ('arms', 'Chalky', 3, 4, 0, 2), ('arms', 'The Vicar', 2, 2, 3, 0),
    ('athletic', 'Otter', 3, 4, 0, 1), ('athletic', 'Gloves', 0, 0, 0, 0),
    ('posties', 'Stamps', 3, 3, 1, 3), ('posties', 'Nipper', 2, 2, 2, 0);
