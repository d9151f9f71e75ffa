"""Reads a manifest into items, and names their files."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from ...base.errors import (
    InputError,
    LimitError,
    choice_parser,
    locate_errors,
    quote,
    unknown_name_error,
)
from ...base.files import parse_toml, read_text, require_version
from ...figure.kinds import default_theme
from ...figure.options import values
from ...figure.options.table import SPECS, Options, canonical
from ...figure.options.values import flag
from ...renderers.registry import find_renderer
from ..recipes import (
    Recipe,
    as_list,
    count_figures,
    digest,
    find_varying,
    list_axes,
    multiply_out,
    take_in_recipes,
)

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

_TOP_KEYS = ("title", "description", "version", "contact_sheet", "defaults", "item")
_ITEM_KEYS = ("size", "name", "formats", "figures", "recipe", *SPECS)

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
    return f"thumbs/{name}" + (".png" if is_text(written, formats) else PREVIEW_ENDING)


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
        defaults = _at("[defaults]", _read_table, table.get("defaults", {}), folder)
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
    tables = [defaults | _at(f"item {n}", _read_table, x, folder) for n, x in enumerate(entries, 1)]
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


def _read_table(table: Any, folder: Path) -> dict[str, Any]:
    return take_in_recipes(_check_keys(table, _ITEM_KEYS), folder)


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
