"""Reads users' files, up to a stated size."""

import re
from contextlib import suppress
from pathlib import Path

from .errors import InputError, LimitError
from .inputs import note_input


def read_bytes(path: Path, what: str, megabytes: int) -> bytes:
    note_input(path)
    limit = megabytes * 10**6
    try:
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                data = file.read(limit + 1)  # A pipe or a device reports no size.
            if len(data) <= limit:
                return data
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the {what} {str(path)!r}: {reason}") from None
    raise LimitError(f"the {what} {str(path)!r} is larger than the limit of {megabytes} MB")


def read_text(path: Path, what: str, megabytes: int = 1) -> str:
    return decode(read_bytes(path, what, megabytes), f"the {what} {str(path)!r}")


def decode(data: bytes, name: str) -> str:
    """Decodes UTF-8, UTF-16, UTF-32 or Windows-1252, and makes every line end in LF."""
    # Statistical detectors will not do: they take a small grid such as "#." for UTF-16.
    from json import detect_encoding

    for encoding in (detect_encoding(data), "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if b"\0" in data:
        raise InputError(f"{name} is a binary file, not text")
    raise InputError(f"{name} is not text in a known encoding; save it as UTF-8")
