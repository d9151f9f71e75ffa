"""The gallery's own worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from types import ModuleType
from typing import Any

from ..model import progress
from ..model.scratch import discard_scratch

_main_lock = threading.Lock()


class Pool(ProcessPoolExecutor):
    """Its workers do not run the caller's script, which so needs no `__main__` guard."""

    def __init__(self, processes: int) -> None:
        super().__init__(min(processes, 61), initializer=start_worker)  # Windows' most.

    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        # Workers start here. Unless forked, they import whatever `__main__` is at this moment.
        with _main_lock:
            script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                return super().submit(*args, **kwargs)
            finally:
                sys.modules["__main__"] = script


def start_worker() -> None:
    """A worker ends quietly on Ctrl-C, and does not outlive a parent that was killed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _end_worker)
    progress.listener.set(None)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            _end_worker()

    threading.Thread(target=follow_parent, daemon=True).start()


def _end_worker(*_signal_and_frame: object) -> None:
    discard_scratch()
    os._exit(1)
