"""Sentences that the pages build from counts."""

from markupsafe import Markup


def stock_level(packets: int) -> Markup:
    if packets < 5:
        return Markup(f"<strong>Only {packets:d} left</strong>")
    return Markup(f"{packets:d} packets")


def result_summary(found: int, words: str) -> Markup:
    amount = {0: "Nothing matches", 1: "One variety matches"}.get(found, f"{found} varieties match")
    return Markup(f"{amount} <em>{words}</em>")
