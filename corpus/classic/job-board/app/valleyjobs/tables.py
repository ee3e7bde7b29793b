import csv
from importlib import resources

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import JSON, ForeignKey, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Record(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


orm = SQLAlchemy(model_class=Record)


class Vacancy(Record):
    __tablename__ = "vacancy"

    title: Mapped[str]
    employer: Mapped[str]
    towns: Mapped[list[str]] = mapped_column(JSON)
    salary: Mapped[int]
    duties: Mapped[str]


class Application(Record):
    """Collected by the job centre, which passes it on to the employer."""

    __tablename__ = "application"

    vacancy_id: Mapped[int] = mapped_column(ForeignKey("vacancy.id"))
    contact: Mapped[str]
    statement: Mapped[str]


def import_vacancies() -> None:
    if orm.session.scalar(select(Vacancy.id)) is not None:
        return
    sheet = resources.files("valleyjobs").joinpath("vacancies.csv").read_text(encoding="utf-8")
    for title, employer, towns, salary, duties in csv.reader(sheet.splitlines()[1:]):
        orm.session.add(
            Vacancy(title=title, employer=employer, towns=towns.split("/"), salary=int(salary), duties=duties)
        )
    orm.session.commit()
