"""Starts the command as a process of its own, trimming what a short run should not pay for.

The handler does the clean-up itself. An exception raised from it could land anywhere: a finaliser
swallows it, an import wraps it in another, and after an `exec` Python overrides the exit status.
"""

import gc
import os
import signal
import sys
from contextlib import suppress

from ...base.running import discard_scratch

_RESTORE = b"\x1b[0m\r\x1b[J\x1b[?25h"  # Plain colours, no bar or half a frame, and a cursor.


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
    with suppress(OSError):  # The terminal may have gone.
        for stream in filter(os.isatty, (1, 2)):
            os.write(stream, _RESTORE if os.environ.get("TERM") != "dumb" else b"")
        os.write(2, b"interrupted\n")
    # A shell stops a loop of commands only if the signal itself ended this one. On Windows a
    # raised signal ends with status 3, by which we mean that a search gave up.
    if sys.platform != "win32":
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container outlives its own signal.


def launch() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # No traceback while our handler loads.
    # Nothing here multiplies large matrices, and starting BLAS's threads takes 40 ms.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    _stand_in_for_closed_streams()
    end_cleanly_on_signals()
    from .main import main

    try:
        main(prog_name="tilerender")
    finally:
        _drop_undeliverable()
        gc.freeze()  # Spares the last collection, over everything that was imported.


def _stand_in_for_closed_streams() -> None:
    """Left free, a stream's number would go to the next file opened, and messages with it.

    Each open takes the lowest free number. Output fails when it is used, and messages vanish.
    """
    if sys.stdin is None:
        os.open(os.devnull, os.O_RDONLY)
    for name, access in (("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            os.set_inheritable(number := os.open(os.devnull, access), True)  # For the workers.
            setattr(sys, name, os.fdopen(number, "w", encoding="utf-8", errors="backslashreplace"))


def _drop_undeliverable() -> None:
    """Python flushes again as it exits, and a failure then would change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
