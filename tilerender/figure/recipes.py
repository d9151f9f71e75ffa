"""Reads recipes: TOML files of options, for the command line, Python, manifests and documents."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from ..base.errors import InputError, LimitError, locate_errors, unknown_name_error
from ..base.files import parse_toml, read_text
from .options import values
from .options.table import SHEET_OPTIONS, SPECS, canonical

KEYS = ("size", "grid", "recipe", "figures", "data", *SPECS)
_DEEPEST = 8  # Of recipes and sheets within each other.
_MOST_FILES = 1000
_SHARED_WITH_FIGURES = {"theme", "font", "transparent"}
_WORDS = {"title", "subtitle", "caption", "logo"}


def expand_recipes(given: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """Lays the options over those of their recipes. All paths then lead from the `folder`."""
    return _expand(given, folder, [], 0)


def _expand(given: Mapping[str, Any], folder: Path, read: list[Path], depth: int) -> dict[str, Any]:
    if depth > _DEEPEST or len(read) > _MOST_FILES:
        raise LimitError("recipes or figures are nested too deeply; does a recipe name itself?")
    own = {canonical(name): value for name, value in given.items() if value is not None}
    if "grid" in own:
        own["input"] = f"{own.pop('grid')}\n"
    if "figures" in own:
        tables = list_figures(own["figures"])
        own["figures"] = [_expand(table, folder, read, depth + 1) for table in tables]
    options: dict[str, Any] = {}
    names = own.pop("recipe", None) or ()
    for name in names if isinstance(names, list | tuple) else [names]:
        with locate_errors("recipe"):
            read.append(path := values.path(name))
        where, home = f"the recipe {str(path)!r}", (folder / path).parent
        table = parse_toml(read_text(folder / path, "recipe"), where)
        with locate_errors(where):
            table = respell_keys(table, KEYS, "option")
        inner = _expand(values.require_printable(table), home, read, depth + 1)
        options |= map_files(inner, home, _lead_from(path.parent))
    return options | own


def respell_keys(table: Mapping[str, Any], known: Collection[str], what: str) -> dict[str, Any]:
    """Spells each as it is declared, and raises for one that is not known."""
    for key in table:
        if canonical(key) not in known:
            raise unknown_name_error(what, key, known)
    return {canonical(key): value for key, value in table.items()}


def _lead_from(folder: Path) -> Callable[[str], str]:
    """The paths stay text. Each has a slash, so that none is taken for a theme's name."""
    return lambda name: os.path.join(folder.as_posix(), name).replace(os.sep, "/")  # noqa: PTH118


def map_files(
    options: Mapping[str, Any], folder: Path, change: Callable[[str], Any]
) -> dict[str, Any]:
    """Changes each value that names a file, as it was written in the folder."""

    def visit(name: str, value: Any) -> Any:
        if name == "figures":
            return [map_files(table, folder, change) for table in list_figures(value)]
        if name == "logo" and isinstance(value, list):
            return [visit(name, each) for each in value]
        if not isinstance(value, str) or (value[:1] == "{" and not (folder / value).exists()):
            return value  # A file that a column names lies with the data.
        is_file = name in SPECS and SPECS[name].names_a_file
        return change(value) if name == "data" or (is_file and is_file(value, folder)) else value

    return {canonical(name): visit(canonical(name), value) for name, value in options.items()}


def list_figures(value: Any) -> list[Mapping[str, Any]]:
    """Parses a sheet's figures. In Sphinx they come as text."""
    if isinstance(value, str):
        value = parse_toml(f"figures = {value}", "figures")["figures"]
    if not (
        value and isinstance(value, list | tuple) and all(isinstance(x, Mapping) for x in value)
    ):
        raise InputError("figures: expected a list of tables, as in [{size = 8}, {size = 16}]")
    return list(value)


def split_sheet(options: Mapping[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Returns a sheet's own options, and those of each figure.

    The figures share its theme, and whatever options a sheet has no use for.
    """
    unshared = SHEET_OPTIONS - _SHARED_WITH_FIGURES | {"figures"}
    shared = {name: value for name, value in options.items() if name not in unshared}
    own = {name: value for name, value in options.items() if name in SHEET_OPTIONS}
    of_words = {"align": own.pop("align")} if "align" in own and not own.keys() & _WORDS else {}
    return own, [shared | of_words | each for each in options["figures"]]
