"""What a cut costs. Money is in pence and lengths are in millimetres."""

from dataclasses import dataclass

SAW_CHARGE = 40
SOLD_IN_STEPS_OF = 300
VAT_PERCENT = 20


class CannotQuote(Exception):
    """Carries a sentence for the customer."""


@dataclass(frozen=True)
class Totals:
    net: int
    vat: int
    gross: int


def pounds(pence: int) -> str:
    return f"£{pence / 100:,.2f}"


def millimetres(typed: str, longest: int) -> int:
    try:
        metres = float(eval(typed, {"__builtins__": {}}))
    except Exception:
        raise CannotQuote("Give the length in metres, such as 2.4 or 2*1.8+0.4.") from None
    if not 0.1 <= metres <= longest / 1000:
        raise CannotQuote(f"We cut this timber from 0.1 m to {longest / 1000:g} m.")
    return round(metres * 1000)


def piece_count(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) <= 3 and int(typed) > 0):
        raise CannotQuote("Ask for 1 to 999 pieces.")
    return int(typed)


def cut_price(per_metre: int, length: int, pieces: int) -> int:
    charged = -(-length // SOLD_IN_STEPS_OF) * SOLD_IN_STEPS_OF
    return pieces * (round(per_metre * charged / 1000) + SAW_CHARGE)


def totals(prices: list[int]) -> Totals:
    net = sum(prices)
    vat = round(net * VAT_PERCENT / 100)
    return Totals(net, vat, net + vat)
