"""Runs jobs on local processes or on any executor. A job that fails costs only itself."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..api.figure import document_of
from ..api.previews import thumbnail
from ..api.recipe import Recipe
from ..model import progress
from ..model.errors import InputError, OutputError, TilerenderError, collected_warnings

THUMBNAIL_PIXELS = 360
_IN_FLIGHT_ELSEWHERE = 128  # Enough to feed a cluster, and few enough to keep memory flat.


@dataclass(frozen=True)
class Job:
    name: str
    recipe: Recipe
    files: tuple[str, ...]
    contents: dict[Path, bytes] = field(default_factory=dict)  # Of its inputs.


@dataclass(frozen=True)
class Outcome:
    files: dict[str, bytes] = field(default_factory=dict)
    alt: str = ""
    warnings: tuple[str, ...] = ()
    error: str = ""


def run(
    jobs: Iterable[Job], processes: int | None, executor: Executor | None
) -> Iterator[tuple[Job, Outcome]]:
    """Yields each job with its outcome, as they finish."""
    waiting = iter(jobs)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processes = processes or cores or 1
    while True:
        suspects: list[Job] = []
        if executor:
            yield from _until_broken(
                executor, map(_packed, waiting), _IN_FLIGHT_ELSEWHERE, suspects
            )
            executor = None  # If it broke, local processes take over.
        else:
            with _pool(processes) as pool:
                yield from _until_broken(pool, waiting, 4 * processes, suspects)
        if not suspects:
            return
        # A dying worker takes every unfinished job with it. Alone, only the culprit dies again.
        for job in suspects:
            with _pool(1) as pool:
                died = Outcome(error="its worker process died; it may have run out of memory")
                yield next(_until_broken(pool, iter([job]), 1, []), (job, died))


def make(job: Job) -> Outcome:
    """What a worker runs. It returns bytes and writes nothing, so no disk need be shared."""
    try:
        with _unpacked(job) as recipe, collected_warnings() as warnings:
            figure = recipe.figure()
            files = {
                file: thumbnail(document_of(figure), THUMBNAIL_PIXELS)
                if file.startswith("thumbs/")
                else figure.to_bytes(file.rpartition(".")[2])
                for file in job.files
            }
    except TilerenderError as error:
        return Outcome(error=str(error))
    return Outcome(files, figure.alt, tuple(warnings))


@contextmanager
def dask_executor(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise OutputError(
            "--scheduler needs Dask; install tilerender with its [dask] extra"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


def _until_broken(
    executor: Executor, jobs: Iterator[Job], in_flight: int, suspects: list[Job]
) -> Iterator[tuple[Job, Outcome]]:
    running: dict[Future[Outcome], Job] = {}
    try:
        while True:
            while not suspects and len(running) < in_flight and (job := next(jobs, None)):
                try:
                    running[executor.submit(make, job)] = job
                except BrokenExecutor:
                    suspects.append(job)
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                try:
                    outcome = future.result()
                except BrokenExecutor:
                    suspects.append(job)
                    continue
                except (Exception, SystemExit) as error:
                    outcome = Outcome(error=f"{type(error).__name__}: {error}")
                yield job, outcome
    finally:
        for future in running:
            future.cancel()


def _pool(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(min(processes, 61), initializer=_start_worker)  # Windows' most.


def _start_worker() -> None:
    """A worker ends quietly on Ctrl-C, and does not outlive a parent that was killed."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    progress.listener.set(None)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _packed(job: Job) -> Job:
    """The job with its input files inside it, and only their names outside."""
    files = dict.fromkeys(job.recipe.files)
    names = {path: Path(str(number), path.name) for number, path in enumerate(files)}
    contents = {name: path.read_bytes() for path, name in names.items()}
    return replace(job, recipe=job.recipe.with_files(names.get), contents=contents)


@contextmanager
def _unpacked(job: Job) -> Iterator[Recipe]:
    if not job.contents:
        yield job.recipe
        return
    with tempfile.TemporaryDirectory() as folder:
        for name, data in job.contents.items():
            (folder / name).parent.mkdir()
            (folder / name).write_bytes(data)
        yield job.recipe.with_files(Path(folder).joinpath)
