"""Resolves options into a look, a view and a sheet, and those into a scene for one renderer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..model.errors import warn
from ..model.tiling import Tiling
from ..model.triomino import Cell, Window
from ..renderers.registry import Renderer
from ..scene.fonts import printable
from ..scene.items import Group, Page, Scene
from ..scene.look import Look
from ..scene.overlays import number_size
from ..scene.page import Sheet, lay_out, window_to_fill
from ..scene.picture import View, picture
from ..scene.steps import arranged, captioned, step_caption, steps_seen
from ..scene.words import Words
from . import limits
from .description import describe
from .looks import look_for
from .options import Options
from .suitability import require_suitable

_FRAME_SIDE = 640
_FILM_PIXELS = 3 * 10**8  # The boards of all frames together.
_SHEET_SIDE = 1800
_SHEET_ASPECT = 1.3
_LABEL_PIXELS = 10
_LEVEL_MS = 1100
_TILE_BY_TILE_MS = 8000  # For the whole animation, as far as the frame rate allows.


class Composer:
    """Whatever is wrong with the options, and does not depend on the format, fails on creation."""

    def __init__(
        self, tiling: Tiling, options: Options, faults: tuple[tuple[Cell, ...], ...] = ()
    ) -> None:
        self.tiling, self.options = tiling, options
        require_suitable(options, tiling._whole, tiling.holes, tiling.depth)
        self.sheet = _sheet(options)
        self.view = View(
            self._window(),
            halo=options.halo,
            labels=options.labels,
            coordinates=options.coordinates,
            quadrants=options.quadrants,
            highlight=tuple(map(self._elbow, options.highlight)),
            faults=faults,
            step=options.step,
        )
        self.look = look_for(tiling, options.theme, options)
        dark = options.dark_theme
        self._dark_look = look_for(tiling, dark, options) if dark else None
        if options.labels:
            least = math.ceil(_LABEL_PIXELS / number_size(self.look))
            self.sheet = replace(self.sheet, preferred_cell=least)
        self.description = describe(tiling, self.view.window, options)
        self._single_pages: dict[tuple[Look, View], Page] = {}
        self._words = Words(printable(options.title), printable(options.caption), options.legend)

    def scene(self, renderer: Renderer) -> Scene:
        options, traits = self.options, renderer.traits
        views = self._views(renderer)
        repeats = self.tiling.depth is not None and self.look.colouring.repeats
        limits.require_drawable(renderer, self.view, len(views), repeats)
        pages = self._pages(self.look, views, renderer)
        limits.require_small_enough(renderer, pages[0], len(pages))
        if options.labels and traits.max_pixels:  # A vector format can be enlarged.
            self._warn_of_small_labels(pages[0].boards[0].cell)
        dark = self._dark_look if renderer.name == "svg" else None
        by_tile = min(400, max(20, _TILE_BY_TILE_MS // len(views) // 10 * 10))
        return Scene(
            pages,
            self.description,
            self._words.title,
            self._words.caption,
            dpi=self.sheet.dpi,
            physical=bool(options.dpi or (options.paper and options.paper[0].unit != "px")),
            dark=self._pages(dark, views, renderer)[0] if dark and traits.picture else None,
            cmyk=options.cmyk,
            text_style=options.style or "letters",
            standalone=options.standalone,
            frame_ms=options.frame_ms or (by_tile if options.animate == "tile" else _LEVEL_MS),
        )

    def _warn_of_small_labels(self, cell: float) -> None:
        if cell * number_size(self.look) < _LABEL_PIXELS / 2:
            warn(
                f"the tile numbers are too small to read at {cell:.3g} pixels a cell; they need "
                f"{self.sheet.preferred_cell:g}, so raise --cell or --dpi, or draw a --window"
            )

    def _views(self, renderer: Renderer) -> Sequence[View]:
        options, animated = self.options, renderer.traits.steps == "frames"
        if animated and options.animate == "tile":
            frames = min(self.tiling.tile_count + 1, 10**18)
            return _Lazy(frames, lambda placed: replace(self.view, placed=placed))
        if options.steps or (animated and options.animate):
            steps = steps_seen(self.tiling.depth or 0, self.view.window)
            return [replace(self.view, step=step) for step in steps]
        return [self.view]

    def _pages(self, look: Look, views: Sequence[View], renderer: Renderer) -> Sequence[Page]:
        traits, sheet, depth = renderer.traits, self.sheet, self.tiling.depth or 0

        def caption(view: View) -> tuple[str, str] | None:
            return None if view.step is None or len(views) == 1 else step_caption(depth, view.step)

        def panel(view: View) -> Group:
            words = None if sheet.fill else caption(view)
            return captioned(look, picture(look, view), *words) if words else picture(look, view)

        def bare(view: View) -> Page:
            drawn = picture(look, View(view.window, halo=False, step=view.step))
            return Page(*drawn[1:], None, drawn.items, heading=": ".join(caption(view) or ()))

        if not traits.picture:
            return _Lazy(len(views), lambda number: bare(views[number]))
        if traits.steps == "sheet" and len(views) > 1:
            aspect = sheet.paper[0] / sheet.paper[1] if sheet.paper else _SHEET_ASPECT
            if sheet.paper and aspect > 1:  # A row across a wide page looks better than a block.
                aspect *= 1.2
            panels = arranged([panel(view) for view in views], aspect)
            return [lay_out(look, panels, self._words, replace(sheet, preferred_side=_SHEET_SIDE))]
        if len(views) == 1:  # The usual case, and the same page in every format.
            if (key := (look, views[0])) not in self._single_pages:
                self._single_pages[key] = lay_out(look, panel(views[0]), self._words, sheet)
            return [self._single_pages[key]]
        if traits.steps == "frames":
            side = min(_FRAME_SIDE, math.isqrt(_FILM_PIXELS // len(views)))
            sheet = replace(sheet, preferred_side=side, preferred_cell=0)
        return _Lazy(len(views), lambda n: lay_out(look, panel(views[n]), self._words, sheet))

    def _window(self) -> Window:
        tiling, window = self.tiling, self.options.window or self.tiling._whole
        if not self.options.fill_page:
            return window
        middle = window.row + window.rows // 2, window.col + window.cols // 2
        focus = next((hole for hole in tiling.holes if window.holds(*hole)), middle)
        filling = window_to_fill(self.sheet, window, focus)
        if self.sheet.bleed and focus in tiling.holes and not filling.grown(-1).holds(*focus):
            warn("the hole is at the edge, where the bleed is cut off; move it inward with --hole")
        return filling

    def _elbow(self, chosen: int | Cell) -> Cell:
        tile = self.tiling[chosen - 1] if isinstance(chosen, int) else self.tiling.tile_at(*chosen)
        assert tile
        return tile.elbow

    def __reduce__(self) -> tuple[Any, ...]:
        """Its colouring and fonts cannot be pickled, but they can be made again."""
        return Composer, (self.tiling, self.options, self.view.faults)


def _sheet(options: Options) -> Sheet:
    dpi = options.dpi or (300 if options.paper and options.paper[0].unit != "px" else 96)
    paper = None
    if options.paper:
        width, height = (side.pixels(dpi) for side in options.paper)
        paper = (max(width, height), min(width, height)) if options.landscape else (width, height)
    return Sheet(
        paper,
        options.cell,
        options.margin.pixels(dpi) if options.margin else None,
        options.bleed.pixels(dpi) if options.bleed else 0.0,
        options.crop_marks,
        options.fill_page,
        dpi,
    )


@dataclass(frozen=True)
class _Lazy(Sequence[Any]):
    """Makes each item when it is asked for: an animation's pages need not all be in memory."""

    length: int
    make: Callable[[int], Any]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self.length)[index]
        return list(map(self.make, chosen)) if isinstance(chosen, range) else self.make(chosen)
