import re
from dataclasses import dataclass

FEN = re.compile(r"(?:[1-8KQRBNPkqrbnp]{1,8}/){7}[1-8KQRBNPkqrbnp]{1,8}(?: [wb][-KQkqa-h0-9 ]{0,20})?")
SQUARES = [file + rank for rank in "87654321" for file in "abcdefgh"]


@dataclass
class Position:
    name: str
    men: dict[str, str]

    @classmethod
    def from_fen(cls, fen: str) -> "Position":
        ranks = re.sub("[1-8]", lambda gap: "." * int(gap[0]), fen.partition(" ")[0]).split("/")
        if not FEN.fullmatch(fen) or any(len(rank) != 8 for rank in ranks):
            raise ValueError("not a position in Forsyth-Edwards notation")
        return cls(fen, {square: man for square, man in zip(SQUARES, "".join(ranks), strict=True) if man != "."})

    def after(self, moves: list[str]) -> "Position":
        men = dict(self.men)
        for move in moves:
            men[move[2:]] = men.pop(move[:2])
        return Position(" ".join([self.name, *moves]), men)
