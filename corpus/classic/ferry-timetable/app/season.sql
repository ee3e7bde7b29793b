CREATE TABLE ports (code TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, directions TEXT NOT NULL);
CREATE TABLE vessels (
  name TEXT PRIMARY KEY, seats INTEGER NOT NULL, in_service INTEGER NOT NULL,
  car_deck INTEGER NOT NULL, cafe INTEGER NOT NULL, step_free INTEGER NOT NULL, kennels INTEGER NOT NULL
);
CREATE TABLE sailings (
  id INTEGER PRIMARY KEY, origin TEXT NOT NULL REFERENCES ports, destination TEXT NOT NULL REFERENCES ports,
  vessel TEXT NOT NULL REFERENCES vessels, departs TEXT NOT NULL, arrives TEXT NOT NULL, fare_pence INTEGER NOT NULL
);
CREATE TABLE group_enquiries (
  id INTEGER PRIMARY KEY, sailing_id INTEGER NOT NULL REFERENCES sailings,
  day TEXT NOT NULL, passengers INTEGER NOT NULL, phone TEXT NOT NULL
);
CREATE VIEW board AS
  SELECT s.id, o.name AS origin, d.name AS destination, s.vessel, s.departs, s.arrives, s.fare_pence
  FROM sailings s JOIN ports o ON o.code = s.origin JOIN ports d ON d.code = s.destination;

INSERT INTO ports VALUES
  ('ARV', 'Ardvenna', 'The terminal is five minutes on foot from the railway station.'),
  ('HLM', 'Holmsay', 'Wait at the shelter on the north pier.'),
  ('SKQ', 'Skerry Quay', 'Cars queue in the lanes behind the ice house.'),
  ('TOR', 'Torrisker', 'The slipway is steep at low water.');
INSERT INTO vessels VALUES
  ('Fulmar', 320, 1, 1, 1, 1, 1),
  ('Kittiwake', 140, 1, 1, 0, 1, 0),
  ('Storm Petrel', 60, 1, 0, 0, 0, 0),
  ('Guillemot', 180, 0, 1, 1, 0, 0);
INSERT INTO sailings (origin, destination, vessel, departs, arrives, fare_pence) VALUES
  ('ARV', 'SKQ', 'Fulmar', '07:15', '08:50', 1240),
  ('SKQ', 'ARV', 'Fulmar', '09:30', '11:05', 1240),
  ('ARV', 'HLM', 'Kittiwake', '08:00', '08:40', 560),
  ('HLM', 'ARV', 'Kittiwake', '12:10', '12:50', 560),
  ('SKQ', 'TOR', 'Storm Petrel', '10:20', '10:45', 305),
  ('TOR', 'SKQ', 'Storm Petrel', '15:35', '16:00', 305),
  ('ARV', 'SKQ', 'Fulmar', '14:45', '16:20', 1240),
  ('SKQ', 'ARV', 'Fulmar', '17:00', '18:35', 1240);
