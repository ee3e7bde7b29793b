- ref: N101
  status: published
  town: Ashwick
  street: Tanner's Yard
  kind: flat
  bedrooms: 2
  rent: 925
  summary: First floor, above the old bindery, with sash windows.
  office: {landlord_phone: 01632 960410, door_code: "4471"}
- ref: N102
  status: published
  town: Ashwick
  street: College Row
  kind: studio
  bedrooms: 1
  rent: !weekly 150
  summary: Furnished, five minutes from the station.
  office: {landlord_phone: 01632 960422, door_code: "9038"}
- ref: N103
  status: draft
  town: Ashwick
  street: Orchard Close
  kind: house
  bedrooms: 3
  rent: 1400
  summary: Hold until the present tenants have been told. Owner would take 1300.
  office: {landlord_phone: 01632 960437, door_code: "1256"}
