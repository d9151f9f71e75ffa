"""EPS, and a second way to PDF: the SVG, converted by CairoSVG."""

import io
import math
import re
from dataclasses import replace
from typing import BinaryIO

from ..base.errors import InputError, LimitError, OutputError
from ..draw.scene import Scene
from .registry import Traits
from .svg import write_svg

_MAX_CELLS = 512**2  # CairoSVG expands every reference, and stops at 100,000 of them.
_BOUNDING_BOX = re.compile(rb"^(%%(?:Page)?BoundingBox: ).*", re.M)
_INSTALL = (
    "EPS and --engine cairo need the system library libcairo: run "
    "'sudo apt install libcairo2' (Debian, Ubuntu), 'sudo dnf install cairo' (Fedora), "
    "'brew install cairo' and then 'export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib' "
    "(macOS), or 'conda install -c conda-forge cairo' (Windows). Plain PDF needs none"
)
_NO_ROOM = "Cairo cannot write its temporary file for EPS; the disk that holds it may be full"


@Traits(media_type="application/postscript", sizes=True, bitmaps=True, max_cells=_MAX_CELLS)
def write_eps(scene: Scene, stream: BinaryIO) -> None:
    # Cairo bounds the ink, which on a transparent page is less than the paper.
    page = scene.pages[0]
    box = b"0 0 %d %d" % tuple(
        math.ceil(side * 72 / scene.dpi - 1e-3) for side in (page.width, page.height)
    )
    eps = _convert(scene, "svg2eps")
    if b"\nshowpage\n" not in eps[-100:]:  # It overlooks a failure to write the last 4 kB.
        raise OutputError(_NO_ROOM)
    stream.write(_BOUNDING_BOX.sub(rb"\g<1>" + box, eps))


@Traits(media_type="application/pdf", sizes=True, bitmaps=True, max_cells=_MAX_CELLS)
def write_pdf(scene: Scene, stream: BinaryIO) -> None:
    stream.write(_convert(scene, "svg2pdf"))


def _convert(scene: Scene, function: str) -> bytes:
    if scene.cmyk:
        raise InputError("CairoSVG writes only RGB; for CMYK, write a plain PDF")
    try:
        import cairosvg
    except OSError as error:  # Not ImportError: the package is there, its library is not.
        raise OutputError(_INSTALL) from error
    write_svg(replace(scene, dark=None, editable=False), svg := io.BytesIO())
    try:
        return bytes(getattr(cairosvg, function)(bytestring=svg.getvalue()))
    except ValueError as error:
        raise LimitError(f"CairoSVG gave up ({error}); write a plain PDF") from error
    except OSError as error:  # In place of a reason, it holds Cairo's number for the fault.
        raise OutputError(_NO_ROOM) from error
