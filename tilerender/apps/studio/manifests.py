"""Reads a gallery's manifest as favourites, and writes changes to them back into its text.

Saving plans each [[item]] as plain tables, and then edits only the keys that differ. So whatever
was not changed keeps its comments, its lists and its patterns.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Table as TomlTable

from ...base.errors import InputError, LimitError, TilerenderError
from ...base.files import decode, parse_toml, read_bytes
from ...base.writing import atomic_write
from ...figure.options.table import SPECS, canonical
from ...renderers.registry import find_renderer
from ..commands import as_literal
from ..exploring import Written
from ..gallery.manifest import FORMAT_VERSION, RESERVED_NAME, file_stem, load_manifest
from ..recipes import Recipe, as_list, digest, find_varying, list_axes, multiply_out
from .figures import list_numbered, map_values, parse_figure, spell_as_path

MAX_FAVOURITES = 1000
_LONGEST_NAME = 55  # A manifest takes 60 characters, and a number may be added.
_NEW_MANIFEST = f"""version = {FORMAT_VERSION}
title = "Favourites"

[defaults]
formats = ["pdf", "png"]
"""

Table = dict[str, Any]  # An [[item]] or the [defaults], with its keys as we spell them.


@dataclass(frozen=True)
class Favourite:
    figure: Written
    name: str = ""  # Of its files in the gallery.
    formats: list[str] = field(default_factory=list)  # If it does not have the manifest's.


class _Member(NamedTuple):
    """One of the figures that an [[item]] makes."""

    key: str  # It depends on the content, so a change is never laid over a different figure.
    written: Written
    favourite: Favourite


class ManifestFile:
    """While the file has a `fault`, it is not written, and what was last read of it stands."""

    def __init__(self, path: Path, backups: Path) -> None:
        self.path, self._backups = path.absolute(), backups
        self.fault: TilerenderError | None = None
        self.digest, self.sheets = "", 0
        self.favourites: dict[str, Favourite] = {}
        self.files: set[str] = set()
        self.formats: list[str] = []
        self.read(afresh=True)

    def read(self, afresh: bool) -> None:
        """Follows the file as it is edited. Only `afresh` are its patterns matched anew."""
        try:
            data = self._read_bytes()
            if digest(data) != self.digest or afresh:
                self.digest, self._data = digest(data), data
                self._parse()
                self.fault = None
        except TilerenderError as error:
            self.fault = error

    def save(self, wanted: dict[str, Favourite], formats: list[str] | None) -> dict[str, str]:
        """Makes the file hold the `wanted` favourites, and returns the key that each then has."""
        if self.fault:
            raise self.fault
        if not (wanted or self.sheets):
            raise InputError("a manifest needs at least one figure; keep one first")
        plan = _Plan(self._text, self.path.parent, self.favourites, wanted)
        if formats and set(formats) != set(self.formats):
            plan.defaults["formats"] = formats
        text = plan.write_into(self._text)
        members = _list_favourites(text, self.path.parent)
        if [each.favourite.figure for each in members] != [wanted[k].figure for k in plan.keys]:
            raise InputError(f"{self.path.name} cannot hold these changes; make them in an editor")
        if self._read_bytes() != self._data:
            raise InputError(f"{self.path.name} was edited just now; save again")
        if text != self._text:
            if self._data:
                self._backups.mkdir(exist_ok=True)
                with atomic_write(self._backups / f"{self.path.stem}-{self.digest}.toml") as stream:
                    stream.write(self._data)
            with atomic_write(self.path) as stream:
                stream.write(text.replace("\n", "\r\n" if b"\r\n" in self._data else "\n").encode())
        self.read(afresh=True)
        return {key: member.key for key, member in zip(plan.keys, members, strict=True)}

    def _read_bytes(self) -> bytes:
        return read_bytes(self.path, "manifest", megabytes=16) if self.path.exists() else b""

    def _parse(self) -> None:
        if self._data and (count := len(load_manifest(self.path).items)) > MAX_FAVOURITES:
            raise LimitError(
                f"the manifest makes {count:,} figures, past the studio's limit of "
                f"{MAX_FAVOURITES:,}; split it"
            )
        self._text = decode(self._data, self.path.name) or _NEW_MANIFEST
        members = _list_favourites(self._text, self.path.parent)
        defaults, tables = _read_tables(self._text)
        self.favourites = {member.key: member.favourite for member in members}
        self.sheets = sum(_is_kept_as_it_is(defaults | table) for table in tables)
        formats = as_list(defaults.get("formats", ["svg", "png"]))
        self.formats = [find_renderer(str(name)).name for name in formats]
        self.files = {
            value
            for each in self.favourites.values()
            for option, values in each.figure.items()
            for value in as_list(values)
            if _names_a_file(option, value, self.path.parent)
        }


class _Plan:
    """The tables that make the wanted favourites, and differ least from the manifest's."""

    def __init__(
        self, text: str, folder: Path, saved: dict[str, Favourite], wanted: dict[str, Favourite]
    ) -> None:
        self._folder, self._saved, self._wanted = folder, saved, wanted
        self.keys: list[str] = []  # Of the favourites, as the tables will list them.
        self.defaults, tables = _read_tables(text)
        # An item cannot unset a default. So one that a figure must not have moves to the items.
        unwanted = {
            name: self.defaults.pop(name)
            for name in list(self.defaults)
            if name not in ("name", "formats")
            and not (name in SPECS and self.defaults[name] is SPECS[name].default)
            and any(name not in x.figure for key, x in wanted.items() if self._is_touched(key))
        }
        tables = [table | unwanted | table for table in tables]
        members = _list_members(self.defaults, tables, folder)
        self._names = Counter(member.favourite.name for each in members for member in each)
        self._in_place = [list(self._rewrite(*pair)) for pair in zip(tables, members, strict=True)]
        self._added = [self._add(key) for key in wanted if key not in saved]

    def write_into(self, text: str) -> str:
        document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
        spelling = {canonical(key): key for key in document}
        moved: Table = {}
        if self.defaults or "defaults" in spelling:
            defaults = document.setdefault(spelling.get("defaults", "defaults"), {})
            moved = _update(defaults, self.defaults, {})
        items = document.setdefault(spelling.get("item", "item"), tomlkit.aot())
        olds, comments, position = list(items), "", 0
        headings, ending = _cut_headings(olds)
        for old, heading, tables in zip(olds, headings, self._in_place, strict=True):
            # Comments above a removed item stay, since they may be about the next ones too.
            comments = comments + heading if comments.strip() else heading
            if not tables:
                del items[position]
                continue
            _update(old, tables[0], moved)
            for offset, table in enumerate(tables[1:], 1):
                items.insert(position + offset, table)
                _set_heading(items[position + offset], "\n")
            _set_heading(old, comments)
            position, comments = position + len(tables), ""
        for table in self._added:
            items.append(table)
            _set_heading(items[-1], "\n")
        if ending := comments + ending if comments.strip() else ending:
            items[-1].add(tomlkit.ws(ending))
        return tomlkit.dumps(document)

    def _is_touched(self, key: str) -> bool:
        return self._wanted.get(key) != self._saved.get(key)

    def _rewrite(self, table: Table, members: list[_Member]) -> Iterator[Table]:
        if not any(self._is_touched(member.key) for member in members):
            self.keys += [member.key for member in members if member.key in self._wanted]
            yield table
            return
        whole = self.defaults | table
        varying = find_varying(whole, list_axes(whole, self._folder), self._folder)
        varying.sort(key=lambda name: whole[name] == "all" and name == "hole")  # As they multiply.
        yield from self._split(table, members, varying)

    def _split(self, table: Table, members: list[_Member], varying: list[str]) -> Iterator[Table]:
        """Takes a table's lists apart, one at a time, until each changed figure stands alone."""
        if not varying:
            for member in members:
                if member.key in self._wanted:
                    yield self._edit(table, member)
            return
        name, *later = varying
        runs = [list(run) for _, run in groupby(members, lambda member: member.written[name])]
        runs = [run for run in runs if any(member.key in self._wanted for member in run)]
        for touched, group in groupby(runs, lambda run: any(self._is_touched(x.key) for x in run)):
            together = list(group)
            values = [run[0].written[name] for run in together]
            shorter = table | {name: values if len(values) > 1 else values[0]}
            kept = [member for run in together for member in run]
            # A name ends in the values that vary, so a shorter list may rename files.
            if not touched and self._make(shorter) == [member.favourite for member in kept]:
                self.keys += [member.key for member in kept]
                yield shorter
            else:
                for value, run in zip(values, together, strict=True):
                    yield from self._split(table | {name: value}, run, later)

    def _add(self, key: str) -> Table:
        wanted = self._wanted[key]
        table = {"name": self._claim_name(choose_stem(wanted.figure, wanted.name))}
        self.keys.append(key)
        own_formats = {"formats": wanted.formats} if wanted.formats else {}
        return table | own_formats | {k: as_literal(k, v) for k, v in wanted.figure.items()}

    def _edit(self, table: Table, member: _Member) -> Table:
        before, figure = member.favourite.figure, self._wanted[member.key].figure
        table = {k: v for k, v in table.items() if k in figure or k not in before}
        table |= {k: as_literal(k, v) for k, v in figure.items() if v != before.get(k)}
        name, derived = member.favourite.name, self._make(table)[0].name
        self._names[name] -= 1
        # An item with no name is named after its options, and stays so if it can.
        is_unnamed = "name" not in self.defaults | table and not self._names[derived]
        name = self._claim_name(derived if is_unnamed else name[: _LONGEST_NAME + 5])
        self.keys.append(member.key)
        return table if name == derived else table | {"name": name}

    def _claim_name(self, stem: str) -> str:
        name = next(x.name for x in list_numbered(Path(stem)) if not self._names[x.name])
        self._names[name] += 1
        return name

    def _make(self, table: Table) -> list[Favourite]:
        (members,) = _list_members(self.defaults, [table], self._folder)
        return [member.favourite for member in members]


def choose_stem(figure: Written, name: str = "") -> str:
    """Returns a name for the figure's files, which any gallery and any system accepts."""
    words = unicodedata.normalize("NFKD", name or figure.get("title") or figure.get("word", ""))
    unaccented = re.sub("[\u0300-\u036f]", "", words)
    stem = re.sub(r"[^a-z0-9_]+", "-", unaccented.lower())[:_LONGEST_NAME].strip("-_")
    return f"figure-{stem}".strip("-") if not stem or RESERVED_NAME.fullmatch(stem) else stem


def _read_tables(text: str) -> tuple[Table, list[Table]]:
    def respell(table: Table) -> Table:
        return {canonical(key): value for key, value in table.items()}

    top = respell(parse_toml(text, "the manifest"))
    return respell(top.get("defaults", {})), list(map(respell, top.get("item", [])))


def _list_favourites(text: str, folder: Path) -> list[_Member]:
    members = _list_members(*_read_tables(text), folder)
    return [member for each in members for member in each]


def _list_members(defaults: Table, tables: list[Table], folder: Path) -> list[list[_Member]]:
    seen: Counter[str] = Counter()

    def spell_file(option: str, value: Any) -> Any:
        return spell_as_path(value) if _names_a_file(option, value, folder) else value

    def expand(table: Table) -> Iterator[_Member]:
        if _is_kept_as_it_is(whole := defaults | table):
            return
        varying = find_varying(whole, axes := list_axes(whole, folder), folder)
        for written in multiply_out(axes):
            figure = map_values(spell_file, parse_figure(written))
            name = file_stem(whole.get("name"), written, varying)
            formats = as_list(table.get("formats", []))
            content = digest(repr((name, sorted(figure.items()), formats)).encode())
            seen[content] += 1
            yield _Member(f"{content}-{seen[content]}", written, Favourite(figure, name, formats))

    return [list(expand(table)) for table in tables]


def _is_kept_as_it_is(table: Table) -> bool:
    """The page shows neither sheets nor recipes."""
    return "figures" in table or "recipe" in table


def _names_a_file(option: str, value: Any, folder: Path) -> bool:
    return bool(Recipe.written_in(folder, {option: value}).files)


def _update(written: Any, table: Table, moved: Table) -> Table:
    """Makes a table of the document equal to the plain one, and returns the values that it lost.

    Those have their comments on them, and another table can take them as `moved`.
    """
    spelling, old = {canonical(key): key for key in written}, written.unwrap()
    lost = {name: written.pop(spelling[name]) for name in spelling.keys() - table.keys()}
    for name, value in table.items():
        if old.get(key := spelling.get(name, name)) != value:
            written[key] = moved[name] if moved.get(name) == value else value
    return lost


def _cut_headings(items: list[Any]) -> tuple[list[str], str]:
    """Returns the comments and blank lines above each [[item]], and those below the last.

    tomlkit counts them to the table before, with which they would be removed or pushed aside.
    """
    headings, below = [], ""
    for item in items:
        is_table = isinstance(item, TomlTable)  # It may also be written inline.
        headings.append(below + item.trivia.indent if is_table else "")
        body, below = item.value.body if is_table else [], ""
        while body and body[-1][0] is None:
            below = body.pop()[1].as_string() + below
    return headings, below


def _set_heading(item: Any, text: str) -> None:
    if isinstance(item, TomlTable):
        item.trivia.indent = text
