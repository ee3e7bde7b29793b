"""Just enough of a query builder for the league's lists."""

import re
import sqlite3

COLUMN = re.compile(r"[a-z][a-z_]*")


class UnknownColumn(LookupError):
    pass


class Select:
    def __init__(self, source: str, *columns: str) -> None:
        self.source = source
        self.columns = columns
        self.conditions: list[str] = []
        self.values: dict[str, str | int] = {"most": 200}
        self.ordering: list[str] = []

    def where(self, condition: str, **values: str | int) -> "Select":
        self.conditions.append(f"({condition})")
        self.values.update(values)
        return self

    def order_by(self, column: str, descending: bool = True) -> "Select":
        if not COLUMN.match(column):
            raise UnknownColumn(column)
        self.ordering.append(f"{column} {'DESC' if descending else 'ASC'}")
        return self

    def limit(self, most: int) -> "Select":
        self.values["most"] = most
        return self

    def run(self, link: sqlite3.Connection) -> list[sqlite3.Row]:
        """Every row comes with its place. Rows that are level share one."""
        window = f"ORDER BY {', '.join(self.ordering)}" if self.ordering else ""
        statement = (
            f"SELECT rank() OVER ({window}) AS place, {', '.join(self.columns)} FROM {self.source}"
            f" WHERE {' AND '.join(self.conditions) or 'TRUE'} ORDER BY place LIMIT :most"
        )
        try:
            return link.execute(statement, self.values).fetchall()
        except sqlite3.OperationalError as error:
            raise UnknownColumn(window) from error
