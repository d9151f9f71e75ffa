"""Reads users' files, up to a stated size."""

import re
from pathlib import Path

import webencodings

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
    """Decodes UTF-8, or UTF-16 with a byte order mark, and makes every line end in LF."""
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        raise _explain_encoding(data, name, error.start) from None
    if "\0" in text:
        raise _explain_encoding(data, name, data.index(b"\0"))
    return re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def _explain_encoding(data: bytes, name: str, place: int) -> InputError:
    # Unmarked UTF-16 and UTF-32 have zero bytes too, but between letters from the start.
    if b"\0" in data and not re.match(rb"(?:\xff\xfe|\0\0\xfe\xff)?\0*(?:[\t\n\r -~]\0+){2}", data):
        return InputError(f"{name} is a binary file, not text")
    line = data.count(b"\n", 0, place) + 1
    return InputError(
        f"{name} is in an encoding other than UTF-8, as line {line} shows; save it as UTF-8, "
        "which a spreadsheet calls CSV UTF-8"
    )
