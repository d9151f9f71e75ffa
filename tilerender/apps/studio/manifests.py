"""Reads a gallery's manifest as favourites, and writes changes to them back into its text.

Saving plans each [[item]] as plain tables, and then edits only the keys that differ. So whatever
was not changed keeps its comments, its lists and its patterns.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, groupby
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import Table as TomlTable

from ...base.errors import InputError, LimitError, TilerenderError
from ...base.files import decode, parse_toml, read_bytes
from ...base.running import run_afterwards
from ...base.writing import save_files, write_if_changed
from ...figure.options.table import SPECS, canonical
from ...figure.recipes import map_files
from ...renderers.registry import find_renderer
from ..commands import as_literal
from ..exploring import Written
from ..gallery.manifest import FORMAT_VERSION, RESERVED_NAME, file_stem, load_manifest
from ..gallery.rows import Table, asks_for_rows
from ..recipes import as_list, digest, find_varying, list_axes, multiply_out
from .figures import parse_figure, spell_as_path

MAX_FAVOURITES = 1000
_LONGEST_NAME = 55  # A manifest takes 60 characters, and a number may be added.
_NEW_MANIFEST = f"""version = {FORMAT_VERSION}
title = "Favourites"

[defaults]
formats = ["pdf", "png"]
"""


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


class Content:
    """What a manifest's text holds."""

    def __init__(self, text: str, folder: Path) -> None:
        self.text, self.folder = text or _NEW_MANIFEST, folder
        top = _respell(parse_toml(self.text, "the manifest"))
        self.defaults = _respell(top.get("defaults", {}))
        self.tables = list(map(_respell, top.get("item", [])))
        self.files: set[str] = set()
        seen: Counter[str] = Counter()
        members = [list(self.expand(self.defaults, table, seen)) for table in self.tables]
        self.favourites = {each.key: each.favourite for each in chain(*members)}
        self.sheets = members.count([])
        formats = as_list(self.defaults.get("formats", ["svg", "png"]))
        self.formats = [find_renderer(str(name)).name for name in formats]

    def expand(self, defaults: Table, table: Table, seen: Counter[str]) -> Iterator[_Member]:
        """`seen` counts the figures so far, so that equal ones get keys of their own."""
        if (whole := defaults | table).keys() & {"figures", "recipe"} or asks_for_rows(whole):
            return  # The page cannot show it, so it stays as it is.
        varying = find_varying(whole, axes := list_axes(whole, self.folder), self.folder)
        for written in multiply_out(axes):
            figure = map_files(parse_figure(written), self.folder, spell_as_path)
            map_files(figure, self.folder, self.files.add)
            name = file_stem(whole.get("name"), written, varying)
            formats = as_list(table.get("formats", []))
            content = digest(repr((name, sorted(figure.items()), formats)).encode())
            seen[content] += 1
            yield _Member(f"{content}-{seen[content]}", written, Favourite(figure, name, formats))


class ManifestFile:
    """While the file has a `fault`, it is not written, and what was last read of it stands."""

    def __init__(self, path: Path, backups: Path) -> None:
        self.path, self._backups = path.absolute(), backups
        self.fault: TilerenderError | None = None
        self.digest, self.content = "", Content("", self.path.parent)
        self.read(afresh=True)

    def read(self, afresh: bool) -> None:
        """Follows the file as it is edited. Only `afresh` are its patterns matched anew."""
        try:
            data = self._read_bytes()
            if digest(data) != self.digest or afresh:
                self.digest, self._data = digest(data), data
                if data and len(load_manifest(self.path).items) > MAX_FAVOURITES:
                    raise LimitError(
                        f"the studio takes {MAX_FAVOURITES:,} figures; split the manifest"
                    )
                self.content = Content(decode(data, self.path.name), self.path.parent)
                self.fault = None
        except TilerenderError as error:
            self.fault = error

    def save(
        self, wanted: dict[str, Favourite], formats: list[str] | None, vet: Callable[[Path], object]
    ) -> dict[str, str]:
        """Makes the file hold the `wanted` favourites, and returns the key that each then has.

        `vet` is given a draft that lies beside it, and may refuse it.
        """
        if self.fault:
            raise self.fault
        if not (wanted or self.content.sheets):
            raise InputError("a manifest needs at least one figure; keep one first")
        plan = _Plan(self.content, wanted, formats)
        saved = Content(text := plan.write(), self.path.parent).favourites
        if [each.figure for each in saved.values()] != [wanted[key].figure for key in plan.keys]:
            raise InputError(f"{self.path.name} cannot hold these changes; make them in an editor")
        draft = self.path.with_name(f".draft-of-{self.path.name}")
        with run_afterwards(partial(draft.unlink, missing_ok=True)):
            draft.write_text(text, encoding="utf-8")
            vet(draft)
        if self._read_bytes() != self._data:
            raise InputError(f"{self.path.name} was edited just now; save again")
        if text != self.content.text:
            if self._data:
                save_files({f"{self.path.stem}-{self.digest}.toml": self._data}, self._backups)
            newline = "\r\n" if b"\r\n" in self._data else "\n"
            write_if_changed(self.path, text.replace("\n", newline).encode())
        self.read(afresh=True)
        return dict(zip(plan.keys, saved, strict=True))

    def _read_bytes(self) -> bytes:
        return read_bytes(self.path, "manifest", megabytes=16) if self.path.exists() else b""


class _Plan:
    """The tables that make the wanted favourites, and differ least from the manifest's."""

    def __init__(
        self, old: Content, wanted: dict[str, Favourite], formats: list[str] | None
    ) -> None:
        self._old, self._wanted, self._defaults = old, wanted, dict(old.defaults)
        self.keys: list[str] = []  # Of the favourites, as the tables will list them.
        if formats and set(formats) != set(old.formats):
            self._defaults["formats"] = formats
        # An item cannot unset a default. So one that a figure must not have moves to the items.
        unwanted = {
            name: self._defaults.pop(name)
            for name, value in old.defaults.items()
            if name not in ("name", "formats", "section")
            and not (name in SPECS and value is SPECS[name].default)
            and any(name not in x.figure for key, x in wanted.items() if self._is_touched(key))
        }
        self._names = Counter(each.name for each in old.favourites.values())
        self._seen: Counter[str] = Counter()
        self._in_place = [list(self._rewrite(table | unwanted | table)) for table in old.tables]
        self._added = [self._add(key) for key in wanted if key not in old.favourites]

    def write(self) -> str:
        document = tomlkit.parse(self._old.text.removesuffix("\n") + "\n")
        spelling = {canonical(key): key for key in document}
        moved: Table = {}
        if self._defaults or "defaults" in spelling:
            defaults = document.setdefault(spelling.get("defaults", "defaults"), {})
            moved = _update(defaults, self._defaults, {})
        items = document.setdefault(spelling.get("item", "item"), tomlkit.aot())
        olds, heading = list(items), ""
        items.clear()
        for old, tables in zip([*olds, None], [*self._in_place, self._added], strict=True):
            below = _cut_comments(old)
            if old is not None and tables:
                _update(old, tables[0], moved)
                tables = [old, *tables[1:]]
            for table in tables:
                items.append(table)
                if isinstance(items[-1], TomlTable):  # It may also be written inline.
                    items[-1].trivia.indent = heading if table is old else f"{heading}\n"
                heading = ""
            # Comments above a removed item stay, since they may be about the next ones too.
            heading = heading + below if heading.strip() else below
        return tomlkit.dumps(document) + (heading if heading.strip() else "")

    def _is_touched(self, key: str) -> bool:
        return self._wanted.get(key) != self._old.favourites.get(key)

    def _rewrite(self, table: Table) -> Iterator[Table]:
        members = list(self._old.expand(self._defaults, table, self._seen))
        if not any(self._is_touched(member.key) for member in members):
            self.keys += [member.key for member in members if member.key in self._wanted]
            yield table
            return
        whole, folder = self._defaults | table, self._old.folder
        varying = find_varying(whole, list_axes(whole, folder), folder)
        varying.sort(key=lambda name: whole[name] == "all" and name == "hole")  # As they multiply.
        yield from self._split(table, members, varying)

    def _split(self, table: Table, members: list[_Member], varying: list[str]) -> Iterator[Table]:
        """Takes a table's lists apart, one at a time, until each changed figure stands alone."""
        if not varying:
            yield from (self._edit(table, each) for each in members if each.key in self._wanted)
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
        before, wanted = member.favourite, self._wanted[member.key]
        table = {k: v for k, v in table.items() if k in wanted.figure or k not in before.figure}
        table |= {
            k: as_literal(k, v) for k, v in wanted.figure.items() if v != before.figure.get(k)
        }
        derived = self._make(table)[0].name
        self._names[before.name] -= 1
        # An item with no name is named after its options, and stays so if it can.
        is_unnamed = "name" not in self._defaults | table and not self._names[derived]
        stays_so = is_unnamed and wanted.name == before.name
        name = self._claim_name(derived if stays_so else wanted.name[: _LONGEST_NAME + 5])
        self.keys.append(member.key)
        return table if name == derived else table | {"name": name}

    def _claim_name(self, stem: str) -> str:
        numbered = (f"{stem}-{number}" for number in count(2))
        name = next(each for each in chain([stem], numbered) if not self._names[each])
        self._names[name] += 1
        return name

    def _make(self, table: Table) -> list[Favourite]:
        return [each.favourite for each in self._old.expand(self._defaults, table, Counter())]


def choose_stem(figure: Written, name: str = "") -> str:
    """Returns a name for the figure's files, which any gallery and any system accepts."""
    words = unicodedata.normalize("NFKD", name or figure.get("title") or figure.get("word", ""))
    unaccented = re.sub("[\u0300-\u036f]", "", words)
    stem = re.sub(r"[^a-z0-9_]+", "-", unaccented.lower())[:_LONGEST_NAME].strip("-_")
    return f"figure-{stem}".strip("-") if not stem or RESERVED_NAME.fullmatch(stem) else stem


def _respell(table: Table) -> Table:
    return {canonical(key): value for key, value in table.items()}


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


def _cut_comments(item: Any) -> str:
    """Takes the comments and blank lines off the end of an [[item]]. They head the next one, but
    tomlkit counts them to this, with which they would be removed or pushed aside."""
    body, comments = item.value.body if isinstance(item, TomlTable) else [], ""
    while body and body[-1][0] is None:
        comments = body.pop()[1].as_string() + comments
    return comments
