import sqlite3

from flask import current_app, g

SCHEMA = """
CREATE TABLE IF NOT EXISTS variety (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    family TEXT NOT NULL,
    sow_month INTEGER NOT NULL,
    packets INTEGER NOT NULL,
    advice TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS wish (
    name TEXT PRIMARY KEY,
    votes INTEGER NOT NULL
);
"""

STARTER_STOCK = [
    ("Painted Lady runner bean", "Legumes", 5, 14, "Give it canes two metres tall."),
    ("Crimson broad bean", "Legumes", 2, 6, "Pinch out the tips once pods set."),
    ("Black Russian tomato", "Nightshades", 3, 9, "Start indoors on a warm sill."),
    ("Nero kale", "Brassicas", 4, 21, "Sweeter after the first frost."),
    ("French Breakfast radish", "Brassicas", 4, 30, "Sow a short row every fortnight."),
    ("Crown Prince squash", "Gourds", 5, 3, "Cure in the sun before storing."),
]

SHELF_ORDERS = {"name": "name", "month": "sow_month, name", "stock": "packets DESC"}


def connection() -> sqlite3.Connection:
    if "database" not in g:
        g.database = sqlite3.connect(current_app.config["DATABASE"])
        g.database.row_factory = sqlite3.Row
    database: sqlite3.Connection = g.database
    return database


def close(error: BaseException | None) -> None:
    if (database := g.pop("database", None)) is not None:
        database.close()


def prepare() -> None:
    with connection() as database:
        database.executescript(SCHEMA)
        database.executemany(
            "INSERT OR IGNORE INTO variety (name, family, sow_month, packets, advice) VALUES (?, ?, ?, ?, ?)",
            STARTER_STOCK,
        )


def shelf(order: str) -> list[sqlite3.Row]:
    columns = SHELF_ORDERS.get(order, "name")
    return connection().execute(f"SELECT * FROM variety ORDER BY {columns}").fetchall()


def variety(number: int) -> sqlite3.Row | None:
    row: sqlite3.Row | None = connection().execute("SELECT * FROM variety WHERE id = ?", (number,)).fetchone()
    return row


def matching(words: str) -> list[sqlite3.Row]:
    query = "SELECT * FROM variety WHERE instr(lower(name || ' ' || family), lower(?)) ORDER BY name"
    return connection().execute(query, (words,)).fetchall()


def sown_in(month: int) -> list[sqlite3.Row]:
    return connection().execute("SELECT * FROM variety WHERE sow_month = ? ORDER BY name", (month,)).fetchall()


def wishes() -> list[sqlite3.Row]:
    return connection().execute("SELECT * FROM wish ORDER BY votes DESC, name LIMIT 50").fetchall()


def add_wish(name: str) -> None:
    with connection() as database:
        database.execute("INSERT INTO wish VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET votes = votes + 1", (name,))
