"""Reads a manifest, and multiplies its lists, patterns and rows out into items."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from ...base.errors import InputError, LimitError, locate_errors, quote
from ...base.files import parse_toml, read_text, require_version
from ...base.reuse import reusing
from ...base.vocabulary import list_some
from ...figure.kinds import default_theme
from ...figure.options import values
from ...figure.options.table import SPECS, Options
from ...figure.recipes import expand_recipes, respell_keys
from ...renderers.registry import find_renderer
from ..recipes import Recipe, as_list, count_figures, digest, find_varying, list_axes, multiply_out
from . import rows
from .rows import DEVICE, Entry, Table, has_fields
from .state import OWN_STEM

FORMAT_VERSION = 1
MAX_ITEMS = 50_000

_OF_THE_PAGE = ("title", "description", "recipe", "commands", "url")
_TOP_KEYS = (*_OF_THE_PAGE, "version", "contact_sheet", "defaults", "item")
_ITEM_KEYS = ("size", "name", "formats", "figures", "recipe", "data", "section", *SPECS)

_LEADING = ("image", "word", "region", "size", "input", "hole", "theme")
_SPEAK_FOR_THEMSELVES = (*_LEADING, "colouring", "shape", "paper", "style", "title", "order")
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
RESERVED_NAME = re.compile(f"index|contact-sheet|{DEVICE.pattern}")
_LONGEST = 80

LARGE_ENDING = ".large.png"
_LARGEST_SVG_SHOWN = 256 * 256
_VIDEOS, _ANIMATED = ("mp4", "webm"), ("gif", "webp", "apng")


@dataclass(frozen=True, slots=True)
class Item:
    """One figure, and the names of its files."""

    number: int  # Of its table in the manifest, from 1.
    name: str
    written: dict[str, Any]  # The options as they would be typed, with paths as in the manifest.
    recipe: Recipe
    formats: tuple[str, ...]
    fingerprint: str
    given_name: str = ""
    varying: tuple[str, ...] = ()  # The options that its table has lists of.
    section: str = ""
    label: str = ""  # Names the row that it comes from.
    fault: str = ""  # Of that row.
    run: tuple[tuple[str, Recipe], ...] = ()  # A print run's rows. `written` is the first.

    @property
    def files(self) -> list[str]:
        own = (f"{self.name}.{suffix}" for suffix in self.formats)
        return list(dict.fromkeys([*own, self.thumbnail, self.still]))

    @property
    def thumbnail(self) -> str:
        """A photograph's colours are too many for PNG."""
        return f"thumbs/{self.name}.{'webp' if 'image' in self.written else 'png'}"

    @property
    def still(self) -> str:
        """A still picture among its formats, or else one that is made for the purpose."""
        written = self.written
        area = math.prod(values.size(written.get("size", 1)))
        area = values.window(written["window"]).area if "window" in written else area
        is_light = area <= _LARGEST_SVG_SHOWN or written.get("sizes", "one") != "one"
        is_cut = "clearance" in written or self._has("cut") or self._has("tray")
        stills = ["svg"] * (is_light and not is_cut) + ["png", "jpg"]  # Hairlines would vanish.
        stills += [] if self._moves else _ANIMATED
        if self._moves and set(_VIDEOS) & set(self.formats):
            stills = ["png"]  # It is the video's poster.
        made = self.thumbnail if self.is_text else f"thumbs/{self.name}{LARGE_ENDING}"
        return next((f"{self.name}.{suffix}" for suffix in stills if suffix in self.formats), made)

    @property
    def films(self) -> list[str]:
        """Its files that move. The videos come first."""
        moving = (*_VIDEOS, *_ANIMATED) if self._moves else ()
        return [f"{self.name}.{suffix}" for suffix in moving if suffix in self.formats]

    @property
    def is_text(self) -> bool:
        """Whether it is best shown as its text. A terminal's colour codes are not."""
        return {*self.formats} - {"json"} == {"txt"} and self.written.get("style") != "blocks"

    @property
    def script(self) -> str:
        """It carries a long text to the page."""
        return f"thumbs/{self.name}.js"

    def explain(self, reason: str) -> str:
        return f"{self.label}: {reason}" if self.label not in ("", self.name) else reason

    @property
    def _moves(self) -> bool:
        return "animate" in self.written or self._has("steps")

    def _has(self, flag: str) -> bool:
        return values.flag(self.written.get(flag, False))


@dataclass(frozen=True)
class Manifest:
    where: str  # How messages name it.
    folder: Path
    title: str
    description: str
    brand: Table  # The options from which the page takes its colours and logo.
    commands: bool
    url: str
    contact_sheets: list[Any]
    items: list[Item]


def load_manifest(path: Path, own: Collection[Path] = ()) -> Manifest:
    """`own` are the files that the gallery has made, which its patterns must not match."""
    where, folder = f"manifest {str(path)!r}", path.parent.absolute()
    table = parse_toml(read_text(path, "manifest", megabytes=16), where)
    with locate_errors(where), reusing({}):  # So a file that many items name is read once.
        table = respell_keys(values.require_printable(table), _TOP_KEYS, "key")
        require_version(table.get("version", FORMAT_VERSION), FORMAT_VERSION)
        if not (isinstance(entries := table.get("item"), list) and entries):
            raise InputError(
                "it lists no figures; add an [[item]], in double brackets, with a size"
            )
        defaults = _at("[defaults]", _read_layers, table.get("defaults", {}), folder)
        plans: list[_Plan] = []
        total = 0
        for number, entry in enumerate(entries, 1):
            with locate_errors(f"item {number}"):
                layers = defaults + _read_layers(entry, folder)
                plans.append(_Plan(number, layers, folder, own))
                if (total := total + plans[-1].count) > MAX_ITEMS:
                    raise LimitError(
                        f"the lists multiply out to {total:,} figures, past the limit of "
                        f"{MAX_ITEMS:,}; shorten them or split the gallery"
                    )
        return Manifest(
            where,
            folder,
            _at("title", values.text, table.get("title", "Gallery")),
            _at("description", values.text, table.get("description", "")),
            expand_recipes({"recipe": table.get("recipe")}, folder) or plans[0].brand,
            _at("commands", values.flag, table.get("commands", True)),
            _at("url", values.text, table.get("url", "")),
            as_list(table.get("contact_sheet", [])),
            _join_twins([x for plan in plans for x in _at(f"item {plan.number}", list, plan)]),
        )


def _read_layers(table: Any, folder: Path) -> list[Table]:
    if not isinstance(table, dict):
        raise InputError(f"expected a table of keys, not {quote(table)}")
    return rows.split_off_recipes(respell_keys(table, _ITEM_KEYS, "key"), folder)


def _join_twins(found: list[Item]) -> list[Item]:
    """A figure that is listed twice gets the formats of both. Two rows may not share a name."""
    items: dict[tuple[str, str], Item] = {}
    for item in found:
        twin = items.get((item.name, item.label), item)
        if twin.fingerprint != item.fingerprint:
            raise InputError(f"item {item.number}: name: another figure is named '{item.name}' too")
        formats = tuple(dict.fromkeys(twin.formats + item.formats))
        items[item.name, item.label] = replace(twin, formats=formats)
    rows.require_distinct((x.name, x.label or f"item {x.number}") for x in items.values())
    return list(items.values())


class _Plan:
    """One [[item]], with the defaults and recipes that lie under it. It yields its items."""

    def __init__(
        self, number: int, layers: list[Table], folder: Path, own: Collection[Path]
    ) -> None:
        self.number, self._layers, self._folder = number, layers, folder
        self.brand = layers[0] or layers[2]  # The recipes of the defaults, and its own.
        self._table = table = {key: value for layer in layers for key, value in layer.items()}
        self._axes = list_axes(table, folder, own)
        self._varying = tuple(find_varying(table, self._axes, folder))
        asked = as_list(table.get("formats", ["svg", "png"]))
        self._formats = tuple(_at("formats", find_renderer, str(name)).name for name in asked)
        if not self._formats:
            raise InputError("formats: name at least one")
        self._entries: list[Entry] = []
        if rows.asks_for_rows(table):
            pictures = [] if has_fields(table.get("image")) else self._axes.pop("image", [])
            self._entries = rows.list_entries(table, pictures, folder, trusts_folder=True)
        self.count = count_figures(self._axes) * (len(self._entries) or 1)

    def __iter__(self) -> Iterator[Item]:
        for written in multiply_out(self._axes):
            if self._entries:
                rows.require_sound(written)
                yield from self._gather([self._fill(x, written) for x in self._entries], written)
            else:
                name = _at("name", file_stem, self._table.get("name"), written, self._varying)
                section = _at("section", values.text, self._table.get("section", ""))
                yield self._make_item(name, written, section)

    def _make_item(self, name: str, written: Table, section: str) -> Item:
        """A pattern that reaches into several folders has a section for each."""
        if "*" in str(PurePath(str(self._table.get("image"))).parent):
            section = section or PurePath(written["image"]).parent.name.strip(".")
        recipe, given = Recipe.written_in(self._folder, written), str(self._table.get("name", ""))
        figure = written, recipe, self._formats, recipe.fingerprint()
        return Item(self.number, name, *figure, given, self._varying, section)

    def _fill(self, entry: Entry, written: Table) -> Item:
        covered = (  # What lies under an option shows where its cell is empty.
            {k: v for k, v in layer.items() if k in written and v is not self._table[k]}
            for layer in self._layers
        )
        template, name = self._table.get("name"), ""
        label = f"{PurePath(self._table.get('data', '')).name} {entry.label}".strip()
        try:
            exact = entry.fill_name(str(template)) if has_fields(template) else ""
            if exact and (not OWN_STEM.fullmatch(exact) or RESERVED_NAME.fullmatch(exact.lower())):
                raise InputError(f"{quote(exact)} cannot name a file in the gallery's folder")
            name = exact
            rows.require_sound(filled := entry.fill_options([*covered, written]), is_filled=True)
            told = [k for k in filled if k in self._varying or has_fields(written.get(k))]
            # A cell that is only a seed shows in no picture, so it is kept out of the name too.
            shown = filled | ({"seed": f"row {filled['seed']}"} if "seed" in told else {})
            section = entry.fill_text(str(self._table.get("section", "")))
            item = self._make_item(name or file_stem(template, shown, told), filled, section)
            return replace(item, label=label, given_name=name or item.given_name, varying=())
        except InputError as error:
            return self._make_failure(name or label, label, str(error))

    def _make_failure(self, name: str, label: str, fault: str) -> Item:
        return Item(self.number, name, {}, Recipe({}), self._formats, "", label=label, fault=fault)

    def _gather(self, filled: list[Item], written: Table) -> Iterator[Item]:
        """As on the command line, a PDF with no column in its name has a page for each row."""
        name = self._table.get("name")
        if "pdf" not in self._formats or has_fields(name) or not (name or "print_on" in written):
            yield from filled
            return
        name = _at("name", file_stem, name or "print-run", written, set(self._varying) - {"image"})
        if faults := [f"{row.label}: {row.fault}" for row in filled if row.fault]:
            yield self._make_failure(name, "", f"it is not written: {list_some(faults, 3)}")
        else:
            run = tuple((row.label, row.recipe) for row in filled)
            fingerprint = digest(repr([row.fingerprint for row in filled]).encode())
            first = replace(filled[0], name=name, label="", given_name=name)
            yield replace(first, formats=("pdf",), fingerprint=fingerprint, run=run)
        for row in filled if (others := tuple(x for x in self._formats if x != "pdf")) else ():
            alone = Recipe(row.recipe.options | {"print_on": None})
            yield replace(row, formats=others, recipe=alone)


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
        return ("" if values.flag(value) else "no-") + key.replace("_", "-"), True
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


def _at(place: str, function: Any, *arguments: Any) -> Any:
    """Calls the function, and says where in the manifest its complaint belongs."""
    with locate_errors(place):
        return function(*arguments)
