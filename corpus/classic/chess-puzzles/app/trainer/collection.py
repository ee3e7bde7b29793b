import sqlite3
from pathlib import Path
from threading import Lock
from typing import Any

import jsonpickle

from tactics import Position, Puzzle


class Collection:
    def __init__(self, folder: str) -> None:
        self._lock = Lock()
        self._file = sqlite3.connect(Path(folder, "puzzles.db"), check_same_thread=False)
        self._ask(
            "CREATE TABLE IF NOT EXISTS puzzles "
            "(number INTEGER PRIMARY KEY, title TEXT, body TEXT, solved INTEGER DEFAULT 0, clean INTEGER DEFAULT 0)"
        )
        for number, problem in enumerate((Path(__file__).parent / "problems.txt").read_text().splitlines(), 1):
            title, fen, line = problem.split(" | ")
            body = jsonpickle.encode(Puzzle(title, Position.from_fen(fen), line.split()), keys=True)
            self._ask("INSERT OR IGNORE INTO puzzles (number, title, body) VALUES (?, ?, ?)", (number, title, body))

    def _ask(self, sql: str, arguments: tuple[int | str, ...] = ()) -> list[Any]:
        with self._lock, self._file:
            return self._file.execute(sql, arguments).fetchall()

    def contents(self) -> list[tuple[int, str, int, int]]:
        return self._ask("SELECT number, title, solved, clean FROM puzzles ORDER BY number")

    def puzzle(self, number: int) -> Puzzle | None:
        rows = self._ask("SELECT body FROM puzzles WHERE number = ?", (number,))
        return jsonpickle.decode(rows[0][0], keys=True) if rows else None

    def count_solution(self, number: int, clean: bool) -> None:
        self._ask("UPDATE puzzles SET solved = solved + 1, clean = clean + ? WHERE number = ?", (clean, number))
