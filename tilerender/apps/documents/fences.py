"""A figure as a document describes it: the picture's options, and its place on the page."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import InputError, choice_parser, locate_errors, quote
from ...base.files import parse_toml
from ...base.vocabulary import PER_INCH
from ...figure.options import values
from ...figure.options.table import SPECS, canonical
from ...figure.previews import VIDEO_FORMATS, parse_css_length
from ..recipes import BOARD_OPTIONS, Recipe

OF_THE_DOCUMENT = "caption", "name", "class", "width", "height", "scale", "align", "format"
TILING = re.compile(r"tiling|\{\s*\.?tiling\s*\}")  # What follows a fence's backticks.

_EM = 16  # In pixels.
_PIXELS = {"px": 1, "em": _EM, "rem": _EM, "ex": _EM / 2, "ch": _EM / 2, "pc": 16}
_PIXELS |= {unit: 96 / count for unit, count in PER_INCH.items()}
_CODE_OR_TAG = re.compile(r"(`+).+?\1|<(?!https?://)")

_parse_format = choice_parser("format", ("svg", "png", "jpg", "gif", "html", *VIDEO_FORMATS))
_parse_alignment = choice_parser("alignment", ("left", "centre", "right"))


class Fence(NamedTuple):
    recipe: Recipe
    format: str
    caption: str  # In the document's own markup.
    name: str  # For links to it.
    classes: tuple[str, ...]
    align: str | None
    scale: float  # The width and the height have it already.
    width: tuple[float, str] | None  # With a unit of CSS.
    height: tuple[float, str] | None

    def measure_width(self, column: float, aspect: float) -> float:
        """Returns the pixels that it asks for, or 0. `aspect` is the picture's width to height."""
        if self.width:
            return self.width[0] * _PIXELS.get(self.width[1], column / 100)
        return self.height[0] * _PIXELS.get(self.height[1], 0) * aspect if self.height else 0

    @property
    def side(self) -> str:
        """Its alignment, as HTML spells it."""
        return (self.align or "centre").replace("centre", "center")


def read_body(body: str) -> dict[str, Any]:
    """It is TOML, or a grid alone."""
    is_grid = body.strip() and not re.search(r"=|^\s*\w+:", body, re.M)
    return {"grid": body} if is_grid else parse_toml(body, "its body")


def site_options(defaults: Any) -> dict[str, Any]:
    if not isinstance(defaults, Mapping):
        raise InputError(f"the site's defaults are a table of options, not {quote(defaults)}")
    return {canonical(str(name)): value for name, value in defaults.items()}


def make_fence(given: Mapping[str, Any], folder: Path, site: Any, root: Path) -> Fence:
    """Lays a figure's options over the site's. Files are found from where each was written.

    False drops the site's value of an option that is no flag.
    """
    given, site = site_options(given), site_options(site)
    own = {key: given.pop(key, site.pop(key, None)) or None for key in OF_THE_DOCUMENT}
    options = Recipe.written_in(folder, given).options
    if options.keys() & (BOARD_OPTIONS - {"size", "paper"}):  # Such a board has its own of these.
        site = {name: value for name, value in site.items() if name not in ("size", "hole")}
    options = Recipe.written_in(root, site).options | options
    valued = {name for name, spec in SPECS.items() if spec.metavar} - {"step_captions"}
    recipe = Recipe({k: v for k, v in options.items() if v is not False or k not in valued})
    with locate_errors("scale"):
        scale = values.between(1, 10_000)(str(own["scale"] or 100).removesuffix("%")) / 100
    return Fence(
        recipe,
        _parse_format(own["format"] or "svg"),
        " ".join(values.text(own["caption"] or "").split()),
        "-".join(values.text(own["name"] or "").split()),
        ("tiling", *values.text(own["class"] or "").split()),
        own["align"] and _parse_alignment(own["align"]),
        scale,
        *(own[side] and parse_css_length(side, own[side], scale) for side in ("width", "height")),
    )


def without_html(caption: str) -> str:
    """Takes Markdown, and leaves its code and its links as they are."""
    return _CODE_OR_TAG.sub(lambda found: found[0] if found[1] else "&lt;", caption)
