import math
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0


class Place(NamedTuple):
    postcode: str
    street: str
    town: str
    ward: str
    latitude: float
    longitude: float

    def kilometres_to(self, other: "Place") -> float:
        north = math.radians(other.latitude - self.latitude)
        east = math.radians(other.longitude - self.longitude) * math.cos(math.radians(self.latitude))
        return round(EARTH_RADIUS_KM * math.hypot(north, east), 2)

    def mentions(self, words: str) -> bool:
        return squeezed(words) in squeezed(f"{self.postcode}|{self.street}|{self.town}")


def squeezed(text: str) -> str:
    return "".join(text.split()).upper()
