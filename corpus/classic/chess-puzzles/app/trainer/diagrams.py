from markupsafe import Markup

from tactics import Position

FIGURINES = dict(zip("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟", strict=True))


def diagram(position: Position) -> Markup:
    rows = ""
    for rank in "87654321":
        men = (FIGURINES.get(position.men.get(file + rank, ""), "") for file in "abcdefgh")
        rows += "<tr>" + "".join(f"<td>{man}</td>" for man in men) + "</tr>"
    return Markup(f'<table class="board" aria-label="{position.name}">{rows}</table>')
