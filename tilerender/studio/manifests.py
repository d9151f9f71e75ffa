"""Opens a gallery's manifest as favourites, and saves favourites as one."""

import json
import re
import shutil
import unicodedata
from pathlib import Path
from statistics import mode
from typing import Any

from ..adapters.commands import as_literal
from ..adapters.expansion import as_list
from ..adapters.recipe import Recipe, digest
from ..adapters.variations import Written
from ..gallery.manifest import FORMAT_VERSION, Manifest, load_manifest
from ..gallery.naming import RESERVED_NAME
from ..model.errors import InputError, LimitError
from ..model.vocabulary import count_of
from ..output.destinations import explain_errors
from ..output.files import atomic_write
from .figures import parse_figure
from .library import Library, find_place_for, list_numbered
from .work import MAX_FAVOURITES, Favourite, Work


class ManifestFile:
    """Where the favourites are saved. It is read only if the user named it, and it exists."""

    def __init__(self, path: Path, is_named: bool) -> None:
        self.path, self._is_named = path.absolute(), is_named
        self._opened = load_manifest(path) if is_named and path.exists() else None
        items = self._opened.items if self._opened else []
        if len(items) > MAX_FAVOURITES:
            raise LimitError(
                f"the manifest makes {len(items):,} figures, past the studio's limit of "
                f"{MAX_FAVOURITES:,}; split it"
            )
        self._items = [item for item in items if "figures" not in item.written]
        sheets = len(items) - len(self._items)
        left_out = f"The studio shows no sheets, so it leaves out {count_of(sheets, 'item')}."
        self.notice = left_out if sheets else ""

    def _list_files(self) -> dict[str, str]:
        """Returns the files that the manifest names, by the names that it gives them."""
        files: dict[str, str] = {}
        for item in self._items:
            located = Recipe.written_in(self.path.parent, item.written).options
            for option, value in item.written.items():
                pairs = zip(as_list(value), as_list(located[option]), strict=True)
                files |= {name: str(path) for name, path in pairs if isinstance(path, Path)}
        return files

    def open_into(self, work: Work) -> None:
        """If the manifest has changed, its figures replace the favourites that were saved."""
        if not self._items or (content := _digest_of(self.path)) == work.manifest_seen:
            return
        work.manifest_files |= self._list_files()
        work.formats = list(mode(item.formats for item in self._items))
        listed = [
            Favourite(parse_figure(item.written), item.name, list(item.formats), saved=True)
            for item in self._items
        ]
        for each in listed:
            each.formats = [] if each.formats == work.formats else each.formats
        figures = [each.figure for each in listed]
        unsaved = [x for x in work.favourites if not x.saved and x.figure not in figures]
        work.favourites = listed + unsaved
        if not work.manifest_seen:
            work.history, work.position = [figures[0]], 0
        work.manifest_seen = content
        # If saving would write the very same text, then saving can lose nothing.
        if digest(_write_toml(self._opened, work.formats, listed).encode()) == content:
            work.own_manifests[str(self.path)] = content

    def is_foreign(self, work: Work) -> bool:
        """Tells whether saving would replace something that we did not write."""
        return not _may_write(self.path, work)

    def choose_neighbour(self, work: Work) -> Path:
        return next(path for path in list_numbered(self.path) if _may_write(path, work))

    def save(self, work: Work, library: Library, if_foreign: object) -> Path:
        """`if_foreign` is the user's answer: "replace" the file, or save "beside" it."""
        if not work.favourites:
            raise InputError("there are no favourites to save; keep a figure first")
        path, foreign = self.path, self.is_foreign(work)
        if foreign and if_foreign == "beside":
            path = self.choose_neighbour(work)
        elif foreign and if_foreign != "replace":
            raise InputError(f"{path.name} was not written by the studio, or was edited since")
        with explain_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            items = [
                Favourite(_gather_files(each, library, path), each.name, each.formats)
                for each in work.favourites
            ]
            if foreign and path == self.path:
                backup = path.with_name(f"{path.name}.bak")
                shutil.copy2(path, next(x for x in list_numbered(backup) if not x.exists()))
        data = _write_toml(self._opened, work.formats, items).encode()
        with atomic_write(path) as stream:
            stream.write(data)
        work.own_manifests[str(path)] = digest(data)
        if path == self.path and self._is_named:
            work.manifest_seen = digest(data)
            for each in work.favourites:
                each.saved = True
        return path


def _may_write(path: Path, work: Work) -> bool:
    return not path.exists() or work.own_manifests.get(str(path)) == _digest_of(path)


def _digest_of(path: Path) -> str:
    with explain_errors(path):
        return digest(path.read_bytes())


def _gather_files(favourite: Favourite, library: Library, manifest: Path) -> dict[str, Any]:
    """Returns its options, with each file inside the manifest's folder and named from there."""

    def gather(file: Path) -> Path:
        own = file.is_relative_to(manifest.parent) and ".." not in file.parts
        if not own or file.parent == library.uploads:
            (folder := manifest.with_name(f"{manifest.stem}-files")).mkdir(exist_ok=True)
            if not (copy := find_place_for(file, folder)).exists():
                with file.open("rb") as source, atomic_write(copy) as stream:
                    shutil.copyfileobj(source, stream)
            file = copy
        return file.relative_to(manifest.parent)

    return library.locate(favourite.figure).with_files(gather).as_typed()


def _write_toml(opened: Manifest | None, formats: list[str], items: list[Favourite]) -> str:
    heading: dict[str, Any] = {"version": FORMAT_VERSION, "title": "Favourites"}
    if opened:
        heading |= {"title": opened.title, "description": opened.description}
        heading["contact_sheet"] = list(opened.contact_sheets)
    tables = [("", heading), ("[defaults]\n", {"formats": formats})]
    names: set[str] = set()
    for item in items:
        numbered = list_numbered(Path(choose_stem(item.figure, item.name)))
        names.add(name := next(each.name for each in numbered if each.name not in names))
        tables.append(("[[item]]\n", {"name": name, "formats": item.formats, **item.figure}))
    return "\n".join(header + _write_keys(table) for header, table in tables)


def choose_stem(figure: Written, name: str = "") -> str:
    """Returns a name for the figure's files, which any gallery and any system accepts."""
    words = name or figure.get("title") or figure.get("word", "")
    words = re.sub(
        "[\u0300-\u036f]", "", unicodedata.normalize("NFKD", words)
    )  # These are accents.
    stem = re.sub(r"[^a-z0-9_]+", "-", words.lower())[:55].strip("-_")
    return f"figure-{stem}".strip("-") if not stem or RESERVED_NAME.fullmatch(stem) else stem


def _write_keys(table: dict[str, Any]) -> str:
    # JSON spells strings, numbers, truth values and lists as TOML does, but for one character.
    lines = (
        f"{key} = {json.dumps(as_literal(key, value), ensure_ascii=False)}\n"
        for key, value in table.items()
        if value not in ("", [])
    )
    return "".join(lines).replace("\x7f", "\\u007f")
