"""Writes a document in a format, to a file or a stream."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..model.errors import InputError, quoted
from ..renderers.registry import Steps, find_renderer, formats
from .document import Document
from .files import atomic_write, require_writable


def prepared(
    document: Document, target: Any, format: str | None, steps: Steps | None = None
) -> Callable[[], None]:
    """Does every check now, and returns what writes the file."""
    if isinstance(target, io.TextIOBase) or not (
        isinstance(target, str | os.PathLike) or hasattr(target, "write")
    ):
        raise InputError(f"expected a path or a binary stream, not {quoted(target)}")
    path = Path(target) if isinstance(target, str | os.PathLike) else None
    if not (format := format or (path.suffix[1:] if path else "")):
        raise InputError(
            f"nothing tells the format of {str(path or 'a stream')!r}; "
            f"give a suffix or a format, one of {', '.join(formats())}"
        )
    renderer = find_renderer(format, document.panel.options.engine)
    if path:
        require_writable(path)
    scene = document.scene(renderer, steps)

    def write() -> None:
        if path is None:
            return renderer.write(scene, target)
        with atomic_write(path) as stream:
            renderer.write(scene, stream)

    return write


def as_bytes(document: Document, format: str, steps: Steps | None = None) -> bytes:
    stream = io.BytesIO()
    prepared(document, stream, format, steps)()
    return stream.getvalue()
