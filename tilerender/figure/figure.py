"""A tiling with its options, ready to be written in any format."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn, Unpack

import numpy as np

from ..base.errors import InputError, quote
from ..base.files import collect_inputs, read_open_file
from ..base.reuse import Results, forget, reusing
from ..base.writing import Staging, require_unread
from ..draw.scene import Scene
from ..renderers.registry import Write, find_built_in, find_renderer
from ..tiling.pieces import PieceBoard, is_solution
from ..tiling.tiling import Tiling
from . import previews, saving
from .document import Document
from .options.keywords import FigureOptions, SheetOptions, Size
from .options.table import SHEET_OPTIONS, SPECS, canonical, describe_options, parse_options
from .pipeline import build_sheet, make_document
from .recipes import expand_recipes

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from PIL.Image import Image

_DEEPEST_COPY = 8
_MAY_BE_LARGE = ("size", "image", "region", "detail", "fills")  # Their arrays are not copied.
MAX_PIXELS_IN_MEMORY = 2**29

_inline_copies = count()


def render(tiling: Size | Iterable[Any] | None = None, **options: Unpack[FigureOptions]) -> Figure:
    """Make a figure of a Tiling, of a size to solve, or of what the options name.

    The options are those of `tilerender render`, with underscores for hyphens. Python adds these:

    - `image`, `region` and `logo` take a file's bytes, an open file or a Pillow image. The first
      two take an array too.
    - With `pieces="any"`, the first argument is rows of labels or a list of each piece's cells.
      A solution of the package `polyomino` is drawn as it is.
    - `mark` takes a `Mark` too, and `figures` a dict of options for each figure of a sheet.
    - `theme` takes a dict of a theme's keys.
    - `sizes`, `shape` and `colouring` take a function of your own.
    - `fills` gives each tile its exact colour: a sequence in placement order, a mapping, or a
      function of the Triomino.
    """
    if tiling is None:
        return make_figure(_take_copies(options))
    if options.get("size") is not None and repr(options["size"]) != repr(tiling):
        raise InputError("the size is given twice; leave out size=")
    return make_figure(_take_copies({**options, "size": tiling}))


def sheet(figures: Iterable[Figure], **options: Unpack[SheetOptions]) -> Figure:
    """Put figures side by side on one page, each above its own title and caption.

    The page takes its colours from `theme`, which by default is the first figure's. `columns`
    sets how many stand in a row. A figure may itself be a sheet. Of a `recipe`, only the options
    for a sheet count.
    """
    listed = list(figures) if isinstance(figures, Iterable) else [figures]
    if not listed or not all(isinstance(figure, Figure) for figure in listed):
        raise InputError(f"expected a list of figures, each from render(), not {quote(listed)}")
    return _make_sheet(tuple(figure._document for figure in listed), _take_copies(options))


render.__doc__ = f"{render.__doc__}\n{describe_options(SPECS)}"
sheet.__doc__ = f"{sheet.__doc__}\n{describe_options(SHEET_OPTIONS)}"


def make_figure(given: Mapping[str, Any], earlier: Results | None = None) -> Figure:
    """Like `render`, with the size among the options."""
    source = given.get("size")
    if isinstance(source, list | tuple) and any(isinstance(x, Tiling | Figure) for x in source):
        raise InputError("to put several on one page, use tilerender.sheet([render(a), render(b)])")
    implied = {"pieces": "any"} if is_solution(source) and given.get("pieces") is None else {}
    with reusing(earlier or {}) as results, collect_inputs() as recipes:
        document = make_document(expand_recipes({**given, **implied}))
    document.inputs.update(recipes)
    return Figure(document, given, results)


def _make_sheet(members: tuple[Document, ...], given: Mapping[str, Any]) -> Figure:
    with collect_inputs() as recipes:
        options = expand_recipes(given)
    parse_options({name: value for name, value in given.items() if name != "recipe"})
    if odd := [name for name in given if canonical(name) not in (*SHEET_OPTIONS, "recipe")]:
        raise InputError(f"{odd[0]} belongs to a figure, not to the sheet; give it to render()")
    own = {name: value for name, value in options.items() if name in SHEET_OPTIONS}
    document = build_sheet(parse_options(own), members)
    document.inputs.update(recipes)
    return Figure(document, given, {})


def _take_copies(options: Mapping[str, Any]) -> dict[str, Any]:
    """The caller may go on to change their lists, or close their files."""
    return {
        name: value if name in _MAY_BE_LARGE and hasattr(value, "ndim") else _copy(value)
        for name, value in options.items()
    }


def _copy(value: Any, depth: int = 0) -> Any:
    if hasattr(value, "read") and hasattr(value, "seek"):
        return read_open_file(value)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, np.ndarray):
        return value.copy()
    if depth > _DEEPEST_COPY:  # The parsers refuse such a value.
        return value
    if isinstance(value, Mapping):
        return {key: _copy(each, depth + 1) for key, each in value.items()}
    if type(value) in (list, tuple, set):
        is_flat = set(map(type, value)) <= {str, int, float, bool}
        return type(value)(value if is_flat else (_copy(each, depth + 1) for each in value))
    return value


class Figure:
    """Made by `render` or `sheet`. Nothing is drawn until a format is asked for."""

    def __init__(self, document: Document, given: Mapping[str, Any], results: Results) -> None:
        self._document, self._results = document, results
        self._given = {canonical(name): v for name, v in given.items() if v is not None}

    @property
    def options(self) -> dict[str, Any]:
        """The options as they were given. The first argument of `render` is there as "size"."""
        return _take_copies(self._given)

    def replace(self, **options: Unpack[FigureOptions]) -> Figure:
        """Make a new figure with these options changed. None restores an option's default.

        Only the stages that depend on them are redone, so a new title solves no board again.
        """
        changes = _take_copies({canonical(name): value for name, value in options.items()})
        if "tiling" in changes:  # That is what `render` calls its first argument.
            changes["size"] = changes.pop("tiling")
        if self._document.is_sheet:
            return _make_sheet(self._document.members, self._given | changes)
        return make_figure(self._given | changes, forget(self._results, changes.values()))

    @property
    def tiling(self) -> Tiling:
        if isinstance(self._document.panel.arrangement, PieceBoard):
            raise InputError("a Tiling holds only L-shaped triominoes, and these are other pieces")
        return Tiling(self._document.panel.arrangement)

    @property
    def alt(self) -> str:
        """Alternative text that describes the board."""
        return self._document.description

    def save(
        self, target: str | os.PathLike[str] | BinaryIO, *, format: str | Write | None = None
    ) -> None:
        """Write to a path, atomically, or to a binary stream.

        The suffix picks the format, unless `format` is a name or a renderer of your own.
        """
        if isinstance(target, str | os.PathLike):
            require_unread([path := Path(target)], self._document.inputs)
            with Staging() as staging:
                staging.plan(path)
                saving.save_all(self._document, [(path, saving.format_for(path, format))], staging)
        elif hasattr(target, "write") and not isinstance(target, io.TextIOBase):
            renderer, scene = saving.prepare(self._document, saving.format_for(None, format))
            renderer.write(scene, target)
        else:
            raise InputError(f"expected a path or a binary stream, not {quote(target)}")

    def to_bytes(self, format: str | Write) -> bytes:
        return saving.to_bytes(self._document, format)

    def scene(self, format: str | Write = "svg") -> Scene:
        """What the renderer of that format is given. `page.box_of(row, col)` finds a cell."""
        return saving.prepare(self._document, format)[1]

    def text(self) -> str:
        """The board as text, in the figure's `style`."""
        return self.to_bytes("txt").decode()

    def svg(self) -> str:
        """An <svg> element for an HTML page. Each call gives it ids of its own."""
        markup = self.to_bytes("svg").decode().partition("\n")[2].rstrip()
        copy = next(_inline_copies)
        ids = set(re.findall(r' id="(t[0-9a-f]{12})"', markup))
        return re.sub(r"t[0-9a-f]{12}", lambda id: id[0] + f"-{copy}" * (id[0] in ids), markup)

    def html(self, *, height: int | str = 560) -> str:
        """An <iframe> that holds the interactive page. A notebook displays it."""
        size = "width:100%;height:{:g}{};".format(*previews.parse_css_length("height", height))
        return previews.write_frame(self.to_bytes("html").decode(), self.alt, size)

    def video(self, format: str = "mp4") -> str:
        """A <video> that holds the animation, as "mp4" or "webm". A notebook displays it."""
        return previews.embed_video(self._document, format, "")

    def draw(self, axes: Axes | None = None) -> list[Artist]:
        """Add the figure to matplotlib's axes, by default the current ones, as vector artists.

        Data coordinates are cells: x is the column and y the row, from the board's top left.
        """
        from ..renderers.artists import RENDERER, add_artists

        return add_artists(saving.compose_scene(self._document, RENDERER), axes)

    def data_uri(self, format: str = "svg") -> str:
        return saving.make_data_uri(find_renderer(format).traits.media_type, self.to_bytes(format))

    def image(self) -> Image:
        """A Pillow image: RGB, or RGBA if the figure is transparent."""
        from ..renderers.raster.neighbours import keep_blends_apart
        from ..renderers.raster.page import Raster

        png = find_built_in("png")
        traits = replace(png.traits, max_pixels=MAX_PIXELS_IN_MEMORY)
        in_memory = png._replace(name="an image", traits=traits)
        scene = saving.compose_scene(self._document, in_memory)
        return Raster(keep_blends_apart(scene.pages)[0]).image()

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
