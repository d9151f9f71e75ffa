"""Starts the command as a process of its own, trimming what a short run should not pay for."""

import gc
import os
import signal
import sys


def launch() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # No traceback while our handler loads.
    # Nothing here multiplies large matrices, and starting BLAS's threads takes 40 ms.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    from .signals import end_cleanly_on_signals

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
