"""The last stage: a renderer writes its scene to a file or a stream."""

import base64
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from ..base.errors import InputError
from ..base.writing import Staging
from ..draw.scene import Scene
from ..renderers.registry import (
    Renderer,
    Steps,
    Write,
    find_renderer,
    formats,
    require_options_taken,
)
from .document import Document
from .scenes import compose_scene

Format = str | Write  # A name, or a user's renderer.
_Format = TypeVar("_Format", str, Format)


def format_for(path: Path | None, format: _Format | None) -> _Format | str:
    if not (chosen := format or (path.suffix[1:] if path else "")):
        raise InputError(
            f"nothing tells the format of {str(path or 'a stream')!r}; "
            f"give a suffix or a format, one of {', '.join(formats())}"
        )
    return chosen


def prepare(
    document: Document, format: Format, steps: Steps | None = None
) -> tuple[Renderer, Scene]:
    renderer = find_renderer(format, document.options.engine)
    given = document.options.format_option
    if callable(format):
        require_options_taken(given, [renderer])
    return renderer.with_options(given), compose_scene(document, renderer, steps)


def save_all(document: Document, files: Sequence[tuple[Path, Format]], staging: Staging) -> None:
    """Takes paths with their formats. If any is refused, that is before the first is drawn."""
    for path, renderer, scene in [(path, *prepare(document, format)) for path, format in files]:
        with staging.open(path) as stream:
            renderer.write(scene, stream)


def to_bytes(document: Document, format: Format, steps: Steps | None = None) -> bytes:
    renderer, scene = prepare(document, format, steps)
    return renderer.to_bytes(scene)


def make_data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def save_picture(
    path: Path, what: str, draw: Callable[[], Scene], staging: Staging, has_pixels: bool = False
) -> None:
    """Saves a picture that is no figure, such as swatches, and so suits no other kind of format."""
    renderer = find_renderer(format_for(path, None))
    if renderer.traits.kind != "picture" or (has_pixels and not renderer.traits.bitmaps):
        raise InputError(f"{what} is a picture; write it as png, not {renderer.name}")
    staging.plan(path)
    with staging.open(path) as stream:
        renderer.write(draw(), stream)
