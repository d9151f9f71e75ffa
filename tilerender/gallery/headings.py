"""Heads each card with words."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from ..adapters.expansion import as_list
from ..figure.kinds.base import write_size
from ..model.vocabulary import count_of
from ..options import values
from ..scene.typeface import printable
from .manifest import Item

_MOST_OPTIONS, _LONGEST_VALUE = 3, 30
_SUBJECTS = "figures", "word", "image", "region", "input"
_AMONG_FACTS = "size", "hole"  # The line under the heading has these, and the theme.


def write_headings(items: Sequence[Item], options: Sequence[dict[str, Any]]) -> list[str]:
    """The title; or else the name or the subject, with the options that set the figure apart."""
    uses = Counter((key, str(value)) for written in options for key, value in written.items())
    headings = []
    for item, written in zip(items, options, strict=True):
        keys, said = list(item.varying), [*_AMONG_FACTS, "title"]
        if not item.given_name:
            rare = (key for key, v in written.items() if uses[key, str(v)] < len(items))
            keys += (key for key in rare if key != "theme")
            said += [*_SUBJECTS, *(["animate"] if written.get("animate") == "zoom" else [])]
        keys = [key for key in dict.fromkeys(keys) if key not in said][:_MOST_OPTIONS]
        parts = [item.given_name or _name_subject(written)]
        parts += (_describe_option(key, written[key]) for key in keys)
        headings.append(printable(str(written.get("title", "")).strip() or ", ".join(parts)))
    return headings


def _describe_option(key: str, value: Any) -> str:
    name, text = key.replace("_", " "), " ".join(" ".join(map(str, as_list(value))).split())
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {text[:_LONGEST_VALUE]}{'…' if text[_LONGEST_VALUE:] else ''}"


def _name_subject(written: dict[str, Any]) -> str:
    match written:
        case {"figures": figures}:
            return f"A sheet of {count_of(len(figures), 'figure')}"
        case {"animate": "zoom"}:
            return "An endless zoom"
        case {"word": word}:
            return f"“{' '.join(str(word).split())}”"
        case {"image": file}:
            return f"A mosaic of {PurePath(file).stem}"
        case {"region": source} if "\n" not in str(source):
            return f"The region {PurePath(str(source)).stem}"
        case {"input": source} if "\n" not in source:
            return f"The tiling in {PurePath(source).name}"
        case {"region": _}:
            return "A region"
        case {"size": size}:
            return f"The {write_size(*values.size(size))} board"
        case {"paper": paper}:
            return f"A poster, {paper}"
    return "A tiling"
