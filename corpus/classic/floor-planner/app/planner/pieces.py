from dataclasses import dataclass, field
from itertools import combinations


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def is_label(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text) <= 120 and text.isprintable()


@dataclass
class Area:
    name: str
    x: int
    y: int
    width: int
    depth: int

    def __post_init__(self) -> None:
        lengths = (self.x, self.y, self.width, self.depth)
        require(is_label(self.name), "a name is one short line")
        require(all(type(length) is int and 0 <= length <= 10_000 for length in lengths), "lengths are 0 to 10000")

    def overlaps(self, other: "Area") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.depth and other.y < self.y + self.depth


class Furniture(Area):
    pass


class DoorSwing(Area):
    pass


@dataclass
class Room(Area):
    """The places of its contents are measured from the room's own corner."""

    contents: list[Area] = field(default_factory=list)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(isinstance(self.contents, list) and len(self.contents) <= 40, "a room holds up to 40 things")
        require(
            all(isinstance(thing, Furniture | DoorSwing) for thing in self.contents), "rooms hold furniture and doors"
        )

    def clashes(self) -> list[str]:
        outside = [t for t in self.contents if t.x + t.width > self.width or t.y + t.depth > self.depth]
        pairs = [(one, other) for one, other in combinations(self.contents, 2) if one.overlaps(other)]
        return [f"{thing.name} goes through a wall" for thing in outside] + [
            f"{one.name} is in the way of {other.name}" for one, other in pairs
        ]


@dataclass
class Plan:
    name: str
    rooms: list[Room]

    def __post_init__(self) -> None:
        require(is_label(self.name), "a name is one short line")
        require(isinstance(self.rooms, list) and len(self.rooms) <= 20, "a plan has up to 20 rooms")
        require(all(isinstance(room, Room) for room in self.rooms), "a plan is made of rooms")

    def survey(self) -> dict[str, object]:
        return {
            "name": self.name,
            "square_metres": sum(room.width * room.depth for room in self.rooms) / 10_000,
            "clashes": [f"{room.name}: {clash}" for room in self.rooms for clash in room.clashes()],
        }
