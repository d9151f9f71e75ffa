"""How a worker process starts, in a gallery or in the studio, and the gallery's pool of them."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ...base import running
from ...base.running import discard_scratch

_starting = threading.Lock()


class Pool(ProcessPoolExecutor):
    def __init__(self, processes: int) -> None:
        with starting_processes():  # Its queues start a helper.
            super().__init__(min(processes, 61), initializer=start_worker)  # Windows' most.

    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        with starting_processes():
            return super().submit(*args, **kwargs)


@contextmanager
def starting_processes() -> Iterator[None]:
    """Processes that start within it run neither the caller's script nor the current folder's.

    Unless it is forked, each is a `python -c`. That imports from the current folder until it is
    given our `sys.path`, and then imports our `__main__`. The flag -P stops the first.
    `multiprocessing` has no public way to pass it, and PYTHONSAFEPATH is ignored under -E, with
    which pipx runs commands.
    """
    util: Any = multiprocessing.util
    with _starting:
        script, list_flags = sys.modules["__main__"], util._args_from_interpreter_flags
        sys.modules["__main__"] = ModuleType("__main__")
        if not _runs_from_current_folder():
            util._args_from_interpreter_flags = lambda: [*list_flags(), "-P"]
        try:
            yield
        finally:
            sys.modules["__main__"], util._args_from_interpreter_flags = script, list_flags


def _runs_from_current_folder() -> bool:
    """Tells whether this package was found there, as in a checkout. Workers must find it too."""
    home = sys.modules["tilerender"].__path__[0]
    return Path(home).parent == Path(sys.path[0]).absolute() == Path.cwd()


def start_worker() -> None:
    """A worker ends quietly on Ctrl-C, and does not outlive a parent that was killed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _end_worker)
    running.listener.set(None)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            _end_worker()

    threading.Thread(target=follow_parent, daemon=True).start()


def _end_worker(*_signal_and_frame: object) -> None:
    discard_scratch()
    os._exit(1)
