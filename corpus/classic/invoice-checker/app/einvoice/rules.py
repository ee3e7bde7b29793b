"""Holds an invoice against the published rules."""

import re

from sqlalchemy import RowMapping

from . import tables
from .invoice import Invoice


def facts_about(invoice: Invoice) -> dict[str, object]:
    home = tables.entry(tables.country, invoice.country)
    return {
        "number": invoice.number,
        "supplier": invoice.supplier,
        "currency_listed": tables.entry(tables.currency, invoice.currency) is not None,
        "vat_id_fits": home is not None and re.fullmatch(home["vat_format"], invoice.vat_id) is not None,
        "line_count": len(invoice.lines),
        "line_total": sum(invoice.lines),
        **invoice.totals,
    }


def holds(rule: RowMapping, facts: dict[str, object]) -> bool:
    return bool(eval(rule["formula"], {"__builtins__": {}}, facts))


def broken_by(invoice: Invoice) -> list[RowMapping]:
    facts = facts_about(invoice)
    return [rule for rule in tables.entries(tables.rule) if not holds(rule, facts)]
