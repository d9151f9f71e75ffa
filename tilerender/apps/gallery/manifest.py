"""Reads a manifest into items, and names their files."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ...base.errors import (
    InputError,
    LimitError,
    choice_parser,
    locate_errors,
    quote,
    unknown_name_error,
)
from ...base.files import parse_toml, read_text, require_version
from ...base.vocabulary import list_some
from ...figure.kinds import default_theme
from ...figure.options import values
from ...figure.options.table import SPECS, Options, canonical, parse_options
from ...figure.options.values import flag
from ...figure.recipes import expand_recipes
from ...renderers.registry import find_renderer
from ..recipes import (
    Recipe,
    as_list,
    count_figures,
    digest,
    find_varying,
    is_pattern,
    list_axes,
    multiply_out,
)
from .rows import (
    Entry,
    Source,
    Table,
    asks_for_rows,
    has_fields,
    require_distinct,
    split_off_recipes,
)
from .runs import Labelled, require_sound
from .state import OWN_STEM

_LEADING = ("image", "word", "region", "size", "input", "hole", "theme")
_SPEAK_FOR_THEMSELVES = (*_LEADING, "colouring", "shape", "paper", "style", "title", "order")
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
RESERVED_NAME = re.compile(r"index|contact-sheet|con|prn|aux|nul|(com|lpt)\d")
_LONGEST = 80

PREVIEW_ENDING, PREVIEW_PIXELS = ".large.png", 1800
_LARGEST_SVG_SHOWN = 256 * 256
_VIDEOS, _ANIMATED = ("mp4", "webm"), ("gif", "webp", "apng")

FORMAT_VERSION = 1
MAX_ITEMS = 50_000

_OF_THE_PAGE = ("title", "description", "recipe", "commands", "url")
_TOP_KEYS = (*_OF_THE_PAGE, "version", "contact_sheet", "defaults", "item")
_ITEM_KEYS = ("size", "name", "formats", "figures", "recipe", "data", "section", *SPECS)

parse_sheet_format = choice_parser("contact sheet", ("png", "pdf"))


def file_stem(name: Any, written: dict[str, Any], varying: Collection[str]) -> str:
    """Joins the given name and the values that vary. With no name, it joins all the values."""
    if name is None:
        written = {"theme": default_theme(Options(**written))} | written
        words, keys = [], list(written)
    elif _NAME.fullmatch(lower := str(name).lower()) and not RESERVED_NAME.fullmatch(lower):
        words, keys = [lower], list(varying)
    else:
        raise InputError(
            f"{quote(name)} cannot name a file; use up to 60 letters, digits, - and _, "
            "and not 'index' or 'contact-sheet'"
        )
    keys.sort(key=lambda key: (_LEADING.index(key) if key in _LEADING else len(_LEADING), key))
    parts = [_words(key, written[key]) for key in keys]
    stem = "-".join([*words, *filter(None, (text for text, _ in parts))])
    if len(stem) <= _LONGEST and all(exact for _, exact in parts):
        return stem
    checksum = digest(repr([(key, written[key]) for key in keys]).encode())[:8]
    return f"{stem[:_LONGEST].strip('-')}-{checksum}"


def shorten_path(path: PurePath) -> PurePath:
    """Keeps a path that leads down from the manifest. Any other would show the author's folders."""
    return PurePath(path.name) if path.anchor or ".." in path.parts else path


def _words(key: str, value: Any) -> tuple[str, bool]:
    """A part of a file name, and whether it tells this value from every other."""
    if key == "figures":
        return "sheet", False
    if key != "size" and not SPECS[key].metavar:
        return ("" if flag(value) else "no-") + key.replace("_", "-"), True
    text = str(value)
    if key == "seed" and values.seed(value) in values.TEXT_SEEDS:  # It may be private.
        return "", False
    if key == "hole":
        text = re.sub(r"^(\d+), ?(\d+)$", r"r\1c\2", text)
    is_file = key not in ("size", "palette", "surround") and SPECS[key].names_a_file
    shown = PurePath(text).stem if is_file else text
    if key in ("palette", "surround"):  # Either may be a list of colours, which stays whole.
        shown = str(shorten_path(PurePath(text)))
    slug = re.sub(r"[^a-z0-9]+", "-", shown.lower())[:30].strip("-")
    exact = key not in ("title", "word") and slug == (text.lower() if key == "paper" else text)
    if key not in _SPEAK_FOR_THEMSELVES:
        slug = f"{key.replace('_', '-')}-{slug}".strip("-")
    return slug, exact


def still_of(name: str, written: dict[str, Any], formats: Collection[str]) -> str:
    """Names a still picture among its formats, or else a preview that is made for the purpose."""
    area = math.prod(values.size(written.get("size", 1)))
    area = values.window(written["window"]).area if "window" in written else area
    light = area <= _LARGEST_SVG_SHOWN or written.get("sizes", "one") != "one"
    is_cut = "clearance" in written or any(
        values.flag(written.get(x, False)) for x in ("cut", "tray")
    )
    stills = ["svg", "png", "jpg"] if light and not is_cut else ["png", "jpg"]  # Hairlines vanish.
    stills += [] if _moves(written) else _ANIMATED
    if _moves(written) and set(_VIDEOS) & set(formats):
        stills = ["png"]  # It is the video's poster.
    if suffix := next((suffix for suffix in stills if suffix in formats), None):
        return f"{name}.{suffix}"
    is_small = is_text(written, formats)
    return thumbnail_of(name, written) if is_small else f"thumbs/{name}{PREVIEW_ENDING}"


def thumbnail_of(name: str, written: dict[str, Any]) -> str:
    """A photograph's colours are too many for PNG."""
    return f"thumbs/{name}.{'webp' if 'image' in written else 'png'}"


def films_of(name: str, written: dict[str, Any], formats: Collection[str]) -> list[str]:
    """Names its files that move. The videos come first."""
    moving = (*_VIDEOS, *_ANIMATED) if _moves(written) else ()
    return [f"{name}.{suffix}" for suffix in moving if suffix in formats]


def is_text(written: dict[str, Any], formats: Collection[str]) -> bool:
    """Tells whether the item is best shown as its text. A terminal's colour codes are not."""
    return "txt" in formats and set(formats) <= {"txt", "json"} and written.get("style") != "blocks"


def script_of(name: str) -> str:
    """Names the script that carries a long text to the page."""
    return f"thumbs/{name}.js"


def _moves(written: dict[str, Any]) -> bool:
    return "animate" in written or values.flag(written.get("steps", False))


@dataclass(frozen=True, slots=True)
class Item:
    number: int  # Of its table in the manifest, from 1.
    name: str
    written: dict[str, Any]  # The options as they would be typed, with paths as in the manifest.
    formats: tuple[str, ...]
    fingerprint: str
    given_name: str  # Its table's `name`, or empty.
    varying: tuple[str, ...]  # The options that its table has lists of.
    section: str = ""
    label: str = ""  # Names the row that it comes from.
    run: tuple[Labelled, ...] = ()  # The rows of a print run, of which `written` is the first.

    @property
    def thumbnail(self) -> str:
        return thumbnail_of(self.name, self.written)

    @property
    def files(self) -> list[str]:
        own = [*(f"{self.name}.{suffix}" for suffix in self.formats), self.thumbnail]
        return list(dict.fromkeys([*own, still_of(self.name, self.written, self.formats)]))


class BadRow(NamedTuple):
    name: str  # Of its files, if that much is known.
    label: str
    reason: str


@dataclass(frozen=True)
class Manifest:
    where: str  # How messages name it.
    folder: Path
    title: str
    description: str
    brand: dict[str, Any]  # The options from which the page takes its colours and logo.
    commands: bool
    url: str
    contact_sheets: tuple[str, ...]
    items: list[Item]
    bad_rows: list[BadRow]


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
        recipe, defaults = _at("[defaults]", _read_layers, table.get("defaults", {}), folder)
        tables = [
            [recipe, defaults, *_at(f"item {number}", _read_layers, entry, folder)]
            for number, entry in enumerate(entries, 1)
        ]
        return Manifest(
            where,
            folder,
            _at("title", values.text, table.get("title", "Gallery")),
            _at("description", values.text, table.get("description", "")),
            expand_recipes({"recipe": table.get("recipe")}, folder) or recipe or tables[0][2],
            _at("commands", flag, table.get("commands", True)),
            _at("url", values.text, table.get("url", "")),
            tuple(map(parse_sheet_format, as_list(table.get("contact_sheet", [])))),
            *_list_items(tables, folder, own),
        )


def _read_layers(table: Any, folder: Path) -> list[Table]:
    return split_off_recipes(_check_keys(table, _ITEM_KEYS), folder)


def _list_items(
    tables: list[list[Table]], folder: Path, own: Collection[Path]
) -> tuple[list[Item], list[BadRow]]:
    digests: dict[object, str] = {}
    plans, total = [], 0
    for number, layers in enumerate(tables, 1):
        with locate_errors(f"item {number}"):
            plans.append(plan := _Plan(number, layers, folder, own, digests))
            if (total := total + plan.count) > MAX_ITEMS:
                raise LimitError(
                    f"the lists multiply out to {total:,} figures, past the limit of "
                    f"{MAX_ITEMS:,}; shorten them or split the gallery"
                )
    found = [each for plan in plans for each in _at(f"item {plan.number}", list, plan.expand())]
    items: dict[str, Item] = {}
    for item in (each for each in found if isinstance(each, Item) and not each.label):
        if (twin := items.setdefault(item.name, item)).fingerprint != item.fingerprint:
            raise InputError(f"item {item.number}: name: another figure is named '{item.name}' too")
        items[item.name] = replace(twin, formats=tuple(dict.fromkeys(twin.formats + item.formats)))
    named = [(item.name, f"item {item.number}") for item in items.values()]
    require_distinct([*named, *((each.name, each.label) for each in found if each.label)])
    items |= {each.name: each for each in found if isinstance(each, Item) and each.label}
    in_order = sorted(items.values(), key=lambda item: item.number)
    return in_order, [each for each in found if isinstance(each, BadRow)]


class _Plan:
    """One [[item]], with the defaults and recipes that lie under it."""

    def __init__(
        self,
        number: int,
        layers: list[Table],
        folder: Path,
        own: Collection[Path],
        digests: dict[object, str],
    ) -> None:
        self.number, self._layers, self._folder, self._digests = number, layers, folder, digests
        self._table = table = {key: value for layer in layers for key, value in layer.items()}
        self._axes = list_axes(table, folder, own)
        self._varying = tuple(find_varying(table, self._axes, folder))
        asked = as_list(table.get("formats", ["svg", "png"]))
        self._formats = tuple(_at("formats", find_renderer, str(name)).name for name in asked)
        if not self._formats:
            raise InputError("formats: name at least one")
        self._has_pictures = "image" in table and not has_fields(table["image"])
        self._source = asks_for_rows(table) and Source.open(table, folder, self._has_pictures, True)
        self.count = count_figures(self._axes) * (len(self._source.rows) if self._source else 1)

    def expand(self) -> Iterator[Item | BadRow]:
        if not (source := self._source):
            for written in multiply_out(self._axes):
                name = _at("name", file_stem, self._table.get("name"), written, self._varying)
                section = _at("section", values.text, self._table.get("section", ""))
                yield self._make_item(name, written, section or self._find_folder(written))
            return
        pictures = self._axes.pop("image") if self._has_pictures else [None]
        entries = [entry for picture in pictures for entry in source.list_entries(picture)]
        for written in multiply_out(self._axes):
            require_sound(written)
            yield from self._gather([self._fill(entry, written) for entry in entries], written)

    def _make_item(self, name: str, written: Table, section: str) -> Item:
        fingerprint = Recipe.written_in(self._folder, written).fingerprint(self._digests)
        given = str(self._table.get("name", ""))
        return Item(
            self.number, name, written, self._formats, fingerprint, given, self._varying, section
        )

    def _find_folder(self, written: Table) -> str:
        """A pattern that reaches into several folders has a section for each."""
        pattern = str(self._table.get("image"))
        has_folders = is_pattern(pattern, self._folder) and "*" in str(PurePath(pattern).parent)
        return PurePath(written["image"]).parent.name.strip(".") if has_folders else ""

    def _fill(self, entry: Entry, written: Table) -> Item | BadRow:
        *under, own = self._layers
        # What lies under an option shows where its cell is empty.
        lower = [{k: v for k, v in x.items() if k in written and k in own} for x in under]
        layers = [{k: v for k, v in written.items() if k not in own}, *lower]
        layers.append({k: v for k, v in written.items() if k in own})
        template, name = self._table.get("name"), ""
        label = " ".join(filter(None, (entry.source.name, entry.label)))
        try:
            name = _check_name(entry.fill_name(str(template))) if has_fields(template) else ""
            filled = entry.fill_options(layers)
            told = [k for k in filled if k in self._varying or has_fields(written.get(k))]
            section = entry.fill_text(str(self._table.get("section", "")))
            item = self._make_item(name or file_stem(template, filled, told), filled, section)
            item = replace(item, label=label, section=section or self._find_folder(filled))
            parse_options({k: v for k, v in filled.items() if k != "figures"})
            return replace(item, given_name=name, varying=()) if name else item
        except InputError as error:
            return BadRow(name or label, label, str(error))

    def _gather(self, rows: list[Item | BadRow], written: Table) -> Iterator[Item | BadRow]:
        """As on the command line, a PDF with no column in its name has a page for each row."""
        name = self._table.get("name")
        if "pdf" not in self._formats or has_fields(name) or not (name or "print_on" in written):
            yield from rows
            return
        name = _at("name", file_stem, name or "print-run", written, set(self._varying) - {"image"})
        good = [row for row in rows if isinstance(row, Item)]
        if bad := [row for row in rows if isinstance(row, BadRow)]:
            reasons = list_some([f"{row.label}: {row.reason}" for row in bad], 3)
            yield BadRow(name, f"item {self.number}", f"it is not written: {reasons}")
        else:
            run = tuple((row.label, Recipe.written_in(self._folder, row.written)) for row in good)
            fingerprint = digest(repr([row.fingerprint for row in good]).encode())
            first = replace(good[0], name=name, label="", given_name=name, varying=())
            yield replace(first, formats=("pdf",), fingerprint=fingerprint, run=run)
        if others := tuple(each for each in self._formats if each != "pdf"):
            for row in good:
                alone = {key: value for key, value in row.written.items() if key != "print_on"}
                yield replace(row, formats=others, written=alone)


def _check_name(name: str) -> str:
    if not OWN_STEM.fullmatch(name) or RESERVED_NAME.fullmatch(name.lower()):
        raise InputError(f"{quote(name)} cannot name a file in the gallery's folder")
    return name


def _check_keys(table: Any, known: tuple[str, ...]) -> dict[str, Any]:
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
