"""The gallery's page: one static file that needs no network."""

import io
import json
import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from ...base.errors import InputError
from ...base.vocabulary import count_of
from ...draw.typeface import printable
from ...figure.options import values
from ...renderers.web.templates import fill_template
from ..commands import spell_for_shells
from ..recipes import as_list
from .dressing import PREVIEW, read_brand
from .inputs import PublishedInputs
from .items import Item
from .manifest import Manifest
from .state import Entry, write_size

_MOST_OPTIONS, _LONGEST_VALUE = 3, 30
_SUBJECTS = "figures", "word", "image", "region", "input"
_KINDS = {"poster": "paper", "text": "txt", "mosaic": "image"}  # More words that find a card.
_AMONG_FACTS = "size", "hole", "paper"  # The line under the heading has these, and the theme.

_LONGEST_HELD = 20_000  # In bytes. The page itself holds a text up to this.
_MOST_LINES, _MOST_COLUMNS = 520, 1040  # Enough for side 256 in `box`.

# A browser prints only the pictures that it has. So this many are fetched without being seen.
_MOST_EAGER, _MOST_EAGER_BYTES = 1000, 12_000_000
_FIRST_SEEN = 60
_MOST_HOLES_NAMED = 3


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
        title = "" if item.run else str(written.get("title", "")).strip()
        title = title.replace(r"\$", "$") if "tex_math" in written else title
        headings.append(printable(title or ", ".join(parts)))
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
            return PurePath(file).stem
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


def read_if_short(path: Path) -> str | None:
    is_short = path.stat().st_size <= _LONGEST_HELD
    return path.read_text(encoding="utf-8", errors="replace") if is_short else None


def write_script(name: str, path: Path) -> bytes:
    """Returns a script that hands the page the text, or the top left of a very large one."""
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = [line.rstrip("\n") for line in islice(file, _MOST_LINES + 1)]
    shown = [line[:_MOST_COLUMNS] for line in lines[:_MOST_LINES]]
    if shown != lines:
        shown = [f"This is the top left. All of it is in {path.name}.", "", *shown]
    detail = json.dumps({"name": name, "text": "\n".join(shown) + "\n"})
    return f'dispatchEvent(new CustomEvent("text", {{detail: {detail}}}));\n'.encode()


class Shown(NamedTuple):
    """An item whose files are in the folder."""

    item: Item
    thumbnail: Entry
    options: dict[str, Any]  # As they may be published.
    needs: list[str]


def index_page(
    manifest: Manifest,
    shown: Sequence[Shown],
    inputs: PublishedInputs,
    sheets: list[str],
    folder: Path,
) -> bytes:
    headings = write_headings([each.item for each in shown], [each.options for each in shown])
    sections: dict[str, list[dict[str, Any]]] = {}
    for each, heading in zip(shown, headings, strict=True):
        card = _card(each, heading, folder, manifest.commands and not each.item.run)
        sections.setdefault(printable(each.item.section), []).append(card)
    sections = {"": sections.pop("", []), **sections}  # Those with no heading come first.
    cards = [card for listed in sections.values() for card in listed]
    weights = ((folder / card["thumbnail"]).stat().st_size for card in cards[:_MOST_EAGER])
    eager = sum(total <= _MOST_EAGER_BYTES for total in accumulate(weights))
    for number, card in enumerate(cards):
        card["loading"] = "lazy" if number >= eager else "late" if number >= _FIRST_SEEN else ""
    figures = {card["name"]: card["details"] for card in cards}
    home = manifest.url.removesuffix("index.html").rstrip("/")
    page = fill_template(
        Path(__file__).parent / "page",
        title=printable(manifest.title),
        description=printable(manifest.description),
        sections=sections,
        brand=read_brand(manifest.brand, manifest.folder),
        preview=cards and f"{home}/{PREVIEW}".lstrip("/"),
        data={
            "figures": figures,
            "inputs": {
                name: inputs.texts[name] for x in figures.values() for name in x.get("needs", ())
            },
        },
        themes=sorted({theme for each in figures.values() for theme in each.get("themes", ())}),
        sizes=sorted(
            {card["size"] for card in cards} - {""}, key=lambda size: (_count_cells(size), size)
        ),
        sheets=sheets,
    )
    buffer = io.BytesIO()
    buffer.writelines(piece.encode() for piece in page)
    return buffer.getvalue()


def _card(shown: Shown, heading: str, folder: Path, has_command: bool) -> dict[str, Any]:
    item, facts = shown.item, shown.thumbnail.facts
    name, written, formats = item.name, item.written, item.formats
    # A board and a theme that were chosen for a photograph or a paper say nothing to a visitor.
    is_chosen = "size" not in written and written.keys() & {"image", "paper"}
    holes = facts.holes.split()
    themes = [] if is_chosen and "theme" not in written else facts.themes.split("\n")
    posix, powershell = spell_for_shells(name, shown.options, formats)
    text = item.is_text and read_if_short(folder / f"{name}.txt")
    details = {
        "still": item.still,
        "films": item.films,
        "text": text,
        "script": text is None and item.script,
        "formats": formats,
        "holes": holes,
        "themes": themes,
        "kinds": [word for word, key in _KINDS.items() if key in written or key in formats],
    }
    if has_command:
        details |= {"posix": posix, "powershell": powershell != posix and powershell}
        details["needs"] = shown.needs
    badges = {"Animation": item.films, "Interactive": "html" in formats, "PDF": "pdf" in formats}
    size, alt = "" if is_chosen else facts.size, shown.thumbnail.alt
    pages = count_of(len(item.run), "figure") if item.run else ""
    said = pages, str(written.get("paper", "")), size, _write_holes(holes), ", ".join(themes)
    is_bare_picture = "image" in written and not written.keys() & {"alt", "title"}
    return {
        "name": name,
        "heading": heading,
        "facts": " · ".join(filter(None, said)),
        "badges": [badge for badge, applies in badges.items() if applies],
        "size": size,
        "alt": f"{heading}: {alt}" if is_bare_picture else alt,
        "backing": facts.backing and f"--backing:{facts.backing};--night:{facts.night}",
        "thumbnail": item.thumbnail,
        "link": f"{name}.txt" if item.is_text else [*item.films, item.still][0],
        "details": {key: value for key, value in details.items() if value},
    }


def _count_cells(size: str) -> float:
    try:
        return math.prod(values.size(size))
    except InputError:  # It is a word, and goes last.
        return math.inf


def _write_holes(holes: list[str]) -> str:
    if len(holes) > _MOST_HOLES_NAMED:
        return f"{len(holes)} holes"
    return " ".join(["holes" if holes[1:] else "hole", *holes]) if holes else ""
