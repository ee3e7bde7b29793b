import json
from datetime import date, timedelta

from flask import current_app
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Table(DeclarativeBase):
    pass


db = SQLAlchemy(model_class=Table)


class Shop(Table):
    __tablename__ = "shops"

    slug: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    domain: Mapped[str]
    commission_account: Mapped[str]
    visitors_sent: Mapped[int] = mapped_column(default=0)
    coupons: Mapped[list["Coupon"]] = relationship(back_populates="shop")


class Coupon(Table):
    __tablename__ = "coupons"

    code: Mapped[str] = mapped_column(primary_key=True)
    shop_slug: Mapped[str] = mapped_column(ForeignKey("shops.slug"))
    offer: Mapped[str]
    page: Mapped[str]
    last_day: Mapped[date]
    worked: Mapped[int] = mapped_column(default=0)
    shop: Mapped[Shop] = relationship(back_populates="coupons")


def stock_up() -> None:
    db.create_all()
    if db.session.query(Shop).count():
        return
    with current_app.open_resource("launch.json") as launch:
        for shop in json.load(launch):
            coupons = [
                Coupon(code=code, offer=offer, page=page, last_day=date.today() + timedelta(days))
                for code, offer, page, days in shop.pop("coupons")
            ]
            db.session.add(Shop(**shop, coupons=coupons))
    db.session.commit()
