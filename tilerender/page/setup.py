"""What is fixed about a page, and its bleed and crop marks."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..base.errors import InputError
from ..draw.items import Rules
from ..draw.scene import Page
from ..geometry.paths import Box


class Sides(NamedTuple):
    top: float
    right: float
    bottom: float
    left: float


@dataclass(frozen=True, repr=False)
class PageSetup:
    """In pixels. The layout chooses whatever is None."""

    paper: tuple[float, float] | None = None
    cell: float | None = None
    margin: Sides | None = None
    bleed: float = 0.0
    crop_marks: bool = False
    fill: bool = False
    dpi: float = 96.0
    physical: bool = False  # The size on paper is meant, not the size in pixels.
    preferred_side: int = 1024  # Of the picture, where neither paper nor cell is given.
    preferred_cell: float = 0.0  # The least that its labels need, likewise.
    smallest_cell: float = 8  # Worth a picture of up to four times the preferred side.
    width: float | None = None  # Of a figure whose height follows from what it holds.
    # Of a page that is filled: whole cells stop at the margins; cell 0,0 lies at its top left.
    bordered: bool = False
    anchored: bool = False
    resizable: bool = False  # Nobody asked for its pixels, so a video may take its usual size.
    sized_by: tuple[str, float] | None = None  # The option that settles its pixels, and its value.

    @property
    def inked_aspect(self) -> float:
        """Width to height, of the paper with its bleed."""
        assert self.paper
        return (self.paper[0] + 2 * self.bleed) / (self.paper[1] + 2 * self.bleed)

    def inside_margins(self, share: float) -> Box:
        """By default they are that share of the paper's shorter side."""
        assert self.paper
        top, right, bottom, left = self.margin or (share * min(self.paper),) * 4
        inner = Box(left, top, self.paper[0] - left - right, self.paper[1] - top - bottom)
        if min(inner.width, inner.height) < 1:
            raise InputError("the margins leave no room on this paper; use smaller ones")
        return inner

    def count_cells_inside(self, cell: float) -> tuple[int, int]:
        """Returns the rows and the columns that fit within the margins."""
        inner = self.inside_margins(0)
        rows, cols = (int(side / cell + 1e-6) for side in (inner.height, inner.width))
        if not (rows and cols):
            raise InputError("no cell fits within the margins; use smaller margins or cells")
        return rows, cols


def for_print(trimmed: Page, setup: PageSetup) -> Page:
    millimetre, bleed = setup.dpi / 25.4, setup.bleed
    clear = max(bleed, 2 * millimetre)  # Crop marks keep out of the bleed.
    border = clear + 7 * millimetre if setup.crop_marks else bleed
    trim = Box(border, border, trimmed.width, trimmed.height)
    width, height = trim.grown(border)[2:]
    items = tuple(item.placed(1, border, border) for item in trimmed.items)
    if setup.crop_marks:
        slug, length, hair = border - bleed, 5 * millimetre, 0.25 * setup.dpi / 72
        blank = [Box(0, y, width, slug + 1) for y in (-1, height - slug)]
        blank += [Box(x, 0, slug + 1, height) for x in (-1, width - slug)]
        near, marks = border - clear - length, []
        for x, beyond_x in ((border, near), (width - border, width - border + clear)):
            for y, beyond_y in ((border, near), (height - border, height - border + clear)):
                marks.append(Box(beyond_x, y - hair / 2, length, hair))
                marks.append(Box(x - hair / 2, beyond_y, hair, length))
        items += Rules(tuple(blank), "#ffffff"), Rules(tuple(marks), "#000000")
    return replace(
        trimmed, width=width, height=height, items=items, trim=trim, bleed=trim.grown(bleed)
    )
