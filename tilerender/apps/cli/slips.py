"""Works out what a mistyped command was meant to be. It only suggests, and never runs a guess."""

import difflib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import click

from ...base.errors import spell_british
from ...base.vocabulary import PICTURE_SUFFIXES
from ...renderers.registry import formats
from ..commands import for_this_shell

_SIZE = re.compile(r"\d[\d^+x×-]*")
_HALF_A_CELL = re.compile(r"[(,]?\d[\d^+.%-]*[,)]?")
_TILING_SUFFIXES = (".txt", ".json", ".csv")
# What people call our options, and the words that they should type. The size has no flag.
_SYNONYMS = {
    "--size": [],
    "--colour": ["--palette"],
    "--colours": ["--palette"],
    "--out": ["-o"],
    "--zoom": ["--crop"],
    "--photo": ["--image"],
    "--text": ["--word"],
}


@dataclass
class _Item:
    """An option with its value, or a word that stands alone and has no `flag`."""

    flag: str | None
    value: str | None
    form: str = ""  # The option's metavar.


def suggest_commands(commands: Mapping[str, click.Command], typed: list[str]) -> list[str]:
    """Returns the commands that may have been meant, if they differ from what was typed."""
    name, rest = _find_command(commands, typed)
    if not name:
        return []
    readings = [rest]
    if any(each.opts == ["size"] for each in commands[name].params):
        ways = _place_files(_read_items(commands[name], rest), name)
        readings = [[x for it in way for x in (it.flag, it.value) if x is not None] for way in ways]
    meant = [[name, *words] for words in readings]
    return [for_this_shell(["tilerender", *words]) for words in meant if words != typed]


def _find_command(commands: Mapping[str, click.Command], typed: list[str]) -> tuple[str, list[str]]:
    first, *rest = typed or [""]
    if close := difflib.get_close_matches(first.lower(), commands, 1, 0.75):
        return close[0], rest
    if first in ("draw", "make", "solve", "tile"):
        return "render", rest
    flags = {flag for each in commands["render"].params for flag in each.opts if flag[0] == "-"}
    starts_a_figure = _SIZE.fullmatch(first) or first.split("=")[0] in flags or Path(first).suffix
    return "render" if starts_a_figure else "", typed


def _read_items(command: click.Command, words: list[str]) -> list[_Item]:
    """Mends values that spaces have parted, as in `--hole 2 5`, `8 x 12` or `--title Hi there`."""
    options = (each for each in command.params if isinstance(each, click.Option))
    forms = {flag: each.metavar or "" for each in options for flag in each.opts}
    items: list[_Item] = []
    for word in (new for old in words for new in _SYNONYMS.get(spell_british(old), [old])):
        last = items[-1] if items else _Item(None, None)
        if word.startswith("-"):
            if not word == last.flag == "--palette":
                items.append(_Item(word, None, forms.get(word, "")))
        elif last.form and last.value is None:
            last.value = word
        elif both := _join(last.form, last.value or "", word):
            last.value = both
        else:
            items.append(_Item(None, word, "SIZE"))
    bare_zoom = _Item("--crop", None, forms.get("--crop", ""))
    return [_Item("--animate", "zoom") if item == bare_zoom else item for item in items]


def _join(form: str, first: str, second: str) -> str | None:
    if form == "FILE" and not Path(first).suffix and not _SIZE.fullmatch(second):
        return f"{first} {second}"  # A name with spaces, as in `my cat.jpg`, runs up to its suffix.
    if _is_file_name(second):
        return None
    if form.startswith("R,C") and _HALF_A_CELL.fullmatch(first) and _HALF_A_CELL.fullmatch(second):
        return f"{first.strip('(,')},{second.strip(',)')}"
    if form == "SIZE" and re.fullmatch(r"\d+x?", first) and re.fullmatch(r"x|x?\d+", second):
        return f"{first.rstrip('x')}x{second.lstrip('x')}"
    if form in ("TEXT", "COLOURS|FILE") and not _SIZE.fullmatch(second):
        return f"{first} {second}"
    return None


def _is_file_name(word: str) -> bool:
    suffix = Path(word).suffix.lower()
    return suffix in (*PICTURE_SUFFIXES, *_TILING_SUFFIXES) or suffix[1:] in formats()


def _place_files(items: list[_Item], command: str) -> list[list[_Item]]:
    """Gives each file that stands alone its option. An existing picture may be read or replaced."""
    loose = [item for item in items if not item.flag and _is_file_name(item.value or "")]
    if not loose or command == "count":
        return [items]
    first = Path(loose[0].value or "")
    for item in loose:
        item.flag = "-o"
    has_size = any(not item.flag for item in items)
    suffix = first.suffix.lower()
    source = "--image" if suffix in PICTURE_SUFFIXES else "--input"
    is_source = suffix in PICTURE_SUFFIXES or (suffix in _TILING_SUFFIXES and not has_size)
    if not (is_source and os.path.isfile(first)):  # noqa: PTH113  # Path's raises on a long name.
        return [items]
    read = [_Item(source, item.value) if item is loose[0] else item for item in items]
    if any(item.flag in ("-o", "--output") for item in read):
        return [read]
    read.append(_Item("-o", f"{first.stem}-tiles.png"))
    has_board = has_size or any(item.flag in ("--word", "--region", "--paper") for item in items)
    return [items, read] if has_board else [read]
