"""Dresses a gallery's page with a brand, light thumbnails, and a preview for links."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageOps

from ...base.errors import collect_warnings, locate_errors
from ...colours.lab import difference, readable_on
from ...colours.values import mix
from ...draw.scene import Group
from ...figure.options.table import parse_options
from ...figure.resolve import choose_theme, resolve_look, resolve_page, resolve_words
from ...figure.saving import make_data_uri
from ...page.logos import draw_logo
from ..recipes import Recipe
from .rows import has_fields

PREVIEW = "thumbs/index.jpg"
_PREVIEW_SIZE, _PREVIEW_GAP = (1200, 630), 6
_LOGO_PIXELS = 400
_COLOURS = {"theme", "palette", "background", "ink"}


class Brand(NamedTuple):
    colours: dict[str, str]  # Properties of CSS.
    logos: list[str]  # As data URIs. They are drawn anew, so nothing else of the files is shown.


def read_brand(recipe: dict[str, Any], folder: Path) -> Brand:
    fixed = {k: v for k, v in recipe.items() if k in (*_COLOURS, "logo") and not has_fields(v)}
    if not fixed:
        return Brand({}, [])
    with locate_errors("recipe"), collect_warnings():  # The figures give those.
        options = parse_options(Recipe.written_in(folder, fixed).options)
        theme = resolve_look(choose_theme(options), options).theme
        logos = resolve_words(options, resolve_page(options)).logos
    page, ink = theme.background, theme.ink
    colours = {
        "color-scheme": "dark" if readable_on(page) == readable_on("#000000") else "light",
        "--page": page,
        "--card": mix(page, ink, 0.06),
        "--line": mix(page, ink, 0.2),
        "--quiet": mix(page, ink, 0.72),
        "--ink": ink,
        "--accent": max(theme.palette, key=lambda colour: difference(colour, page)),
    }
    return Brand(colours, list(map(_write_logo, logos)))


def _write_logo(logo: Group) -> str:
    return make_data_uri("image/png", _encode(draw_logo(logo, _LOGO_PIXELS), "png"))


def convert(picture: bytes, format: str) -> bytes:
    return _encode(Image.open(io.BytesIO(picture)), format)


def draw_link_preview(thumbnails: Sequence[Path]) -> bytes:
    """Returns the first few, edge to edge, in the size that sites show beside a link."""
    rows = 2 if len(thumbnails) >= 8 else 1
    columns = min(len(thumbnails), 2 + rows)
    width, height = _PREVIEW_SIZE[0] // columns, _PREVIEW_SIZE[1] // rows
    preview = Image.new("RGB", _PREVIEW_SIZE, "white")
    for number, path in enumerate(thumbnails[: rows * columns]):
        with Image.open(path) as picture:
            part = ImageOps.fit(
                picture.convert("RGBA"), (width - _PREVIEW_GAP, height - _PREVIEW_GAP)
            )
        corner = number % columns * width, number // columns * height
        preview.paste(part, (corner[0] + _PREVIEW_GAP // 2, corner[1] + _PREVIEW_GAP // 2), part)
    return _encode(preview, "jpeg")


def _encode(image: Image.Image, format: str) -> bytes:
    image.save(stream := io.BytesIO(), format, quality=72)
    return stream.getvalue()
