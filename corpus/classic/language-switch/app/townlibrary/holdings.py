from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Holding(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


orm = SQLAlchemy(model_class=Holding)


class Branch(Holding):
    __tablename__ = "branch"
    name: Mapped[str]
    hours: Mapped[str]
    books: Mapped[list["Book"]] = relationship(back_populates="branch")


class Book(Holding):
    __tablename__ = "book"
    title: Mapped[str]
    copies: Mapped[int]
    branch_id: Mapped[int] = mapped_column(ForeignKey("branch.id"))
    branch: Mapped[Branch] = relationship(back_populates="books")


class Suggestion(Holding):
    __tablename__ = "suggestion"
    title: Mapped[str]


def stock_shelves() -> None:
    orm.create_all()
    if orm.session.scalar(select(Branch)):
        return
    shelves = {
        ("Aberwen Central", "09:00-19:00"): {"Walks on the Estuary": 5, "Bread at Home": 1, "Chwedlau'r Glannau": 3},
        ("Pen-y-bryn", "10:00-16:00"): {"Birds of the Estuary": 2, "Bajki na dobranoc": 22},
    }
    for (name, hours), books in shelves.items():
        orm.session.add(Branch(name=name, hours=hours, books=[Book(title=t, copies=n) for t, n in books.items()]))
    orm.session.commit()
