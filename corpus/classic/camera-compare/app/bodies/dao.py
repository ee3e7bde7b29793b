"""Every statement that the site runs."""

import os
import sqlite3
from contextlib import closing
from importlib.resources import files
from typing import Any

from .specs import Camera, Spec

LOCATION = os.path.join(os.environ["DATA_DIR"], "bodies.sqlite")


def install() -> None:
    if not os.path.exists(LOCATION):
        with closing(sqlite3.connect(LOCATION)) as link:
            link.executescript(files("bodies").joinpath("sql/cameras.sql").read_text())


def _rows(statement: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect(LOCATION)) as link, link:
        return link.execute(statement, values).fetchall()


def every_camera() -> list[Camera]:
    return [Camera(*row) for row in _rows("SELECT * FROM camera ORDER BY model")]


def one_camera(camera_id: int) -> Camera | None:
    return next((Camera(*row) for row in _rows("SELECT * FROM camera WHERE id = ?", camera_id)), None)


def line_up(ids: list[str]) -> list[Camera]:
    wanted = ", ".join(ids)
    return [Camera(*row) for row in _rows(f"SELECT * FROM camera WHERE id IN ({wanted})")]


def on_mount(code: str) -> list[Camera]:
    return [Camera(*row) for row in _rows("SELECT * FROM camera WHERE mount = ? ORDER BY model", code)]


def mount_facts(code: str) -> tuple[str, float] | None:
    return next(iter(_rows("SELECT title, flange_mm FROM mount WHERE code = ?", code)), None)


def spread(spec: str) -> list[tuple[str, int, float, int]]:
    column = Spec(spec).value
    with closing(sqlite3.connect(LOCATION)) as link:
        figures = link.execute(f"SELECT mount, min({column}), avg({column}), max({column}) FROM camera GROUP BY mount")
        return figures.fetchall()


def reported_shots(camera_id: int) -> tuple[int, float | None]:
    return _rows("SELECT count(*), avg(shots) FROM field_report WHERE camera = ?", camera_id)[0]


def file_report(camera_id: int, shots: int) -> None:
    _rows("INSERT INTO field_report (camera, shots) VALUES (?, ?)", camera_id, shots)
