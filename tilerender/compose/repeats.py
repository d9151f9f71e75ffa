"""How a repeat is shown: as one unit with no margin, or as copies that fill the paper."""

import math
from dataclasses import replace

from ..boards.plans import Forecast
from ..model.arrangement import Arrangement
from ..model.errors import InputError, LimitError, warn
from ..model.window import Window
from ..scene.page_setup import PageSetup
from .request import Request

MAX_TILES_ON_PAPER = 4_000_000

_UNIT_PIXELS = 1152  # Most sides that can repeat go into it a whole number of times.
_LARGEST_CELL, _SMALLEST_CELL, _MOST_PIXELS = 96, 8, 4096
_COPIES_ACROSS = 2  # Along the paper's shorter side.


def require_suits_repeat(request: Request, board: Forecast) -> None:
    view, setup = request.view, request.page
    for name, given in (
        ("steps" if request.sequence.on_pages else "animate", request.sequence.in_frames),
        ("window", view.window),
        ("placed", view.placed is not None),
        ("highlight", view.highlight),
        ("shade", view.shade),
        ("blank", request.board.blank),
        ("image", request.styles[0].mosaic),
    ):
        if given:
            raise InputError(
                f"a repeat is drawn whole and still, so that it joins; leave {name} out"
            )
    if view.coordinates:
        return
    if not setup.paper and any(setup.margin or ()):
        raise InputError("margin: a repeat has none, so that its copies join; leave it out")
    if setup.paper:
        window = _cover_page(board.whole, setup, _choose_cell(board.whole, setup))
        if (tiles := board.fewest_tiles * window.area // board.whole.area) > MAX_TILES_ON_PAPER:
            raise LimitError(
                f"filling this paper takes {tiles:,} tiles, and the limit is "
                f"{MAX_TILES_ON_PAPER:,}; use a larger --cell"
            )


def frame_repeat(request: Request, repeat: Arrangement) -> Request:
    """Settles the cell, and the window that covers the page. With coordinates the unit is a
    diagram, and is laid out as any board is."""
    if request.view.coordinates:
        return request
    unit, width = repeat.whole, request.page.width
    asked = width / unit.cols if width else request.page.cell
    setup = replace(request.page, cell=asked, width=None)
    cell = _choose_cell(unit, setup, repeat.scales[0])
    if asked and abs(cell / asked - 1) > 0.01:
        warn(f"a repeat is a whole number of pixels, so its cell is {cell:.4g} and not {asked:.4g}")
    view = request.view._replace(window=_cover_page(unit, request.page, cell))
    return request._replace(view=view, page=replace(setup, cell=cell, fill=True))


def _choose_cell(unit: Window, setup: PageSetup, least_scale: int = 1) -> float:
    if setup.paper and setup.cell:
        return setup.cell
    side, scale = unit.longer_side, setup.dpi / 96
    if setup.paper:
        cell = min(setup.paper) / _COPIES_ACROSS / math.sqrt(unit.area)
        return round(cell) if cell >= _SMALLEST_CELL else cell
    roomy = min(_LARGEST_CELL, _UNIT_PIXELS / side) * scale
    usual = max(roomy, min(_SMALLEST_CELL / least_scale, _MOST_PIXELS / side))
    # Both sides come to whole pixels if this many cells do.
    step = math.gcd(unit.rows, unit.cols)
    return max(1, round((setup.cell or math.floor(usual) or usual) * step)) / step


def _cover_page(unit: Window, setup: PageSetup, cell: float) -> Window:
    """The unit's top left lies at that of the page, and the bleed is before it."""
    before = math.ceil(setup.bleed / cell)
    width, height = setup.paper or (unit.cols * cell, unit.rows * cell)
    # A picture's size is rounded, and may come to half a pixel more.
    reach = 0.5 if setup.bleed else 0
    rows, cols = (
        before + math.ceil((max(side, round(side)) + setup.bleed + reach) / cell - 1e-9)
        for side in (height, width)
    )
    return Window(-before, -before, rows, cols)
