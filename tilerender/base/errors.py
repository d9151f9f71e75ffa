"""The one family of exceptions, and helpers that word their messages."""

import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST_LISTED = 40  # Only the options are more.


class TilerenderError(Exception):
    """The base of every error that tilerender raises on purpose."""


class InputError(TilerenderError, ValueError):
    """An option, file or value cannot be used."""


class LimitError(InputError):
    """The request is past a stated limit. The message says what would work."""


class ConflictError(InputError):
    """Options do not go together, or do not suit the board."""


class ContentError(InputError):
    """A damaged picture, a missing glyph or a faulty plug-in: in a gallery, it costs one item."""


class NoTilingError(TilerenderError):
    """The board cannot be tiled, or the tiling that was read has faults."""


class UndecidedError(TilerenderError):
    """A search gave up: it found neither a tiling nor a proof that there is none."""


class OutputError(TilerenderError, OSError):
    """A file cannot be written, or a library that its format needs is missing."""


class TilerenderWarning(UserWarning):
    """The work was done, but the result may disappoint."""


_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


def warn(message: str) -> None:
    if (messages := _collected.get()) is None:
        warnings.warn(message, TilerenderWarning, stacklevel=2)
    elif message not in messages:
        messages.append(message)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Holds warnings back for the caller to report. Unlike `catch_warnings`, safe in threads."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


@contextmanager
def locate_errors(place: str) -> Iterator[None]:
    """Puts the place, such as a file, line or key, in front of a complaint about the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def quote(value: object) -> str:
    """Returns a user's value, made short and printable enough for a one-line message."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # Python will not print a number of 4,301 digits.
        return "a value too large to print"
    return text if len(text) <= 80 else f"{text[:77]}..."


def unknown_name_error(what: str, name: object, known: Collection[str]) -> InputError:
    """Returns the error for a name that is not among `known`, with the nearest one as a hint."""
    from difflib import get_close_matches

    typed = name if isinstance(name, str) else quote(name)
    word = typed.lower()[:80]
    if close := get_close_matches(word, list(known), n=1):
        hint = f"did you mean '{close[0]}'?"
    elif len(known) <= _MOST_LISTED:
        hint = f"choose from {', '.join(known)}"
    else:
        hint = "`tilerender render --help all` lists them"
    return InputError(f"unknown {what} {quote(name)}; {hint}")


def needs_recursion(what: str, mend: str) -> str:
    return f"{what} needs the recursion, which only a side of 2^n in tiles of one size has; {mend}"


def spell_british(name: str) -> str:
    """Returns the spelling in which names are declared, so that American ones work too."""
    return name.replace("color", "colour").replace("center", "centre").replace("gray", "grey")


def choice_parser(what: str, names: Collection[str]) -> Callable[[object], str]:
    """Returns a parser that accepts one of the names, in either spelling."""

    def parse(value: object) -> str:
        typed = quote(value) if isinstance(value, int) else str(value)  # A huge int has no str.
        name = spell_british(typed.strip().lower()).replace("beveled", "bevelled")
        if name not in names:
            raise unknown_name_error(what, value, names)
        return name

    return parse


def parse_flag(value: object) -> bool:
    text = str(value).strip().lower()
    if text not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"expected true or false, not {quote(value)}")
    return text in ("true", "yes", "on", "1")
