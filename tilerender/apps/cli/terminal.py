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
from ...renderers.text.styles import Screen, count_cells, measure_labels
from ...solving.feasibility import size_for_cells
from ...tiling.window import Cell, Window
from ..commands import for_this_shell, write_command
from . import console
from .parameters import TYPED

_READABLE = re.compile(r"json|xml|tex")  # Media types that may go to a terminal.
_LEGIBLE_IN_COLOUR, _LEGIBLE_AS_WALLS = 12, 15  # In cells to an em.
_LARGE_L = 4  # Among mixed sizes, the sides are multiples of this, so that they halve well.

_SETTLE_SIZE = {"size", "input", "hole", "window", "repeat", "figures"}
_GROUPS = LOOK, MOSAIC, PAGE, PRINT, WORDS, FIGURE
_OF_A_PICTURE = {"edge", *(name for name, spec in SPECS.items() if spec.group in _GROUPS)}
_IN_CELLS = {"labels", "keys", "highlight", "shade", "cell_labels"}
# The options for a picture that all text shows, and those that each style shows besides.
_IN_TEXT = {"title", "subtitle", "caption", "placed", "step", "steps", "step_captions", "blank"}
_IN_MOTION = {"animate", "frame_ms"}
_MARKS = _IN_CELLS | {"coordinates"}
_TONES = {name for name, spec in SPECS.items() if spec.group == MOSAIC} | {"palette", "background"}
_IN_STYLE = {
    "letters": {"keys", "colouring"},
    "numbers": {"labels"},
    "ascii": _MARKS,
    "box": _MARKS,
    "shades": _TONES | {"theme", "colouring"},
    "blocks": _MARKS | _TONES | {"theme", "colouring", "halo", "legend"},
}


class Printout:
    """What goes to standard output. It `is_fitted` if that is a board of ours on a terminal."""

    def __init__(self, renderer: Renderer, given: Mapping[str, Any]) -> None:
        self.renderer, self.given, self.screen = renderer, given, _find_screen(given)
        self.is_text, is_terminal = renderer.traits.kind == "text", sys.stdout.isatty()
        if is_terminal and not self.is_text and not _READABLE.search(renderer.traits.media_type):
            raise InputError(f"{renderer.name} is not for a terminal; add -o board.{renderer.name}")
        self.is_fitted = is_terminal and renderer.name == "txt" and self.screen.style in _IN_STYLE
        can_move = self.is_fitted and (self.screen.colours or environ.get("TERM", "dumb") != "dumb")
        self.moves = bool(can_move) and "animate" in given and "figures" not in given
        self.windows = 1 if self.moves else 3  # It may be so tall, since a still can scroll.
        self.chosen: dict[str, Any] = {}  # The options that suit the board to the window.
        self.note = ""

    def suit_options(self) -> dict[str, Any]:
        """Adds the window's background, and a size for a board that is free to take any."""
        names, is_light = self.given.keys(), environ.get("COLORFGBG", "").endswith((";7", ";15"))
        if names & {"word", "region", "image", "paper"} and not names & _SETTLE_SIZE:
            with collect_warnings():  # They come again.
                self._choose_board(dict(self.given))
        return {"background": "white" if is_light else "black", **self.given, **self.chosen}

    def draw(self, document: Document) -> Callable[[], None]:
        """Returns what prints it, so that nothing is printed unless all else succeeds."""
        document = document.with_options(style=self.screen.style)
        if not self.is_fitted:
            data = to_bytes(document, self.renderer.name)
            return partial(console.show, data.decode() if self.is_text else data)
        document = document.with_panels(self._crop)
        scene = compose_scene(document, self.renderer, "frames" if self.moves else None)
        return partial(_play, fit_pages(scene, self.screen, self.moves), scene.frame_ms / 1000)

    def _choose_board(self, given: dict[str, Any]) -> None:
        chosen = self.chosen
        # No window shows a thousand rows, or so many labels.
        has_labels, whole = bool(given.keys() & _IN_CELLS), Window(0, 0, 999, 999)
        view = View(whole, labels=has_labels, coordinates="coordinates" in given)
        rows, cols = self._find_room(view, digits=3)
        is_nested = given.get("animate") == "split" or "steps" in given
        is_fine = "image" in given and not given.keys() & {"sizes", "tiles", "detail"}
        if is_fine and not is_nested:  # A window has no cells to spare for large tiles.
            chosen["sizes"] = "one"
        if "word" in given:
            from ...figure.kinds.word import fit_to_screen

            least = _LEGIBLE_AS_WALLS if self.screen.is_walled else _LEGIBLE_IN_COLOUR
            chosen |= {"style": self.screen.style} if "image" in given else {}
            options, most = parse_options(given | chosen), rows * self.windows
            chosen["word"], rows, cols = fit_to_screen(options, rows, cols, most, least)
            chosen |= {"edge": "cells"} if "edge" in given else {}  # Text has no other.
        board = resolve(parse_options(given | chosen))[0]
        usual, region = board.forecast(), getattr(board, "region", None)
        if not usual or ("region" in given and not (region and region.traced)):
            return
        height, width = usual.whole.shape
        if (share := min(rows / height, cols / width)) >= 1:
            return
        step = _LARGE_L if usual.mixed and not region else 1
        sides = (cols, rows) if "word" in given else (round(share * width), round(share * height))
        room = Box(0, 0, *(max(4 * step, side) for side in sides))
        rows, cols = (step * side for side in size_for_cells(room, step, False, False))
        chosen["size"] = f"{rows}x{cols}"
        if is_fine and is_nested:
            chosen["tiles"] = rows * cols // 3
        elif usual.mixed and not given.keys() & {"sizes", "image"}:
            chosen["sizes"] = "focus"  # A poster has it only while it has no size.

    def _find_room(self, view: View, digits: int) -> Cell:
        """It leaves a line for a note, and two for each of the words and an animation's caption."""
        spare = 1 + 2 * len(self.given.keys() & {"title", "subtitle", "caption", "animate"})
        return count_cells(self.screen._replace(lines=self.screen.lines - spare), view, digits)

    def _crop(self, panel: Panel) -> Panel:
        """Leaves the part round the hole, if the board is too large even in the smallest cells."""
        window, (row, col) = panel.view.window, panel.arrangement.focus
        rows, cols = self._find_room(panel.view, measure_labels(panel.arrangement))
        if window.cols <= cols and window.rows <= rows * self.windows:
            return panel
        rows, cols = min(rows, window.rows), min(cols, window.cols)
        part = window.nearest(Window(row - rows // 2, col - cols // 2, rows, cols))
        is_huge = window.area > MAX_CELLS_OF_ANY_FORMAT
        advice = f"For all of it, add -o {_name_file(self.given)}"
        shown = self.chosen | {"window": f"{part.row},{part.col},{rows}x{cols}"}
        named = write_command("", shown, ()).removeprefix("tilerender render ")
        self.note = f"note: this is {named}. {'Give another to see more' if is_huge else advice}"
        return replace(panel, view=replace(panel.view, window=part))


def tell_of_unseen(given: Mapping[str, Any], style: str, moves: bool) -> None:
    """Names the options for a picture that the style does not show, and says what would."""
    shown = _IN_TEXT | _IN_STYLE.get(style, set(SPECS)) | (_IN_MOTION if moves else set())
    if unseen := [name for name in given if name in _OF_A_PICTURE - shown]:
        able = [x for x in _IN_STYLE if _IN_STYLE[x].issuperset(unseen)]
        able = [x for x in able if x != "blocks" or console.count_colours()]
        names = list_some(["--" + name.replace("_", "-") for name in unseen], 3)
        hint, context = f", but {able[0]} can" if able else "", click.get_current_context()
        # Without an output of its own, --format would contradict the picture's suffix.
        own = ["-o", "-"] if context.params["format"] and not context.params["outputs"] else []
        command = for_this_shell(
            ["tilerender", *context.meta[TYPED], *own, "-o", _name_file(given)]
        )
        console.tell(f"note: --style {style} cannot show {names}{hint}. For a picture: {command}")


def _name_file(given: Mapping[str, Any]) -> str:
    return "tiles." + ("gif" if "animate" in given else "pdf" if "paper" in given else "png")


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
