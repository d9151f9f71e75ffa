"""Palettes as people type, link and save them. The readers of files are imported late."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...base.errors import InputError, LimitError, locate_errors
from ...base.files import read_bytes
from ...colours.values import MAX_COLOURS, Colour, parse_colour, parse_typed_colours

_PROGRAMS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")


def load_palette(source: str | Path | Sequence[str]) -> tuple[Colour, ...]:
    """The distinct colours of a list, a typed string, a Coolors link or a file."""
    if isinstance(source, Path) or (isinstance(source, str) and names_a_palette_file(source)):
        from .files import read_file

        data, name = read_bytes(Path(source), "palette file", 1), f"palette file {str(source)!r}"
        with locate_errors(name):
            return distinct(read_file(data, name, Path(source).suffix.lower() in _PROGRAMS))
    colours = parse_typed_colours(source) if isinstance(source, str) else map(parse_colour, source)
    return distinct(colours)


def distinct(colours: Iterable[Colour]) -> tuple[Colour, ...]:
    palette = tuple(dict.fromkeys(colours))
    if not palette:
        raise InputError("the palette has no colours; give some, such as 'navy, gold, #c8452d'")
    if len(palette) > MAX_COLOURS:
        raise LimitError(f"the palette has {len(palette):,} colours; the limit is {MAX_COLOURS:,}")
    return palette


def names_a_palette_file(text: str, folder: Path = Path()) -> bool:
    if "coolors.co/" in text.lower():
        return False
    looks_like_one = re.search(r"\.[a-z]\w{1,4}$", text, re.I)
    # Path.is_file raises on a list of colours too long to be a name.
    return bool(looks_like_one) or os.path.isfile(folder / text)  # noqa: PTH113
