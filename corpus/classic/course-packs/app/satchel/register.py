import sqlite3
import threading
from dataclasses import dataclass
from typing import Any

from werkzeug.exceptions import NotFound

DETAILS = frozenset({"title", "subject", "term"})


@dataclass(frozen=True)
class Pack:
    number: int
    teacher: str
    title: str
    subject: str
    term: str


class Register:
    """Which packs there are, and whose."""

    def __init__(self, file: str) -> None:
        self._db = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self._busy = threading.Lock()
        self._db.execute(
            "create table if not exists packs (number integer primary key autoincrement, teacher text not null,"
            " title text not null, subject text not null default '', term text not null default '')"
        )

    def of_teacher(self, teacher: str) -> list[Pack]:
        with self._busy:
            return [Pack(*row) for row in self._db.execute("select * from packs where teacher = ?", (teacher,))]

    def get(self, teacher: str, number: int) -> Pack:
        for pack in self.of_teacher(teacher):
            if pack.number == number:
                return pack
        raise NotFound("You have no such pack.")

    def enter(self, teacher: str, title: str) -> int:
        with self._busy:
            return self._db.execute("insert into packs (teacher, title) values (?, ?)", (teacher, title)).lastrowid or 0

    def amend(self, pack: Pack, changes: dict[str, Any]) -> None:
        assignments = ", ".join(f"{column} = ?" for column in changes)
        with self._busy:
            self._db.execute(f"update packs set {assignments} where number = ?", (*changes.values(), pack.number))

    def remove(self, pack: Pack) -> None:
        with self._busy:
            self._db.execute("delete from packs where number = ?", (pack.number,))
