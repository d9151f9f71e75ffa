"""The gallery's page: one static file that needs no network."""

import io
import math
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from ..adapters.commands import spell_for_shells
from ..model.errors import InputError
from ..options import values
from ..renderers.web.templates import fill_template
from ..scene.typeface import printable
from . import texts, views
from .headings import write_headings
from .inputs import PublishedInputs
from .manifest import Item, Manifest
from .state import Entry

# A browser prints only the pictures that it has. So this many are fetched without being seen.
_MOST_EAGER, _MOST_EAGER_BYTES = 1000, 12_000_000
_MOST_HOLES_NAMED = 3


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
    cards = [_card(*pair, folder) for pair in zip(shown, headings, strict=True)]
    weights = ((folder / card["thumbnail"]).stat().st_size for card in cards[:_MOST_EAGER])
    figures = {card["name"]: card["details"] for card in cards}
    page = fill_template(
        Path(__file__).parent / "page",
        title=printable(manifest.title),
        description=printable(manifest.description),
        cards=cards,
        eager=sum(total <= _MOST_EAGER_BYTES for total in accumulate(weights)),
        data={"figures": figures, "inputs": inputs.texts},
        themes=sorted({theme for each in figures.values() for theme in each["themes"]}),
        sizes=sorted({card["size"] for card in cards}, key=lambda size: (_count_cells(size), size)),
        sheets=sheets,
    )
    buffer = io.BytesIO()
    buffer.writelines(piece.encode() for piece in page)
    return buffer.getvalue()


def _card(shown: Shown, heading: str, folder: Path) -> dict[str, Any]:
    item, facts = shown.item, shown.thumbnail.facts
    name, written, formats = item.name, item.written, item.formats
    holes, themes = facts.holes.split(), facts.themes.split("\n")
    still, films = views.still_of(name, written, formats), views.films_of(name, written, formats)
    posix, powershell = spell_for_shells(name, shown.options, formats)
    textual = views.is_text(written, formats)
    text = textual and texts.read_if_short(folder / f"{name}.txt")
    details = {
        "still": still,
        "films": films,
        "text": text,
        "script": text is None and views.script_of(name),
        "formats": formats,
        "holes": holes,
        "themes": themes,
        "posix": posix,
        "powershell": powershell != posix and powershell,
        "needs": shown.needs,
    }
    badges = {"Animation": films, "Interactive": "html" in formats, "PDF": "pdf" in formats}
    return {
        "name": name,
        "heading": heading,
        "facts": " · ".join(filter(None, (facts.size, _write_holes(holes), ", ".join(themes)))),
        "badges": [badge for badge, applies in badges.items() if applies],
        "size": facts.size,
        "alt": shown.thumbnail.alt,
        "backing": facts.backing and f"--backing:{facts.backing};--night:{facts.night}",
        "thumbnail": item.thumbnail,
        "link": f"{name}.txt" if textual else [*films, still][0],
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
