"""Runs jobs in other processes, so that one can be ended at any moment and harms nothing else."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from contextvars import copy_context
from functools import cache, lru_cache, partial
from importlib import import_module
from multiprocessing.util import get_temp_dir
from pathlib import Path
from typing import Any

from ...base import running
from ...base.errors import TilerenderError, collect_warnings
from ...base.running import run_on_signal, scratch_folder
from ..gallery.pool import start_worker, starting_processes

# A job may return a table of facts, with any bytes under "file". If it fails, "error" says why.
Facts = dict[str, Any]
Job = Callable[[], Facts | None]
Messages = Generator[Facts, None, None]  # All but the last tell of "progress".

MOST_MEMORY = 4 * 2**30  # For each worker.
_WARM_UP = f"{__package__}.warm_up"
_POLL_SECONDS = 0.02
_TOO_LARGE = "it needs more memory than the studio allows; make it smaller, or run its command"
_DIED = "the process that drew it has died; it may have run out of memory"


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
                    message = self._pipe.recv()
                    self.is_busy = "progress" in message
                    yield message
        except (EOFError, OSError):
            yield {"error": _DIED}

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        self._clean_up.close()


class Pool:
    """Two workers. The last one used goes first, since it holds the stages of the last figure."""

    def __init__(self, folder: Path, is_urgent: bool) -> None:
        self._make_worker, self._free = partial(Worker, folder, is_urgent), threading.Semaphore(2)
        self._idle = deque([self._make_worker(), self._make_worker()])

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


def run_alone(folder: Path, job: Job, is_abandoned: Callable[[], bool]) -> Messages:
    with closing(Worker(folder)) as worker:  # Its memory goes when it does.
        yield from worker.run(job, is_abandoned)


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
        import resource

        half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        with suppress(ValueError, OSError):  # The system has a lower limit already.
            resource.setrlimit(resource.RLIMIT_DATA, (min(MOST_MEMORY, half),) * 2)
        os.nice(0 if is_urgent else 3)
    import_module(_WARM_UP)
    send_if_new = lru_cache(1)(lambda share: pipe.send({"progress": share}))
    running.listener.set(lambda done, total: send_if_new(round(done / total, 2)))
    with suppress(EOFError, BrokenPipeError):  # The server has gone.
        while True:
            pipe.send(copy_context().run(_run, pipe.recv()))  # No job's settings outlast it.


def _run(job: Job) -> Facts:
    try:
        with collect_warnings() as warnings:
            return (job() or {}) | {"warnings": warnings}
    except TilerenderError as error:
        return {"error": str(error)}
    except MemoryError:
        return {"error": _TOO_LARGE}
    except Exception as error:  # A fault of ours, or of a format's plug-in.
        traceback.print_exc()
        return {"error": f"drawing failed with {type(error).__name__}: {error}"}
