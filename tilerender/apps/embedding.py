"""What Sphinx and Markdown share: a figure as part of someone else's page."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.errors import InputError, choice_parser, quote
from ..figure.document import Document
from ..figure.options.table import SPECS, canonical
from ..figure.previews import VIDEO_FORMATS
from .recipes import Recipe

FRAME_HEIGHT = "560px"
BOARD_OPTIONS = {"size", "input", "grid", "region", "word", "image", "paper", "figures", "repeat"}

parse_format = choice_parser("format", ("svg", "png", "jpg", "gif", "html", *VIDEO_FORMATS))


def site_options(defaults: Any) -> dict[str, Any]:
    if not isinstance(defaults, Mapping):
        raise InputError(f"the site's defaults are a table of options, not {quote(defaults)}")
    return {canonical(str(name)): value for name, value in defaults.items()}


def recipe_for(
    given: Mapping[str, Any], folder: Path, site: Mapping[str, Any], root: Path
) -> Recipe:
    """Lays a figure's options over the site's. Files are found from where each was written.

    False drops the site's value of an option that is no flag.
    """
    own = Recipe.written_in(folder, given).options
    if own.keys() & (BOARD_OPTIONS - {"size", "paper"}):  # Such a board brings its own of these.
        site = {name: value for name, value in site.items() if name not in ("size", "hole")}
    options = Recipe.written_in(root, site).options | own
    valued = {name for name, spec in SPECS.items() if spec.metavar} - {"step_captions"}
    return Recipe({k: v for k, v in options.items() if v is not False or k not in valued})


def on_a_web_page(document: Document, recipe: Recipe) -> Document:
    """A theme that is made for docs lets the page show through, unless an option says otherwise."""
    if set(recipe.options) & {"transparent", "background", "figures"}:
        return document
    # Alone, the light one keeps its paper, since most sites can be switched to dark.
    panel = document.panel
    clear = ("docs-dark", "docs-light") if panel.looks[1:] else ("docs-dark",)
    looks = (replace(x, transparent=True) if x.theme.name in clear else x for x in panel.looks)
    return replace(document, panels=(replace(panel, looks=tuple(looks)),))
