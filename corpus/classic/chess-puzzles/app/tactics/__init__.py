"""Positions, puzzles and attempts, with no knowledge of the web."""

from .position import Position
from .puzzle import Attempt, Puzzle

__all__ = ["Attempt", "Position", "Puzzle"]
