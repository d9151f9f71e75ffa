"""The parts of a PNG file, for stills and animations. Pillow saves only what is whole in memory."""

import struct
from typing import BinaryIO

import numpy as np
from zlib_ng import zlib_ng

from ..model.tiles import Array
from ..scene.page import Scene
from .raster.pixels import TrueColour, as_image

COMPRESSION = 3  # Level 6 makes up to a half less, and takes up to twice as long.
_INDEXED, _RGB, _RGBA = 3, 2, 6


def write_header(stream: BinaryIO, scene: Scene, pixels: TrueColour) -> None:
    page, palette = scene.pages[0], pixels.palette
    transparent = page.background is None
    kind = _INDEXED if palette is not None else _RGBA if transparent else _RGB
    stream.write(b"\x89PNG\r\n\x1a\n")
    write_chunk(stream, b"IHDR", struct.pack(">2I5B", *page.pixels, 8, kind, 0, 0, 0))
    write_chunk(stream, b"sRGB", b"\0")
    per_metre = round(scene.dpi / 0.0254)
    write_chunk(stream, b"pHYs", struct.pack(">2IB", per_metre, per_metre, 1))
    if palette is not None:
        write_chunk(stream, b"PLTE", palette[:, :3].tobytes())
        if transparent:
            write_chunk(stream, b"tRNS", palette[:, 3].tobytes())
    for keyword, text in ((b"Title", scene.title), (b"Description", scene.description)):
        if text:
            write_chunk(stream, b"iTXt", keyword + bytes(5) + text.encode())


def filter_rows(pixels: Array, transparent: bool) -> Array:
    """Returns the rows of bytes to deflate. The first does not depend on any before it."""
    true_colour = pixels.dtype != np.uint8
    if true_colour:
        data = as_image(pixels).tobytes("raw", "RGBA" if transparent else "RGB")
        pixels = np.frombuffer(data, np.uint8).reshape(len(pixels), -1)
    rows = np.zeros((len(pixels), pixels.shape[1] + 1), np.uint8)
    rows[:, 1:] = pixels
    if true_colour:  # The row above is too far back for deflate to see, so subtract it.
        rows[1:, 0] = 2
        rows[1:, 1:] -= pixels[:-1]
    else:  # Indices do not subtract well, but a row that repeats the last is quickest as zeros.
        repeats = 1 + np.flatnonzero((pixels[1:] == pixels[:-1]).all(axis=1))
        rows[repeats] = 0
        rows[repeats, 0] = 2
    return rows


def write_chunk(stream: BinaryIO, kind: bytes, data: bytes) -> None:
    body = kind + data
    stream.write(struct.pack(">I", len(data)) + body + struct.pack(">I", zlib_ng.crc32(body)))
