"""The kinds of board. Each is one module, which is loaded when a figure asks for it."""

from pkgutil import resolve_name
from typing import NamedTuple

from ..options.table import Options
from ..rules import RULES, Conflict, Rule, find_conflict
from .base import Kind


class Entry(NamedTuple):
    asked_by: str  # Terms for `Options.find`. With none, it is asked for by any options.
    target: str  # As in "module:Class".
    theme: str = ""  # The default wherever those terms hold.

    def is_asked_for(self, options: Options) -> bool:
        return not self.asked_by or options.find(self.asked_by) is not None

    def load(self) -> type[Kind]:
        kind: type[Kind] = resolve_name(self.target)
        return kind


# The first that is asked for is the figure's kind.
KINDS = [
    Entry("animate=zoom", f"{__name__}.zoom:Zoom"),
    Entry("pieces=any", f"{__name__}.pieces:GivenPieces"),
    Entry("solution", f"{__name__}.solution:Solution"),
    Entry("input tiling", f"{__name__}.given:GivenTiling"),
    Entry("repeat", f"{__name__}.repeat:RepeatUnit", theme="wrapping"),
    Entry("image", f"{__name__}.mosaic:Mosaic", theme="mosaic"),
    Entry("word", f"{__name__}.word:Lettering"),
    Entry("region holes trim shuffle", f"{__name__}.region:RegionBoard"),
    Entry("", f"{__name__}.rectangle:Rectangle", theme="bauhaus"),
]


def find_kind(options: Options) -> type[Kind]:
    return _find_entry(options).load()


def default_theme(options: Options) -> str:
    return next(entry.theme for entry in KINDS if entry.theme and entry.is_asked_for(options))


def find_any_conflict(options: Options) -> Conflict | None:
    """Goes by the rules of the options' kind, and then by those of every kind."""
    entry = _find_entry(options)
    own: list[Rule] = [
        rule._replace(beside=rule.beside or entry.asked_by) for rule in entry.load().rules
    ]
    return find_conflict(options, [*own, *RULES])


def _find_entry(options: Options) -> Entry:
    return next(entry for entry in KINDS if entry.is_asked_for(options))
