from datetime import date, timedelta
from os import environ

import peewee

database = peewee.SqliteDatabase(f"{environ['DATA_DIR']}/register.db", pragmas={"foreign_keys": 1})

DEPOTS = {"central": "Central Interchange", "mill": "Mill Lane depot", "sands": "North Sands terminus"}
KINDS = ["bags", "clothing", "keys", "toys", "other"]


class Entry(peewee.Model):
    id = peewee.AutoField()
    entered = peewee.DateField(default=date.today)


class Item(Entry):
    name = peewee.CharField()
    kind = peewee.CharField(index=True)
    depot = peewee.CharField()
    description = peewee.TextField()


class Claim(Entry):
    item = peewee.ForeignKeyField(Item)
    telephone = peewee.CharField()
    marks = peewee.TextField()


def open_register() -> None:
    database.bind([Item, Claim])
    with database:
        database.create_tables([Item, Claim])
        if Item.select().exists():
            return
        for days, name, kind, depot, description in [
            (9, "Green umbrella", "other", "central", "Wooden handle.\nOne rib is bent."),
            (4, "Three keys on a cork float", "keys", "sands", "Under a seat on route 2.\n\nOne is a bicycle key."),
            (1, "Knitted rabbit", "toys", "mill", "Grey, with a green scarf.\nMuch loved, by the look of it."),
        ]:
            Item.create(
                entered=date.today() - timedelta(days), name=name, kind=kind, depot=depot, description=description
            )
