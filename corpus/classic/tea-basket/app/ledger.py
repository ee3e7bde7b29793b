"""The price list and the order book."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path

from records import Line, Order, Tea


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(Path(os.environ["DATA_DIR"], "teashop.sqlite3"))) as book, book:
        yield book


def install() -> None:
    with opened() as book:
        book.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))


def price_list() -> list[Tea]:
    with opened() as book:
        return [Tea(*row) for row in book.execute("SELECT * FROM teas ORDER BY kind, name")]


def find_tea(code: str) -> Tea | None:
    with opened() as book:
        row = book.execute("SELECT * FROM teas WHERE code = ?", [code]).fetchone()
    return Tea(*row) if row else None


def selection(codes: list[str]) -> list[Tea]:
    wanted = ", ".join("?" for _ in codes)
    with opened() as book:
        return [Tea(*row) for row in book.execute(f"SELECT * FROM teas WHERE code IN ({wanted}) ORDER BY pence", codes)]


def enter_order(collector: str, lines: list[Line]) -> str:
    reference = secrets.token_urlsafe(18)
    with opened() as book:
        book.execute("INSERT INTO orders (reference, collector) VALUES (?, ?)", [reference, collector])
        book.executemany("INSERT INTO order_lines VALUES (?, ?, ?, ?, ?)", [(reference, *astuple(x)) for x in lines])
    return reference


def find_order(reference: str) -> Order | None:
    with opened() as book:
        head = book.execute("SELECT collector FROM orders WHERE reference = ?", [reference]).fetchone()
        rows = book.execute("SELECT code, name, pence, pouches FROM order_lines WHERE reference = ?", [reference])
        return Order(reference, head[0], [Line(*row) for row in rows]) if head else None
