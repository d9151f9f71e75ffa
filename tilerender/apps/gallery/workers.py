"""Runs jobs on local processes or on any executor. A job that fails costs only itself."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ...base.errors import InputError, OutputError, TilerenderError, collect_warnings, warn
from ...base.running import scratch_folder
from ...figure.options.values import at_least
from ..recipes import Recipe
from .pool import Pool

_ANSWER_SECONDS = 10
_PATIENCE_SECONDS = 30  # For workers to join.

_IN_FLIGHT_ELSEWHERE = 128  # Enough to feed a cluster, and few enough to keep memory flat.
_QUIET_SECONDS = 1.0  # With no job finished for this long, the executor is looked at.


class ExecutorGone(OutputError):
    """It will finish no more jobs. The message says why."""


class Cluster(Executor):
    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._empty_since: float | None = None

    def submit(self, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(*args, **kwargs)
        return future

    def require_alive(self) -> None:
        """Dask leaves futures pending when its workers, or its scheduler, have gone."""
        try:
            workers = self._client.nthreads(callback_timeout=3 * _ANSWER_SECONDS)  # It may be busy.
        except Exception:  # It depends on how far the client has got in closing.
            raise ExecutorGone("the cluster closed or stopped answering") from None
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            warn(f"the cluster has no workers; waiting up to {_PATIENCE_SECONDS} s for one")
        elif time.monotonic() - self._empty_since > _PATIENCE_SECONDS:
            raise ExecutorGone(f"the cluster had no workers for {_PATIENCE_SECONDS} s")


@contextmanager
def dask_executor(address: str | None) -> Iterator[Cluster | None]:
    """For the command line, since it silences the whole process's logs."""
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
        client = Client(address, timeout=_ANSWER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from None
    logging.disable()  # Dask logs a traceback for each job that it loses.
    try:
        yield Cluster(client)
    finally:
        with suppress(OSError):  # A scheduler that has hung.
            client.close(timeout=_ANSWER_SECONDS)
        logging.disable(logging.NOTSET)


class Outcome(NamedTuple):
    made: Any = None  # It holds bytes and no paths, so that no disk need be shared.
    warnings: Sequence[str] = ()
    error: str = ""


class Job(NamedTuple):
    subject: Any  # What the caller knows it by. It stays in this process.
    recipe: Recipe
    draw: Callable[[Recipe], Any]


def run(
    jobs: Iterable[Job], processes: int | None, executor: Executor | None
) -> Iterator[tuple[Any, Outcome]]:
    """Yields each job's subject with its outcome, as they finish."""
    waiting = iter(jobs)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processes = at_least(1)(cores or 1 if processes is None else processes)
    while True:
        suspects: list[Job] = []
        try:
            if executor:
                yield from _until_broken(executor, waiting, _IN_FLIGHT_ELSEWHERE, suspects)
                executor = None  # If it broke, local processes take over.
            else:
                with Pool(processes) as pool:
                    yield from _until_broken(pool, waiting, 4 * processes, suspects)
        except ExecutorGone as reason:
            undone = Outcome(error=f"{reason}; run it again to make the rest")
            yield from ((job.subject, undone) for job in chain(suspects, waiting))
            return
        if not suspects:
            return
        # A dying worker takes every unfinished job with it. Alone, only the culprit dies again.
        for job in suspects:
            with Pool(1) as pool:
                died = Outcome(error="its worker process died; it may have run out of memory")
                yield next(_until_broken(pool, iter([job]), 1, []), (job.subject, died))


def attempt(draw: Callable[..., Any], *arguments: Any) -> Outcome:
    try:
        with collect_warnings() as warnings:
            return Outcome(draw(*arguments), warnings)
    except TilerenderError as error:
        return Outcome(error=str(error))


def _until_broken(
    executor: Executor, jobs: Iterator[Job], in_flight: int, unfinished: list[Job]
) -> Iterator[tuple[Any, Outcome]]:
    """If the executor breaks or goes, the jobs that it took with it are left in `unfinished`."""
    running: dict[Future[Outcome], Job] = {}
    gone, closed = "", f"the {'cluster' if isinstance(executor, Cluster) else 'executor'} closed"
    try:
        while True:
            while not unfinished and len(running) < in_flight and (job := next(jobs, None)):
                inputs = (job.recipe, {}) if isinstance(executor, Pool) else _pack(job.recipe)
                try:
                    running[executor.submit(_unpack_and_draw, job.draw, *inputs)] = job
                except BrokenExecutor:
                    unfinished.append(job)
                except Exception as error:  # Each kind of executor has its own, once closed.
                    gone = gone or f"{closed} or takes no more jobs ({type(error).__name__})"
                    unfinished.append(job)
            if not running:
                break
            done = wait(running, _QUIET_SECONDS, FIRST_COMPLETED).done
            # `wait` misses the futures that a shutdown cancels.
            for future in done or [future for future in running if future.cancelled()]:
                job = running.pop(future)
                if future.cancelled():
                    gone = closed
                    unfinished.append(job)
                elif isinstance(failure := future.exception(), BrokenExecutor):
                    unfinished.append(job)
                elif failure:
                    yield job.subject, Outcome(error=f"{type(failure).__name__}: {failure}")
                else:
                    yield job.subject, future.result()
            if not done and isinstance(executor, Cluster):
                executor.require_alive()
    finally:
        unfinished += running.values()
        for future in running:
            future.cancel()
    if gone:
        raise ExecutorGone(gone)


def _pack(recipe: Recipe) -> tuple[Recipe, dict[Path, bytes]]:
    """Returns the recipe with new names for its files, and what each holds."""
    names = {path: Path(str(number), path.name) for number, path in enumerate(recipe.files)}
    contents = {name: path.read_bytes() for path, name in names.items() if path.is_file()}
    return recipe.with_files(names.get), contents


def _unpack_and_draw(draw: Callable[[Recipe], Any], recipe: Recipe, contents: Any) -> Outcome:
    """Runs on a worker."""
    if not contents:
        return attempt(draw, recipe)
    with scratch_folder() as folder:
        for name, data in contents.items():
            (folder / name).parent.mkdir()
            (folder / name).write_bytes(data)
        return attempt(draw, recipe.with_files(folder.joinpath))
