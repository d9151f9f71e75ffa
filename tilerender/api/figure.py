"""A tiling with its options, ready to be written in any format."""

from __future__ import annotations

import base64
import os
import re
from itertools import count
from typing import TYPE_CHECKING, Any, BinaryIO

from ..model.arrangement import Arrangement
from ..model.errors import InputError
from ..model.tiling import Tiling, arrangement_of
from ..renderers.registry import find_renderer
from . import limits, outputs, previews
from .document import Document
from .options import Options
from .panel import Panel
from .parsing import parse_options, refuse_beside_fills
from .tilings import arrangement_for, is_to_solve, plan_for

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from PIL.Image import Image

    from ..checking.report import Report

_inline_copies = count()


def render(tiling: Any = None, **options: Any) -> Figure:
    """Make a figure of a Tiling, of a size to solve, of the file named by `input=`, or of a
    picture: `image=` takes a path, a Pillow image or an array.

    The options are those of `tilerender render`, with underscores for hyphens. `theme` may
    also be a dict of a theme's keys. `fills` gives each tile its own colour: a sequence or
    array in placement order, a mapping, or a function of the Triomino.
    """
    tiling = options.pop("size", None) if tiling is None else tiling
    fills = options.pop("fills", None)
    if isinstance(tiling, list | tuple) and any(
        isinstance(each, Tiling | Figure) for each in tiling
    ):
        raise InputError("to put several on one page, use tilerender.sheet([render(a), render(b)])")
    parsed = parse_options(options)
    if fills is not None:
        refuse_beside_fills(parsed)
    if parsed.image is not None:
        from .mosaics import mosaic_panel

        return Figure(Document(mosaic_panel(tiling, parsed)))
    if tiling is None and parsed.paper and not (parsed.input or parsed.has_region):
        from .posters import board_to_fill

        tiling, parsed = board_to_fill(parsed)
    arrangement = (_blank_board if parsed.blank else arrangement_for)(tiling, parsed)
    return Figure(Document(Panel.of(arrangement, parsed, fills)))


def _blank_board(source: Any, options: Options) -> Arrangement:
    if is_to_solve(source, options):
        return plan_for(source, options).unsolved()
    return arrangement_for(source, options).emptied()


def fault_figure(report: Report, *, theme: str | None = None, **options: Any) -> Figure:
    """The sound tiles of a checked tiling, with its faults marked and the first few named."""
    faults = report.faults
    # Labels can be any character, and the picture must not fail for want of a glyph.
    lines = [str(fault).encode("ascii", "backslashreplace").decode()[:240] for fault in faults[:4]]
    caption = "\n".join(lines + [f"and {len(faults) - 4:,} more"] * (len(faults) > 4))
    parsed = parse_options(
        {"theme": theme or "textbook", "coordinates": True, "caption": caption, **options}
    )
    cells = tuple(fault.cells for fault in faults)
    return Figure(Document(Panel.of(arrangement_of(report.tiling), parsed, faults=cells)))


class Figure:
    """Made by `render`. Nothing is drawn until a format is asked for."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def tiling(self) -> Tiling:
        return Tiling(self._document.panels[0].arrangement)

    @property
    def alt(self) -> str:
        """Alternative text that describes the board."""
        return self._document.description

    def save(self, target: str | os.PathLike[str] | BinaryIO, *, format: str | None = None) -> None:
        """Write to a path, atomically, or to a binary stream. The suffix picks the format."""
        outputs.prepared(self._document, target, format)()

    def to_bytes(self, format: str) -> bytes:
        return outputs.as_bytes(self._document, format)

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
        from .embedding import Frame, css_size

        return Frame.of(self._document, css_size("100%", height))

    def draw(self, axes: Axes | None = None) -> list[Artist]:
        """Add the figure to matplotlib's axes, by default the current ones, as vector artists.

        Data coordinates are cells: x is the column and y the row, from the board's top left.
        """
        from ..renderers.artists import RENDERER, add_artists

        return add_artists(self._document.scene(RENDERER), axes)

    def data_uri(self, format: str = "svg") -> str:
        media_type = find_renderer(format).traits.media_type
        return f"data:{media_type};base64,{base64.b64encode(self.to_bytes(format)).decode()}"

    def image(self) -> Image:
        """A Pillow image: RGB, or RGBA if the figure is transparent."""
        from ..renderers.raster.page import Raster

        page = self._document.scene(find_renderer("png")).pages[0]
        limits.require_fits_in_memory(page)
        return Raster(page).image()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        return previews.for_notebook(self._document)

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"


def document_of(figure: Figure) -> Document:
    """The way in for the front ends. Users' programs have no need of it."""
    return figure._document
