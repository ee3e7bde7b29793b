from dataclasses import dataclass, field

from .position import Position


@dataclass
class Puzzle:
    title: str
    start: Position
    line: list[str]


@dataclass
class Attempt:
    """How far a solver has come. The opponent's replies are among the moves played."""

    played: list[str] = field(default_factory=list)
    slips: int = 0

    def resume(self, puzzle: Puzzle) -> None:
        turns = [puzzle.line[:count] for count in range(0, len(puzzle.line), 2)]
        if self.played not in turns or self.slips not in range(100):
            raise ValueError("the attempt belongs to another puzzle")

    def play(self, puzzle: Puzzle, move: str) -> bool:
        reached = len(self.played)
        if move != puzzle.line[reached]:
            self.slips = min(self.slips + 1, 99)
            return False
        self.played = puzzle.line[: reached + 2]
        return True

    def solves(self, puzzle: Puzzle) -> bool:
        return self.played == puzzle.line
