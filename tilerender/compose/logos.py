"""Reads a logo's file."""

from pathlib import Path

from ..model.errors import InputError, located, warn
from ..model.textfile import read_bytes
from ..pictures.opening import open_picture
from ..pictures.svg import drawn, is_svg, plain_svg
from ..scene.logos import bitmap_logo, vector_logo
from ..scene.page import Group


def load_logo(path: Path) -> Group:
    if not is_svg(data := read_bytes(path, "logo", megabytes=200)):
        with located("logo"):
            return bitmap_logo(open_picture(path))
    with located(f"logo {str(path)!r}"):
        svg, beyond = plain_svg(data)
        if beyond:
            warn(f"the logo {path.name!r} uses {beyond}, so it is drawn as pixels, not shapes")
            return bitmap_logo(open_picture(drawn(svg)))
        try:
            logo = vector_logo(svg)
        except Exception as error:  # svgelements passes on whatever its parsers raise.
            raise InputError(f"the SVG cannot be read ({error or type(error).__name__})") from None
        if not 0 < logo.width * logo.height < float("inf"):
            raise InputError("the SVG draws nothing")
        return logo
