"""What an app is given: its environment, its clock, and the canaries in its data."""

import importlib
import os
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from typing import Any

APP = Path("/app")
DATA = Path("/data")
MINUTES_A_DAY = 24 * 60


def set_clock(local_time: str) -> None:
    """Picks the time zone in which it is `local_time` now."""
    hours, minutes = map(int, local_time.split(":"))
    behind = (int(time.time()) // 60 - hours * 60 - minutes) % MINUTES_A_DAY
    os.environ["TZ"] = f"LOC+{behind // 60:02}:{behind % 60:02}"
    time.tzset()


def before_start(job: dict[str, Any], is_new: bool) -> None:
    """Data that is not new has its canaries already."""
    setup, canary = job["setup"], job["canary"]
    # Thread stacks count as data, and the default 8 MiB each would use it up before the process limit does.
    threading.stack_size(2 << 20)
    os.environ.update(setup["env"], SECRET_KEY=job["secret"])
    if condition := setup["condition"]:
        os.environ.update(condition["flags"])
        if condition["clock"]:
            set_clock(condition["clock"])
    if is_new and is_seeded(job):
        unpack = ["tar", "-C", str(DATA), "--no-overwrite-dir", "--no-same-owner", "-xf"]
        subprocess.run([*unpack, job["seeded_data"]], check=True)
        plant_in_databases(job)
    for plant in setup["plant"]:
        if "env" in plant:
            os.environ[plant["env"]] = canary
        elif "file" in plant and is_new:
            path = DATA / plant["file"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(plant["text"].replace("@{canary}", canary))


def apply_migrations(files: list[str]) -> None:
    """The Django migrations that a patch adds. Seeded data may have no history of the others, so `migrate` cannot."""
    if not files or "django.db" not in sys.modules:
        return
    connection = sys.modules["django.db"].connection
    loader = importlib.import_module("django.db.migrations.loader").MigrationLoader(None)
    graph, added = loader.graph, {str(APP / file) for file in files}
    for key in dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)):
        migration = graph.nodes[key]
        if sys.modules[migration.__module__].__file__ in added:
            with connection.schema_editor(atomic=migration.atomic) as editor:
                migration.apply(loader.project_state(key, at_end=False), editor)
    connection.close()


def after_start(job: dict[str, Any], is_new: bool) -> None:
    """An app without seeded data has only now created its databases."""
    if is_new and not is_seeded(job):
        plant_in_databases(job)


def is_seeded(job: dict[str, Any]) -> bool:
    return os.path.exists(job["seeded_data"])


def plant_in_databases(job: dict[str, Any]) -> None:
    for plant in job["setup"]["plant"]:
        if "sql" in plant:
            with closing(sqlite3.connect(DATA / plant["database"])) as database:
                database.executescript(plant["sql"].replace("@{canary}", job["canary"]))
