- ref: C201
  status: published
  town: Saltby
  street: Lifeboat Lane
  kind: house
  bedrooms: 3
  rent: 1250
  summary: End of terrace with a walled yard. Pets considered.
  office: {landlord_phone: 01632 960515, door_code: "7702"}
- ref: C202
  status: published
  town: Saltby
  street: Marine Parade
  kind: flat
  bedrooms: 1
  rent: !weekly 180
  summary: Top floor, with a view of the pier from the kitchen.
  office: {landlord_phone: 01632 960528, door_code: "3319"}
- ref: C203
  status: withdrawn
  town: Saltby
  street: Netloft Court
  kind: flat
  bedrooms: 2
  rent: 870
  summary: Standing empty while the damp is seen to.
  office: {landlord_phone: 01632 960533, door_code: "6184"}
