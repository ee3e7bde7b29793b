from datetime import date

import peewee as pw

books = pw.SqliteDatabase(None, pragmas={"foreign_keys": 1})


class Entry(pw.Model):
    class Meta:
        database = books


class Treat(Entry):
    slug = pw.CharField(primary_key=True)
    title = pw.CharField()
    blurb = pw.TextField()
    guests = pw.IntegerField()
    pence = pw.IntegerField()


class Promotion(Entry):
    code = pw.CharField(primary_key=True)
    percent_off = pw.IntegerField()
    last_day = pw.DateField(null=True)
    quota = pw.IntegerField(null=True)
    sponsor = pw.CharField(default="")


class Voucher(Entry):
    serial = pw.CharField(primary_key=True)
    treat = pw.ForeignKeyField(Treat)
    promotion = pw.ForeignKeyField(Promotion, null=True)
    recipient = pw.CharField()
    greeting = pw.TextField()
    design = pw.CharField()
    pence_due = pw.IntegerField()
    reserved_on = pw.DateField(default=date.today)


def open_books(path: str) -> None:
    books.init(path)
    with books:
        books.create_tables([Treat, Promotion, Voucher])
        if Treat.select().exists():
            return
        for slug, title, blurb, guests, pence in (
            ("dawn-dip", "Dawn dip", "An hour in the pool, then porridge on the terrace.", 1, 1400),
            ("steam-for-two", "Steam for two", "Three hot rooms, the plunge and a pot of tea.", 2, 5200),
            ("family-day", "Family day", "Deckchairs and a changing hut from ten until dusk.", 5, 3800),
            ("summer-pass", "Summer pass", "Every public session from May to September.", 1, 12000),
        ):
            Treat.create(slug=slug, title=title, blurb=blurb, guests=guests, pence=pence)
        Promotion.create(code="FRIENDS10", percent_off=10, sponsor="Friends of the Lido")
        Promotion.create(code="REGATTA", percent_off=25, last_day=date(2024, 8, 31), sponsor="Rowing club")
        Promotion.create(code="RAFFLE-7Q4M", percent_off=50, quota=1, sponsor="School fair")
