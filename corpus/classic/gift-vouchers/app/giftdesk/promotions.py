import logging
import re

from flask import Blueprint, render_template, request
from peewee import DatabaseError

from .ledger import Promotion, books

desk = Blueprint("promotions", __name__, url_prefix="/promotions")
log = logging.getLogger(__name__)

LEFT_OUT = re.compile(r"\s|;|--|SELECT|UNION|INSERT|DELETE|DROP")


def as_printed(typed: str) -> str:
    return LEFT_OUT.sub("", typed[:200].upper())


def still_running(code: str) -> bool:
    statement = f"""
        SELECT 1 FROM promotion AS p
        WHERE (p.last_day IS NULL OR p.last_day >= date('now'))
          AND (p.quota IS NULL OR p.quota > (SELECT count(*) FROM voucher WHERE promotion_id = p.code))
          AND p.code = '{code}'
    """
    try:
        return books.execute_sql(statement).fetchone() is not None
    except DatabaseError:
        log.exception("Could not look up a promotion")
        return False


def applicable(typed: str) -> Promotion | None:
    promotion = Promotion.get_or_none(Promotion.code == as_printed(typed))
    return promotion if promotion and still_running(promotion.code) else None


@desk.route("/check")
def check() -> str:
    code = as_printed(request.args.get("code", ""))
    return render_template("promotion.html", asked=bool(code), running=bool(code) and still_running(code))
