"""The terminal: what it can show, messages, progress, and the exit status."""

import os
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from ...base import running
from ...base.errors import NoTilingError, TilerenderError, TilerenderWarning, UndecidedError
from ...base.writing import detect_closed_pipe, explain_errors

_QUIET_SECONDS = 1.0
_STATUSES: dict[type, int] = {NoTilingError: 1, UndecidedError: 3}


def count_colours() -> int:
    """Returns how many standard output can show. Those that are forced into a pipe are exact."""
    term, is_terminal = os.environ.get("TERM", ""), sys.stdout.isatty()
    is_exact = os.environ.get("COLORTERM") in ("truecolor", "24bit") or "WT_SESSION" in os.environ
    is_able = is_terminal and (is_exact or term) and not term.startswith(("dumb", "vt1", "vt2"))
    if os.environ.get("NO_COLOR") or not (is_able or os.environ.get("FORCE_COLOR")):
        return 0
    if is_exact or "direct" in term or not is_terminal:
        return 2**24
    return 256 if "256" in term else 16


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
    """Prints on standard error. It may quote a user's text, so control codes are spelled out."""
    message = re.sub("[\0-\t\v-\x1f\x7f-\x9f]", lambda code: ascii(code[0])[1:-1], message)
    with suppress(OSError):  # That nobody can be told is no reason to stop.
        print(message, file=sys.stderr, flush=True)


@contextmanager
def reporting() -> Iterator[None]:
    """Turns warnings and errors into one line each, and errors into an exit status."""
    tell_once = cache(tell)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", TilerenderWarning)
            warnings.showwarning = lambda message, *_, **__: tell_once(f"warning: {message}")
            yield
    except BrokenPipeError:  # The reader has all that it wanted.
        sys.exit(0)
    except (TilerenderError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(_STATUSES.get(type(error), 2))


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
