CREATE TABLE talk (
    number INTEGER PRIMARY KEY,
    starts TEXT NOT NULL,
    room TEXT NOT NULL,
    track TEXT NOT NULL,
    speaker TEXT NOT NULL,
    title TEXT NOT NULL,
    abstract TEXT NOT NULL,
    confirmed INTEGER NOT NULL
);
CREATE TABLE question (talk INTEGER NOT NULL REFERENCES talk, text TEXT NOT NULL);
CREATE VIEW announced AS SELECT number, starts, room, track, speaker, title, abstract FROM talk WHERE confirmed;

INSERT INTO talk VALUES
(1, '09:30', 'Great Hall', 'Cartography', 'hachure', 'Drawing hills by hand again', 'What shaded relief lost when it was automated.', 1),
(2, '10:30', 'Drawing Office', 'Tools & data', 'quadkey', 'Vector tiles on a small server', 'Serving a whole county from one file.', 1),
(3, '10:30', 'Great Hall', 'Community', 'kerbside', 'Mapping every dropped kerb', 'Forty volunteers, six Saturdays and one town.', 1),
(4, '13:00', 'Great Hall', 'Cartography', 'neatline', 'Labels that follow rivers', 'Placing curved text on vector maps.', 1),
(5, '14:00', 'Drawing Office', 'Tools & data', 'datumshift', 'Why your points are in the sea', 'A tour of coordinate systems.', 1),
(6, '16:00', 'Great Hall', 'Community', 'organisers', 'Closing keynote', 'Waiting for the speaker to confirm.', 0);
