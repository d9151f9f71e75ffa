"""Ends the command on Ctrl-C or a request to stop, and leaves no unfinished file.

The handler does the clean-up itself. An exception raised from it could land anywhere: a finaliser
swallows it, an import wraps it in another, and after an `exec` Python overrides the exit status.
"""

import os
import signal
import sys
from contextlib import suppress

from ..model.scratch import discard_scratch

_ERASE_BAR_AND_SHOW_CURSOR = b"\r\x1b[K\x1b[?25h"


def end_cleanly_on_signals() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _end)
    # Where workers are spawned, a helper frees the pool's semaphores, and would warn that it did.
    filters = [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"]
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))


def _end(number: int, _frame: object) -> None:
    discard_scratch()
    styled = os.isatty(2) and os.environ.get("TERM") != "dumb"
    with suppress(OSError):  # The terminal may have gone.
        os.write(2, (_ERASE_BAR_AND_SHOW_CURSOR if styled else b"") + b"interrupted\n")
    # A shell stops a loop of commands only if the signal itself ended this one. On Windows a
    # raised signal ends with status 3, by which we mean that a search gave up.
    if sys.platform != "win32":
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container outlives its own signal.
