"""Lets a changed figure reuse the result of every step whose input is the same as before."""

import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from .errors import collect_warnings, warn

_Step = TypeVar("_Step", bound=Callable[..., Any])


class _Result(NamedTuple):
    arguments: tuple[Any, ...]  # Holding them keeps their ids from being given to other objects.
    stamps: list[object]
    value: Any
    warnings: list[str]


# For each step, the results of the last figure that ran it, by their arguments.
Results = dict[Callable[..., Any], dict[tuple[Hashable, ...], _Result]]

_in_use: ContextVar[tuple[Results, Results] | None] = ContextVar("results", default=None)


@contextmanager
def reusing(earlier: Results) -> Iterator[Results]:
    """Yields the results of the steps inside the block, for the next figure to reuse."""
    fresh: Results = {}
    token = _in_use.set((earlier, fresh))
    try:
        yield fresh
    finally:
        _in_use.reset(token)
        for step, kept in earlier.items():  # A step that did not run this time keeps its results.
            fresh.setdefault(step, kept)


def reusing_own() -> AbstractContextManager[object]:
    """Lets steps share results inside the block, if they do not already."""
    return nullcontext() if _in_use.get() else reusing({})


def reusable(step: _Step) -> _Step:
    """Marks a costly step. Its warnings are repeated when its result is reused.

    Arguments match by value. Those that have no hash, such as arrays, match by identity. A file
    that has changed since is read again.
    """

    @wraps(step, updated=())
    def run(*arguments: Any) -> Any:
        if not (in_use := _in_use.get()):
            return step(*arguments)
        earlier, fresh = in_use[0].get(step, {}), in_use[1].setdefault(step, {})
        key, stamps = tuple(map(_key_of, arguments)), list(map(_stamp_of, arguments))
        result = fresh.get(key) or earlier.get(key)
        if not result or (any(stamps) and stamps != result.stamps):
            with collect_warnings() as warnings:
                result = _Result(arguments, stamps, step(*arguments), warnings)
        fresh[key] = result
        for message in result.warnings:
            warn(message)
        return result.value

    return cast(_Step, run)


def forget(results: Results, values: Collection[Any]) -> Results:
    """Drops what was made from these objects, since they may have been changed in place."""
    inner = [each for value in values if isinstance(value, dict) for each in value.values()]
    keys = {
        _key_of(each) for each in (*values, *inner) if not isinstance(each, str | int | Path | None)
    }
    return {
        step: {key: result for key, result in kept.items() if keys.isdisjoint(key)}
        for step, kept in results.items()
    }


def _key_of(argument: Any) -> Hashable:
    try:
        hash(argument)
    except TypeError:
        return "id", id(argument)
    return cast(Hashable, argument)


def _stamp_of(argument: Any) -> object:
    """Returns what tells whether a file has changed, or None if there is no such file."""
    if not (isinstance(argument, str | Path) and os.path.isfile(argument)):  # noqa: PTH113
        return None
    status = Path(argument).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
