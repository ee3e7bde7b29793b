import os
from pathlib import Path

import peewee
from flask_login import UserMixin

PREMISES = Path(os.environ["DATA_DIR"])
ledger = peewee.SqliteDatabase(str(PREMISES / "club.sqlite3"), pragmas={"foreign_keys": 1})


class Member(UserMixin, peewee.Model):
    id = peewee.AutoField()
    handle = peewee.CharField(unique=True)
    passphrase_hash = peewee.CharField()


class Photo(peewee.Model):
    id = peewee.AutoField()
    member = peewee.ForeignKeyField(Member)
    token = peewee.CharField(unique=True)
    original_name = peewee.CharField()
    media_type = peewee.CharField()
    caption = peewee.CharField(default="")
    filed_as = peewee.CharField(default="")


def open_ledger() -> None:
    ledger.bind([Member, Photo])
    with ledger:
        ledger.create_tables([Member, Photo])
        for line in Path(__file__).with_name("founders.txt").read_text().splitlines():
            handle, passphrase_hash = line.split()
            Member.get_or_create(handle=handle, defaults={"passphrase_hash": passphrase_hash})
