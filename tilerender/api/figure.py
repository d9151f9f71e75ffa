"""A tiling with its options, ready to be written in any format."""

from __future__ import annotations

import base64
import io
import os
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ..model.errors import InputError, quoted
from ..model.tiling import Tiling
from ..model.triomino import Window
from ..renderers.registry import find_renderer, formats
from ..solvers.golomb import golomb
from . import limits
from .composer import Composer
from .files import atomic_write, require_writable
from .options import Options, parse_options
from .tilings import read, solve

if TYPE_CHECKING:
    from PIL.Image import Image

    from ..reading.report import Report

_NOTEBOOK_SVG_CELLS = 64 * 64
_NOTEBOOK_PNG_CELLS = 1024 * 1024
_NOTEBOOK_PIXELS = 800
_NOTEBOOK_WINDOW = 64

_inline_copies = count()


def render(tiling: Any = None, **options: Any) -> Figure:
    """Make a figure of a Tiling, of a size to solve, or of the file named by `input=`.

    The options are those of `tilerender render`, with underscores for hyphens.
    """
    tiling = options.pop("size", None) if tiling is None else tiling
    parsed = parse_options(options)
    return Figure(Composer(_tiling_for(tiling, parsed), parsed))


def fault_figure(report: Report, *, theme: str | None = None, **options: Any) -> Figure:
    """The sound tiles of a checked tiling, with its faults marked and the first few named."""
    faults = report.faults
    # Labels can be any character, and the picture must not fail for want of a glyph.
    lines = [str(fault).encode("ascii", "backslashreplace").decode()[:240] for fault in faults[:4]]
    caption = "\n".join(lines + [f"and {len(faults) - 4:,} more"] * (len(faults) > 4))
    parsed = parse_options(
        {"theme": theme or "textbook", "coordinates": True, "caption": caption, **options}
    )
    return Figure(Composer(report.tiling, parsed, tuple(fault.cells for fault in faults)))


class Figure:
    """Made by `render`. Nothing is drawn until a format is asked for."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer

    @property
    def tiling(self) -> Tiling:
        return self._composer.tiling

    @property
    def alt(self) -> str:
        """Alternative text that describes the board."""
        return self._composer.description

    def save(self, target: str | os.PathLike[str] | BinaryIO, *, format: str | None = None) -> None:
        """Write to a path, atomically, or to a binary stream. The suffix picks the format."""
        self._saver(target, format)()

    def to_bytes(self, format: str) -> bytes:
        stream = io.BytesIO()
        self.save(stream, format=format)
        return stream.getvalue()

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

    def data_uri(self, format: str = "svg") -> str:
        media_type = find_renderer(format).traits.media_type
        return f"data:{media_type};base64,{base64.b64encode(self.to_bytes(format)).decode()}"

    def image(self) -> Image:
        """A Pillow image: RGB, or RGBA if the figure is transparent."""
        from ..renderers.raster.page import Raster

        png = find_renderer("png")
        page = self._composer.scene(png).pages[0]
        in_memory = replace(png.traits, max_pixels=limits.MAX_PIXELS_IN_MEMORY)
        limits.require_small_enough(replace(png, name="an image", traits=in_memory), page, 1)
        return Raster(page).true_image()

    def _saver(self, target: Any, format: str | None) -> Callable[[], None]:
        """Does every check now, and returns what writes the file."""
        if isinstance(target, io.TextIOBase) or not (
            isinstance(target, str | os.PathLike) or hasattr(target, "write")
        ):
            raise InputError(f"expected a path or a binary stream, not {quoted(target)}")
        path = Path(target) if isinstance(target, str | os.PathLike) else None
        if not (format := format or (path.suffix[1:] if path else "")):
            raise InputError(
                f"nothing tells the format of {str(path or 'a stream')!r}; "
                f"give a suffix or a format, one of {', '.join(formats())}"
            )
        renderer = find_renderer(format, self._composer.options.engine)
        if path:
            require_writable(path)
        scene = self._composer.scene(renderer)

        def write() -> None:
            if path is None:
                return renderer.write(scene, target)
            with atomic_write(path) as stream:
                renderer.write(scene, stream)

        return write

    def _one_page_pdf(self) -> bytes:
        """With any steps side by side, for a document that shows only a file's first page."""
        pdf, stream = find_renderer("pdf", self._composer.options.engine), io.BytesIO()
        as_sheet = replace(pdf, traits=replace(pdf.traits, steps="sheet"))
        pdf.write(self._composer.scene(as_sheet), stream)
        return stream.getvalue()

    def _thumbnail(self, pixels: int) -> bytes:
        """A light PNG of at most that many pixels a side."""
        from ..renderers.raster.page import Raster

        png = find_renderer("png")
        unbounded = replace(png.traits, max_pixels=None, max_side=None)
        page = self._composer.scene(replace(png, traits=unbounded)).pages[0]
        scale, cell = pixels / max(page.width, page.height), page.boards[0].cell
        if cell * scale >= 8:  # Whole pixels to a cell are sharper, smaller and faster.
            scale = int(cell * scale) / cell
        image = Raster(page.scaled(scale)).image()
        if image.mode != "P":
            image = image.quantize(method=2)  # The fast octree, which also keeps transparency.
        stream = io.BytesIO()
        image.save(stream, "PNG", compress_level=3)
        return stream.getvalue()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        """A small board as SVG, a large one as a small PNG, a huge one as a part round its hole."""
        from html import escape

        options, window = self._composer.options, self._composer.view.window
        if window.area > _NOTEBOOK_PNG_CELLS:
            part = _around_hole(self.tiling, window)
            note = (
                f"Preview: {part.rows} × {part.cols} cells from row {part.row}, column {part.col}."
            )
            small = replace(options, window=part, cell=None, fill_page=False, caption=note)
            return Figure(Composer(self.tiling, small))._repr_mimebundle_()
        if window.area <= _NOTEBOOK_SVG_CELLS:
            kind, data = "image/svg+xml", self.to_bytes("svg")
        else:
            unlabelled = Figure(Composer(self.tiling, replace(options, labels=False)))
            kind, data = "image/png", unlabelled._thumbnail(_NOTEBOOK_PIXELS)
        encoded = base64.b64encode(data).decode()
        style = "max-width:100%;max-height:36em;width:auto;height:auto"
        source = f"data:{kind};base64,{encoded}"
        return {
            "text/plain": self.alt,
            "text/html": f'<img alt="{escape(self.alt)}" style="{style}" src="{source}">',
            kind: encoded if kind == "image/png" else data.decode(),
        }

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"


def _tiling_for(source: Any, options: Options) -> Tiling:
    if (source is None) == (options.input is None):
        raise InputError("give either a size, such as 8, or an input file")
    if options.input:
        source = read(options.input, board=options.board)
    elif isinstance(source, list) or getattr(source, "ndim", None):
        source = read(source)
    elif not isinstance(source, Tiling):
        return solve(
            source, hole=options.hole, seed=options.seed, order=options.order or "centre-first"
        )
    if options.hole:
        raise InputError("a tiling has its own hole; give the hole to solve(), or give a size here")
    tiling: Tiling = source
    return (
        golomb(tiling.rows, tiling.holes[0], options.order)
        if options.order and tiling.depth
        else tiling
    )


def _around_hole(tiling: Tiling, within: Window) -> Window:
    row, col = next((hole for hole in tiling.holes if within.holds(*hole)), within[:2])
    rows, cols = min(within.rows, _NOTEBOOK_WINDOW), min(within.cols, _NOTEBOOK_WINDOW)
    return within.nearest(Window(row - rows // 2, col - cols // 2, rows, cols))
