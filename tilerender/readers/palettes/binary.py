"""Palettes that are not text: Adobe's ASE and ACO, which are big-endian, and a PNG of swatches."""

import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any

from ...base.errors import InputError, locate_errors, quote
from ...colours.values import MAX_COLOURS, Colour, from_channels, parse_colour
from .values import Entry, Skipped, name_colour, read_colour, require_few

# An ACO file begins with its version, its count and the first colour's space.
_ACO_START = re.compile(rb"\0[\x01\x02](?!\0\0)..\0", re.S)

_ASE_COLOUR = 1  # The other blocks open and close groups.
_ASE_CHANNELS = {"rgb": 3, "cmyk": 4, "lab": 3, "gray": 1}
_UNKNOWN = "of an unknown colour model"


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
            entries.append(
                name_colour(colour, _decode_name(name)) if colour else Skipped(what, _UNKNOWN)
            )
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
