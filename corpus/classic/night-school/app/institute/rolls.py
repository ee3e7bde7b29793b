import json
import secrets
from pathlib import Path
from typing import Any

from flask_login import UserMixin
from peewee import AutoField, BooleanField, ForeignKeyField, IntegerField, Model, SqliteDatabase, TextField

EVENINGS = ["Monday", "Tuesday", "Wednesday", "Thursday"]

db = SqliteDatabase(None, pragmas={"foreign_keys": 1})


class Roll(Model):
    id = AutoField()

    class Meta:
        database = db


class Person(UserMixin, Roll):
    handle = TextField(unique=True)
    digest = TextField()
    phone = TextField()
    is_tutor = BooleanField(default=False)


class Course(Roll):
    title = TextField()
    evening = IntegerField()
    places = IntegerField()
    notice = TextField(default="")


class Enrolment(Roll):
    student = ForeignKeyField(Person)
    course = ForeignKeyField(Course)
    result = TextField(default="attending")
    certificate = TextField(default=lambda: secrets.token_hex(6))

    class Meta:
        indexes = ((("student", "course"), True),)


def start_term(file: Path) -> None:
    db.init(str(file))
    with db:
        db.create_tables([Person, Course, Enrolment])
        if not Person.select().exists():
            intake = json.loads(Path(__file__).with_name("intake.json").read_text(encoding="utf-8"))
            Person.insert_many(intake["people"]).execute()
            Course.insert_many(intake["courses"]).execute()
            Enrolment.insert_many(intake["enrolments"]).execute()


def put_back(error: BaseException | None) -> None:
    db.close()


def vacancies(evening: str) -> list[Any]:
    night = EVENINGS.index(evening) if evening in EVENINGS else "evening"
    taken = "SELECT count(*) FROM enrolment WHERE course_id = course.id"
    return list(Course.raw(f"SELECT *, places - ({taken}) AS free FROM course WHERE evening = {night} ORDER BY id"))
