"""Refuses work that a format cannot do before it begins, with advice that can be followed."""

import math
from typing import NamedTuple

from ..base.errors import InputError, LimitError, warn
from ..base.vocabulary import Length
from ..draw.drawing import View
from ..draw.items import Bitmap
from ..draw.scene import LEAST_VIDEO_CELL, Page
from ..page.setup import PageSetup
from ..page.words import Words
from ..renderers.registry import Output, Renderer
from ..renderers.vectors import require_editable
from ..tiling.arrangement import Forecast
from ..tiling.window import Window
from .kinds.base import Kind, Request
from .options.table import Options

MAX_LABELS = 100_000
MAX_SHADED_CELLS = 512**2
MAX_CUT_PIECES = 50_000
MAX_PAGES = 1500
MAX_VIDEO_MINUTES = 20
MAX_SIDE_OF_WINDOW = 2**22
MAX_CELLS_OF_ANY_FORMAT = 2**30  # This is PNG's.
_PIXELS_AT_LEVEL_5_1 = 3840 * 2160  # Of a frame of H.264. Windows' decoder stops at this level.
_USUAL_PART = 64


class Workload(NamedTuple):
    kind: type[Kind]
    view: View
    whole: Window
    mixed_tiles: int | None  # The number in the window, or None if they are of one size.
    labels: bool
    boards: int = 1
    repeats: bool = False  # Equal blocks of the board are drawn once.

    @property
    def cells(self) -> int:
        """What the cost of one board follows. A tile of any size counts as three."""
        return self.view.window.area if self.mixed_tiles is None else 3 * self.mixed_tiles

    def advise_part(self, side: int = _USUAL_PART) -> str:
        window, side = self.view.window, max(1, min(side, _USUAL_PART))
        part = f"{window.row},{window.col},{min(side, window.rows)}x{min(side, window.cols)}"
        return "leave --explode out and " * self.view.exploded + f"draw a part with --window {part}"


def output_of(renderer: Renderer, options: Options) -> Output:
    """With --cut, any picture format draws the cuts."""
    return "cuts" if options.cuts and renderer.traits.kind == "picture" else renderer.traits.kind


def require_format_suits(renderer: Renderer, options: Options, words: Words, blank: bool) -> None:
    made = output_of(renderer, options)
    if made == "cuts" and blank:
        raise InputError("a blank board has no tiles to cut")
    has_pixels = any(any(logo.find(Bitmap)) for logo in words.logos)
    if made == "picture" and has_pixels and not renderer.traits.bitmaps:
        raise InputError(f"{renderer.name} cannot hold a logo of pixels; use an SVG of flat shapes")


def require_within_limits(
    kind: type[Kind], request: Request, board: Forecast, renderer: Renderer
) -> None:
    """Checks the least that a framed request can come to, before anything is solved or painted."""
    options, view, setup, traits = request.options, request.view, request.page, renderer.traits
    window, made = view.window, output_of(renderer, options)
    if options.print_on and traits.splits:
        from ..page.print_on import require_few_sheets

        width, height = (x / setup.dpi * 25.4 for x in _foresee_size(setup, window, margins=0))
        require_few_sheets((width, height), in_millimetres(options.print_on, setup.dpi))
    colours = request.styles[0].colours
    if options.editable and traits.media_type == "image/svg+xml" and not board.mixed:
        require_editable(board.fewest_tiles * window.area // board.whole.area)
    if colours.is_formula_on(board) or (made == "player" and board.depth):
        return  # Its exact workload will be known at no cost.
    if options.transparent and made == "cuts":
        return  # Only painting tells how many tiles of a cut-out are left to cut.
    tiles = max(0, board.fewest_tiles - max(0, board.whole.area - window.area) // 3)
    labels = view.labels and made != "player" and not options.blank
    work = Workload(kind, view, board.whole, tiles if board.mixed else None, labels)
    if traits.steps == "frames" and options.animate == "tile":
        require_few_frames(board.fewest_tiles + 1, kind, bool(board.depth))
    require_drawable(renderer, work)
    if made == "cuts" and view.step is None:
        require_few_pieces(tiles if view.placed is None else min(tiles, view.placed), work)
    if traits.draws and not (traits.video and setup.resizable):
        margins = 0 if setup.margin or setup.fill else 0.1 * window.longer_side
        page = Page(*_foresee_size(setup, window, margins), None, ())
        cell = setup.cell or min(page.width / window.cols, page.height / window.rows)
        require_few_pixels(renderer, [page], setup, cell, work)


def in_millimetres(paper: tuple[Length, Length], dpi: float) -> tuple[float, float]:
    return paper[0].pixels(dpi) / dpi * 25.4, paper[1].pixels(dpi) / dpi * 25.4


def _foresee_size(setup: PageSetup, window: Window, margins: float) -> tuple[float, float]:
    cell = setup.cell or (setup.width or 0) / (window.cols + margins)
    return setup.paper or ((window.cols + margins) * cell, (window.rows + margins) * cell)


def require_short_enough(renderer: Renderer, milliseconds: float, step_ms: int) -> None:
    if renderer.traits.video and (excess := milliseconds / 60_000 / MAX_VIDEO_MINUTES) > 1:
        raise LimitError(
            f"a video of {math.ceil(milliseconds / 60_000):,} minutes is past the limit of "
            f"{MAX_VIDEO_MINUTES}; use --frame-ms {max(20, int(0.9 * step_ms / excess))}"
        )


def require_few_frames(frames: int, kind: type[Kind], has_levels: bool) -> None:
    if frames > MAX_PAGES:
        solved = "use --animate level or split" if has_levels else "use --animate split"
        advice = f"{solved}, or fewer tiles" if kind.chooses_tiles else "leave --animate out"
        raise LimitError(f"{frames:,} frames are past the limit of {MAX_PAGES:,}; {advice}")


def require_few_pieces(pieces: int, work: Workload) -> None:
    if pieces > MAX_CUT_PIECES:
        advice = _advise_fewer(work, MAX_CUT_PIECES)
        raise LimitError(f"the limit for cutting is {MAX_CUT_PIECES:,} pieces; {advice}")


def require_drawable(renderer: Renderer, work: Workload) -> None:
    traits, window, boards = renderer.traits, work.view.window, work.boards
    mixed = work.mixed_tiles is not None
    if mixed and not traits.sizes:
        raise InputError(
            f"the renderer for {renderer.name} does not declare that it draws tiles of many sizes "
            "(Traits(sizes=True)); use --sizes one, or another format"
        )
    by_tile = mixed and traits.kind != "text"
    cells = boards * (work.cells if by_tile else window.area)
    limit = max(traits.max_cells, traits.max_repeating_cells if work.repeats else 0)
    fits_png = by_tile or (cells <= MAX_CELLS_OF_ANY_FORMAT and window.longer_side <= 2**15)
    png = ", or write a PNG" if fits_png and limit < MAX_CELLS_OF_ANY_FORMAT else ""
    if by_tile and cells > limit:
        most = limit // boards // 3
        raise LimitError(
            f"{work.mixed_tiles:,} tiles are past the limit of {most:,} for {renderer.name} with "
            f"these options; {_advise_fewer(work, most)}{png}"
        )
    if not by_tile and (cells > limit or window.longer_side > MAX_SIDE_OF_WINDOW):
        side = math.isqrt(limit // boards)
        raise LimitError(
            f"{window.rows} x {window.cols} cells are past the limit of {side} x {side} for "
            f"{renderer.name} with these options; {work.advise_part(side)}{png}"
        )
    if work.view.shade and traits.draws and boards * window.area > MAX_SHADED_CELLS:
        advice = work.advise_part(math.isqrt(MAX_SHADED_CELLS // boards))
        raise LimitError(f"shade: the limit is {MAX_SHADED_CELLS:,} cells; {advice}")
    if work.labels and traits.draws and cells // 3 > MAX_LABELS:
        advice = work.advise_part(math.isqrt(3 * MAX_LABELS // boards))
        raise LimitError(f"there would be more than {MAX_LABELS:,} labels; {advice}")


def _advise_fewer(work: Workload, most: int) -> str:
    # A lower --tiles lessens them in proportion, unless the window holds copies of the board.
    can_thin = work.kind.chooses_tiles and work.view.window.area <= work.whole.area
    if can_thin and work.mixed_tiles is not None:
        return f"use --tiles {int(0.9 * most)}"
    return work.advise_part(math.isqrt(2 * most))


def require_few_pixels(
    renderer: Renderer, pages: list[Page], setup: PageSetup, cell: float, work: Workload
) -> None:
    traits, (width, height) = renderer.traits, pages[0].pixels
    shrink = min(
        (traits.max_side or math.inf) / max(width, height),
        math.sqrt((traits.max_pixels or math.inf) / (width * height * len(pages))),
    )
    is_h264 = traits.media_type == "video/mp4"
    playable = math.sqrt(_PIXELS_AT_LEVEL_5_1 / (width * height)) if is_h264 else math.inf
    if min(shrink, playable) >= 1:
        return
    advice = _advise_smaller(pages[0], setup, cell, min(shrink, playable), work, traits.video)
    if shrink < 1:
        frames = f" in {len(pages):,} frames" if pages[1:] else ""
        raise LimitError(
            f"{width:,} x {height:,} pixels{frames} are past the limit for {renderer.name}, "
            f"which is {int(width * shrink) or 1:,} x {int(height * shrink) or 1:,} here; {advice}"
        )
    if pages[0].items:  # It is the page itself, and no forecast of it.
        warn(f"some players, as on Windows, show no MP4 as large as {width} x {height}; {advice}")


def _advise_smaller(
    page: Page, setup: PageSetup, cell: float, shrink: float, work: Workload, is_video: bool
) -> str:
    """It names the option that settles the page's pixels."""
    option, amount = setup.sized_by or ("cell", cell)
    shrink *= 0.95
    if setup.anchored and not setup.paper and cell * shrink < 1:  # A repeat takes whole pixels.
        sizing = "--width 1024" if option == "width" else "--cell 16"
        return f"use {sizing} and {work.advise_part()}"
    if option == "dpi" and amount * shrink < 1:
        option, amount = (
            ("cell", cell) if setup.cell else ("paper" if setup.paper else "width", page.width)
        )
    amount = int(amount * shrink) or float(f"{amount * shrink:.2g}")  # Whole pixels draw faster.
    paper = f"{int(page.width * shrink)}x{int(page.height * shrink)}px"
    smaller = f"use --{option} {paper if option == 'paper' else f'{amount:g}'}"
    small_cell = int(cell * shrink)
    if not is_video or small_cell >= LEAST_VIDEO_CELL or (work.mixed_tiles and cell < 1):
        return smaller
    # Those tiles would be too small for a video to keep the colour rule.
    if option == "cell" or setup.cell:
        part = work.advise_part(int(work.view.window.longer_side * shrink))
        return part if option == "cell" else f"leave --cell out, {smaller} and {part}"
    return f"{smaller} and {work.advise_part()}"
