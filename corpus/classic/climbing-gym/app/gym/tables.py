import json
from datetime import date
from pathlib import Path

import peewee

database = peewee.SqliteDatabase(None)


class Table(peewee.Model):
    id = peewee.AutoField()

    class Meta:
        database = database


class Role(Table):
    name = peewee.TextField(unique=True)
    title = peewee.TextField()


class Member(Table):
    email = peewee.TextField(unique=True)
    password_hash = peewee.TextField()
    role = peewee.ForeignKeyField(Role, field=Role.name)
    covering_until = peewee.DateField(null=True)
    joined = peewee.DateField(default=date.today)
    nickname = peewee.TextField()
    about = peewee.TextField(default="")
    emergency_contact = peewee.TextField(default="")

    def current_role(self) -> Role:
        """Volunteers count as staff for as long as they cover the desk."""
        if isinstance(self.covering_until, date) and self.covering_until >= date.today():
            return Role.get(name="staff")
        return self.role


class Token(Table):
    digest = peewee.TextField(unique=True)
    member = peewee.ForeignKeyField(Member)
    expires = peewee.FloatField()


class Climb(Table):
    name = peewee.TextField()
    wall = peewee.TextField()
    grade = peewee.TextField()
    colour = peewee.TextField()
    is_open = peewee.BooleanField()


class Ascent(Table):
    member = peewee.ForeignKeyField(Member)
    climb = peewee.ForeignKeyField(Climb)
    style = peewee.TextField(default="")
    notes = peewee.TextField(default="")


class Incident(Table):
    summary = peewee.TextField()


def set_up(folder: Path) -> None:
    database.init(str(folder / "gym.db"), pragmas={"foreign_keys": 1})
    with database:
        database.create_tables([Role, Member, Token, Climb, Ascent, Incident])
        if not Role.select().exists():
            opening = json.loads(Path(__file__).with_name("opening.json").read_text(encoding="utf-8"))
            for table in (Role, Member, Climb, Ascent, Incident):
                table.insert_many(opening[table.__name__.lower()]).execute()
