"""A figure as a manifest or a document describes it, with the files that it depends on."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tilerender

from ..model.errors import InputError
from ..model.textfile import read_bytes
from ..styling.theme import load_theme
from .figure import Figure, render
from .options import SPECS, canonical, default_theme


@dataclass(frozen=True, slots=True)
class Recipe:
    """The size and the options, not yet parsed. Every file among them is a Path."""

    options: dict[str, Any]

    @classmethod
    def written_in(cls, folder: Path, given: Mapping[str, Any]) -> "Recipe":
        options = {canonical(name): value for name, value in given.items()}
        for name, value in options.items():
            if isinstance(value, str) and _is_file(name, value, folder):
                options[name] = folder / value
        return cls(options)

    @property
    def files(self) -> dict[str, Path]:
        return {name: value for name, value in self.options.items() if isinstance(value, Path)}

    def figure(self) -> Figure:
        return render(**self.options)

    def fingerprint(self, digests: dict[object, str]) -> str:
        """Changes when the picture may: with an option, a file's content, or this program.

        `digests` remembers the files and themes that earlier calls have read.
        """
        parts = [tilerender.__version__, _source_digest()]
        for name, value in sorted(({"theme": default_theme(self.options)} | self.options).items()):
            if name.endswith("theme") and not isinstance(value, str | Path):
                raise InputError(f"{name}: expected a name or a path")
            if isinstance(value, Path) or name.endswith("theme"):
                if (name, value) not in digests:
                    digests[name, value] = _content_digest(name, value)
                value = digests[name, value]
            parts.append(f"{name}={value!r}")
        return digest("\n".join(parts).encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _is_file(name: str, value: str, folder: Path) -> bool:
    spec = SPECS.get(name)
    return bool(spec and spec.names_a_file and spec.names_a_file(value, folder))


def _content_digest(name: str, value: Any) -> str:
    if isinstance(value, Path) and not name.endswith("theme"):
        return digest(read_bytes(value, f"{name} file", megabytes=200))
    return digest(repr(load_theme(value)).encode())  # Includes what it extends.


@cache
def _source_digest() -> str:
    """An install from a repository can change without a new version number."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return digest(b"".join(source.read_bytes() for source in sources))
