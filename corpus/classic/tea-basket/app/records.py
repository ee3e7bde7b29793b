from dataclasses import dataclass


@dataclass(frozen=True)
class Tea:
    code: str
    name: str
    kind: str
    pence: int
    celsius: int
    minutes: int
    taste: str


@dataclass(frozen=True)
class Line:
    code: str
    name: str
    pence: int
    pouches: int

    @property
    def amount(self) -> int:
        return self.pence * self.pouches


@dataclass(frozen=True)
class Order:
    reference: str
    collector: str
    lines: list[Line]
