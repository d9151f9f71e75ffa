"""A figure as a manifest or a document describes it, and lists of values that make many."""

import glob
import hashlib
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import Any

import tilerender

from ..base.errors import InputError, locate_errors, quote
from ..base.files import Inputs, read_bytes
from ..base.registry import find_entry_points, read_source
from ..base.reuse import reusable
from ..base.vocabulary import LAYOUT_NAMES, PICTURE_SUFFIXES, SCHEME_NAMES, SHAPE_NAMES
from ..draw.theme import load_theme, theme_names
from ..draw.typeface import Typeface
from ..figure.document import Document
from ..figure.kinds import default_theme
from ..figure.options import values
from ..figure.options.table import Options, parse_options
from ..figure.pipeline import build_sheet, foresee, make_document
from ..figure.recipes import expand_recipes, list_figures, map_files, split_sheet
from ..readers.palettes import load_palette, names_a_palette_file
from ..renderers.registry import GROUP
from ..solving.feasibility import tileable
from ..text.names import split_face_name

_CODE = (".py", ".js", ".css", ".html")
_PLUGGABLE = {"sizes": LAYOUT_NAMES, "shape": SHAPE_NAMES, "colouring": SCHEME_NAMES}

BOARD_OPTIONS = {"size", "input", "grid", "region", "word", "image", "paper", "figures", "repeat"}
# Each of these is one value that stays a list.
_LISTS = "figures", "logo", "mark", "format_option", "recipe"
PARTED_BY_BARS = "step_captions", "between"
_SEPARATORS = {"size": "x", "highlight": " ", "palette": ", ", "region": "\n"}
Axes = dict[str, list[Any]]  # The values that each option takes.


@dataclass(frozen=True, slots=True)
class Recipe:
    """The size and the options, not yet parsed. Every file among them is a Path.

    With `figures`, a list of such options, it is a sheet.
    """

    options: dict[str, Any]

    @classmethod
    def written_in(cls, folder: Path, given: Mapping[str, Any]) -> "Recipe":
        return cls(map_files(expand_recipes(given, folder), folder, folder.joinpath))

    @property
    def files(self) -> list[Path]:
        found: list[Path] = []
        self.with_files(found.append)
        return found

    def with_files(self, change: Callable[[Path], Any]) -> "Recipe":
        def keep_face(path: Path) -> Any:
            file, face = split_face_name(path)
            return Path(f"{change(file)}#{face}") if face else change(file)

        return Recipe(_map_paths(keep_face, self.options))

    def as_typed(self) -> dict[str, Any]:
        """Returns the options with their paths as text."""
        return dict(_map_paths(Path.as_posix, self.options))

    def document(self, formats: Iterable[str] = ()) -> Document:
        return make_document(self.options, formats)

    def foresee(self, formats: Iterable[str] = ()) -> None:
        """Raises for whatever is wrong that shows without solving."""
        if "figures" not in self.options:
            foresee(parse_options(self.options), formats)
            return
        own, figures = split_sheet(self.options)
        with locate_errors("figures"):
            for figure in figures:
                Recipe(figure).foresee()
        build_sheet(parse_options(own), ())

    def fingerprint(self, with_program: bool = True) -> str:
        """Changes when the picture may: with an option, a file's content, or this program."""

        def content(name: str, value: Any) -> Any:
            if name in _PLUGGABLE and (source := _PLUGGABLE[name].source_of(value)):
                return value, digest(source)
            if name == "figures":
                return [Recipe(each).fingerprint(with_program) for each in value]
            if isinstance(value, Path) or name.endswith(("theme", "font")):
                return _content_digest(name, value)
            return [content(name, each) for each in value] if isinstance(value, list) else value

        usual = default_theme(Options(**self.options))
        options = sorted(({"theme": usual} | self.options).items())
        parts = (f"{name}={content(name, value)!r}" for name, value in options)
        program = [tilerender.__version__, source_digest()] if with_program else []
        return digest("\n".join([*program, *parts]).encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _map_paths(change: Callable[[Path], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _map_paths(change, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_map_paths(change, each) for each in value]
    return change(value) if isinstance(value, Path) else value


@reusable
def _content_digest(name: str, value: Any) -> str:
    if not isinstance(value, str | Path):
        raise InputError(f"{name}: expected a name or a path")
    if isinstance(value, Path) and not name.endswith("theme"):
        file, face = split_face_name(value)
        return digest(read_bytes(file, f"{name} file", megabytes=200)) + face
    if name.endswith("font"):  # It is installed, and may since have been replaced.
        with locate_errors(name.replace("_", "-")):
            files = sorted({Path(str(face.source)) for face in Typeface.load(value).faces})
        return " ".join([str(value), *(_content_digest(name, file) for file in files)])
    theme = load_theme(value)  # This includes what it extends.
    schemes = theme.colouring, theme.large_colouring, theme.mixed_colouring
    plugins = SHAPE_NAMES.source_of(theme.shape), *map(SCHEME_NAMES.source_of, schemes)
    return digest(repr((theme, plugins)).encode())


@cache
def source_digest() -> str:
    """Covers this package and the plug-ins for formats. Code can change under one version."""
    files = sorted(path for path in Path(__file__).parents[1].rglob("*") if path.suffix in _CODE)
    plugins = chain.from_iterable(find_entry_points(GROUP).values())
    return digest(b"".join([*map(Path.read_bytes, files), *map(read_source, plugins)]))


def _names_a_recipe(table: Mapping[str, Any]) -> bool:
    figures = list_figures(table["figures"]) if "figures" in table else ()
    return "recipe" in table or any(map(_names_a_recipe, figures))


def take_in_recipes(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Lays a manifest's table over its recipes, in which a list is always one value."""
    if not _names_a_recipe(table):
        return table
    named = {key: value for key, value in table.items() if key in ("recipe", "figures")}
    options = {key: _as_typed(key, value) for key, value in expand_recipes(named, folder).items()}
    return options | {key: value for key, value in table.items() if key not in named}


def list_axes(table: dict[str, Any], folder: Path, own: Collection[Path] = ()) -> Axes:
    """Returns each option's values. A list that is one cell, window or palette is one value.

    No pattern matches one of our `own` outputs.
    """
    axes = {}
    for key, value in table.items():
        if key in ("name", "formats", "data", "section"):
            continue
        if key == "theme" and value == "all":
            value = list(theme_names())
        if key == "image":
            value = [file for each in as_list(value) for file in find_pictures(each, folder, own)]
        if value == []:
            raise InputError(f"{key}: an empty list makes no figures")
        several = isinstance(value, list) and not _is_one_value(key, value, folder)
        axes[key] = [_as_typed(key, each) for each in (value if several else [value])]
    return axes


def is_pattern(value: Any, folder: Path) -> bool:
    return isinstance(value, str) and glob.escape(value) != value and not (folder / value).exists()


def find_files(pattern: str, folder: Path) -> list[Path]:
    """Lists the files that match, from the folder. A suffix matches in any case, as .JPG does."""
    if suffix := re.search(r"\.([A-Za-z0-9]+)$", pattern):
        any_case = "".join(f"[{letter.lower()}{letter.upper()}]" for letter in suffix[1])
        pattern = pattern.removesuffix(suffix[1]) + any_case
    names = map(Path, sorted(glob.glob(pattern, root_dir=folder, recursive=True)))  # noqa: PTH207
    return [name for name in names if (folder / name).is_file()]


def find_pictures(value: Any, folder: Path, own: Collection[Path] = ()) -> list[Any]:
    """Lists the pictures that a pattern names. With no suffix, other files are passed over."""
    if not is_pattern(value, folder):
        return [value]
    names = find_files(value, folder)
    ours = set(Inputs(own).find_among(folder / name for name in names))
    found = [
        name.as_posix()
        for name in names
        if folder / name not in ours
        if not value.endswith("*") or name.suffix.lower() in PICTURE_SUFFIXES
    ]
    if not found:
        raise InputError(f"image: no picture matches {quote(value)}")
    return found


def _is_one_value(key: str, value: list[Any], folder: Path) -> bool:
    if key in ("palette", "surround"):
        with locate_errors(key):
            return all(
                isinstance(each, str)
                and not names_a_palette_file(each, folder)
                and ("{" in each or len(load_palette(each)) == 1)
                for each in value
            )
    if key == "shade_colours":
        return all(isinstance(each, str) and not re.search(r",(?![^(]*\))", each) for each in value)
    if key == "cell_labels":
        return all(isinstance(each, list) for each in value)
    if key == "region":  # The rows of a mask.
        return all(isinstance(each, str) and not each.strip("#. ") for each in value)
    if key in ("hole", "toward", "keep", "detail", "window", "shade"):
        return all(isinstance(each, int) for each in value)
    return key in (*_LISTS, *PARTED_BY_BARS)


def _as_typed(key: str, value: Any) -> Any:
    """Writes a list as it is typed on the command line."""
    if not isinstance(value, list) or not value or key in _LISTS:
        return value
    if key == "cell_labels":
        return "".join(f"{' '.join(map(str, as_list(row)))}/" for row in value)
    separator = "|" if key in PARTED_BY_BARS else _SEPARATORS.get(key, ",")
    if key in ("hole", "shade") and isinstance(value[0], list):  # Several cells.
        separator = " "
    return separator.join(str(_as_typed("", part)) for part in value)


def count_figures(axes: Axes) -> int:
    """Returns an upper bound, without listing them."""
    with locate_errors("size"):
        areas = [1 if "{" in str(x) else math.prod(values.size(x)) for x in axes.get("size", [1])]
    holes = axes.get("hole", [None])
    boards = sum(area if hole == "all" and area % 3 else 1 for area in areas for hole in holes)
    others = (each for key, each in axes.items() if key not in ("size", "hole"))
    return boards * math.prod(map(len, others))


def find_varying(table: dict[str, Any], axes: Axes, folder: Path) -> list[str]:
    varying = [key for key, each in axes.items() if len(each) > 1 or each == ["all"]]
    if "image" not in varying and is_pattern(table.get("image"), folder):
        varying.append("image")  # Or the first picture's name would change when a second came.
    return varying


def multiply_out(axes: Axes) -> Iterator[dict[str, Any]]:
    """Yields the options of each figure. The last axis changes fastest."""
    for combination in product(*axes.values()):
        written = dict(zip(axes, combination, strict=True))
        if written.get("hole") != "all" or "size" not in written:
            yield written
            continue
        rows, cols = values.size(written["size"])
        cells = product(range(rows), range(cols)) if rows * cols % 3 == 1 else ()
        holes = [f"{row},{col}" for row, col in cells if tileable(rows, cols, (row, col))]
        yield from (written | {"hole": hole} for hole in holes or ["none"])


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
