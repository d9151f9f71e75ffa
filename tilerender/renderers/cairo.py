"""EPS, and a second way to PDF: the SVG, converted by CairoSVG."""

import io
from dataclasses import replace
from typing import BinaryIO

from ..model.errors import InputError, LimitError, OutputError
from ..scene.items import Scene
from .registry import Traits
from .svg import write_svg

_MAX_CELLS = 512**2  # CairoSVG expands every reference, and stops at 100,000 of them.

_INSTALL = (
    "EPS and --engine cairo need the system library libcairo: run 'sudo apt install libcairo2' "
    "(Debian, Ubuntu), 'sudo dnf install cairo' (Fedora), 'brew install cairo' (macOS) or "
    "'conda install -c conda-forge cairo' (Windows). Plain PDF needs none"
)


@Traits(media_type="application/postscript", max_cells=_MAX_CELLS)
def write_eps(scene: Scene, stream: BinaryIO) -> None:
    _convert(scene, stream, "svg2eps")


@Traits(media_type="application/pdf", max_cells=_MAX_CELLS)
def write_pdf(scene: Scene, stream: BinaryIO) -> None:
    _convert(scene, stream, "svg2pdf")


def _convert(scene: Scene, stream: BinaryIO, function: str) -> None:
    if scene.cmyk:
        raise InputError("CairoSVG writes only RGB; for CMYK, write a plain PDF")
    try:
        import cairosvg
    except OSError as error:  # Not ImportError: the package is there, its library is not.
        raise OutputError(_INSTALL) from error
    svg = io.BytesIO()
    write_svg(replace(scene, dark=None), svg)
    try:
        stream.write(getattr(cairosvg, function)(bytestring=svg.getvalue()))
    except ValueError as error:
        raise LimitError(f"CairoSVG gave up ({error}); write a plain PDF") from error
