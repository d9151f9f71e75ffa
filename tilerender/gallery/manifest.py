"""Reads a manifest and multiplies its lists out into items."""

import glob
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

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
from ..model.vocabulary import PICTURE_SUFFIXES
from ..options import values
from ..options.table import SPECS, canonical
from ..renderers.registry import find_renderer
from ..solvers.feasibility import tileable
from ..styling.palette import load_palette, names_a_palette_file
from ..styling.theme import theme_names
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


def load_manifest(path: Path) -> Manifest:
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
        return Manifest(
            where,
            folder,
            _at("title", values.text, table.get("title", "Gallery")),
            _at("description", values.text, table.get("description", "")),
            tuple(map(parse_sheet_format, _as_list(table.get("contact_sheet", [])))),
            _items(_at("[defaults]", _check_keys, table.get("defaults", {})), entries, folder),
        )


def _items(defaults: dict[str, Any], entries: list[Any], folder: Path) -> list[Item]:
    tables = [defaults | _at(f"item {n}", _check_keys, entry) for n, entry in enumerate(entries, 1)]
    axes = [_at(f"item {n}", _axes, table, folder) for n, table in enumerate(tables, 1)]
    total = 0
    for number, choices in enumerate(axes, 1):
        if (total := total + _at(f"item {number}", _count, choices)) > MAX_ITEMS:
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


def _axes(table: dict[str, Any], folder: Path) -> dict[str, list[Any]]:
    """Each option's values. A list that is one cell, window or palette is one value."""
    axes = {}
    for key, value in table.items():
        if key in ("name", "formats"):
            continue
        if key == "theme" and value == "all":
            value = list(theme_names())
        if key in ("figures", "logo") and value:  # A list that is one value, and stays a list.
            axes[key] = [value]
            continue
        several = isinstance(value, list) and not _is_one_value(key, value, folder)
        if key == "image":
            value, several = (
                [file for each in _as_list(value) for file in _matches(each, folder)],
                True,
            )
        if value == []:
            raise InputError(f"{key}: an empty list makes no figures")
        axes[key] = [_as_typed(key, each) for each in (value if several else [value])]
    return axes


def _is_glob(value: Any, folder: Path) -> bool:
    return isinstance(value, str) and glob.escape(value) != value and not (folder / value).exists()


def _matches(value: Any, folder: Path) -> list[Any]:
    """The pictures that a pattern names. If it names no suffix, other files are passed over."""
    if not _is_glob(value, folder):
        return [value]
    names = map(Path, sorted(glob.glob(value, root_dir=folder, recursive=True)))  # noqa: PTH207
    pictures = (n for n in names if not value.endswith("*") or n.suffix.lower() in PICTURE_SUFFIXES)
    if not (found := [name.as_posix() for name in pictures if (folder / name).is_file()]):
        raise InputError(f"image: no picture matches {quote(value)}")
    return found


def _is_one_value(key: str, value: list[Any], folder: Path) -> bool:
    if key in ("palette", "surround"):
        return all(
            isinstance(each, str)
            and not names_a_palette_file(each, folder)
            and len(_at(key, load_palette, each)) == 1
            for each in value
        )
    if key == "step_captions":
        return True
    if key == "region":  # The rows of a mask.
        return all(isinstance(each, str) and not each.strip("#. ") for each in value)
    return key in ("hole", "toward", "keep", "window", "shade") and all(
        isinstance(each, int) for each in value
    )


def _as_typed(key: str, value: Any) -> Any:
    """A list as it is typed on the command line."""
    if not isinstance(value, list) or not value:
        return value
    separator = {
        "size": "x",
        "highlight": " ",
        "palette": ", ",
        "region": "\n",
        "step_captions": "|",
    }.get(key, ",")
    separator = " " if key in ("hole", "shade") and isinstance(value[0], list) else separator
    return separator.join(str(_as_typed("", part)) for part in value)


def _count(axes: dict[str, list[Any]]) -> int:
    """An upper bound that takes no expanding."""
    areas = [math.prod(_at("size", values.size, size)) for size in axes.get("size", [1])]
    holes = axes.get("hole", [None])
    boards = sum(area if hole == "all" and area % 3 else 1 for area in areas for hole in holes)
    return boards * math.prod(
        len(each) for key, each in axes.items() if key not in ("size", "hole")
    )


def _expand(
    number: int,
    table: dict[str, Any],
    axes: dict[str, list[Any]],
    folder: Path,
    digests: dict[object, str],
) -> Iterator[Item]:
    asked = _as_list(table.get("formats", ["svg", "png"]))
    formats = tuple(_at("formats", find_renderer, str(name)).name for name in asked)
    if not formats:
        raise InputError("formats: name at least one")
    varying = [key for key, each in axes.items() if len(each) > 1 or each == ["all"]]
    if "image" not in varying and _is_glob(table.get("image"), folder):
        varying.append("image")  # Or the first picture's name would change when a second came.
    for combination in product(*axes.values()):
        for written in _each_hole(dict(zip(axes, combination, strict=True))):
            fingerprint = Recipe.written_in(folder, written).fingerprint(digests)
            name = _at("name", file_stem, table.get("name"), written, varying)
            yield Item(number, name, written, formats, fingerprint)


def _each_hole(written: dict[str, Any]) -> list[dict[str, Any]]:
    if written.get("hole") != "all" or "size" not in written:
        return [written]
    rows, cols = values.size(written["size"])
    cells = product(range(rows), range(cols)) if rows * cols % 3 == 1 else ()
    holes = [f"{row},{col}" for row, col in cells if tileable(rows, cols, (row, col))]
    return [written | {"hole": hole} for hole in holes or ["none"]]


def _check_keys(table: Any, known: tuple[str, ...] = _ITEM_KEYS) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"expected a table of keys, not {quote(table)}")
    for key in table:
        if canonical(key) not in known:
            raise unknown_name_error("key", key, known)
    return {canonical(key): value for key, value in table.items()}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _at(place: str, function: Any, *arguments: Any) -> Any:
    """Calls the function, and says where in the manifest its complaint belongs."""
    with locate_errors(place):
        return function(*arguments)
