"""Palettes as people type, link and save them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..model.errors import InputError, LimitError, located, quoted
from ..model.textfile import read_text
from .colours import Colour, from_channels, parse_colour

MAX_COLOURS = 256

_COOLORS = re.compile(r"coolors\.co/(?:[\w-]+/)*?([0-9a-f]{6}(?:-[0-9a-f]{6})+)(?![\w-])", re.I)
_TOKEN = re.compile(r"[\w-]+\([^()]*\)|#?[^\s,;|#\"'\[\]]+")
_COMMENT = re.compile(r"/\*.*?\*/|^[ \t]*(?:;|//|#(?:[ \t#]|$))[^\n]*", re.S | re.M)
_DECLARATION = re.compile(r"[\w\"'-][ \t]*:[ \t]*([^;{}\n]+)")
_CHANNELS = re.compile(r"(\d+)[\s,;]+(\d+)[\s,;]+(\d+)(?![\w.])(?:[\s,;]+(\d+)\b)?")


def load_palette(source: str | Path | Sequence[str]) -> tuple[Colour, ...]:
    """The distinct colours of a list, a typed string, a Coolors link or a file."""
    if isinstance(source, Path) or (isinstance(source, str) and names_a_palette_file(source)):
        text = read_text(Path(source), "palette file")
        with located(f"palette file {str(source)!r}"):
            return distinct(_from_file(text))
    return distinct(_typed(source) if isinstance(source, str) else map(parse_colour, source))


def distinct(colours: Iterable[Colour]) -> tuple[Colour, ...]:
    palette = tuple(dict.fromkeys(colours))
    if not palette:
        raise InputError("the palette has no colours; give some, such as 'navy, gold, #c8452d'")
    if len(palette) > MAX_COLOURS:
        raise LimitError(f"the palette has {len(palette)} colours; the limit is {MAX_COLOURS}")
    return palette


def names_a_palette_file(text: str, folder: Path = Path()) -> bool:
    if "coolors.co/" in text.lower():
        return False
    looks_like_one = re.search(r"\.[a-z]\w{1,4}$", text, re.I)
    # Path.is_file raises on a list of colours too long to be a name.
    return bool(looks_like_one) or os.path.isfile(folder / text)  # noqa: PTH113


def _typed(text: str) -> list[Colour]:
    if link := _COOLORS.search(text):
        text = link[1]
    elif "://" in text:
        raise InputError(f"{quoted(text.strip())} is not a Coolors link with the colours in it")
    tokens = _TOKEN.findall(text)
    parts = (part for token in tokens for part in ([token] if "(" in token else token.split("-")))
    return [parse_colour(part) for part in parts if part]


def _from_file(text: str) -> list[Colour]:
    header = text.lstrip().partition("\n")[0].strip().lower()
    if header.startswith(("gimp palette", "jasc-pal")):
        return _channel_table(text, jasc=header.startswith("jasc"))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    if _COOLORS.search(text):
        return _typed(text)
    if _DECLARATION.search(text) and re.search(r"--[\w-]+\s*:|[$@][\w-]+\s*:|[{]", text):
        return _declarations(text)
    colours = []
    for number, line in enumerate(text.split("\n"), 1):
        with located(f"line {number}"):
            colours += _line_of_colours(line.strip())
    return colours


def _line_of_colours(line: str) -> list[Colour]:
    if argb := re.fullmatch(r"([0-9a-f]{2})([0-9a-f]{6})", line, re.I):  # As Paint.NET writes.
        return [] if argb[1] == "00" else [parse_colour(f"#{argb[2]}{argb[1]}")]
    if (triple := _CHANNELS.fullmatch(line)) and max(map(len, triple.groups(""))) <= 3:
        return _from_numbers(triple, has_alpha=bool(triple[4]))
    return _typed(line)


def _declarations(text: str) -> list[Colour]:
    """The values of a style sheet that are colours; lengths, fonts and the like are passed over."""
    colours = []
    for value in _DECLARATION.findall(re.sub(r"[^{};\n]*\{", "", text).replace('",', '"\n')):
        value = re.sub(r"!\w+", "", value).strip(" \t,\"'")
        meant = re.match(r"#|(rgb|hsl|hwb|(ok)?l(ab|ch)|device-cmyk)a?\(", value, re.I)
        try:
            if meant or value.isalpha() or re.fullmatch(r"[0-9a-fA-F]{6}", value):
                colours.append(parse_colour(value))
        except InputError:
            if meant:
                raise
    return colours


def _channel_table(text: str, jasc: bool) -> list[Colour]:
    """GIMP and JASC palettes: a header, then red, green and blue on each line."""
    has_alpha = jasc or bool(re.search(r"^\s*channels:\s*rgba", text, re.I | re.M))
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    colours = []
    for number, line in lines[3 if jasc else 1 :]:
        with located(f"line {number}"):
            if match := _CHANNELS.match(line):
                colours += _from_numbers(match, has_alpha)
            elif not re.match(r"#|\w+\s*:", line):
                raise InputError(f"expected red, green and blue, not {quoted(line)}")
    return colours


def _from_numbers(match: re.Match[str], has_alpha: bool) -> list[Colour]:
    *values, alpha = (
        int(part[:9]) for part in (*match.groups()[:3], (has_alpha and match[4]) or "255")
    )
    if max(values) > 255 or alpha not in (0, 255):
        raise InputError(f"{quoted(match[0])} is not an opaque colour with channels from 0 to 255")
    return [from_channels(values)] if alpha else []
