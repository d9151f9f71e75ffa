"""A tiling with its options, ready to be written in any format."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn, Unpack

from ..compose.document import Document, Sheet
from ..compose.scenes import compose_scene
from ..model.errors import InputError, LimitError, quote
from ..model.pieces import is_solution
from ..model.reuse import Results, forget, reusing
from ..model.tiling import Tiling
from ..options.table import (
    SHEET_OPTIONS,
    SPECS,
    Options,
    canonical,
    describe_options,
    parse_options,
)
from ..output import previews, saving
from ..renderers.registry import Renderer, find_renderer
from ..resolve.figures import page_options_of, resolve_sheet
from .keywords import FigureOptions, SheetOptions, Size
from .pipeline import build_document

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from PIL.Image import Image

MAX_FIGURES = 400
MAX_PIXELS_IN_MEMORY = 2**29

_inline_copies = count()


def render(tiling: Size | Iterable[Any] | None = None, **options: Unpack[FigureOptions]) -> Figure:
    """Make a figure of a Tiling, of a size to solve, or of what the options name.

    The options are those of `tilerender render`, with underscores for hyphens. Python adds these:

    - `image` and `region` take a Pillow image or an array.
    - With `pieces="any"`, the first argument is rows of labels or a list of each piece's cells.
      A solution of the package `polyomino` is drawn as it is.
    - `theme` takes a dict of a theme's keys.
    - `sizes`, `shape` and `colouring` take a function of your own.
    - `fills` gives each tile its exact colour: a sequence in placement order, a mapping, or a
      function of the Triomino.
    """
    if tiling is None:
        return make_figure(options)
    if options.get("size") is not None and repr(options["size"]) != repr(tiling):
        raise InputError("the size is given twice; leave out size=")
    return make_figure({**options, "size": tiling})


def sheet(figures: Iterable[Figure], **options: Unpack[SheetOptions]) -> Figure:
    """Put figures side by side on one page, each above its own title and caption.

    The page takes its colours from `theme`, which by default is the first figure's. `columns`
    sets how many stand in a row.
    """
    listed = list(figures) if isinstance(figures, Iterable) else [figures]
    if not listed or not all(isinstance(figure, Figure) for figure in listed):
        raise InputError(f"expected a list of figures, each from render(), not {quote(listed)}")
    if len(listed) > MAX_FIGURES:
        raise LimitError(f"a sheet holds up to {MAX_FIGURES} figures; a gallery holds more")
    if any(isinstance(figure._document, Sheet) for figure in listed):
        raise InputError("a sheet cannot hold another sheet; list their figures together")
    members = tuple(figure._document for figure in listed)
    return _make_sheet(members, listed[0]._page_options, options)


render.__doc__ = f"{render.__doc__}\n{describe_options(SPECS)}"
sheet.__doc__ = f"{sheet.__doc__}\n{describe_options(SHEET_OPTIONS)}"


def make_figure(
    given: Mapping[str, Any], formats: Iterable[str] = (), earlier: Results | None = None
) -> Figure:
    """Like `render`, with the size among the options, for a caller that knows its `formats`."""
    options = dict(given)
    source, fills = options.pop("size", None), options.pop("fills", None)
    if isinstance(source, list | tuple) and any(isinstance(x, Tiling | Figure) for x in source):
        raise InputError("to put several on one page, use tilerender.sheet([render(a), render(b)])")
    if is_solution(source) and options.get("pieces") is None:
        options["pieces"] = "any"
    with reusing(earlier or {}) as results:
        parsed = parse_options(options)
        document = build_document(source, parsed, fills, formats)
    return Figure(document, given, page_options_of(parsed), results)


def _make_sheet(members: tuple[Document, ...], first: Options, given: Mapping[str, Any]) -> Figure:
    parsed = parse_options(given)
    if odd := [name for name in given if canonical(name) not in SHEET_OPTIONS]:
        raise InputError(f"{odd[0]} belongs to a figure, not to the sheet; give it to render()")
    return Figure(resolve_sheet(parsed, first, members), given, first, {})


class Figure:
    """Made by `render` or `sheet`. Nothing is drawn until a format is asked for."""

    def __init__(
        self, document: Document, given: Mapping[str, Any], page_options: Options, results: Results
    ) -> None:
        self._document, self._page_options, self._results = document, page_options, results
        self._given = {canonical(name): v for name, v in given.items() if v is not None}
        for name in self._given.keys() & {"theme", "dark_theme", "palette", "surround"}:
            self._given[name] = copy(self._given[name])  # The caller may go on to change theirs.

    @property
    def options(self) -> dict[str, Any]:
        """The options as they were given. The first argument of `render` is there as "size"."""
        return dict(self._given)

    def replace(self, **options: Unpack[FigureOptions]) -> Figure:
        """Make a new figure with these options changed. None restores an option's default.

        Only the stages that depend on them are redone, so a new title solves no board again.
        """
        changes = {canonical(name): value for name, value in options.items()}
        if "tiling" in changes:  # That is what `render` calls its first argument.
            changes["size"] = changes.pop("tiling")
        if isinstance(self._document, Sheet):
            return _make_sheet(self._document.members, self._page_options, self._given | changes)
        return make_figure(self._given | changes, (), forget(self._results, changes.values()))

    @property
    def tiling(self) -> Tiling:
        if self._document.panel.arrangement.has_other_pieces:
            raise InputError("a Tiling holds only L-shaped triominoes, and these are other pieces")
        return Tiling(self._document.panel.arrangement)

    @property
    def alt(self) -> str:
        """Alternative text that describes the board."""
        return self._document.description

    def save(self, target: str | os.PathLike[str] | BinaryIO, *, format: str | None = None) -> None:
        """Write to a path, atomically, or to a binary stream. The suffix picks the format."""
        saving.save(self._document, target, format)

    def to_bytes(self, format: str) -> bytes:
        return saving.to_bytes(self._document, format)

    def text(self) -> str:
        """The board as text, in the figure's `style`."""
        return self.to_bytes("txt").decode()

    def svg(self) -> str:
        """An <svg> element for an HTML page. Each call gives it ids of its own."""
        markup = self.to_bytes("svg").decode().partition("\n")[2].rstrip()
        prefix = re.search(r' id="(t[0-9a-f]{8}-)', markup)
        return (
            markup.replace(prefix[1], f"{prefix[1]}{next(_inline_copies)}-") if prefix else markup
        )

    def html(self, *, height: int | str = 560) -> str:
        """An <iframe> that holds the interactive page. A notebook displays it."""
        from ..output.iframe import Frame, css_size

        return Frame.of(self._document, css_size("100%", height))

    def video(self, format: str = "mp4") -> str:
        """A <video> that holds the animation, as "mp4" or "webm". A notebook displays it."""
        from ..output.video_element import Video

        return Video.of(self._document, format, "")

    def draw(self, axes: Axes | None = None) -> list[Artist]:
        """Add the figure to matplotlib's axes, by default the current ones, as vector artists.

        Data coordinates are cells: x is the column and y the row, from the board's top left.
        """
        from ..renderers.artists import RENDERER, add_artists

        return add_artists(compose_scene(self._document, RENDERER), axes)

    def data_uri(self, format: str = "svg") -> str:
        return saving.to_data_uri(self._document, format)

    def image(self) -> Image:
        """A Pillow image: RGB, or RGBA if the figure is transparent."""
        from ..renderers.raster.neighbours import keep_blends_apart
        from ..renderers.raster.page import Raster

        png = find_renderer("png")
        in_memory = Renderer(
            "an image", png.write, replace(png.traits, max_pixels=MAX_PIXELS_IN_MEMORY)
        )
        return Raster(keep_blends_apart(compose_scene(self._document, in_memory).pages)[0]).image()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        return previews.for_notebook(self._document)

    def __getstate__(self) -> dict[str, Any]:
        given, fills = self._given, self._given.get("fills")
        if "<" in getattr(fills, "__qualname__", "") or isinstance(fills, Iterator):
            given = given | {"fills": _lost_fills}  # Lambdas and generators do not pickle.
        return vars(self) | {"_given": given, "_results": {}}

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"


def _lost_fills(tile: object) -> NoReturn:
    raise InputError("they were lost when the figure was pickled; give them again")


def document_of(figure: Figure) -> Document:
    """The way in for the front ends. Users' programs have no need of it."""
    return figure._document
