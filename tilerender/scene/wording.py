"""What a page says, and the sizes of its type. Lengths are in pixels."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .logo_row import weigh_logo
from .page import Group
from .typeface import Typeface

TITLE_LEAD = 1.5  # A title stays this many times as large as the small text.
_SMALL_SHARE = 0.31  # Of the title's size.
_LOGO_SHARE = 0.9  # A square logo's height, likewise.


class TypeSizes(NamedTuple):
    title: float
    subtitle: float
    small: float
    legend: float
    logo: float  # The height of a square one.


@dataclass(frozen=True, repr=False)
class Words:
    """The layout chooses whatever is None."""

    title: str = ""
    caption: str = ""
    legend: bool = False
    logos: tuple[Group, ...] = ()
    at: str | None = None  # A side or a corner.
    title_size: float | None = None
    title_typeface: Typeface | None = None
    subtitle: str = ""
    text_size: float | None = None  # Of all small text, the picture's too.
    logo_size: float | None = None  # The height of the tallest.
    least_text_size: float = 0.0  # What the caption needs to be legible on this page.
    tight: bool = False  # Logos keep close to the text, not to the far end of the room.

    def __bool__(self) -> bool:
        return self.has_text or bool(self.logos)

    @property
    def has_text(self) -> bool:
        return bool(self.title or self.subtitle) or self.has_small_text

    @property
    def has_small_text(self) -> bool:
        return bool(self.caption or self.legend)

    @property
    def side(self) -> str | None:
        return self.at and self.at.partition("-")[0]

    @property
    def to_the_right(self) -> bool:
        return bool(self.at and self.at.endswith("right"))

    @property
    def held_size(self) -> float:
        """The size that the small text keeps while the title shrinks, or 0."""
        if self.text_size and (self.has_small_text or self.subtitle):  # A subtitle follows it.
            return self.text_size
        least = min(self.least_text_size, (self.title_size or math.inf) / TITLE_LEAD)
        return least if self.has_small_text else 0.0

    @property
    def title_rise(self) -> float:
        """A title grows by this factor to leave a subtitle a step of its own."""
        return 1.38 if self.subtitle else 1

    @property
    def is_sized(self) -> bool:
        """Whether a size is asked for, so that the picture should give way to the words."""
        return bool(self.title_size or self.held_size or (self.logos and self.logo_size))

    def choose_title_size(self, usual: float) -> float:
        """Returns the size to try first. Large small text needs a larger title."""
        return self.title_size or max(usual * self.title_rise, 2.2 * self.held_size)

    def scale_type(self, title: float, first: float) -> TypeSizes:
        """Returns the sizes that go with a title which has shrunk to this from its `first` size.

        Sizes that were asked for hold out, and shrink only once the title has shrunk far.
        """
        held = min(self.held_size, title * max(1 / TITLE_LEAD, self.held_size / first))
        small = (
            held if held and self.text_size else max(held, _SMALL_SHARE * title / self.title_rise)
        )
        logo = _LOGO_SHARE * title / self.title_rise
        if self.logos and self.logo_size:
            logo = self.logo_size / max(map(weigh_logo, self.logos)) * min(1, 2 * title / first)
        subtitle = title**0.44 * small**0.56  # A little nearer to the small text, by ratio.
        return TypeSizes(title, subtitle, small, max(held, 0.85 * small), logo)
