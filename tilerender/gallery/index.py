"""The gallery's page: one static file that needs no network."""

import io
import math
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..api import values
from ..api.parsing import default_theme
from ..scene.typeface import printable
from .manifest import Item, Manifest
from .naming import command

_LARGEST_SVG_SHOWN = 256 * 256
_LONGEST_HEADING = 40  # A longer file name is no use as a heading.


def index_page(manifest: Manifest, items: Iterable[tuple[Item, str]], sheets: list[str]) -> bytes:
    """`items` come with their alternative text."""
    cards = [_card(item, alt) for item, alt in items]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    page = templates.get_template("index.html").generate(
        title=printable(manifest.title),
        description=printable(manifest.description),
        cards=cards,
        themes=sorted({card["theme"] for card in cards}),
        sizes=list(dict.fromkeys(card["size"] for card in sorted(cards, key=lambda c: c["area"]))),
        sheets=sheets,
    )
    buffer = io.BytesIO()
    buffer.writelines(piece.encode() for piece in page)
    return buffer.getvalue()


def _card(item: Item, alt: str) -> dict[str, Any]:
    written = item.written
    sides = values.size(written["size"]) if "size" in written else None
    size = " × ".join(map(_side, sides)) if sides else "its own size"
    theme = PurePath(str(written.get("theme", default_theme(written)))).stem
    area = math.prod(sides or (0,))
    drawn = values.window(written["window"]).area if "window" in written else area
    best = ["gif", "webp", "apng", *(["svg", "png"] if drawn <= _LARGEST_SVG_SHOWN else ["png"])]
    best.append("jpg")
    large = next((f"{item.name}.{suffix}" for suffix in best if suffix in item.formats), None)
    hole = f"hole {written['hole']}" if "hole" in written else ""
    untitled = item.name if len(item.name) <= _LONGEST_HEADING or not sides else size
    return {
        "name": item.name,
        "heading": printable(str(written.get("title", ""))) or untitled,
        "facts": " · ".join(filter(None, (size, hole, theme))),
        "size": size,
        "area": area,
        "theme": theme,
        "alt": alt,
        "thumbnail": item.thumbnail,
        "large": large or item.thumbnail,
        "formats": item.formats,
        "command": command(item.name, written, item.formats),
    }


def _side(cells: int) -> str:
    return f"2^{cells.bit_length() - 1}" if cells > 2**16 and cells.bit_count() == 1 else str(cells)
