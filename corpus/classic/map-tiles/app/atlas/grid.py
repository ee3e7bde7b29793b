import math
from configparser import ConfigParser
from pathlib import Path
from typing import NamedTuple

_catalogue = ConfigParser()
_catalogue.read(Path(__file__).parent / "layers.ini")
LAYERS = {slug: _catalogue[slug] for slug in _catalogue.sections()}


class Tile(NamedTuple):
    zoom: int
    x: int
    y: int

    @classmethod
    def covering(cls, latitude: float, longitude: float, zoom: int) -> "Tile":
        if not (-85 <= latitude <= 85 and -180 <= longitude < 180):
            raise ValueError("the point is off the map")
        across = (longitude + 180) / 360
        down = (1 - math.asinh(math.tan(math.radians(latitude))) / math.pi) / 2
        return cls(zoom, int(across * 2**zoom), int(down * 2**zoom))

    def on_map(self, deepest: int = 14) -> bool:
        return 0 <= self.zoom <= deepest and 0 <= self.x < 2**self.zoom and 0 <= self.y < 2**self.zoom

    def neighbours(self) -> dict[str, "Tile"]:
        zoom, x, y = self
        return {
            "North": Tile(zoom, x, y - 1),
            "South": Tile(zoom, x, y + 1),
            "West": Tile(zoom, x - 1, y),
            "East": Tile(zoom, x + 1, y),
            "Closer": Tile(zoom + 1, x * 2, y * 2),
            "Further": Tile(zoom - 1, x // 2, y // 2),
        }
