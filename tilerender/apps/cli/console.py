"""The terminal: what it can show, messages, progress, and the exit status."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ...base import running
from ...base.errors import NoTilingError, TilerenderError, TilerenderWarning, UndecidedError
from ...base.writing import detect_closed_pipe, explain_errors

_QUIET_SECONDS = 1.0


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (
        sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    )


def text_style(asked: str | None) -> str:
    """Returns the style to print: the one asked for, or the nearest that standard output can
    show."""
    style = asked or "letters"
    if not asked and sys.stdout.isatty():
        # Fewer than 24 bits could give two neighbours the same colour.
        exact = os.environ.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in os.environ
        style = "blocks" if exact else "box"
    if style == "blocks" and not wants_colour():
        style = "box"
    if style == "box" and "┼".encode(sys.stdout.encoding or "ascii", "replace") == b"?":
        style = "ascii"
    return style


def show(output: str | bytes) -> None:
    """Prints. If the reader has gone, the command still ends with the status that it earned."""
    with suppress(BrokenPipeError), explain_errors("to standard output"), detect_closed_pipe():
        if isinstance(output, bytes):
            sys.stdout.buffer.write(output)
        else:
            encoding = sys.stdout.encoding or "ascii"
            sys.stdout.write(output.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()


def tell(message: str) -> None:
    with suppress(OSError):  # That nobody can be told is no reason to stop.
        print(message, file=sys.stderr, flush=True)


@contextmanager
def reporting() -> Iterator[None]:
    """Turns warnings and errors into one line each, and errors into an exit status."""
    told: set[str] = set()

    def tell_once(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in told:
            told.add(str(message))
            tell(f"warning: {message}")

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", TilerenderWarning)
            warnings.showwarning = tell_once
            yield
    except TilerenderError as error:
        tell(f"error: {error}")
        sys.exit({NoTilingError: 1, UndecidedError: 3}.get(type(error), 2))
    except BrokenPipeError:  # The reader has all that it wanted.
        sys.exit(0)
    except OSError as error:
        tell(f"error: {error}")
        sys.exit(2)


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """Shows a bar on a terminal once the work has lasted a second."""
    if not sys.stderr.isatty():
        yield
        return
    state: list[tuple[int, int | None]] = [(0, None)]
    finished = threading.Event()

    def display() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        with tqdm(desc=label, leave=False, bar_format="{desc} {elapsed} {bar:30}") as bar:
            while not finished.wait(0.1):
                bar.n, bar.total = state[0]
                bar.refresh()

    thread = threading.Thread(target=display, daemon=True)
    token = running.listener.set(lambda done, total: state.__setitem__(0, (done, total)))
    thread.start()
    try:
        yield
    finally:
        running.listener.reset(token)
        finished.set()
        thread.join()
