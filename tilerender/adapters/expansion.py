"""Multiplies lists of values out into figures, for a manifest and for `explore`."""

import glob
import math
import re
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from ..model.errors import InputError, locate_errors, quote
from ..model.inputs import Inputs
from ..model.vocabulary import PICTURE_SUFFIXES
from ..options import values
from ..solvers.feasibility import tileable
from ..styling.palette import load_palette, names_a_palette_file
from ..styling.theme import theme_names

Axes = dict[str, list[Any]]  # The values that each option takes.


def list_axes(table: dict[str, Any], folder: Path, own: Collection[Path] = ()) -> Axes:
    """Returns each option's values. A list that is one cell, window or palette is one value.

    No pattern matches one of our `own` outputs.
    """
    axes = {}
    for key, value in table.items():
        if key in ("name", "formats"):
            continue
        if key == "theme" and value == "all":
            value = list(theme_names())
        if key == "format_option" and isinstance(value, dict):
            value = [f"{name}={each}" for name, each in value.items()]
        if key in ("figures", "logo", "format_option") and value:  # One value that stays a list.
            axes[key] = [value]
            continue
        several = isinstance(value, list) and not _is_one_value(key, value, folder)
        if key == "image":
            value = [file for each in as_list(value) for file in _find_pictures(each, folder, own)]
            several = True
        if value == []:
            raise InputError(f"{key}: an empty list makes no figures")
        axes[key] = [_as_typed(key, each) for each in (value if several else [value])]
    return axes


def is_pattern(value: Any, folder: Path) -> bool:
    return isinstance(value, str) and glob.escape(value) != value and not (folder / value).exists()


def find_files(pattern: str, folder: Path) -> list[Path]:
    """Lists the files that match, from the folder. A suffix matches in any case, as .JPG does."""
    pattern = re.sub(
        r"\.[A-Za-z0-9]+$",
        lambda suffix: re.sub("[a-z]", lambda x: f"[{x[0]}{x[0].upper()}]", suffix[0].lower()),
        pattern,
    )
    names = map(Path, sorted(glob.glob(pattern, root_dir=folder, recursive=True)))  # noqa: PTH207
    return [name for name in names if (folder / name).is_file()]


def _find_pictures(value: Any, folder: Path, own: Collection[Path]) -> list[Any]:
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
                and len(load_palette(each)) == 1
                for each in value
            )
    if key == "step_captions":
        return True
    if key == "shade_colours":
        return all(isinstance(each, str) and not re.search(r",(?![^(]*\))", each) for each in value)
    if key == "cell_labels":
        return all(isinstance(each, list) for each in value)
    if key == "region":  # The rows of a mask.
        return all(isinstance(each, str) and not each.strip("#. ") for each in value)
    return key in ("hole", "toward", "keep", "detail", "window", "shade") and all(
        isinstance(each, int) for each in value
    )


def _as_typed(key: str, value: Any) -> Any:
    """Writes a list as it is typed on the command line."""
    if not isinstance(value, list) or not value:
        return value
    if key == "cell_labels":
        return "".join(f"{' '.join(map(str, as_list(row)))}/" for row in value)
    separator = {
        "size": "x",
        "highlight": " ",
        "palette": ", ",
        "region": "\n",
        "step_captions": "|",
    }.get(key, ",")
    separator = " " if key in ("hole", "shade") and isinstance(value[0], list) else separator
    return separator.join(str(_as_typed("", part)) for part in value)


def count_figures(axes: Axes) -> int:
    """Returns an upper bound, without listing them."""
    with locate_errors("size"):
        areas = [math.prod(values.size(size)) for size in axes.get("size", [1])]
    holes = axes.get("hole", [None])
    boards = sum(area if hole == "all" and area % 3 else 1 for area in areas for hole in holes)
    return boards * math.prod(
        len(each) for key, each in axes.items() if key not in ("size", "hole")
    )


def find_varying(table: dict[str, Any], axes: Axes, folder: Path) -> list[str]:
    varying = [key for key, each in axes.items() if len(each) > 1 or each == ["all"]]
    if "image" not in varying and is_pattern(table.get("image"), folder):
        varying.append("image")  # Or the first picture's name would change when a second came.
    return varying


def multiply_out(axes: Axes) -> Iterator[dict[str, Any]]:
    """Yields the options of each figure. The last axis changes fastest."""
    for combination in product(*axes.values()):
        yield from _each_hole(dict(zip(axes, combination, strict=True)))


def _each_hole(written: dict[str, Any]) -> list[dict[str, Any]]:
    if written.get("hole") != "all" or "size" not in written:
        return [written]
    rows, cols = values.size(written["size"])
    cells = product(range(rows), range(cols)) if rows * cols % 3 == 1 else ()
    holes = [f"{row},{col}" for row, col in cells if tileable(rows, cols, (row, col))]
    return [written | {"hole": hole} for hole in holes or ["none"]]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
