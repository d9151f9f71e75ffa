"""Tile boards with L-shaped triominoes, and draw them.

The names in `__all__`, and those of `tilerender.plugin`, are the public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .base.errors import (
    InputError,
    LimitError,
    NoTilingError,
    OutputError,
    TilerenderError,
    TilerenderWarning,
    UndecidedError,
)

__version__ = "0.2.0"

__all__ = [
    "Figure",
    "InputError",
    "LimitError",
    "Mark",
    "NoTilingError",
    "OutputError",
    "Report",
    "TilerenderError",
    "TilerenderWarning",
    "Tiling",
    "Triomino",
    "UndecidedError",
    "build_gallery",
    "check",
    "color",
    "colour",
    "count",
    "read",
    "render",
    "render_rows",
    "sheet",
    "solve",
    "tilings",
]

if TYPE_CHECKING:
    from .apps.gallery.batch import build_gallery
    from .apps.gallery.runs import render_rows
    from .figure.figure import Figure, render, sheet
    from .figure.options.marks import Mark
    from .figure.tilings import check, color, colour, count, read, solve, tilings
    from .readers.checking.report import Report
    from .tiling.tiles import Triomino
    from .tiling.tiling import Tiling
else:
    # Imported on first use, so that `tilerender --help` need not wait for NumPy.
    _HOMES = {
        ".figure.figure": ("Figure", "render", "sheet"),
        ".figure.tilings": ("check", "color", "colour", "count", "read", "solve", "tilings"),
        ".figure.options.marks": ("Mark",),
        ".apps.gallery.batch": ("build_gallery",),
        ".apps.gallery.runs": ("render_rows",),
        ".tiling.tiling": ("Tiling",),
        ".tiling.tiles": ("Triomino",),
        ".readers.checking.report": ("Report",),
    }

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
