"""Reads users' files, up to a stated size, and knows which have been read."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from .errors import InputError, LimitError, quote

_MOST_MEGABYTES = 200
_collectors: ContextVar[tuple["Inputs", ...]] = ContextVar("inputs", default=())

_MAX_DIGITS = 300  # Any longer number is past the range of a float.
_DEEP_KEY = re.compile(r"^[ \t\[]*+(?:[\w\"' -]++\.){100}", re.M)


class Inputs(set[Path]):
    """Absolute paths. Files are compared when asked, since an editor may have replaced one."""

    def find_among(self, paths: Iterable[Path]) -> Iterator[Path]:
        """Yields the paths that lead to one of these files, by whatever spelling or link."""
        known = set(filter(None, map(_identify, self)))
        return (path for path in paths if known and _identify(path) in known)


class FileBytes(bytes):
    """What an open file held, with its name."""

    name: object = None


def read_open_file(file: IO[Any]) -> FileBytes:
    """Reads from where it stands. Text that is held in memory is taken as UTF-8."""
    data = getattr(file, "buffer", file).read(_MOST_MEGABYTES * 10**6 + 1)
    if len(data) > _MOST_MEGABYTES * 10**6:
        raise LimitError(f"the file is larger than the limit of {_MOST_MEGABYTES} MB")
    content = FileBytes(data.encode(errors="replace") if isinstance(data, str) else data)
    if isinstance(name := getattr(file, "name", None), str):
        content.name = name if name.startswith("<") else str(Path(name).absolute())
    return content


@contextmanager
def collect_inputs() -> Iterator[Inputs]:
    """Yields a set that gains each file which is noted inside the block."""
    token = _collectors.set((*_collectors.get(), inputs := Inputs()))
    try:
        yield inputs
    finally:
        _collectors.reset(token)


def note_input(source: object) -> None:
    """Takes a path, an open file or a Pillow image. Whatever has no file is passed over."""
    if not isinstance(source, str | os.PathLike):
        source = getattr(source, "filename", None) or getattr(source, "name", None)
    if isinstance(source, str | os.PathLike):
        path = Path("/dev/stdin" if source in ("-", "<stdin>") else source)
        for inputs in _collectors.get():
            inputs.add(path.absolute())


def _identify(path: Path) -> tuple[int, int] | None:
    """Only an ordinary file counts. A terminal is often both the input and the output."""
    with suppress(OSError, ValueError):
        if path.is_file():
            status = path.stat()
            return status.st_dev, status.st_ino
    return None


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
    import webencodings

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


def require_version(found: object, latest: int) -> None:
    if found not in range(1, latest + 1):
        later = isinstance(found, int) and found > latest
        mend = "upgrade tilerender" if later else f"write the number {latest}"
        raise InputError(f"version {quote(found)} is not known here; {mend}")


def parse_toml(text: str, name: str) -> dict[str, Any]:
    import tomllib

    too_deep = LimitError(f"{name} is nested too deeply")
    too_long = f"has a number of more than {_MAX_DIGITS} digits"
    if _DEEP_KEY.search(text):  # tomllib's time and memory grow as the square of a key's parts.
        raise too_deep
    try:
        table = tomllib.loads(text)
        key = next((key for key, value in table.items() if _holds_huge_number(value)), None)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}") from None
    except ValueError:  # From int(), which limits decimal numbers only.
        raise LimitError(f"{name} {too_long}") from None
    except RecursionError:
        raise too_deep from None
    if key is not None:
        raise LimitError(f"{name} {too_long}, under {quote(key)}")
    return table


def _holds_huge_number(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS
