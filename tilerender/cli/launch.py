"""Starts the command as a process of its own, trimming what a short run should not pay for."""

import gc
import os
import signal
import sys


def launch() -> None:
    # Nothing here multiplies large matrices, and starting BLAS's threads takes 40 ms.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that clean-up runs.
    from .main import main

    try:
        main(prog_name="tilerender")
    finally:
        gc.freeze()  # Spares the last collection, over everything that was imported.
