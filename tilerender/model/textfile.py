"""Reads users' text files, however their editor saved them."""

import codecs
from pathlib import Path
from typing import Any

from .errors import InputError, LimitError, quoted

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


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
    """Decodes UTF-8, UTF-16, UTF-32 or Windows-1252, and makes every line end in LF."""
    encodings = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) > len(data[:200]) / 4:
        little = data[1:200:2].count(0) > data[:200:2].count(0)
        encodings = ["utf-16-le" if little else "utf-16-be"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.lstrip("\ufeff").rstrip("\x1a")
            return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not text; save it as UTF-8")


def require_version(found: object, latest: int) -> None:
    if found not in range(1, latest + 1):
        later = isinstance(found, int) and found > latest
        mend = "upgrade tilerender" if later else f"write the number {latest}"
        raise InputError(f"version {quoted(found)} is not known here; {mend}")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{name} is not valid TOML: {error}") from None
    except RecursionError:
        raise LimitError(f"{name} is nested too deeply") from None
