"""Reads users' files, up to a stated size."""

import re
from pathlib import Path

import webencodings

from .errors import InputError, LimitError


def read_bytes(path: Path, what: str, megabytes: int) -> bytes:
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
    advice = 'save it as UTF-8, which a spreadsheet calls "CSV UTF-8"'
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        if b"\0" not in data:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name} is not UTF-8 (see line {line}); {advice}") from None
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"{name} is a binary file, or text in UTF-32 or unmarked UTF-16; if text, {advice}"
        )
    return re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
