"""A length in a real unit, which is kept so that sizes can be given back in it."""

from typing import NamedTuple

PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0}


class Measure(NamedTuple):
    amount: float
    unit: str

    @property
    def inches(self) -> float:
        return self.amount / PER_INCH[self.unit]
