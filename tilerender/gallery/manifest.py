"""Reads a manifest into items."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..adapters.expansion import as_list, count_figures, find_varying, list_axes, multiply_out
from ..adapters.recipe import Recipe
from ..model.errors import (
    InputError,
    LimitError,
    choice_parser,
    locate_errors,
    quote,
    unknown_name_error,
)
from ..model.stored import parse_toml, require_version
from ..model.textfile import read_text
from ..options import values
from ..options.table import SPECS, canonical
from ..renderers.registry import find_renderer
from .naming import file_stem
from .views import still_of

FORMAT_VERSION = 1
MAX_ITEMS = 50_000

_TOP_KEYS = ("title", "description", "version", "contact_sheet", "defaults", "item")
_ITEM_KEYS = ("size", "name", "formats", "figures", *SPECS)

parse_sheet_format = choice_parser("contact sheet", ("png", "pdf"))


@dataclass(frozen=True, slots=True)
class Item:
    number: int  # Of its table in the manifest, from 1.
    name: str
    written: dict[str, Any]  # The options as they would be typed, with paths as in the manifest.
    formats: tuple[str, ...]
    fingerprint: str
    given_name: str  # Its table's `name`, or empty.
    varying: tuple[str, ...]  # The options that its table has lists of.

    @property
    def thumbnail(self) -> str:
        return f"thumbs/{self.name}.png"

    @property
    def files(self) -> list[str]:
        own = [*(f"{self.name}.{suffix}" for suffix in self.formats), self.thumbnail]
        return list(dict.fromkeys([*own, still_of(self.name, self.written, self.formats)]))


@dataclass(frozen=True)
class Manifest:
    where: str  # How messages name it.
    folder: Path
    title: str
    description: str
    contact_sheets: tuple[str, ...]
    items: list[Item]


def load_manifest(path: Path, own: Collection[Path] = ()) -> Manifest:
    """`own` are the files that the gallery has made, which its patterns must not match."""
    where = f"manifest {str(path)!r}"
    table = parse_toml(read_text(path, "manifest", megabytes=16), where)
    with locate_errors(where):
        table = _check_keys(values.require_printable(table), _TOP_KEYS)
        require_version(table.get("version", FORMAT_VERSION), FORMAT_VERSION)
        entries = table.get("item")
        if not isinstance(entries, list) or not entries:
            raise InputError(
                "it lists no figures; add an [[item]], in double brackets, with a size"
            )
        folder = path.parent.absolute()
        defaults = _at("[defaults]", _check_keys, table.get("defaults", {}))
        return Manifest(
            where,
            folder,
            _at("title", values.text, table.get("title", "Gallery")),
            _at("description", values.text, table.get("description", "")),
            tuple(map(parse_sheet_format, as_list(table.get("contact_sheet", [])))),
            _items(defaults, entries, folder, own),
        )


def _items(
    defaults: dict[str, Any], entries: list[Any], folder: Path, own: Collection[Path]
) -> list[Item]:
    tables = [defaults | _at(f"item {n}", _check_keys, entry) for n, entry in enumerate(entries, 1)]
    axes = [_at(f"item {n}", list_axes, table, folder, own) for n, table in enumerate(tables, 1)]
    total = 0
    for number, choices in enumerate(axes, 1):
        if (total := total + _at(f"item {number}", count_figures, choices)) > MAX_ITEMS:
            raise LimitError(
                f"item {number}: the lists multiply out to {total:,} figures, past the limit of "
                f"{MAX_ITEMS:,}; shorten them or split the gallery"
            )
    items: dict[str, Item] = {}
    digests: dict[object, str] = {}
    for number, (table, choices) in enumerate(zip(tables, axes, strict=True), 1):
        for item in _at(f"item {number}", list, _expand(number, table, choices, folder, digests)):
            if (twin := items.setdefault(item.name, item)).fingerprint != item.fingerprint:
                raise InputError(f"item {number}: name: another figure is named '{item.name}' too")
            formats = tuple(dict.fromkeys(twin.formats + item.formats))
            items[item.name] = replace(twin, formats=formats)
    return list(items.values())


def _expand(
    number: int,
    table: dict[str, Any],
    axes: dict[str, list[Any]],
    folder: Path,
    digests: dict[object, str],
) -> Iterator[Item]:
    asked = as_list(table.get("formats", ["svg", "png"]))
    formats = tuple(_at("formats", find_renderer, str(name)).name for name in asked)
    if not formats:
        raise InputError("formats: name at least one")
    varying = tuple(find_varying(table, axes, folder))
    for written in multiply_out(axes):
        fingerprint = Recipe.written_in(folder, written).fingerprint(digests)
        name = _at("name", file_stem, table.get("name"), written, varying)
        yield Item(number, name, written, formats, fingerprint, str(table.get("name", "")), varying)


def _check_keys(table: Any, known: tuple[str, ...] = _ITEM_KEYS) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"expected a table of keys, not {quote(table)}")
    for key in table:
        if canonical(key) not in known:
            raise unknown_name_error("key", key, known)
    return {canonical(key): value for key, value in table.items()}


def _at(place: str, function: Any, *arguments: Any) -> Any:
    """Calls the function, and says where in the manifest its complaint belongs."""
    with locate_errors(place):
        return function(*arguments)
