"""Sets boards among their words: one below another in a file, or fitted to a screen."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import chain, zip_longest
from typing import BinaryIO, cast

import numpy as np

from ...base.vocabulary import SUPERSCRIPTS
from ...draw.scene import Scene
from ..registry import Traits
from .counts import list_counts
from .styles import BarePage, Screen, count_cells, draw_board, measure, measure_labels, pad

_LARGEST_ZOOM = 4
_NARROWEST_HEADING = 17
_GAP = 3  # Between boards that stand side by side.


@Traits(media_type="text/plain", kind="text", steps="pages", sizes=True, max_cells=4096**2)
def write_text(scene: Scene, stream: BinaryIO) -> None:
    screen, pages = Screen(scene.text_style), cast(list[BarePage], scene.pages)
    draw = list_counts if screen.style == "counts" else partial(draw_board, screen=screen)
    boards = [chain(_wrap(_in_ascii(page.heading), 0), draw(page)) for page in pages]
    stream.writelines(f"{line}\n".encode() for line in _add_words(scene, boards, 0))


def fit_pages(scene: Scene, screen: Screen, moving: bool) -> Iterator[list[str]]:
    """Yields the lines of each frame, or of the one still, in the largest cells that fit."""
    pages = cast(list[BarePage], scene.pages)
    frames = [[page] for page in pages] if moving else [pages]
    tallest = max(frames, key=lambda frame: len(frame[0].heading))

    def lay_out(frame: list[BarePage], screen: Screen) -> list[str]:
        return list(_add_words(scene, list(_set_in_rows(frame, screen)), screen.columns))

    def fits(screen: Screen) -> bool:
        rooms = [count_cells(screen, x.view, measure_labels(x.board.arrangement)) for x in tallest]
        shares = np.divide([page.view.window.shape for page in tallest], rooms)
        may_fit = shares.max() <= 1 and shares.prod(axis=1).sum() <= 1  # It spares drawing them.
        return bool(may_fit) and len(lay_out(tallest, screen)) <= screen.lines

    zoomed = (screen._replace(zoom=zoom) for zoom in range(_LARGEST_ZOOM, 0, -1))
    chosen = next(filter(fits, zoomed), screen._replace(zoom=0))
    # A line that has scrolled off the screen cannot be drawn over.
    return (lay_out(frame, chosen)[-screen.lines if moving else 0 :] for frame in frames)


def _set_in_rows(pages: list[BarePage], screen: Screen) -> Iterator[list[str]]:
    """Yields rows of as many boards as fit, each above its heading."""
    boards, width = [list(draw_board(page, screen)) for page in pages], screen.columns
    if pages[1:]:
        width = min(width, max(_NARROWEST_HEADING, *map(measure, chain(*boards))))
    for lines, page in zip(boards, pages, strict=True):
        lines += _wrap(_in_ascii(page.heading), width)
    across = (screen.columns + _GAP) // (width + _GAP)
    for first in range(0, len(boards), across):
        row = zip_longest(*boards[first : first + across], fillvalue="")
        yield ["".join(pad(part, width + _GAP) for part in parts) + last for *parts, last in row]


def _add_words(scene: Scene, boards: Sequence[Iterable[str]], width: int) -> Iterator[str]:
    """A blank line parts the title, each of the boards and the caption."""
    above = _wrap(scene.title, width) + _wrap(scene.subtitle, width)
    for index, lines in enumerate(filter(None, [above, *boards, _wrap(scene.caption, width)])):
        yield from chain([""] if index else [], lines)


def _wrap(text: str, width: int) -> list[str]:
    """With no width, only its own breaks part the lines."""
    lines = text.split("\n") if text else []
    if not width:
        return lines
    wrap = textwrap.wrap if text.isascii() else import_module("wcwidth").wrap
    return [part for line in lines for part in wrap(line, width) or [""]]


def _in_ascii(heading: str) -> str:
    """So that it prints on any console."""
    marked = re.sub(f"[{''.join(SUPERSCRIPTS)}]+", r"^\g<0>", heading)
    return marked.translate(str.maketrans({**SUPERSCRIPTS, "×": "x"}))
