"""Fills each {column} in a figure's options, and in its files' names, from a row of data.

A cell is only ever text. What it brings is not searched for more columns.
"""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ...base.errors import InputError, LimitError, locate_errors, quote
from ...base.vocabulary import FORMULA
from ...figure.options import values
from ...figure.options.marks import Mark
from ...figure.options.table import SPECS, parse_options
from ...readers.tables import MAX_ROWS, Cell, Row, column_key, read_rows
from ..recipes import PARTED_BY_BARS, as_list, take_in_recipes

_OF_A_PATTERN = "stem", "folder"
_OF_A_STEP = "step", "tiles", "boards", "side"  # Captions fill these in themselves.
_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_TYPESET = "title", "subtitle", "caption", "mark", "step_captions", "between"
_NOT_IN_A_NAME = re.compile(r'[\0-\x1f\x7f-\x9f/\\:*?"<>|\ud800-\udfff]|^[. ]|[. ]$')
DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # Windows has no files of these names.
_LONGEST_NAME = 200  # In bytes.

Table = dict[str, Any]


def has_fields(value: Any) -> bool:
    return bool(_list_fields(value))


def asks_for_rows(table: Table) -> bool:
    """In any other table of a manifest, braces are text."""
    names_picture = "image" in table and not _list_fields(table).isdisjoint(_OF_A_PATTERN)
    return "data" in table or has_fields(table.get("name")) or names_picture


def split_off_recipes(table: Table, folder: Path) -> list[Table]:
    """Returns the options of its recipes, and its own. Those keep a recipe that a row names."""
    names = as_list(table.get("recipe") or [])
    by_row = [name for name in names if has_fields(name) and not (folder / name).exists()]
    fixed = {"recipe": [name for name in names if name not in by_row]}
    own = take_in_recipes({key: value for key, value in table.items() if key != "recipe"}, folder)
    return [take_in_recipes(fixed, folder), own | ({"recipe": by_row} if by_row else {})]


def require_sound(table: Table, is_filled: bool = False) -> None:
    """Raises for a wrong value. Unless the table `is_filled`, those with columns must wait."""
    known = {k: v for k, v in table.items() if is_filled or not has_fields(v)}
    parse_options({k: v for k, v in known.items() if k not in ("figures", "data")})
    values.size(known.get("size", 1))


def list_entries(
    table: Table, pictures: list[str], folder: Path, trusts_folder: bool = False
) -> list["Entry"]:
    """There is one for each row of the table's `data`, with each picture that it has matched."""
    data, maths = table.get("data"), table.get("tex_math", False)
    maths, table = has_fields(maths) or values.flag(as_list(maths)[0]), table | {"data": None}
    fields = _list_fields(table, maths) or _list_fields(table)
    wanted = sorted(x for x in fields if not pictures or column_key(x) not in _OF_A_PATTERN)
    if data is None and (wanted or not pictures):
        raise InputError("a {column} needs data; an image gives only {stem} and {folder}")
    path = Path(data) if isinstance(data, str | os.PathLike) else None
    rows = [Row(0, {})] if data is None else read_rows(folder / path if path else data, wanted)
    if len(rows) * len(pictures) > MAX_ROWS:
        raise LimitError(f"the limit is {MAX_ROWS:,} figures from one pattern")
    entries, home = [], path.parent if path else Path()
    for picture, (number, cells, fault) in product(pictures or [""], rows):
        if picture:
            file = PurePath(picture)
            cells = {"stem": file.stem, "folder": file.parent.name.strip("."), **cells}
        label = ", ".join(filter(None, (picture, f"row {number}" * bool(number))))
        entries.append(Entry(label, cells, fault, picture, folder, home, trusts_folder, maths))
    return entries


class Entry(NamedTuple):
    """One figure of a batch."""

    label: str  # How messages name it.
    cells: dict[str, Cell]
    fault: str
    picture: str
    folder: Path  # The options were written there.
    home: Path  # The data's folder, from that one.
    trusts_folder: bool  # A cell may name a file in the first folder too.
    maths: bool

    def fill_options(self, layers: Iterable[Table]) -> Table:
        """Each layer lies over the last, which shows where a cell is empty."""
        if self.fault:
            raise InputError(self.fault)
        filled: Table = {}
        for layer in layers:
            own = _map_templates(self._fill, layer | {"data": None}) or {}
            if names := own.pop("recipe", None):
                of_recipes = take_in_recipes({"recipe": names}, self.folder)
                filled |= _map_templates(self._fill, of_recipes) or {}
            filled |= own
        return filled | ({"image": self.picture} if self.picture else {})

    def fill_text(self, template: str) -> str:
        return _map_templates(self._fill, template, "text") or ""

    def fill_name(self, template: str) -> str:
        """A cell loses only the signs that no file's name can have, so it adds no folder."""

        def fill(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0][0]
            if not (cell := unicodedata.normalize("NFC", str(self._find(found[1])))):
                raise InputError(f"{found[0]} is empty, so it cannot name a file")
            return _NOT_IN_A_NAME.sub("_", cell) + "_" * bool(DEVICE.fullmatch(cell))

        name = _FIELD.sub(fill, template)
        if any(len(os.fsencode(part)) > _LONGEST_NAME for part in PurePath(name).parts):
            raise InputError(f"{quote(name)} is too long to name a file")
        return name

    def _find(self, column: str) -> Cell:
        if column_key(column) not in self.cells:
            raise InputError(f"there is no column {quote(column)}")
        return self.cells[column_key(column)]

    def _fill(self, key: str, template: str) -> str | None:
        """Returns None if all its cells are empty. A caption stays, to keep the next in place."""
        with locate_errors(key.replace("_", "-")):
            text, cells = self._substitute(key, template)
            if not cells or key in PARTED_BY_BARS:
                return text
            return self._locate_file(key, template, text, cells) if any(cells) else None

    def _substitute(self, key: str, template: str) -> tuple[str, list[Cell]]:
        cells: list[Cell] = []
        is_typeset = self.maths and key in _TYPESET

        def fill_text(found: re.Match[str]) -> str:
            if not found[1] or (key == "step_captions" and found[1] in _OF_A_STEP):
                return found[0] if found[1] else found[0][0]
            cells.append(cell := self._find(found[1]))
            text = " ".join(str(cell).split()) if key == "mark" else str(cell)  # Or it were two.
            return text.replace("$", r"\$") if is_typeset else text

        def fill_formula(found: re.Match[str]) -> str:
            if column_key(found[1] or "{") not in self.cells:
                return found[0]
            cells.append(cell := self._find(found[1]))
            if re.search(r"[\\{}$%#&]|\^\^", str(cell)):
                raise InputError(f"{quote(cell)} would be a command in the formula")
            return f"{{{cell}}}"

        parts = FORMULA.split(template) if is_typeset else [template]
        parts[::2] = [_FIELD.sub(fill_text, part) for part in parts[::2]]
        parts[1::2] = [f"${_FIELD.sub(fill_formula, part)}$" for part in parts[1::2]]
        return "".join(parts).strip(" "), cells

    def _locate_file(self, key: str, template: str, name: str, cells: list[Cell]) -> str:
        """A file is found from the data's folder, unless the option itself names a folder."""
        folder, home = self.folder, self.home
        names_a_file = SPECS[key].names_a_file if key in SPECS else None
        places = folder / home, folder, Path()
        if key != "recipe" and not (names_a_file and any(names_a_file(name, x) for x in places)):
            return name
        named = Path(template.partition("{")[0] + "_").parent
        is_beside_data = (folder / home / name).exists() or not (folder / name).exists()
        path = home / name if is_beside_data and not named.parts else Path(name)
        allowed = [home, named if named.parts else home, Path() if self.trusts_folder else home]
        real = Path(os.path.realpath(folder / path)) if "\0" not in name else Path()
        is_within = any(real.is_relative_to(os.path.realpath(folder / each)) for each in allowed)
        if not is_within and not all(isinstance(cell, Path) for cell in cells):
            raise InputError(
                f"{quote(name)} is outside the data's folder; move the file, or name its folder in "
                "the option, as in photos/{file}"
            )
        return path.as_posix() if path.parts[1:] or path.suffix else f"./{path}"


def require_distinct(files: Iterable[tuple[str, str]]) -> None:
    """Takes each file's name and its entry's label. Many disks take two cases for one name."""
    owners: dict[str, str] = {}
    for name, label in files:
        if (key := name.casefold()) in owners:
            raise InputError(
                f"{owners[key]} and {label} would both be named {quote(name)}; put a column in the "
                "name that tells them apart"
            )
        owners[key] = label


def _map_templates(change: Callable[[str, str], str | None], value: Any, key: str = "") -> Any:
    """Changes each text with braces in it. What becomes None is left out, as is what held it."""
    if isinstance(value, Mark):
        return replace(value, text=_map_templates(change, value.text, key) or "")
    if isinstance(value, Mapping) and value:
        changed = {k: _map_templates(change, _split_at_bars(k, v), k) for k, v in value.items()}
        return {name: each for name, each in changed.items() if each is not None} or None
    if isinstance(value, list | tuple) and value:
        return [x for each in value if (x := _map_templates(change, each, key)) is not None] or None
    return change(key, value) if isinstance(value, str) and "{" in value else value


def _split_at_bars(key: str, value: Any) -> Any:
    """It comes before the filling, so that a bar in a cell parts nothing."""
    is_parted = key in PARTED_BY_BARS and isinstance(value, str) and "{" in value
    return [part.strip(" ") for part in value.split("|")] if is_parted else value


def _list_fields(value: Any, maths: bool = False) -> set[str]:
    """A formula's braces are its own, unless they turn out to hold a column's name."""
    found: set[str] = set()

    def note(key: str, template: str) -> str:
        plain = FORMULA.sub("", template) if maths and key in _TYPESET else template
        found.update(
            {*_FIELD.findall(plain)} - {"", *(_OF_A_STEP if key == "step_captions" else ())}
        )
        return template

    _map_templates(note, value)
    return found
