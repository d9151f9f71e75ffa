"""A PDF file's objects."""

from typing import Any

import pydyf
from zlib_ng import zlib_ng


class Objects:
    def __init__(self) -> None:
        self.pdf = pydyf.PDF()

    def add(self, entry: Any) -> Any:
        """Returns the reference to it."""
        entry = entry if isinstance(entry, pydyf.Object) else pydyf.Dictionary(entry)
        self.pdf.add_object(entry)
        return entry.reference

    def stream(self, content: str | bytes, extra: dict[str, Any] | None = None) -> Any:
        packed = zlib_ng.compress(
            content.encode("ascii") if isinstance(content, str) else content, 6
        )
        return self.add(pydyf.Stream([packed], (extra or {}) | {"Filter": "/FlateDecode"}))


def string(text: str) -> str:
    """In hex, so that no character needs an escape."""
    return f"<feff{text.encode('utf-16-be').hex()}>"
