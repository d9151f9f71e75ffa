"""A grid of characters, its colours, and the screen that shows it.

A grid is an array of strings. Each has the width of its column, and may start with a colour.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...colours.lab import clip_to_rgb, is_light, to_lab
from ...colours.rule import choose_apart
from ...draw.board import Board
from ...draw.typeface import printable
from ...tiling.adjacency import distinct_pairs
from ...tiling.tiles import Array

RESET = "\x1b[0m"
_NARROW = re.compile("[ -~·─-▓]*")  # All that the styles draw with.

# As xterm shows them. Users change the first 16, so a terminal with more is sent only the rest.
_CUBE = product((0, 95, 135, 175, 215, 255), repeat=3)
_OF_256 = np.array([*_CUBE, *((grey,) * 3 for grey in range(8, 240, 10))], np.uint8)
# Black and bright white are left out, since one of them is the background.
_HUES = np.array(list(product((0, 1), repeat=3)))[1:-1, ::-1]
_OF_16 = np.vstack([205 * _HUES, [229] * 3, [127] * 3, 255 * _HUES]).astype(np.uint8)
_CODES_OF_16 = (*range(31, 38), *range(90, 97))


class Screen(NamedTuple):
    """Where text is shown, and how. By default it is a file, which has no size."""

    style: str
    columns: int = 0
    lines: int = 0
    colours: int = 2**24
    unicode: bool = True
    zoom: int = 1  # 1 gives a style's usual cells, and 0 the smallest that hold their marks.

    @property
    def is_walled(self) -> bool:
        return self.style in ("ascii", "box")


class Colours(NamedTuple):
    """Each cell's index, and the codes for each index. The board's own colours come first."""

    grid: Array
    ink: Array  # Characters take the colour.
    back: Array  # Their background does.
    legible: Array  # Characters are black or white, whichever shows on it.


def join_rows(grid: Iterable[Array], ending: str = "") -> Iterator[str]:
    return ("".join(row.tolist()) + ending for row in grid)


def measure(text: str) -> int:
    """Returns how many columns it takes."""
    if _NARROW.fullmatch(text := re.sub("\x1b.*?m", "", text)):
        return len(text)
    import wcwidth  # It takes longer to load than a board to draw.

    return wcwidth.width(text)


def pad(text: str, width: int, align: float = 0, filler: str = " ") -> str:
    spare = width - measure(text)
    return filler * int(align * spare) + text + filler * (spare - int(align * spare))


def on_one_line(text: str) -> str:
    """Makes a user's name or label safe to print."""
    return printable(text).replace("\n", " ")


def choose_colours(board: Board, count: int) -> Colours:
    if count == 16:  # They are all so vivid that a muted colour is nearest to grey.
        vivid = to_lab(clip_to_rgb(to_lab(board.rgb) * (1, 4, 4)))
        rgb, codes = _OF_16, [(f"{n}", f"{n + 10}") for n in _CODES_OF_16]
        chosen, grid = match_colours(board, vivid, to_lab(rgb), least=30)
    elif count == 256:
        rgb, codes = _OF_256, [(f"38;5;{n}", f"48;5;{n}") for n in range(16, 256)]
        chosen, grid = match_colours(board, to_lab(board.rgb), to_lab(rgb), least=3)
    else:
        rgb, (tiles, rows) = board.rgb, board.laid()
        codes = [(f"38;2;{r};{g};{b}", f"48;2;{r};{g};{b}") for r, g, b in rgb.tolist()]
        chosen, grid = np.arange(len(rgb)), tiles.on_grid(rows.astype(np.int32), board.window, 0)
    ink, back = np.array([(f"\x1b[{ink}m", f"\x1b[{back}m") for ink, back in codes], object)[
        chosen
    ].T
    return Colours(grid, ink, back, np.where(is_light(rgb[chosen]), "\x1b[30m", "\x1b[97m"))


def match_colours(board: Board, wanted: Array, palette: Array, least: float) -> tuple[Array, Array]:
    """Returns a row of the palette for each of the board's colours and perhaps more, and a grid of
    indices into those. Neighbours differ by `least`, or else by as much as they can.

    The colours that are `wanted`, and the palette's, are points in any one space.
    """
    # Tiles that are yet to be laid count too, so that no colour changes from step to step.
    selection = replace(board.selection, above_level=0, first=None)
    tiles, rows = replace(board, selection=selection).laid()
    if len(palette) / 2 < len(wanted) < len(tiles):  # They may all meet, so each tile is by itself.
        wanted, rows = np.vstack([wanted, wanted[rows]]), len(wanted) + np.arange(len(tiles))
    grid = tiles.on_grid(rows.astype(np.int32), board.window, -1)
    pairs = np.vstack([np.stack([g[1:], g[:-1]], -1).reshape(-1, 2) for g in (grid, grid.T)])
    pairs = distinct_pairs(pairs[np.minimum(*pairs.T) >= 0])
    costs = (palette**2).sum(axis=1) - 2 * wanted @ palette.T  # They rank as the distances do.
    chosen = choose_apart(
        lambda some: costs[some].argsort(axis=1),
        costs.argmin(axis=1),
        pairs,
        least,
        seen=partial(palette.take, axis=0),
    )
    return chosen, grid
