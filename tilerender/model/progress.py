"""Lets long loops say how far they are, without knowing who listens."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")

listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


def track(items: Iterable[_Item], total: int) -> Iterator[_Item]:
    """Yields the items and reports (done, total). Loops nested inside this one stay silent."""
    report = listener.get()
    listener.set(None)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if report:
                report(done, total)
    finally:
        listener.set(report)
