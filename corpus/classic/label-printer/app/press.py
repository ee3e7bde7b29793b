"""Whole sheets and lid stickers, as text for a line printer."""

import subprocess
import textwrap

from mako.template import Template

SHEET_WIDTH = 96


def sheet(lines: list[str], copies: int, across: int) -> str:
    width = SHEET_WIDTH // across - 2
    label = [piece for line in lines for piece in textwrap.wrap(line, width)] + ["- " * (width // 2)]
    rows = -(-copies // across)
    laid_out = subprocess.run(
        f"pr -t -{across} -w {SHEET_WIDTH} -l {rows * len(label)} | expand",
        shell=True,
        input="\n".join(label * rows * across).encode(),
        capture_output=True,
        timeout=5,
    )
    return laid_out.stdout.decode(errors="replace")


def lid_stickers(name: str, jars: int, numbered: bool) -> str:
    sticker = "( ${name}, jar ${jar} of ${jars} )" if numbered else "( ${name} )"
    source = "% for jar in range(1, jars + 1):\n" + sticker + "\n% endfor\n"
    return Template(source).render(name=name, jars=jars)
