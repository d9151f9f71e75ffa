"""A theme applied to a colouring: the literal colours and the stamps."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ..colouring.schemes import Colouring
from ..styling import colours
from ..styling.colours import Colour
from ..styling.theme import Theme
from .fonts import Typeface
from .items import Shape, Stamp
from .paths import Box, circle, joined, rectangle
from .tile_shapes import cell_centre, draw_keylined, draw_tile, outline

_FADE = 0.62  # How far the tiles that are not highlighted recede into the page.


@dataclass(frozen=True, eq=False)
class Look:
    theme: Theme
    colouring: Colouring
    typeface: Typeface
    transparent: bool = False

    @property
    def page(self) -> Colour | None:
        return None if self.transparent else self.theme.background

    @property
    def muted_ink(self) -> Colour:
        return colours.mix(self.theme.ink, self.theme.background, 0.2)

    def fills(self, with_faded: bool = False) -> tuple[Colour, ...]:
        """A different colour for each index, and if asked a faded copy of them all after that."""
        hues, palette = self.colouring.hues, self.theme.palette
        chosen = colours.gradient(palette, hues) if self.colouring.gradient else palette[:hues]
        fills = [shade for hue in chosen for shade in colours.shades(hue, self.colouring.shades)]
        if with_faded:
            fills += [colours.mix(fill, self.theme.background, _FADE) for fill in fills]
        return colours.made_distinct(fills)


@lru_cache(maxsize=32)
def stamps(
    theme: Theme,
    fills: tuple[Colour, ...],
    *,
    highlighting: bool = False,
    numbered: bool = False,
    marked: bool = False,
) -> tuple[Stamp, ...]:
    """Four stamps for each fill, then one for an uncovered cell.

    `numbered` clears the elbow for a number; `marked` dots the cells that act as holes.
    """
    plain = len(fills) // 2 if highlighting else len(fills)
    pale = colours.mix(theme.outline_colour or theme.ink, theme.background, _FADE)
    faded = replace(theme, outline_colour=pale)
    made = []
    for index, fill in enumerate(fills):
        draw = draw_keylined if colours.blends(fills[index % plain], theme.behind) else draw_tile
        for notch in range(4):
            corners = tuple(corner for corner in range(4) if corner != notch)
            elbow = cell_centre(3 - notch)
            shapes = list(draw(theme if index < plain else faded, notch, fill, index % plain))
            if highlighting and index < plain:
                shapes.append(Shape(outline(theme, notch, 0.035), theme.ink, 0.07))
            if numbered and theme.shape not in ("solid", "bevelled"):
                shapes.append(Shape(circle(*elbow, 0.38), fill))
            if marked:
                ink = colours.readable_on(fill if theme.shape != "contour" else theme.behind)
                dots = [cell_centre(c) for c in corners if not numbered or c != 3 - notch]
                shapes.append(Shape(joined(circle(*dot, 0.15) for dot in dots), ink))
                if numbered:
                    shapes.append(Shape(circle(*elbow, 0.34), colours.readable_on(fill), 0.04))
            made.append(Stamp(tuple(shapes), corners))
    return (*made, _blank(theme))


def _blank(theme: Theme) -> Stamp:
    cell = Box(0, 0, 1, 1)
    shapes = [Shape(rectangle(cell.grown(-0.02)), colours.mix(theme.background, theme.ink, 0.08))]
    if theme.ground:  # Its strong lines round every cell would drown the cuts between blocks.
        shapes.insert(0, Shape(rectangle(cell), colours.mix(theme.background, theme.ink, 0.2)))
    return Stamp(tuple(shapes), (0,))
