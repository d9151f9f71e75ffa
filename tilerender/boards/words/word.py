"""The letters that are asked for."""

from dataclasses import dataclass

from ...scene.typeface import Typeface, printable


@dataclass(frozen=True)
class Word:
    text: str
    typeface: Typeface
    border: float  # The room for tiles round the letters, in ems. It is 0 if there are to be none.
    place: tuple[float, float]  # Down and across a larger board, from 0 to 1. Lines align likewise.
    line_spacing: float | None  # In ems. None sets the lines close.
    letter_spacing: float

    @property
    def name(self) -> str:
        return f'the text "{" ".join(printable(self.text).split())}"'
