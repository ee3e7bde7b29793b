from collections.abc import Iterator
from itertools import pairwise

from ..tables import Meter
from .base import Formatter


class Readings(Formatter):
    description = "Every reading"

    def lines(self, meter: Meter) -> Iterator[str]:
        for reading in meter.readings:
            yield f"{reading.taken}  {reading.value:,} {meter.unit}"


class Usage(Formatter):
    description = "Use between readings"

    def lines(self, meter: Meter) -> Iterator[str]:
        for earlier, later in pairwise(meter.readings):
            yield f"{earlier.taken} to {later.taken}  {later.value - earlier.value:,} {meter.unit}"
