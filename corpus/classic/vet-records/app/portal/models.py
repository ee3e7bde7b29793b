import json
from importlib.resources import files

from flask_login import UserMixin
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ForeignKey, insert, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Record(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


db = SQLAlchemy(model_class=Record)


class Account(UserMixin, Record):
    """A login for a household, which reception knows by its client number."""

    __tablename__ = "account"
    email: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    client_number: Mapped[int]
    phone: Mapped[str]
    address: Mapped[str]


class Pet(Record):
    __tablename__ = "pet"
    client_number: Mapped[int] = mapped_column(index=True)
    name: Mapped[str]
    breed: Mapped[str]
    visits: Mapped[list["Visit"]] = relationship(order_by="Visit.seen_on.desc()")
    prescriptions: Mapped[list["Prescription"]] = relationship()


class Visit(Record):
    __tablename__ = "visit"
    pet_id: Mapped[int] = mapped_column(ForeignKey("pet.id"))
    seen_on: Mapped[str]
    reason: Mapped[str]
    notes: Mapped[str]


class Prescription(Record):
    __tablename__ = "prescription"
    pet_id: Mapped[int] = mapped_column(ForeignKey("pet.id"))
    medicine: Mapped[str]
    directions: Mapped[str]
    repeat_requested: Mapped[bool] = mapped_column(default=False)


def import_practice_records() -> None:
    if db.session.scalar(select(Account).limit(1)) is None:
        tables = json.loads(files("portal").joinpath("practice.json").read_text(encoding="utf-8"))
        for model in (Account, Pet, Visit, Prescription):
            db.session.execute(insert(model), tables[model.__tablename__])
        db.session.commit()
