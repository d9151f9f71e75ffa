"""Palettes that hold only colours, one after another: plain lists, those of GIMP, JASC and
Paint.NET, Adobe's ASE and ACO, which are big-endian, and a PNG of swatches."""

import csv
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

from ...base.errors import InputError, locate_errors, quote
from ...colours.values import (
    MAX_COLOURS,
    Colour,
    from_channels,
    is_colour_name,
    parse_colour,
    parse_typed_colours,
    split_words,
)
from .entries import (
    BARE_HEX,
    CODE,
    HOW_TO_WRITE,
    Entry,
    Skipped,
    differ_by_rounding,
    find_name_on_line,
    move_alpha_last,
    name_colour,
    read_colour,
    require_few,
)

_CHANNELS = re.compile(r"(\d++)[\s,;]++(\d++)[\s,;]++(\d++)(?![\w.])(?:[\s,;]++(\d++)\b)?")
# These are a line that is commented out, Markdown's marks, and brackets round a colour.
_ASIDE = re.compile(r"^#(?:[0-9a-f]*+[g-z_]){2}\S*+\s.*|[`*]|(?<![\w-])\(([^()]*)\)", re.I)
# Lospec's CSV has the palette's name and its author, then the colours.
_CREDIT = re.compile(r"([^,\n]++,[^,\n]*+)((?:,[0-9a-f]{6}){2,}+)", re.I)

# An ACO file begins with its version, its count and the first colour's space.
_ACO_START = re.compile(rb"\0[\x01\x02](?!\0\0)..\0", re.S)

_ASE_COLOUR = 1  # The other blocks open and close groups.
_ASE_CHANNELS = {"rgb": 3, "cmyk": 4, "lab": 3, "gray": 1}
_UNKNOWN = "of an unknown colour model"


class _Row(NamedTuple):
    number: int
    text: str
    words: list[str]
    codes: list[str]  # These can only be colours. One colour in two notations counts once.


def read_channel_table(text: str, jasc: bool) -> list[Entry]:
    """GIMP and JASC palettes have a header, then red, green and blue on each line."""
    has_alpha = jasc or bool(re.search(r"^[ \t]*channels:[ \t]*rgba", text, re.I | re.M))
    entries: list[Entry] = []
    for number, line in _split_lines(text)[3 if jasc else 1 :]:
        with locate_errors(f"line {number}"):
            if match := _CHANNELS.match(line):
                numbers = [*filter(None, match.groups()[: 4 if has_alpha else 3])]
                name = line[match.end(len(numbers)) :]
                entries += read_colour(_write_hex(numbers), match[0], name)
            elif not re.match(r"#|\w+\s*:", line):
                raise InputError(f"expected red, green and blue, not {quote(line)}")
    return entries


def read_list(text: str) -> list[Entry]:
    """Every word must be a colour, unless the lines are of one colour each and its name."""
    if (credit := _CREDIT.fullmatch(text.strip())) and _is_prose(split_words(credit[1])):
        return [Skipped(quote(credit[1]), "a title"), *parse_typed_colours(credit[2])]
    require_few(set(CODE.findall(text)))
    lines = _split_lines(text)
    eights = {line.lower() for _, line in lines if re.fullmatch("[0-9a-fA-F]{8}", line)}
    # Paint.NET puts the opacity first. It is last only if all are opaque that way alone.
    argb = not all(e.endswith("ff") for e in eights) or all(e.startswith("ff") for e in eights)
    rows = []
    for number, line in lines:
        with locate_errors(f"line {number}"):
            css = move_alpha_last(line) if argb and line.lower() in eights else line
            css = re.sub(r"\b0x(?=\w{6}\b)", "#", _ASIDE.sub(r" \1 ", css))
            words = split_words(css)
            rows += [_Row(number, line, words, _find_codes(css, words))] if words else []
    captions = _find_captions(rows)
    why = "a title" if list(captions.values()) == rows[:1] else "not a colour"
    entries: list[Entry] = [Skipped(quote(row.text), why) for row in captions.values()]
    headings = _pair_captions(rows, captions)
    rows = [row for row in rows if row.number not in captions]
    named = [row for row in rows if len(row.codes) == 1 and len(row.words) > 1]
    has_names = len(named) > max(1, len(rows) / 2)
    for row in rows:
        with locate_errors(f"line {row.number}"):
            is_single = len(row.codes) == 1 and (has_names or row.codes[0] not in row.words)
            if row.codes[1:] and (_is_prose(row.words) or row.codes[0] not in row.words):
                raise InputError(f"{quote(row.text)} is not plainly colours; {HOW_TO_WRITE}")
            for word in row.codes if is_single else row.words:
                written = row.text if len(row.words) == 1 else word
                name, code = find_name_on_line(row.text, word) if is_single else ("", "")
                entries += read_colour(word, written, headings.get(row.number, name), code)
    names = [word for row in named for word in row.words if word not in row.codes]
    if has_names and all(map(is_colour_name, names)):  # They may have been meant as colours.
        entries += (Skipped(quote(name), "the name of the colour on its line") for name in names)
    return entries


def _split_lines(text: str) -> list[tuple[int, str]]:
    return [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]


def _find_codes(line: str, words: list[str]) -> list[str]:
    codes = [word for word in words if CODE.fullmatch(word) or BARE_HEX.fullmatch(word)]
    if not CODE.search(line) and (channels := _find_channels(line)):
        # Six decimal digits beside the channels are a stock number.
        return [channels, *(c for c in codes if not c.isdigit() and f"#{c.lower()}" != channels)]
    if _is_prose(words) and any(code.startswith("#") for code in codes):
        codes = [code for code in codes if CODE.fullmatch(code)]  # "Facade" is a name here.
    if len({code[:3] if "(" in code else "hex" for code in codes}) == len(codes) > 1:
        colours = [e for code in codes for e in read_colour(code) if isinstance(e, str)]
        if all(differ_by_rounding(colours[0], colour) for colour in colours):
            return [min(codes, key=lambda code: "(" in code)]
    return codes


def _find_channels(line: str) -> str:
    """Returns the colour of the line's only run of whole numbers, or else nothing."""
    delimiter = next((mark for mark in "\t;|" if mark in line), ",")
    words = re.split(r"(?:\.0+)?[\s,;|()\[\]]+", line + " ")  # Some programs write 52 as 52.0.
    for cells in (next(csv.reader([line], delimiter=delimiter)), words):
        shape = "".join("n" if re.fullmatch(r"\s*\d{1,3}\s*", cell) else " " for cell in cells)
        if runs := list(re.finditer("n{3,}", shape)):
            numbers = [cell.strip() for cell in cells[slice(*runs[0].span())]]
            if all(len(n) == 3 for n in numbers) and max(map(int, numbers)) > 255:
                return ""  # "000 333 666" is three greys.
            if runs[1:] or (numbers[3:] not in ([], ["255"]) and set(numbers) != {"0"}):
                raise InputError(f"the channels in {quote(line)} are unclear; {HOW_TO_WRITE}")
            return _write_hex(numbers)
    return ""


def _find_captions(rows: list[_Row]) -> dict[int, _Row]:
    """Returns the lines that head, name or part the colours. A lone word may be a typo."""
    bare = [row for row in rows if not row.codes]
    titles = [row for row in bare if _is_prose(row.words) and not row.text.startswith("#")]
    if len(titles) > 1 and bare in (rows[::2], rows[1::2], rows[:1] + rows[1::2]):
        titles = [row for row in bare if not row.text.startswith("#")]  # Each colour has a name.
    elif not all(row is rows[0] or row.words[1:] for row in bare):
        return {}
    are_few = len(rows) - len(bare) >= max(2, len(bare) - 1)
    return {row.number: row for row in titles if are_few}


def _pair_captions(rows: list[_Row], captions: dict[int, _Row]) -> dict[int, str]:
    """Returns the name for each colour's line, if every one has a caption above it or below."""
    rows = rows[len(rows) % 2 :]  # The first line may be a title.
    for names, colours in ((rows[::2], rows[1::2]), (rows[1::2], rows[::2])):
        if len(names) > 1 and all(row.number in captions for row in names):
            return {row.number: name.text for name, row in zip(names, colours, strict=True)}
    return {}


def _is_prose(words: list[str]) -> bool:
    others = [w for w in words if not (CODE.fullmatch(w) or re.fullmatch("[0-9a-fA-F]{3,8}", w))]
    return not all(map(is_colour_name, others))


def _write_hex(numbers: list[str]) -> str:
    values = [int(number[:9]) for number in numbers]
    if max(values) > 255:
        raise InputError(f"{quote(' '.join(numbers))} is not a colour with channels from 0 to 255")
    return "#" + bytes(values[:3] if values[3:] == [255] else values).hex()


def read_binary(data: bytes) -> list[Entry] | None:
    """Returns None for any other kind of file."""
    if data.startswith(b"ASEF"):
        return _read_ase(data)
    if _ACO_START.match(data):
        return _read_aco(data)
    return _read_strip(data) if data.startswith(b"\x89PNG") else None


def _read_ase(data: bytes) -> list[Entry]:
    stream = BytesIO(data)
    (blocks,) = _unpack(stream, "8xI")
    entries: list[Entry] = []
    # Some writers count only the colours, so the file's end is the surer guide.
    while blocks > 0 or data[stream.tell() : stream.tell() + 2].strip(b"\0"):
        blocks -= 1
        kind, length = _unpack(stream, "HI")
        (body,) = _unpack(stream, f"{length}s")
        if kind == _ASE_COLOUR:
            entries.append(_read_ase_swatch(BytesIO(body)))
            require_few(entries)
    return entries


def _read_ase_swatch(stream: BytesIO) -> Entry:
    (letters,) = _unpack(stream, "H")
    written, code = _unpack(stream, f"{2 * letters}s4s")
    what = "swatch " + quote(name := _decode_name(written))
    if (model := code.decode("latin-1").strip().lower()) not in _ASE_CHANNELS:
        return Skipped(what, _UNKNOWN)
    values = _unpack(stream, f"{_ASE_CHANNELS[model]}f")
    with locate_errors(what):
        return name_colour(_convert(model, values), name)


def _read_aco(data: bytes) -> list[Entry]:
    """A file of version 1 may go on with the same colours in version 2, which adds only names."""
    entries = _read_aco_section(stream := BytesIO(data))
    with suppress(InputError):
        if (named := _read_aco_section(stream)) == entries:
            return named
    return entries


def _read_aco_section(stream: BytesIO) -> list[Entry]:
    version, count = _unpack(stream, "HH")
    require_few(range(count))
    entries: list[Entry] = []
    for number in range(1, count + 1):
        with locate_errors(what := f"swatch {number}"):
            colour = _read_aco_swatch(*_unpack(stream, "H8s"))
            (name,) = _unpack(stream, f"{2 * _unpack(stream, 'I')[0]}s") if version == 2 else (b"",)
        entries += [name_colour(colour, _decode_name(name)) if colour else Skipped(what, _UNKNOWN)]
    return entries


def _decode_name(name: bytes) -> str:
    return name.decode("utf-16-be", "replace").rstrip("\0")


def _read_aco_swatch(space: int, body: bytes) -> Colour | None:
    shares = [word / 65535 for word in struct.unpack(">4H", body)]
    level, a, b = struct.unpack(">Hhh2x", body)
    match space:
        case 0:
            return _convert("rgb", shares[:3])
        case 1:
            return parse_colour(f"color(--hsv {360 * shares[0]:f} {shares[1]:f} {shares[2]:f})")
        case 2:
            return _convert("cmyk", [1 - share for share in shares])
        case 7:
            return _convert("lab", (level / 10_000, a / 100, b / 100))
        case 8:  # This is an amount of ink, as GIMP reads it too.
            return _convert("gray", (1 - level / 10_000,))
    return None  # Pantone and the other books give only a catalogue number.


def _convert(model: str, values: Sequence[float]) -> Colour:
    """Channels run from 0 to 1, except Lab's a and b. Its white is D50, as in CSS."""
    shares = values[:1] if model == "lab" else values
    if not all(-0.001 <= share <= 1.001 for share in shares):
        raise InputError("a channel is out of range, so the file is damaged")
    shares = [min(max(share, 0), 1) for share in shares]
    if model == "lab":
        return parse_colour(f"lab({100 * shares[0]:f} {values[1]:f} {values[2]:f})")
    if model == "cmyk":
        return parse_colour("device-cmyk({:f} {:f} {:f} {:f})".format(*shares))
    return from_channels([255 * share for share in shares] * (3 if model == "gray" else 1))


def _unpack(stream: BytesIO, layout: str) -> tuple[Any, ...]:
    fields = struct.Struct(f">{layout}")
    if len(data := stream.read(fields.size)) < fields.size:
        raise InputError("the swatch file is cut short or damaged")
    return fields.unpack(data)


def _read_strip(data: bytes) -> list[Entry]:
    """Reads flat swatches in a row, a column or a grid, at any scale."""
    import numpy as np

    from ..pictures.opening import open_picture

    pixels = np.asarray(open_picture(data).image.convert("RGBA")).view(">u4")[..., 0]
    room = 1  # This many swatches as small as the smallest would fit.
    for _ in range(2):  # Keep one of each run of equal rows, then of columns.
        starts = np.flatnonzero(np.r_[True, (pixels[1:] != pixels[:-1]).any(axis=1)])
        room *= len(pixels) // int(np.diff(np.r_[starts, len(pixels)]).min())
        pixels = pixels[starts].T
    if room > MAX_COLOURS:  # Lettering, soft edges and photographs would give colours not meant.
        raise InputError(
            f"the picture is not a strip or grid of up to {MAX_COLOURS:,} flat swatches, without "
            "labels or borders; to tile a picture, use --image"
        )
    return [entry for pixel in pixels.flat for entry in read_colour(f"#{pixel:08x}")]
