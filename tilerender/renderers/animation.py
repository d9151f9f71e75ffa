"""GIF, APNG and WebP. Each frame holds only the part that changed, and is written at once."""

import io
import struct
from functools import partial
from itertools import count
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image
from zlib_ng import zlib_ng

from ..base.errors import InputError
from ..colours.rule import measure_gaps, separate_within
from ..colours.values import Colour, channels
from ..draw.board import Board
from ..draw.scene import Scene
from ..tiling.tiles import Array, distinct_pairs
from .png import COMPRESSION, filter_rows, write_chunk, write_header
from .raster.film import Film, Frame, film_traits
from .raster.neighbours import find_probes, has_close_colours
from .raster.pixels import TrueColour, as_image, as_rgba, list_colours, nearest

_GIF_FILLS = 200  # The rest of its 256 colours are for the page, the marks and soft edges.
_STILL_EFFORT, _PASSING_EFFORT = 80, 0  # The least takes half the time, for a quarter more bytes.
_BLEND, _REPLACE = b"\x00", b"\x02"

_COLOURS = 255  # Index 0 is transparent.
_FEW_FILLS = 12  # So few leave the palette room for their blends.
_ANY_GAP = 1e-3  # In CIE76, any two different colours are further apart than this.

_traits = partial(film_traits, max_pixels=6 * 10**8, max_side=16383)  # WebP's limit on a side.


@_traits(media_type="image/gif", max_fills=_GIF_FILLS)
def write_gif(scene: Scene, stream: BinaryIO) -> None:
    film, (width, height) = Film(scene), scene.pages[0].pixels
    screen, clear = Screen(width, height, scene.matte, film.pixels), not scene.pages[0].background
    flags = 0xF7 if screen.shared else 0x70  # Whether 256 colours for all frames follow.
    stream.write(b"GIF89a" + struct.pack("<2H3B", width, height, flags, 0, 0) + screen.shared)
    if len(film) > 1:
        stream.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")  # Loop for ever.
    options = {"disposal": 2, "transparency": 0} if clear else {"disposal": 1}
    for number, (drawn, duration) in enumerate(film, 1):
        # A transparent frame must be whole and then cleared, or its caption shows through the next.
        frame = drawn._replace(part=np.s_[0:height, 0:width]) if clear else drawn
        image = screen.reduce(frame, is_last=number == len(film))
        offset = frame.part[1].start, frame.part[0].start
        nearest = (duration + 5) // 10 * 10  # GIF counts hundredths, and Pillow rounds down.
        parts = GifImagePlugin.getdata(
            image, offset, include_color_table=not screen.shared, duration=nearest, **options
        )
        stream.write(b"".join(parts))
    stream.write(b";")


@_traits(media_type="image/apng")
def write_apng(scene: Scene, stream: BinaryIO) -> None:
    film, sequence = Film(scene), count()
    write_header(stream, scene, film.pixels)
    write_chunk(stream, b"acTL", struct.pack(">2I", len(film), 0))
    for frame, duration in film:
        number, changed = next(sequence), frame.whole[frame.part]
        box = *changed.shape[::-1], frame.part[1].start, frame.part[0].start
        control = struct.pack(">5I2H2B", number, *box, round(duration), 1000, 0, 0)
        write_chunk(stream, b"fcTL", control)
        data = zlib_ng.compress(filter_rows(changed, not frame.page.background).data, COMPRESSION)
        if number:
            write_chunk(stream, b"fdAT", struct.pack(">I", next(sequence)) + data)
        else:
            write_chunk(stream, b"IDAT", data)
    write_chunk(stream, b"IEND", b"")


@_traits(media_type="image/webp")
def write_webp(scene: Scene, stream: BinaryIO) -> None:
    """Pillow wants all frames at once, so it encodes each as a still, and we join those."""
    film, (width, height) = Film(scene), scene.pages[0].pixels
    is_opaque = bool(scene.pages[0].background)
    flags = 0x02 if is_opaque else 0x12  # It is animated, and may be transparent.
    head = bytes([flags, 0, 0, 0]) + _pack_24_bits(width - 1, height - 1)
    chunks = [_make_chunk(b"VP8X", head), _make_chunk(b"ANIM", bytes(6))]  # It loops for ever.
    shown = np.zeros((height, width), np.uint32)
    for frame, duration in film:
        top, left = (each.start // 2 for each in frame.part)  # A frame starts on even pixels.
        part = np.s_[2 * top : frame.part[0].stop, 2 * left : frame.part[1].stop]
        pixels = film.pixels.decode(frame.whole[part])
        if len(film) == 1:
            stream.write(_encode_webp(pixels, _STILL_EFFORT))
            return
        # While tiles move, what stays the same is left clear, which is quicker to encode.
        fresh = pixels * (pixels != shown[part]) if is_opaque and frame.passing else pixels
        shown[part] = pixels
        place = _pack_24_bits(left, top, pixels.shape[1] - 1, len(pixels) - 1, round(duration))
        effort = _PASSING_EFFORT if frame.passing else _STILL_EFFORT
        image = _encode_webp(fresh, effort)[12:]  # A still's header takes 12 bytes.
        chunks.append(_make_chunk(b"ANMF", place + (_BLEND if is_opaque else _REPLACE) + image))
    stream.write(b"RIFF" + struct.pack("<I", 4 + sum(map(len, chunks))) + b"WEBP")
    stream.writelines(chunks)


def _encode_webp(pixels: Array, effort: int) -> bytes:
    encoded = io.BytesIO()
    as_image(pixels).save(encoded, "WEBP", lossless=True, method=2, quality=effort, exact=True)
    return encoded.getvalue()


def _make_chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _pack_24_bits(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class Screen:
    """What a GIF's viewer shows, in 256 colours. A frame's tiles must differ from their neighbours,
    also from those that earlier frames left."""

    def __init__(self, width: int, height: int, matte: Colour, pixels: TrueColour) -> None:
        self._matte, self._decode = np.array(channels(matte), np.uint8), pixels.decode
        self._colours = np.empty((0, 3), np.uint8)  # These are all the frames' palettes in turn.
        self._shown = np.zeros((height, width), np.int32)  # Each pixel has a row of those.
        self._has_loss = False
        self.shared = b""  # A palette for all frames, if the pixels have one that fits.
        if pixels.palette is not None and len(pixels.palette) <= _COLOURS:
            rgb, is_opaque = self._lay_on_matte(pixels.palette)
            self.shared = (self._matte.tobytes() + rgb.tobytes()).ljust(3 * 256, b"\0")
            indices = np.where(is_opaque, 1 + np.arange(len(rgb)), 0).astype(np.uint8)
            self._translation = indices.tobytes().ljust(256, b"\0")

    def reduce(self, frame: Frame, is_last: bool) -> Image.Image:
        """Returns the frame's part, as indices into the shared palette or else into its own."""
        if not self.shared:
            return self._give_own_palette(frame, is_last)
        part = frame.whole[frame.part]
        return Image.frombytes("P", part.shape[::-1], part.tobytes().translate(self._translation))

    def _lay_on_matte(self, rgba: Array) -> tuple[Array, Array]:
        """Returns the colours without their opacity, and whether each is to show."""
        # A gap too thin to be cleared still shows, as a tint of the page that is left out.
        tints = (rgba[:, :3].astype(int) - self._matte) * (rgba[:, 3:] / 255)
        return np.rint(self._matte + tints).astype(np.uint8), rgba[:, 3] >= 128

    def _give_own_palette(self, frame: Frame, is_last: bool) -> Image.Image:
        """The tiles' colours stay exact, and then the commonest. The rest take the nearest."""
        pixels = self._decode(frame.whole[frame.part])
        codes, rows, counts = list_colours(pixels)
        rgb, is_opaque = self._lay_on_matte(as_rgba(codes))
        fills = [TrueColour().code(fill) for board in frame.page.boards for fill in board.fills]
        order = np.lexsort((-counts, ~np.isin(codes, fills), ~is_opaque))
        palette = rgb[order[: min(_COLOURS, max(1, is_opaque.sum()))]]
        indices = nearest(rgb, palette)
        self._has_loss |= len(codes) > _COLOURS
        if self._has_loss and any(map(_could_merge, frame.page.boards)):
            indices = nearest(self._separate(frame, rows, rgb, palette), palette)
        if not is_last:  # This spares a large still picture two more copies of itself.
            self._shown[frame.part] = (len(self._colours) + indices).astype(np.int32).take(rows)
            self._colours = np.vstack([self._colours, palette])
        image = Image.fromarray(np.where(is_opaque, 1 + indices, 0).astype(np.uint8).take(rows))
        image.putpalette(self._matte.tobytes() + palette.tobytes())
        return image

    def _separate(self, frame: Frame, rows: Array, rgb: Array, palette: Array) -> Array:
        """Returns a colour of the palette for each of `rgb`, whose `rows` are the part's pixels."""
        picture = self._decode(frame.whole).reshape(-1, 1).view(np.uint8)
        # Each pixel gets the number of its colour: first the part's own, then those that stay.
        numbers = self._shown + len(rgb)
        numbers[frame.part] = rows
        probes = find_probes(frame.page, picture, only_close=False)
        strips = [distinct_pairs(numbers.take(ends)) for ends in probes]
        pairs = np.vstack([np.empty((0, 2), int), *strips])
        pairs = pairs[pairs[:, 0] < len(rgb)]
        fixed = self._colours
        wanted, start = (np.vstack([own, fixed]) for own in (rgb, palette[nearest(rgb, palette)]))
        free = np.arange(len(wanted)) < len(rgb)
        # A colour that is in the palette gives way only if that is the last resort.
        for movable in (free & (wanted != start).any(axis=1), free):
            start = separate_within(palette, wanted, start, pairs, _ANY_GAP, movable)
        if not frame.passing and (measure_gaps(start, pairs) < _ANY_GAP).any():
            raise InputError(
                "GIF's 256 colours are too few to keep all neighbours apart; "
                "raise --cell, or write webp or apng"
            )
        return start[: len(rgb)]


def _could_merge(board: Board) -> bool:
    return len(board.rgb) > _FEW_FILLS or has_close_colours(board)
