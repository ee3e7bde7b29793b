import json
from datetime import date
from pathlib import Path

from flask_login import UserMixin
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Record(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


orm = SQLAlchemy(model_class=Record)


class Tenant(UserMixin, Record):
    __tablename__ = "tenants"
    account: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    meters: Mapped[list["Meter"]] = relationship()


class Meter(Record):
    __tablename__ = "meters"
    tenant_id: Mapped[int] = mapped_column(ForeignKey("tenants.id"))
    label: Mapped[str]
    unit: Mapped[str]
    readings: Mapped[list["Reading"]] = relationship(order_by="Reading.id")
    reports: Mapped[list["Report"]] = relationship(back_populates="meter")


class Reading(Record):
    __tablename__ = "readings"
    meter_id: Mapped[int] = mapped_column(ForeignKey("meters.id"))
    taken: Mapped[date]
    value: Mapped[int]


class Report(Record):
    __tablename__ = "reports"
    meter_id: Mapped[int] = mapped_column(ForeignKey("meters.id"))
    title: Mapped[str]
    formatter: Mapped[str]
    meter: Mapped[Meter] = relationship(back_populates="reports")


def take_over() -> None:
    orm.create_all()
    if orm.session.get(Tenant, 1):
        return
    for entry in json.loads(Path(__file__).with_name("handover.json").read_bytes()):
        tenant = Tenant(account=entry["account"], password_hash=entry["password_hash"])
        for meter in entry["meters"]:
            readings = [Reading(taken=date.fromisoformat(day), value=n) for day, n in meter["readings"].items()]
            tenant.meters.append(Meter(label=meter["label"], unit=meter["unit"], readings=readings))
        orm.session.add(tenant)
    orm.session.commit()
