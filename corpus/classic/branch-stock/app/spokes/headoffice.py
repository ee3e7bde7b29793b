"""What head office knows without asking a shop: the branches and the range."""

import os

from sqlalchemy import URL, create_engine, select, update
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column, sessionmaker

engine = create_engine(URL.create("sqlite", database=os.path.join(os.environ["DATA_DIR"], "range.sqlite3")))
Visit = sessionmaker(engine, expire_on_commit=False)


class Record(MappedAsDataclass, DeclarativeBase):
    pass


class Branch(Record):
    __tablename__ = "branches"

    code: Mapped[str] = mapped_column(primary_key=True)
    address: Mapped[str]
    has_workshop: Mapped[bool]


class Part(Record):
    __tablename__ = "parts"

    sku: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    pence: Mapped[int]
    views: Mapped[int] = mapped_column(default=0)


def stock_up() -> None:
    Record.metadata.create_all(engine)
    with Visit.begin() as office:
        if office.scalar(select(Branch)) is None:
            office.add_all(
                [
                    Branch("harbour", "4 Chandler's Quay", True),
                    Branch("university", "Unit 9, College Arcade", False),
                    Branch("moorside", "The Old Forge, Moor Lane", True),
                    Part("TB-700", "Inner tube, 700 x 28 mm", 599),
                    Part("TB-026", "Inner tube, 26 inch", 549),
                    Part("CH-011", "Chain, 11 speed", 2850),
                    Part("BP-204", "Disc brake pads, sintered", 1675),
                    Part("LT-400", "Front light, 400 lumen", 3200),
                ]
            )


def all_branches() -> list[Branch]:
    with Visit() as office:
        return list(office.scalars(select(Branch).order_by(Branch.code)))


def branch_coded(code: str) -> Branch | None:
    with Visit() as office:
        return office.get(Branch, code)


def parts_named(words: list[str]) -> list[Part]:
    wanted = select(Part).where(*(Part.name.icontains(word, autoescape=True) for word in words))
    with Visit() as office:
        return list(office.scalars(wanted.order_by(Part.views.desc(), Part.name)))


def view_part(sku: str) -> Part | None:
    with Visit.begin() as office:
        office.execute(update(Part).where(Part.sku == sku).values(views=Part.views + 1))
        return office.get(Part, sku)
