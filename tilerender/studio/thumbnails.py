"""Remembers the latest thumbnails, so that a reload or a second tab has them at once."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..adapters.recipe import Recipe
from .jobs import draw_thumbnail
from .workers import Message, Messages, Pool

_MOST_BYTES = 16 * 2**20


class Thumbnails:
    def __init__(self, pool: Pool, uploads: Path) -> None:
        self._pool, self._uploads, self._lock = pool, uploads, threading.Lock()
        self._remembered: dict[str, tuple[Message, bytes]] = {}

    def draw(self, recipe: Recipe, pixels: int, is_abandoned: Callable[[], bool]) -> Messages:
        key = repr((sorted(recipe.options.items()), pixels))
        if found := self._remembered.get(key):
            yield from found
            return
        # An upload never changes, but a manifest's file may.
        is_lasting = all(file.parent == self._uploads for file in recipe.files)
        facts: Message = {}
        for message in self._pool.run(partial(draw_thumbnail, recipe, pixels), is_abandoned):
            if isinstance(message, dict):
                facts = message
            elif is_lasting:
                self._remember(key, facts, message)
            yield message

    def _remember(self, key: str, facts: Message, png: bytes) -> None:
        with self._lock:
            self._remembered[key] = facts, png
            while sum(len(each) for _, each in self._remembered.values()) > _MOST_BYTES:
                del self._remembered[next(iter(self._remembered))]
