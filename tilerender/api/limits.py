"""Refuses work that is past a limit before it begins, and says what would work."""

import math

from ..model.errors import LimitError
from ..renderers.registry import Renderer
from ..scene.items import Page
from ..scene.picture import View

MAX_LABELS = 100_000
MAX_PAGES = 1500
MAX_PIXELS_IN_MEMORY = 2**29
MAX_SIDE_OF_WINDOW = 2**22


def require_drawable(renderer: Renderer, view: View, boards: int, repeats: bool) -> None:
    traits, window = renderer.traits, view.window
    limit = max(traits.max_cells, traits.max_repeating_cells if repeats else 0)
    if boards > MAX_PAGES:
        raise LimitError(
            f"{boards:,} frames are past the limit of {MAX_PAGES:,}; "
            "animate by level, or a board of side 64 or less"
        )
    if window.area * boards > limit or window.longer_side > MAX_SIDE_OF_WINDOW:
        side = math.isqrt(limit // boards)
        png = ", or write a PNG" if renderer.name != "png" and window.area * boards <= 2**30 else ""
        raise LimitError(
            f"{window.rows} x {window.cols} cells are past the limit of {side} x {side} for "
            f"{renderer.name} with these options; draw a part with --window 0,0,64x64{png}"
        )
    if view.labels and traits.picture and window.area // 3 * boards > MAX_LABELS:
        raise LimitError(
            f"there would be more than {MAX_LABELS:,} labels; draw a part with --window 0,0,64x64"
        )


def require_small_enough(renderer: Renderer, page: Page, pages: int) -> None:
    traits, (width, height) = renderer.traits, page.pixels
    shrink = min(
        (traits.max_side or math.inf) / max(width, height),
        math.sqrt((traits.max_pixels or math.inf) / (width * height * pages)),
    )
    if shrink < 1:
        frames = f" in {pages:,} frames" if pages > 1 else ""
        cell = page.boards[0].cell * shrink * 0.95
        cell = int(cell) or float(f"{cell:.2g}")  # Whole pixels are faster to draw.
        most = f"{int(width * shrink):,} x {int(height * shrink):,}"
        raise LimitError(
            f"{width:,} x {height:,} pixels{frames} are past the limit for {renderer.name}, "
            f"which is {most} here; use --cell {cell:g} or a lower --dpi"
        )
