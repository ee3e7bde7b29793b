from datetime import date
from pathlib import Path

import peewee
from flask_login import UserMixin

db = peewee.SqliteDatabase(None, pragmas={"foreign_keys": 1})


class Member(UserMixin, peewee.Model):
    id = peewee.AutoField()
    handle = peewee.CharField(unique=True)
    digest = peewee.CharField()


class Firing(peewee.Model):
    id = peewee.AutoField()
    member = peewee.ForeignKeyField(Member)
    day = peewee.DateField(default=date.today)
    kiln = peewee.CharField()
    peak = peewee.IntegerField()
    notes = peewee.TextField()


class Alert(peewee.Model):
    id = peewee.AutoField()
    member = peewee.ForeignKeyField(Member)
    kiln = peewee.CharField()
    address = peewee.CharField()


def set_up(path: str) -> None:
    db.init(path)
    db.bind([Member, Firing, Alert])
    with db:
        db.create_tables([Member, Firing, Alert])
        if not Member.select().exists():
            for line in Path(__file__).with_name("roll.txt").read_text().splitlines():
                handle, digest = line.split()
                member = Member.create(handle=handle, digest=digest)
            Firing.create(member=member, kiln="Top loader", peak=1000, notes="Bisque. Left the bung out until **600**.")


def release(error: BaseException | None) -> None:
    db.close()
