"""Surrounds a finished page with its bleed and crop marks."""

from dataclasses import replace
from itertools import product

from .items import Rules
from .page import Page
from .paths import Box


def for_print(trimmed: Page, bleed: float, crop_marks: bool, dpi: float) -> Page:
    millimetre = dpi / 25.4
    clear = max(bleed, 2 * millimetre)  # Crop marks keep out of the bleed.
    border = clear + 7 * millimetre if crop_marks else bleed
    trim = Box(border, border, trimmed.width, trimmed.height)
    width, height = trim.grown(border)[2:]
    items = tuple(item.placed(1, border, border) for item in trimmed.items)
    if crop_marks:
        slug, length, hair = border - bleed, 5 * millimetre, 0.25 * dpi / 72
        blank = [Box(0, y, width, slug + 1) for y in (-1, height - slug)]
        blank += [Box(x, 0, slug + 1, height) for x in (-1, width - slug)]
        # For each direction: the two cuts, each with where the marks beyond it begin.
        cuts = (
            ((border, border - clear - length), (side - border, side - border + clear))
            for side in (width, height)
        )
        marks = []
        for (x, beyond_x), (y, beyond_y) in product(*cuts):
            marks.append(Box(beyond_x, y - hair / 2, length, hair))
            marks.append(Box(x - hair / 2, beyond_y, hair, length))
        items += Rules(tuple(blank), "#ffffff"), Rules(tuple(marks), "#000000")
    return replace(
        trimmed, width=width, height=height, items=items, trim=trim, bleed=trim.grown(bleed)
    )
