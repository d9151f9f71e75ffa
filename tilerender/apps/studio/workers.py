"""Runs jobs in other processes, so that one can be ended at any moment and harms nothing else."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib import import_module
from multiprocessing.util import get_temp_dir
from pathlib import Path
from typing import Any

from ...base import running
from ...base.errors import TilerenderError
from ...base.running import run_on_signal, scratch_folder
from ..gallery.pool import start_worker, starting_processes

# A job yields a table of facts, and then the bytes of a file. A table with "error" ends it.
Message = dict[str, Any] | bytes
Messages = Generator[Message, None, None]
Job = Callable[[], Iterator[Message]]

MOST_MEMORY = 4 * 2**30  # For each worker.
_WARM_UP = f"{__package__}.warm_up"
_POLL_SECONDS = 0.02
_PROGRESS_SECONDS = 0.1
_TOO_LARGE = "it needs more memory than the studio allows; make it smaller, or run its command"
_DIED = "the process that drew it has died; it may have run out of memory"
_MOST_REMEMBERED_BYTES = 16 * 2**20


class Worker:
    def __init__(self, folder: Path, is_urgent: bool = True) -> None:
        context = _choose_context()
        self._pipe, far_end = context.Pipe()
        # A worker that is killed cannot remove its temporary files, so they go in a folder of ours.
        self._clean_up = ExitStack()
        arguments = far_end, folder, self._clean_up.enter_context(scratch_folder()), is_urgent
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with starting_processes():
            self._process.start()
        far_end.close()
        self.is_busy = False

    def run(self, job: Job, is_abandoned: Callable[[], bool]) -> Messages:
        """Yields the job's messages. It stays busy if the job was abandoned, or if it died."""
        self.is_busy = True
        try:
            self._pipe.send(job)
            yield {"progress": None}  # It has begun.
            while self.is_busy and not is_abandoned():
                if self._pipe.poll(_POLL_SECONDS):
                    if (message := self._pipe.recv()) is None:
                        self.is_busy = False
                    else:
                        yield message
        except (EOFError, OSError):
            yield {"error": _DIED}

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self._clean_up.close()


class Pool:
    """The worker that was used last goes first, since it holds the stages of the last figure."""

    def __init__(self, count: int, make_worker: Callable[[], Worker]) -> None:
        self._make_worker, self._free = make_worker, threading.Semaphore(count)
        self._idle = deque(make_worker() for _ in range(count))

    def run(self, job: Job, is_abandoned: Callable[[], bool]) -> Messages:
        while not self._free.acquire(timeout=_POLL_SECONDS):
            if is_abandoned():
                return
        worker = self._idle.popleft()
        try:
            yield from worker.run(job, is_abandoned)
        finally:
            if worker.is_busy:  # Its successor joins the back, where it has time to start.
                worker.close()
                self._idle.append(self._make_worker())
            else:
                self._idle.appendleft(worker)
            self._free.release()


class RememberingPool(Pool):
    """Remembers its latest small files, so that a reload or a second tab has them at once."""

    def __init__(self, count: int, make_worker: Callable[[], Worker]) -> None:
        super().__init__(count, make_worker)
        self._remembered: dict[str, tuple[Message, bytes]] = {}
        self._lock = threading.Lock()

    def run_once(self, job: Job, is_abandoned: Callable[[], bool]) -> Messages:
        if found := self._remembered.get(repr(job)):
            yield from found
            return
        facts: Message = {}
        for message in self.run(job, is_abandoned):
            if isinstance(message, dict):
                facts = message
            else:
                self._remember(repr(job), facts, message)
            yield message

    def _remember(self, key: str, facts: Message, file: bytes) -> None:
        with self._lock:
            self._remembered[key] = facts, file
            while sum(len(each) for _, each in self._remembered.values()) > _MOST_REMEMBERED_BYTES:
                del self._remembered[next(iter(self._remembered))]


@cache
def _choose_context() -> Any:
    """The server's threads rule out a fork of its own process. On Linux, workers are forked from
    one that has no threads and has warmed up, so a new one is ready at once."""
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn")
    run_on_signal(partial(shutil.rmtree, get_temp_dir()))  # It holds the socket to that process.
    multiprocessing.set_forkserver_preload([_WARM_UP])
    return multiprocessing.get_context("forkserver")


def _serve(pipe: Any, folder: Path, scratch: Path, is_urgent: bool) -> None:
    start_worker()
    tempfile.tempdir = str(scratch)
    os.chdir(folder)  # A bare word in an option is looked for as a file here, and nowhere else.
    if sys.platform != "win32":
        _limit_memory()
        os.nice(0 if is_urgent else 3)
    import_module(_WARM_UP)
    with suppress(EOFError, BrokenPipeError):  # The server has gone.
        while True:
            job = pipe.recv()
            running.listener.set(_make_reporter(pipe.send))
            for message in _run(job):
                pipe.send(message)
            pipe.send(None)


def _run(job: Job) -> Iterator[Message]:
    try:
        yield from job()
    except TilerenderError as error:
        yield {"error": str(error)}
    except MemoryError:
        yield {"error": _TOO_LARGE}
    except Exception as error:  # A fault of ours, or of a format's plug-in.
        traceback.print_exc()
        yield {"error": f"drawing failed with {type(error).__name__}: {error}"}


def _make_reporter(send: Callable[[Message], None]) -> Callable[[int, int], None]:
    last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            send({"progress": done / total})

    return report


def _limit_memory() -> None:
    import resource

    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    with suppress(ValueError, OSError):  # The system has a lower limit already.
        resource.setrlimit(resource.RLIMIT_DATA, (min(MOST_MEMORY, half),) * 2)
