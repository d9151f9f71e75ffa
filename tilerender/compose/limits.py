"""Refuses work that a format cannot do before it begins, and says what would work."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..colouring.indices import Colouring
from ..model.errors import InputError, LimitError
from ..model.window import Window
from ..paint.schemes import BUILT_IN
from ..renderers.registry import Kind, Renderer
from ..scene.items import Bitmap
from ..scene.page import Page
from ..scene.picture import View
from ..scene.wording import Words
from .colours import SchemeColours
from .request import OutputSettings, Request
from .request import Sequence as Steps

MAX_LABELS = 100_000
MAX_SHADED_CELLS = 512**2
MAX_PAGES = 1500
MAX_VIDEO_MINUTES = 20
MAX_SIDE_OF_WINDOW = 2**22
MAX_CELLS_OF_ANY_FORMAT = 2**30  # This is PNG's.

_DRAW_A_PART = "draw a part with --window 0,0,64x64"


class Workload(NamedTuple):
    window: Window
    mixed_tiles: int | None  # The number in the window, or None if they are of one size.
    labels: bool
    shaded: bool
    boards: int = 1
    repeats: bool = False  # Equal blocks of the board are drawn once.

    @classmethod
    def of(cls, colouring: Colouring, view: View, boards: int = 1) -> "Workload":
        board = colouring.arrangement
        tiles = len(board.within(view.window)) if board.mixed else None
        labels, repeats = view.labels and board.count, board.recursion and colouring.repeats
        return cls(view.window, tiles, bool(labels), bool(view.shade), boards, bool(repeats))

    @property
    def cells(self) -> int:
        """What the cost of one board follows. A tile of any size counts as three."""
        return self.window.area if self.mixed_tiles is None else 3 * self.mixed_tiles


def kind_of(renderer: Renderer, output: OutputSettings) -> Kind:
    """With --cut, any picture format draws the cuts."""
    return "cuts" if output.cut and renderer.traits.kind == "picture" else renderer.traits.kind


def require_within_limits(request: Request, renderer: Renderer) -> None:
    """Checks the least that the request can come to, before anything is solved or painted."""
    require_format_suits(renderer, request.output, request.words, [request.board.blank])
    require_zoom_suits(renderer, request.output, [request.sequence])
    if request.sequence.in_frames == "zoom":
        return  # It is quick to solve, and its size in pixels may depend on the format.
    board, view, setup = request.board.forecast(), request.view, request.page
    if (paper := request.output.print_on) and renderer.traits.splits:
        from ..scene.sheets.grid import require_few_sheets

        part = view.window or (board.whole if board else Window(0, 0, 1, 1))
        width, height = setup.paper or (
            part.cols * (setup.cell or 0),
            part.rows * (setup.cell or 0),
        )
        require_few_sheets((width / setup.dpi * 25.4, height / setup.dpi * 25.4), paper)
    # Golomb's tiling is coloured by formula, so its exact workload is known at no cost later.
    colours, mosaic = request.styles[0].colours, request.styles[0].mosaic
    by_formula = isinstance(colours, SchemeColours) and colours.scheme in BUILT_IN
    if not board or (board.depth and by_formula):
        return
    window, kind = view.window or board.whole, kind_of(renderer, request.output)
    if setup.fill and not board.repeats:
        from ..scene.filling import window_to_fill

        window = window_to_fill(setup, window, window.middle)
    tiles = max(0, board.fewest_tiles - (board.whole.area - window.area) // 3)
    if kind == "player" and board.depth and isinstance(colours, SchemeColours):
        return  # The page works the tiles out by itself.
    if mosaic and mosaic.cut_out and kind == "cuts":
        return  # Only painting tells how many of its tiles are left to cut.
    labels = view.labels and kind != "player" and not request.board.blank
    work = Workload(window, tiles if board.mixed else None, labels, bool(view.shade))
    if renderer.traits.steps == "frames" and request.sequence.in_frames == "tile":
        require_few_frames(board.fewest_tiles + 1)
    require_drawable(renderer, work)
    if kind == "cuts" and view.step is None:
        from ..scene.cutting import require_few_pieces

        require_few_pieces(tiles if view.placed is None else min(tiles, view.placed))
    if renderer.traits.picture and (setup.paper or setup.cell):
        cell, margins = setup.cell or 0, 0 if setup.margin else 0.1 * window.longer_side
        size = setup.paper or ((window.cols + margins) * cell, (window.rows + margins) * cell)
        _require_few_pixels(renderer, *Page(*size, None, ()).pixels, cell, pages=1)


def require_format_suits(
    renderer: Renderer, output: OutputSettings, words: Words, blanks: Sequence[bool]
) -> None:
    kind = kind_of(renderer, output)
    if kind == "cuts" and all(blanks):
        raise InputError("a blank board has no tiles to cut")
    has_pixels = any(isinstance(item, Bitmap) for logo in words.logos for item in logo.items)
    if kind == "picture" and has_pixels and not renderer.traits.bitmaps:
        raise InputError(f"{renderer.name} cannot hold a logo of pixels; use an SVG of flat shapes")


def require_zoom_suits(renderer: Renderer, output: OutputSettings, steps: Sequence[Steps]) -> None:
    kind = kind_of(renderer, output)
    if kind in ("text", "cuts", "player") and any(each.in_frames == "zoom" for each in steps):
        what = "cannot be cut" if kind == "cuts" else f"{renderer.name} cannot show"
        raise InputError(
            f"a zoom has tiles without end, which {what}; "
            "write mp4, webm, gif, webp or apng, or a picture of its first frame"
        )


def require_short_enough(renderer: Renderer, milliseconds: float) -> None:
    if renderer.traits.video and milliseconds > MAX_VIDEO_MINUTES * 60_000:
        raise LimitError(
            f"a video of {math.ceil(milliseconds / 60_000):,} minutes is past the limit of "
            f"{MAX_VIDEO_MINUTES}; lower --frame-ms"
        )


def require_few_frames(frames: int) -> None:
    if frames > MAX_PAGES:
        raise LimitError(
            f"{frames:,} frames are past the limit of {MAX_PAGES:,}; "
            "use --animate level or split, or fewer tiles"
        )


def require_drawable(renderer: Renderer, work: Workload) -> None:
    traits, window, boards = renderer.traits, work.window, work.boards
    mixed = work.mixed_tiles is not None
    if mixed and not traits.sizes:
        raise InputError(
            f"the renderer for {renderer.name} does not declare that it draws tiles of many sizes "
            "(Traits(sizes=True)); use --sizes one, or another format"
        )
    by_tile = mixed and not traits.text
    cells = boards * (work.cells if by_tile else window.area)
    limit = max(traits.max_cells, traits.max_repeating_cells if work.repeats else 0)
    png = ", or write a PNG" if limit < cells <= MAX_CELLS_OF_ANY_FORMAT or mixed else ""
    if by_tile and cells > limit:
        raise LimitError(
            f"{work.mixed_tiles:,} tiles are past the limit of {limit // boards // 3:,} for "
            f"{renderer.name} with these options; lower --tiles{png}"
        )
    if not by_tile and (cells > limit or window.longer_side > MAX_SIDE_OF_WINDOW):
        side = math.isqrt(limit // boards)
        raise LimitError(
            f"{window.rows} x {window.cols} cells are past the limit of {side} x {side} for "
            f"{renderer.name} with these options; {_DRAW_A_PART}{png}"
        )
    if work.shaded and traits.picture and boards * window.area > MAX_SHADED_CELLS:
        raise LimitError(f"shade: the limit is {MAX_SHADED_CELLS:,} cells; {_DRAW_A_PART}")
    if work.labels and traits.picture and cells // 3 > MAX_LABELS:
        raise LimitError(f"there would be more than {MAX_LABELS:,} labels; {_DRAW_A_PART}")


def require_small_enough(renderer: Renderer, pages: Sequence[Page], has_cells: bool) -> None:
    """`has_cells` is false for a zoom, whose cells are not the user's."""
    cell = pages[0].boards[0].cell if pages[0].boards and has_cells else 0
    _require_few_pixels(renderer, *pages[0].pixels, cell, len(pages))


def _require_few_pixels(
    renderer: Renderer, width: int, height: int, cell: float, pages: int
) -> None:
    shrink = min(
        (renderer.traits.max_side or math.inf) / max(width, height),
        math.sqrt((renderer.traits.max_pixels or math.inf) / (width * height * pages)),
    )
    if shrink < 1:
        frames = f" in {pages:,} frames" if pages > 1 else ""
        cell *= shrink * 0.95
        cell = int(cell) or float(f"{cell:.2g}")  # Whole pixels are faster to draw.
        smaller = f"--cell {cell:g} or " if cell else "a smaller --paper or "
        most = f"{int(width * shrink):,} x {int(height * shrink):,}"
        raise LimitError(
            f"{width:,} x {height:,} pixels{frames} are past the limit for {renderer.name}, "
            f"which is {most} here; use {smaller}a lower --dpi"
        )
