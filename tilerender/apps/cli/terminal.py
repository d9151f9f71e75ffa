"""Prints a figure. On a terminal, its text is fitted to the window and may move."""

import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from os import environ
from textwrap import wrap
from typing import Any

import click

from ...base.errors import InputError, collect_warnings
from ...base.vocabulary import list_some
from ...draw.drawing import View
from ...figure.document import Document, Panel
from ...figure.limits import MAX_CELLS_OF_ANY_FORMAT
from ...figure.options.table import FIGURE, LOOK, MOSAIC, PAGE, PRINT, SPECS, WORDS, parse_options
from ...figure.resolve import resolve
from ...figure.saving import compose_scene, to_bytes
from ...geometry.paths import Box
from ...renderers.registry import Renderer
from ...renderers.text.pages import fit_pages
from ...renderers.text.styles import Screen, count_cells
from ...solving.feasibility import size_for_cells
from ...tiling.window import Cell, Window
from . import console
from .parameters import TYPED

_READABLE = re.compile(r"json|xml|tex")  # Media types that may go to a terminal.
_SCROLLED = 3  # A still may be as tall as so many windows.
_LEGIBLE_SHARE = 0.38  # Of a word's usual size. Smaller letters lose their strokes.

_SETTLE_SIZE = {"size", "input", "hole", "window", "repeat", "figures"}
_IN_CELLS = {"labels", "keys", "highlight", "shade", "cell_labels"}
# The options for a picture that all text shows, and those that each style shows besides.
_IN_TEXT = {"title", "subtitle", "caption", "placed", "step", "steps", "step_captions", "blank"}
_MARKS = _IN_CELLS | {"coordinates"}
_TONES = {"image", "keep", "crop", "detail", "tones", "contrast", "background"}
_COLOURS = _MARKS | _TONES | {"theme", "palette", "colouring", "halo", "legend"}
_IN_STYLE = {
    "letters": {"keys"},
    "ascii": _MARKS,
    "box": _MARKS,
    "blocks": _COLOURS,
    "shades": _TONES,
}


class Printout:
    """What goes to standard output. It `is_fitted` if that is a board of ours on a terminal."""

    def __init__(self, renderer: Renderer, given: Mapping[str, Any]) -> None:
        self.renderer, self.given, self.screen = renderer, given, _find_screen(given)
        self.is_text, is_terminal = renderer.traits.kind == "text", sys.stdout.isatty()
        if is_terminal and not self.is_text and not _READABLE.search(renderer.traits.media_type):
            raise InputError(f"{renderer.name} is not for a terminal; add -o board.{renderer.name}")
        is_board = self.is_text and renderer.is_built_in and self.screen.style != "counts"
        self.is_fitted = is_terminal and is_board
        can_move = self.is_fitted and (self.screen.colours or environ.get("TERM", "dumb") != "dumb")
        self.moves = bool(can_move) and "animate" in given and "figures" not in given
        self.note = ""

    def suit_options(self) -> dict[str, Any]:
        """Adds the window's background, and a size for a board that is free to take any."""
        is_light = environ.get("COLORFGBG", "").endswith((";7", ";15"))
        given = {"background": "white" if is_light else "black"} | dict(self.given)
        if given.keys() & _SETTLE_SIZE or not given.keys() & {"word", "region", "image"}:
            return given
        # No window shows a thousand rows, or so many labels.
        has_labels, whole = bool(given.keys() & _IN_CELLS), Window(0, 0, 999, 999)
        view = View(whole, labels=has_labels, coordinates="coordinates" in given)
        rows, cols = self._find_room(view, tiles=999)
        if "word" in given:
            given["word"] = _break_lines(str(given["word"]), rows, cols)
        elif "image" in given and not given.keys() & {"tiles", "detail", "animate", "steps"}:
            given.setdefault("sizes", "one")  # A window has no cells to spare for large tiles.
        with collect_warnings():  # They come again.
            board = resolve(parse_options(given))[0]
        usual, region = board.forecast(), getattr(board, "region", None)
        if not usual or ("region" in given and not (region and region.traced)):
            return given
        height, width = usual.whole.shape
        share = max(min(rows / height, cols / width), _LEGIBLE_SHARE if "word" in given else 0)
        room = Box(0, 0, *(max(4, round(share * side)) for side in (width, height)))
        return given | {"size": size_for_cells(room, 1, False, False)} if share < 1 else given

    def draw(self, document: Document) -> Callable[[], None]:
        """Returns what prints it, so that nothing is printed unless all else succeeds."""
        document = document.with_options(style=self.screen.style)
        if not self.is_fitted:
            data = to_bytes(document, self.renderer.name)
            return partial(console.show, data.decode() if self.is_text else data)
        document = document.with_panels(self._crop)
        scene = compose_scene(document, self.renderer, "frames" if self.moves else None)
        return partial(_play, fit_pages(scene, self.screen, self.moves), scene.frame_ms / 1000)

    def tell_what_is_missing(self, of_options: bool) -> None:
        """Points to -o, if the board was cropped or options for a picture went unseen."""
        shown = _IN_TEXT | _IN_STYLE.get(self.screen.style, set())
        shown |= {"animate", "frame_ms"} if self.moves else set()
        unseen = [
            "--" + name.replace("_", "-")
            for name in self.given
            if name in SPECS and name not in shown
            if SPECS[name].group in (LOOK, MOSAIC, PAGE, PRINT, WORDS, FIGURE) or name == "edge"
        ]
        if self.note:
            console.tell(self.note)
        if unseen and of_options:
            from .slips import write_command

            command = write_command([*click.get_current_context().meta[TYPED], "-o", self._file])
            console.tell(f"note: text cannot show {list_some(unseen, 3)}. For a picture: {command}")

    @property
    def _file(self) -> str:
        suffix = "gif" if "animate" in self.given else "pdf" if "paper" in self.given else "png"
        return f"tiles.{suffix}"

    def _find_room(self, view: View, tiles: int) -> Cell:
        """It leaves a line for a note, and two for each of the words and an animation's caption."""
        spare = 1 + 2 * len(self.given.keys() & {"title", "subtitle", "caption", "animate"})
        return count_cells(self.screen._replace(lines=self.screen.lines - spare), view, tiles)

    def _crop(self, panel: Panel) -> Panel:
        """Leaves the part round the hole, if the board is too large even in the smallest cells."""
        window, (row, col) = panel.view.window, panel.arrangement.focus
        rows, cols = self._find_room(panel.view, panel.arrangement.count)
        if window.cols <= cols and window.rows <= rows * (1 if self.moves else _SCROLLED):
            return panel
        rows, cols = min(rows, window.rows), min(cols, window.cols)
        part = window.nearest(Window(row - rows // 2, col - cols // 2, rows, cols))
        is_huge = window.area > MAX_CELLS_OF_ANY_FORMAT
        advice = "Give another to see more" if is_huge else f"For all of it, add -o {self._file}"
        self.note = f"note: this is --window {part.row},{part.col},{rows}x{cols}. {advice}"
        return replace(panel, view=replace(panel.view, window=part))


def _find_screen(given: Mapping[str, Any]) -> Screen:
    """Its style is the one that is asked for, or the nearest that standard output can show."""
    colours, (columns, lines) = console.count_colours(), shutil.get_terminal_size()
    unicode = b"?" not in "┼▀·".encode(sys.stdout.encoding or "ascii", "replace")
    # Sixteen colours have too few tones to keep neighbours apart and still show a picture.
    usual = "shades" if "image" in given and colours < 256 else "blocks"
    asked = parse_options({"style": given.get("style")}).style
    style = asked or (usual if sys.stdout.isatty() else "letters")
    style = "box" if style == "blocks" and not colours else style
    style = "ascii" if style == "box" and not unicode else style
    return Screen(style, columns, lines - 1, colours, unicode, zoom=0)  # The prompt takes a line.


def _break_lines(phrase: str, rows: int, cols: int) -> str:
    """Breaks it at the spaces that let its letters be largest, unless it has breaks of its own."""
    if "\n" in phrase or not phrase.strip():
        return phrase
    ways = (
        wrap(phrase, n, break_long_words=False, break_on_hyphens=False) for n in range(cols, 0, -1)
    )
    # A letter is about half as wide as a line is tall.
    return "\n".join(max(ways, key=lambda way: min(rows / len(way), 2 * cols / max(map(len, way)))))


def _play(frames: Iterator[list[str]], seconds: float) -> None:
    """Draws each frame over the last. Between them the cursor shows, below the picture."""
    shown = next(frames)
    console.show("".join(f"{line}\n" for line in shown))
    due = time.monotonic()
    for lines in frames:
        pairs = list(zip_longest(lines, shown, fillvalue=""))
        changes = "".join(f"\x1b[K{new}\n" if new != old else "\n" for new, old in pairs)
        if lines != shown:  # A step may lie outside the part that is shown.
            time.sleep(max(0, (due := due + seconds) - time.monotonic()))
            console.show(f"\x1b[?25l\x1b[{len(shown)}A{changes}\x1b[?25h")
        shown = [new for new, _ in pairs]
