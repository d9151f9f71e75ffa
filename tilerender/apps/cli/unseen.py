"""Points to -o when options for a picture were given, but only text was printed."""

from collections.abc import Mapping
from typing import Any

import click

from ...base.vocabulary import list_some
from ...figure.options.table import FIGURE, LOOK, MOSAIC, PAGE, PRINT, SPECS, WORDS
from . import console
from .parameters import TYPED

_COLOURS = ("theme", "palette", "colouring")  # A terminal can show these.
_IN_TEXT = ("title", "subtitle", "caption", "placed", "step", "steps", "step_captions", "blank")


def point_to_output(options: Mapping[str, Any]) -> None:
    if unseen := _list_unseen_options(options, is_coloured=options.get("style") == "blocks"):
        from .slips import write_command

        suffix = "gif" if "animate" in options else "pdf" if "paper" in options else "png"
        command = write_command([*click.get_current_context().meta[TYPED], "-o", f"tiles.{suffix}"])
        console.tell(f"note: text cannot show {list_some(unseen, 3)}. For a picture: {command}")


def _list_unseen_options(options: Mapping[str, Any], is_coloured: bool) -> list[str]:
    """Returns the flags that were given, and that the text of a board cannot show."""
    shown = _IN_TEXT + _COLOURS if is_coloured else _IN_TEXT
    return [
        "--" + name.replace("_", "-")
        for name in options
        if name in SPECS and name not in shown
        if SPECS[name].group in (LOOK, MOSAIC, PAGE, PRINT, WORDS, FIGURE) or name == "edge"
    ]
