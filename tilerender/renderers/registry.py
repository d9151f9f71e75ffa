"""Finds renderers: the built-in ones, and those that packages register by entry point."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from ..base.errors import (
    InputError,
    OutputError,
    locate_errors,
    parse_flag,
    quote,
    unknown_name_error,
)
from ..base.registry import find_entry_points, name_of

if TYPE_CHECKING:
    from ..draw.scene import Scene

GROUP = "tilerender.renderers"

# In the form of entry points. FORMAT.ENGINE is the renderer that `--engine ENGINE` picks.
_BUILT_IN = {
    "apng": f"{__package__}.animation:write_apng",
    "dxf": f"{__package__}.dxf:write_dxf",
    "eps": f"{__package__}.cairo:write_eps",
    "gif": f"{__package__}.animation:write_gif",
    "html": f"{__package__}.html:write_html",
    "jpg": f"{__package__}.jpeg:write_jpeg",
    "json": f"{__package__}.json:write_json",
    "mp4": f"{__package__}.video:write_mp4",
    "pdf": f"{__package__}.pdf:write_pdf",
    "pdf.cairo": f"{__package__}.cairo:write_pdf",
    "png": f"{__package__}.png:write_png",
    "svg": f"{__package__}.svg:write_svg",
    "tex": f"{__package__}.tikz:write_tikz",
    "tex.beamer": f"{__package__}.tikz:write_beamer",
    "txt": f"{__package__}.text.pages:write_text",
    "webm": f"{__package__}.video:write_webm",
    "webp": f"{__package__}.animation:write_webp",
}
_ALIASES = {"htm": "html", "jpeg": "jpg", "text": "txt", "tikz": "tex"}

# A picture gets whole pages. Text and data get bare boards. Cuts get only stroked Shapes, and a
# player gets `Scene.play`.
Output = Literal["picture", "text", "data", "cuts", "player"]
Steps = Literal["sheet", "pages", "frames"]
Write = Callable[..., None]  # It takes a scene, a binary stream, and any options of its own.


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a renderer needs from its scene. Use it as a decorator; a bare callable gets these."""

    media_type: str = "application/octet-stream"
    kind: Output = "picture"
    # How a sequence of steps arrives: as panels on one page, or as one page each.
    steps: Steps = "sheet"
    # It draws tiles of many sizes. Such a tile counts as three cells toward the limits.
    sizes: bool = False
    dark: bool = False  # It can hold a second picture, for a dark surround.
    bitmaps: bool = False  # It draws Bitmap items, as logos of pixels are.
    inks: bool = False  # It writes CMYK, through `Scene.press`.
    splits: bool = False  # It writes `Scene.sheets` in place of the pages, if there are any.
    engraves: bool = False  # Among its cuts, it tells the items whose role is "engraving".
    slides: bool = False  # Its frames are shown in a talk, so captions are large.
    max_cells: int = 2048**2  # On all pages together.
    max_repeating_cells: int = 0  # A higher limit for boards whose blocks repeat.
    max_pixels: int | None = None  # On all pages together.
    max_side: int | None = None  # In pixels.
    max_fills: int | None = None  # More are merged, such that neighbours still differ.

    def __post_init__(self) -> None:
        if self.kind not in get_args(Output):
            raise unknown_name_error("kind", self.kind, get_args(Output))

    @property
    def draws(self) -> bool:
        """Whether it is given whole pages, and not bare boards."""
        return self.kind not in ("text", "data")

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
    is_built_in: bool = False

    def list_options(self) -> dict[str, Parameter]:
        """Returns its function's parameters after the scene and the stream."""
        rest = list(signature(self.write).parameters.values())[2:]
        return {each.name: each for each in rest if each.kind != each.VAR_POSITIONAL}

    def takes(self, option: str) -> bool:
        known = self.list_options()
        return option in known or any(each.kind == each.VAR_KEYWORD for each in known.values())

    def with_options(self, given: Iterable[tuple[str, Any]]) -> Renderer:
        """Binds those that it takes. Text becomes the type that a parameter's default has."""
        known, bound = self.list_options(), {}
        for name, value in given:
            if self.takes(name):
                with locate_errors(f"format-option {name}"):
                    bound[name] = _convert(value, known.get(name))
        for name, each in known.items():
            if each.default is each.empty and each.kind != each.VAR_KEYWORD and name not in bound:
                raise InputError(f"the renderer for {self.name} needs --format-option {name}=VALUE")
        return self._replace(write=partial(self.write, **bound)) if bound else self

    def to_bytes(self, scene: Scene) -> bytes:
        self.write(scene, stream := io.BytesIO())
        return stream.getvalue()


def formats() -> list[str]:
    """Returns the formats' names, which are also their file suffixes."""
    return sorted(name for name in _list_targets() if "." not in name)


def engines() -> list[str]:
    return sorted({name.partition(".")[2] for name in _list_targets() if "." in name})


def find_renderer(format: str | Write, engine: str | None = None) -> Renderer:
    """Takes a user's function, or a format's name. FORMAT.ENGINE comes before the format's own
    renderer, and a plug-in before ours."""
    if callable(format):
        return Renderer(name_of(format), format, getattr(format, "traits", None) or Traits())
    name, known = str(format).lower(), _list_targets()
    name = name if name in known else _ALIASES.get(name, name)
    if name not in known or "." in name:
        raise unknown_name_error("format", format, formats())
    return _load(name, known.get(f"{name}.{engine}", known[name]))


def find_built_in(format: str) -> Renderer:
    """It is for our own thumbnails and previews, which no plug-in should change."""
    return _load(format, _BUILT_IN[format])


def require_options_taken(given: Iterable[tuple[str, Any]], renderers: list[Renderer]) -> None:
    """Our own formats pass over what they have no use for. To a plug-in it is probably a slip."""
    for name, _ in given if not all(renderer.is_built_in for renderer in renderers) else ():
        if not any(renderer.takes(name) for renderer in renderers):
            if known := [option for each in renderers for option in each.list_options()]:
                raise unknown_name_error("format option", name, known)
            names = " or ".join(renderer.name for renderer in renderers)
            raise InputError(f"format-option: the renderer for {names} takes no '{name}'")


def _load(name: str, target: str) -> Renderer:
    try:
        write = resolve_name(target.partition("[")[0].replace(" ", ""))  # It may name extras.
    except OutputError:  # It says itself what to install.
        raise
    except Exception as error:
        raise OutputError(f"the renderer {target} for {name} failed to load: {error}") from error
    traits = getattr(write, "traits", None) or Traits()
    return Renderer(name, write, traits, is_built_in=target in _BUILT_IN.values())


def _list_targets() -> dict[str, str]:
    return _BUILT_IN | {name: targets[-1] for name, targets in find_entry_points(GROUP).items()}


def _convert(value: Any, parameter: Parameter | None) -> Any:
    if not (parameter and isinstance(value, str)):
        return value
    is_declared = parameter.annotation is not parameter.empty
    declared = parameter.annotation if is_declared else type(parameter.default)
    kind = next(iter(re.findall(r"\b(?:str|bool|float|int)\b", str(declared))), "str")
    if kind == "bool":
        return parse_flag(value)
    try:
        return {"int": int, "float": float}.get(kind, str)(value)
    except ValueError:
        wanted = "a whole number" if kind == "int" else "a number"
        raise InputError(f"expected {wanted}, not {quote(value)}") from None
