"""Works out what a mistyped command was meant to be. It only suggests, and never runs a guess."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import click

from ...base.errors import spell_british
from ...base.vocabulary import PICTURE_SUFFIXES
from ...renderers.registry import formats
from ..commands import for_posix, for_powershell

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
    if any(
        each.name == "size" and isinstance(each, click.Argument) for each in commands[name].params
    ):
        items = _join_values(list(_list_items(commands[name], _replace_synonyms(rest))))
        readings = [_spell(each) for each in _place_files(items, name)]
    return [write_command([name, *words]) for words in readings if [name, *words] != typed]


def write_command(words: list[str]) -> str:
    return (for_powershell if os.name == "nt" else for_posix)(["tilerender", *words])


def _find_command(commands: Mapping[str, click.Command], typed: list[str]) -> tuple[str, list[str]]:
    if not typed:
        return "", []
    first, *rest = typed
    if close := difflib.get_close_matches(first.lower(), commands, 1, 0.75):
        return close[0], rest
    if first in ("draw", "make", "solve", "tile"):
        return "render", rest
    flags = {flag for each in commands["render"].params for flag in each.opts if flag[0] == "-"}
    starts_a_figure = _SIZE.fullmatch(first) or first.split("=")[0] in flags or Path(first).suffix
    return "render" if starts_a_figure else "", typed


def _replace_synonyms(words: list[str]) -> list[str]:
    replaced = []
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if word == "--zoom" and following.startswith("-"):
            replaced += ["--animate", "zoom"]
        else:
            replaced += _SYNONYMS.get(spell_british(word), [word])
    return replaced


def _list_items(command: click.Command, words: list[str]) -> Iterator[_Item]:
    forms = {
        flag: each.metavar or ""
        for each in command.params
        if isinstance(each, click.Option) and not each.is_flag
        for flag in each.opts
    }
    rest = list(words)
    while rest:
        word = rest.pop(0)
        if word in forms and rest and not rest[0].startswith("--") and rest[0] not in forms:
            count = _count_words_of_name(rest) if forms[word] == "FILE" else 1
            yield _Item(word, " ".join(rest[:count]), forms[word])
            del rest[:count]
        else:
            yield _Item(word, None) if word.startswith("-") else _Item(None, word)


def _count_words_of_name(words: list[str]) -> int:
    """A file's name with spaces in it, as in `my cat.jpg`, runs up to its suffix."""
    values = takewhile(lambda word: not word.startswith("-"), words)
    return next((count for count, word in enumerate(values, 1) if Path(word).suffix), 1)


def _join_values(items: list[_Item]) -> list[_Item]:
    """Mends values that spaces have parted, as in `--hole 2 5`, `8 x 12` or `--title Hi there`."""
    joined: list[_Item] = []
    for item in items:
        last = joined[-1] if joined else None
        goes_on = last and (not item.flag or item.flag == last.flag == "--palette")
        both = _join(last.form, last.value, item.value) if last and goes_on else None
        if last and both:
            last.value = both
        else:
            joined.append(item if item.flag else _Item(None, item.value, "SIZE"))
    return joined


def _join(form: str, first: str | None, second: str | None) -> str | None:
    if first is None or second is None or _is_file_name(second):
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
    if not os.path.isfile(first):  # noqa: PTH113  # Path.is_file raises on a name too long.
        return [items]
    if first.suffix.lower() in _TILING_SUFFIXES and not has_size:
        source = "--input"
    elif first.suffix.lower() in PICTURE_SUFFIXES:
        source = "--image"
    else:
        return [items]
    read = [_Item(source, item.value) if item is loose[0] else item for item in items]
    if any(item.flag in ("-o", "--output") for item in read):
        return [read]
    read.append(_Item("-o", f"{first.stem}-tiles.png"))
    has_board = has_size or any(item.flag in ("--word", "--region", "--paper") for item in items)
    return [items, read] if has_board else [read]


def _spell(items: list[_Item]) -> list[str]:
    return [word for item in items for word in (item.flag, item.value) if word is not None]
