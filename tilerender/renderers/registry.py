"""Finds renderers: the built-in ones, and those that packages register by entry point."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple, get_args

from ..model.errors import OutputError, unknown_name_error
from ..model.registry import find_entry_points

if TYPE_CHECKING:
    from ..scene.page import Scene

GROUP = "tilerender.renderers"

# In the form of entry points, but listed here: scanning the installed packages would add a
# sixth to a short run. FORMAT.ENGINE is the renderer that `--engine ENGINE` picks.
_BUILT_IN = {
    "apng": f"{__package__}.animation:write_apng",
    "dxf": f"{__package__}.dxf:write_dxf",
    "eps": f"{__package__}.cairo:write_eps",
    "gif": f"{__package__}.animation:write_gif",
    "html": f"{__package__}.html:write_html",
    "jpg": f"{__package__}.jpeg:write_jpeg",
    "json": f"{__package__}.json:write_json",
    "mp4": f"{__package__}.video:write_mp4",
    "pdf": f"{__package__}.pdf.writer:write_pdf",
    "pdf.cairo": f"{__package__}.cairo:write_pdf",
    "png": f"{__package__}.png:write_png",
    "svg": f"{__package__}.svg:write_svg",
    "tex": f"{__package__}.tikz:write_tikz",
    "tex.beamer": f"{__package__}.tikz:write_beamer",
    "txt": f"{__package__}.text:write_text",
    "webm": f"{__package__}.video:write_webm",
    "webp": f"{__package__}.animation:write_webp",
}
_ALIASES = {"htm": "html", "jpeg": "jpg", "text": "txt", "tikz": "tex"}
# The first release left these names to plug-ins, so a plug-in that has one keeps it.
_YIELDING = {"dxf", "htm", "html", "jpeg", "jpg", "mp4", "tex.beamer", "webm"}

# A picture gets whole pages. Text and data get bare boards. Cuts get only stroked Shapes, and a
# player gets `Scene.play`.
Kind = Literal["picture", "text", "data", "cuts", "player"]
Steps = Literal["sheet", "pages", "frames"]
Write = Callable[["Scene", BinaryIO], None]


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a renderer needs from its scene. Use it as a decorator; a bare callable gets these."""

    media_type: str = "application/octet-stream"
    kind: Kind = "picture"
    # How a sequence of steps arrives: as panels on one page, or as one page each.
    steps: Steps = "sheet"
    # It draws tiles of many sizes. Such a tile counts as three cells toward the limits.
    sizes: bool = False
    dark: bool = False  # It can hold a second picture, for a dark surround.
    bitmaps: bool = False  # It draws Bitmap items, as logos of pixels are.
    inks: bool = False  # It writes CMYK, through `Scene.press`.
    splits: bool = False  # It writes `Scene.sheets` in place of the pages, if there are any.
    engraves: bool = False  # Among its cuts, it tells those that `Page.engraved` counts.
    slides: bool = False  # Its frames are shown in a talk, so captions are large.
    max_cells: int = 2048**2  # On all pages together.
    max_repeating_cells: int = 0  # A higher limit for boards whose blocks repeat.
    max_pixels: int | None = None  # On all pages together.
    max_side: int | None = None  # In pixels.
    max_fills: int | None = None  # More are merged, such that neighbours still differ.
    # Plug-ins may also declare their kind by these flags.
    picture: bool = True
    text: bool = False  # Every cell counts toward the limits, and a terminal can show it.
    cuts: bool = False
    plays: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise unknown_name_error("kind", self.kind, get_args(Kind))
        cells = "text" if self.text else "data"
        flags = {"player": self.plays, cells: not self.picture, "cuts": self.cuts}
        kind = next((kind for kind, flag in flags.items() if flag), self.kind)
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "picture", kind not in ("text", "data"))
        object.__setattr__(self, "text", self.text or kind == "text")

    @property
    def video(self) -> bool:
        return self.media_type.startswith("video/")

    def __call__(self, write: Write) -> Write:
        write.traits = self  # type: ignore[attr-defined]
        return write


class Renderer(NamedTuple):
    name: str
    write: Write
    traits: Traits

    def to_bytes(self, scene: Scene) -> bytes:
        self.write(scene, stream := io.BytesIO())
        return stream.getvalue()


def formats() -> list[str]:
    """Returns the formats' names, which are also their file suffixes."""
    return sorted(name for name in _list_targets() if "." not in name)


def engines() -> list[str]:
    return sorted({name.partition(".")[2] for name in _list_targets() if "." in name})


def find_renderer(format: str, engine: str | None = None) -> Renderer:
    """Returns the renderer that is registered as FORMAT.ENGINE, or else the format's own."""
    name = str(format).lower()
    name = name if name in _YIELDING and name in _list_targets() else _ALIASES.get(name, name)
    known = _BUILT_IN if name in _BUILT_IN.keys() - _YIELDING and not engine else _list_targets()
    if name not in known or "." in name:
        raise unknown_name_error("format", format, formats())
    target = known.get(f"{name}.{engine}", known[name])
    try:
        write = resolve_name(target.partition("[")[0].replace(" ", ""))  # It may name extras.
    except OutputError:  # It says itself what to install.
        raise
    except Exception as error:
        raise OutputError(f"the renderer {target} for {name} failed to load: {error}") from error
    return Renderer(name, write, getattr(write, "traits", None) or Traits())


def _list_targets() -> dict[str, str]:
    """Installing a plug-in never changes a format of the first release."""
    plugins = {name: targets[-1] for name, targets in find_entry_points(GROUP).items()}
    return plugins | _BUILT_IN | {name: plugins[name] for name in plugins.keys() & _YIELDING}
