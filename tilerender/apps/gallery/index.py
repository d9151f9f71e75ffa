"""The gallery's page, which is one static file that needs no network, and its preview for links."""

import io
import json
import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from PIL import Image, ImageOps

from ...base.errors import InputError, collect_warnings, locate_errors
from ...base.vocabulary import count_of
from ...colours.lab import difference, readable_on
from ...colours.values import mix
from ...draw.typeface import printable
from ...figure.options import values
from ...figure.options.table import parse_options
from ...figure.resolve import choose_theme, resolve_look, resolve_page, resolve_words
from ...figure.saving import make_data_uri
from ...page.logos import draw_logo
from ...renderers.web.templates import fill_template
from ..commands import spell_for_shells
from ..recipes import Recipe, as_list
from .manifest import Item, Manifest
from .rows import has_fields
from .state import Record, write_size

PREVIEW = "thumbs/index.jpg"
_PREVIEW_SIZE, _MARGIN = (1200, 630), 8
_LOGO_PIXELS = 400
_COLOURS = {"theme", "palette", "background", "ink"}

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
    thumbnail: Record
    options: dict[str, Any]  # As they may be published.
    needs: dict[str, str | None]  # The files that its command names, with any text of theirs.


def write_page(manifest: Manifest, shown: list[Shown], sheets: list[str], folder: Path) -> bytes:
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
    texts = {name: text for each in shown for name, text in each.needs.items()}
    inputs = {name: texts[name] for each in figures.values() for name in each.get("needs", ())}
    sizes = {card["size"] for card in cards} - {""}
    home = manifest.url.removesuffix("index.html").rstrip("/")
    page = fill_template(
        Path(__file__).parent / "page",
        title=printable(manifest.title),
        description=printable(manifest.description),
        sections=sections,
        brand=_read_brand(manifest.brand, manifest.folder),
        preview=cards and f"{home}/{PREVIEW}".lstrip("/"),
        data={"figures": figures, "inputs": inputs},
        themes=sorted({theme for each in figures.values() for theme in each.get("themes", ())}),
        sizes=sorted(sizes, key=lambda size: (_count_cells(size), size)),
        sheets=sheets,
    )
    return "".join(page).encode()


def _card(shown: Shown, heading: str, folder: Path, has_command: bool) -> dict[str, Any]:
    item, facts = shown.item, shown.thumbnail.facts
    name, written, formats = item.name, item.written, item.formats
    # A board and a theme that were chosen for a photograph or a paper say nothing to a visitor.
    is_chosen = "size" not in written and written.keys() & {"image", "paper"}
    holes = facts.holes.split()
    themes = [] if is_chosen and "theme" not in written else facts.themes.split("\n")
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
        posix, powershell = spell_for_shells(name, shown.options, formats)
        details |= {"posix": posix, "powershell": powershell != posix and powershell}
        details["needs"] = list(shown.needs)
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


def _read_brand(recipe: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Returns properties of CSS, and logos. Those are drawn anew, so their files stay private."""
    fixed = {k: v for k, v in recipe.items() if k in (*_COLOURS, "logo") and not has_fields(v)}
    if not fixed:
        return {"colours": {}, "logos": []}
    with locate_errors("recipe"), collect_warnings():  # The figures give those.
        options = parse_options(Recipe.written_in(folder, fixed).options)
        theme = resolve_look(choose_theme(options), options).theme
        logos = resolve_words(options, resolve_page(options)).logos
    page, ink = theme.background, theme.ink
    colours = {
        "color-scheme": "dark" if readable_on(page) == readable_on("#000000") else "light",
        "--page": page,
        "--card": mix(page, ink, 0.06),
        "--line": mix(page, ink, 0.2),
        "--quiet": mix(page, ink, 0.72),
        "--ink": ink,
        "--accent": max(theme.palette, key=lambda colour: difference(colour, page)),
    }
    drawn = (_encode(draw_logo(logo, _LOGO_PIXELS), "png") for logo in logos)
    return {"colours": colours, "logos": [make_data_uri("image/png", png) for png in drawn]}


def convert(picture: bytes, format: str) -> bytes:
    return _encode(Image.open(io.BytesIO(picture)), format)


def draw_link_preview(thumbnails: Sequence[Path]) -> bytes:
    """Returns the first few side by side, in the size that sites show beside a link."""
    rows = 2 if len(thumbnails) >= 6 else 1
    columns = min(len(thumbnails), 3)
    width, height = _PREVIEW_SIZE[0] // columns, _PREVIEW_SIZE[1] // rows
    preview = Image.new("RGB", _PREVIEW_SIZE, "white")
    inner = width - 2 * _MARGIN, height - 2 * _MARGIN
    for number, path in enumerate(thumbnails[: rows * columns]):
        with Image.open(path) as picture:
            part = ImageOps.pad(picture.convert("RGBA"), inner)
        row, column = divmod(number, columns)
        preview.paste(part, (column * width + _MARGIN, row * height + _MARGIN), part)
    return _encode(preview, "jpeg")


def _encode(image: Image.Image, format: str) -> bytes:
    image.save(stream := io.BytesIO(), format, quality=72)
    return stream.getvalue()
