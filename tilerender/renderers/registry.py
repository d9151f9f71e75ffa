"""Finds renderers by entry point. The built-in ones come in by the same door as plug-ins."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, BinaryIO, Literal

from ..model.errors import OutputError, unknown

if TYPE_CHECKING:
    from ..scene.items import Scene

GROUP = "tilerender.renderers"
_ALIASES = {"text": "txt", "tikz": "tex"}

Write = Callable[["Scene", BinaryIO], None]


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a renderer needs from its scene. Use it as a decorator; a bare callable gets these."""

    media_type: str = "application/octet-stream"
    # How a sequence of steps arrives: as panels on one page, or as one page each.
    steps: Literal["sheet", "pages", "frames"] = "sheet"
    # False for a format that shows only cells: its pages then hold no text or overlays to fail on.
    picture: bool = True
    max_cells: int = 2048**2  # On all pages together.
    max_repeating_cells: int = 0  # A higher limit for boards whose blocks repeat.
    max_pixels: int | None = None  # On all pages together.
    max_side: int | None = None  # In pixels.

    def __call__(self, write: Write) -> Write:
        write.traits = self  # type: ignore[attr-defined]
        return write


@dataclass(frozen=True)
class Renderer:
    name: str
    write: Write
    traits: Traits


def formats() -> list[str]:
    """The formats' names, which are also their file suffixes."""
    return sorted(name for name in _entries() if "." not in name)


def find_renderer(format: str, engine: str | None = None) -> Renderer:
    """The format's renderer; or the one registered as FORMAT.ENGINE, if there is one."""
    name = _ALIASES.get(format.lower(), format.lower())
    if name not in formats():
        raise unknown("format", format, formats())
    engines = sorted({key.partition(".")[2] for key in _entries() if "." in key})
    if engine and engine not in engines:
        raise unknown("engine", engine, engines)
    entry = _entries().get(f"{name}.{engine}") or _entries()[name]
    try:
        write = entry.load()
    except Exception as error:
        raise OutputError(
            f"the renderer {entry.value} for {name} failed to load: {error}"
        ) from error
    return Renderer(name, write, getattr(write, "traits", Traits()))


@cache
def _entries() -> dict[str, EntryPoint]:
    # Ours come last, so that installing a plug-in never changes a built-in format.
    found = sorted(
        entry_points(group=GROUP), key=lambda entry: entry.value.startswith("tilerender.")
    )
    return {entry.name.lower(): entry for entry in found}
