"""GIF, APNG and WebP. Each frame holds only the part that changed, and is written at once."""

import io
import struct
from itertools import count
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin
from zlib_ng import zlib_ng

from ..model.tiles import Array
from ..scene.page import Scene
from .png_chunks import COMPRESSION, filter_rows, write_chunk, write_header
from .raster.film import Film
from .raster.pixels import as_image
from .raster.reduction import Screen
from .registry import Traits

_GIF_FILLS = 200  # The rest of its 256 colours are for the page, the marks and soft edges.


def _traits(media_type: str, max_fills: int | None = None) -> Traits:
    return Traits(
        media_type=media_type,
        steps="frames",
        sizes=True,
        bitmaps=True,
        max_cells=2**27,
        max_pixels=6 * 10**8,
        max_side=16383,  # WebP's limit.
        max_fills=max_fills,
    )


@_traits("image/gif", _GIF_FILLS)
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


@_traits("image/apng")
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


@_traits("image/webp")
def write_webp(scene: Scene, stream: BinaryIO) -> None:
    """Pillow wants all frames at once, so it encodes each as a still, and we join those."""
    film, (width, height) = Film(scene), scene.pages[0].pixels
    flags = 0x02 if scene.pages[0].background else 0x12  # It is animated, and may be transparent.
    head = bytes([flags, 0, 0, 0]) + _pack_24_bits(width - 1, height - 1)
    chunks = [_make_chunk(b"VP8X", head), _make_chunk(b"ANIM", bytes(6))]  # It loops for ever.
    for frame, duration in film:
        top, left = (each.start // 2 for each in frame.part)  # A frame starts on even pixels.
        changed = frame.whole[2 * top : frame.part[0].stop, 2 * left : frame.part[1].stop]
        still = _encode_webp(frame.pixels.decode(changed), bool(frame.page.background))
        if len(film) == 1:
            stream.write(still)
            continue
        place = _pack_24_bits(left, top, changed.shape[1] - 1, len(changed) - 1, round(duration))
        # It replaces what is there, without blending. A still's header takes 12 bytes.
        chunks.append(_make_chunk(b"ANMF", place + b"\x02" + still[12:]))
    if len(film) > 1:
        stream.write(b"RIFF" + struct.pack("<I", 4 + sum(map(len, chunks))) + b"WEBP")
        for chunk in chunks:
            stream.write(chunk)


def _encode_webp(pixels: Array, opaque: bool) -> bytes:
    image, encoded = as_image(pixels), io.BytesIO()
    (image.convert("RGB") if opaque else image).save(encoded, "WEBP", lossless=True, method=2)
    return encoded.getvalue()


def _make_chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def _pack_24_bits(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
