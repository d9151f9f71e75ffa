"""The gallery's page: one static file that needs no network."""

import io
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from ..adapters.commands import command, for_posix, for_powershell
from ..adapters.recipe import Recipe
from ..compose.request import Request
from ..model.errors import collect_warnings
from ..options import values
from ..options.table import default_theme
from ..renderers.web.templates import fill_template
from ..scene.typeface import printable
from . import views
from .manifest import Item, Manifest

_LONGEST_HEADING = 40  # A longer file name is no use as a heading.
_LONGEST_TEXT = 20_000  # In bytes, for a text that the page itself holds.


def index_page(
    manifest: Manifest, items: Iterable[tuple[Item, str]], sheets: list[str], folder: Path
) -> bytes:
    """`items` come with their alternative text, and have their files in the folder."""
    inputs: dict[str, str | None] = {}
    cards = [_card(item, alt, manifest, folder, inputs) for item, alt in items]
    page = fill_template(
        Path(__file__).parent / "page",
        title=printable(manifest.title),
        description=printable(manifest.description),
        cards=cards,
        data={"figures": {card["name"]: card["details"] for card in cards}, "inputs": inputs},
        themes=sorted({card["theme"] for card in cards}),
        sizes=list(dict.fromkeys(card["size"] for card in sorted(cards, key=lambda c: c["area"]))),
        sheets=sheets,
    )
    buffer = io.BytesIO()
    buffer.writelines(piece.encode() for piece in page)
    return buffer.getvalue()


def _card(
    item: Item, alt: str, manifest: Manifest, folder: Path, inputs: dict[str, str | None]
) -> dict[str, Any]:
    written, recipe = item.written, Recipe.written_in(manifest.folder, item.written)
    sides = values.size(written["size"]) if "size" in written else None
    size = " × ".join(map(_side, sides)) if sides else "its own size"
    usual = default_theme("image" in written, written.get("repeat"))
    theme = PurePath(str(written.get("theme", usual))).stem
    untitled = item.name if len(item.name) <= _LONGEST_HEADING or not sides else size
    still = views.still_of(item.name, written, item.formats)
    animation = views.animation_of(item.name, written, item.formats)
    groups = command(item.name, written, item.formats)
    posix, powershell = (list(map(quote, groups)) for quote in (for_posix, for_powershell))
    needs = {_as_written(path, manifest.folder): path for path in recipe.files}
    # A photograph or a font is only named: it may not be the user's to publish.
    inputs |= {name: _short_text(path) for name, path in needs.items() if name not in inputs}
    textual = views.is_text(written, item.formats)
    details = {
        "still": still,
        "animation": animation,
        "text": textual and (_short_text(folder / f"{item.name}.txt") or True),
        "formats": item.formats,
        "posix": posix,
        "powershell": powershell != posix and powershell,
        "needs": list(needs),
    }
    return {
        "name": item.name,
        "heading": printable(str(written.get("title", ""))) or untitled,
        "facts": " · ".join(filter(None, (size, _hole(recipe), theme))),
        "size": size,
        "area": math.prod(sides or (0,)),
        "theme": theme,
        "alt": alt,
        "backing": _backing(recipe),
        "thumbnail": item.thumbnail,
        "link": f"{item.name}.txt" if textual else animation or still,
        "command": " ".join(posix),
        "details": {key: value for key, value in details.items() if value},
    }


def _side(cells: int) -> str:
    return f"2^{cells.bit_length() - 1}" if cells > 2**16 and cells.bit_count() == 1 else str(cells)


def _hole(recipe: Recipe) -> str:
    hole = str(recipe.options.get("hole", "none"))
    if hole.lower() == "random":
        board = _resolve_quietly(recipe).board.forecast()
        hole = "{},{}".format(*board.holes[0]) if board and board.holes else "none"
    return "" if hole.lower() == "none" else f"hole {hole}"


def _backing(recipe: Recipe) -> str:
    """For a transparent figure: the page that its ink was chosen for, by day and by night."""
    if not values.flag(recipe.options.get("transparent", False)):
        return ""
    pages = [style.look.theme.background for style in _resolve_quietly(recipe).styles]
    return f"--backing:{pages[0]};--night:{pages[-1]}"


def _resolve_quietly(recipe: Recipe) -> Request:
    with collect_warnings():  # They were given when it was drawn.
        return recipe.resolve()[0]


def _as_written(path: Path, folder: Path) -> str:
    return (path.relative_to(folder) if path.is_relative_to(folder) else Path(path.name)).as_posix()


def _short_text(path: Path) -> str | None:
    with suppress(OSError, UnicodeDecodeError):
        if path.suffix.lower() != ".svg" and path.stat().st_size <= _LONGEST_TEXT:
            return path.read_bytes().decode()
    return None
