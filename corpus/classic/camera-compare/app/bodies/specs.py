from enum import Enum
from typing import NamedTuple

GRAMS_PER_OUNCE = 28.35


class Camera(NamedTuple):
    id: int
    model: str
    mount: str
    megapixels: int
    grams: int
    shots: int


class Spec(Enum):
    RESOLUTION = "megapixels"
    WEIGHT = "grams"
    BATTERY = "shots"

    def of(self, camera: Camera) -> int:
        return int(getattr(camera, self.value))

    def written(self, amount: float, imperial: bool, signed: bool = False) -> str:
        sign = "+" if signed else "-"
        if self is Spec.WEIGHT and imperial:
            return f"{amount / GRAMS_PER_OUNCE:{sign}.1f} oz"
        return f"{amount:{sign}.0f} {self.value}"
