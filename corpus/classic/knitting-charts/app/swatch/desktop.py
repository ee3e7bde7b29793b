"""The .chart files of the desktop charting program, which hold one flat record with no back-references."""

import io
import pickle
import pickletools
from collections import OrderedDict
from dataclasses import asdict
from datetime import date
from typing import Any

from .chart import Chart, ChartError

VOCABULARY = {"builtins", "collections", "datetime"}
NEVER_WRITTEN = {"DUP", "FRAME", "FROZENSET", "MEMOIZE", "PUT", "BINPUT", "LONG_BINPUT"}


class RecordReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module not in VOCABULARY:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in a chart")
        return super().find_class(module, name)


def decode(content: bytes) -> Chart:
    try:
        if any(code.name in NEVER_WRITTEN for code, _, _ in pickletools.genops(content)):
            raise pickle.UnpicklingError("not a flat record")
        record = RecordReader(io.BytesIO(content)).load()
        parts = record["title"], date.isoformat(record["drawn"]), dict(record["yarns"]), record["rows"]
        uses = sorted(record["uses"])
    except Exception as error:
        raise ChartError("That does not look like a file from the charting program.") from error
    return Chart(*parts, uses)


def encode(chart: Chart) -> io.BytesIO:
    native = {"drawn": date.fromisoformat(chart.drawn), "yarns": OrderedDict(chart.yarns), "uses": set(chart.uses)}
    content = io.BytesIO()
    writer = pickle.Pickler(content, protocol=3)
    writer.fast = True
    writer.dump(asdict(chart) | native)
    content.seek(0)
    return content
