"""PNG, streamed a band at a time so that memory does not grow with the image.

Pillow saves only what is whole in memory. APNG is made of the same chunks.
"""

import os
import struct
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

import numpy as np
from zlib_ng import zlib_ng

from ..base.running import track
from ..draw.scene import Page, Scene
from ..tiling.tiles import Array
from .raster.neighbours import keep_blends_apart
from .raster.page import Raster, raster_traits
from .raster.pixels import TrueColour, as_image

_THREADS = min(4, os.cpu_count() or 1)
_IN_FLIGHT = 4 * _THREADS  # Bands.
_THREADED_PIXELS = 4_000_000
_HUGE_PIXELS, _TINY_CELL = 2**26, 16

_Packed = tuple[Array, bytes]  # Rows, before and after they are deflated.

COMPRESSION = 3  # Level 6 makes up to a half less, and takes up to twice as long.
_INDEXED, _RGB, _RGBA = 3, 2, 6


@raster_traits(media_type="image/png", max_pixels=2**33, max_side=2**17)
def write_png(scene: Scene, stream: BinaryIO) -> None:
    raster = Raster(keep_blends_apart(scene.pages)[0])
    write_header(stream, scene, raster.pixels)
    header, checksum = b"\x78\x9c", 1
    bands = _pack_bands(raster, _choose_level(scene.pages[0]))
    for rows, data in track(bands, len(raster.bands)):
        write_chunk(stream, b"IDAT", header + data)
        header, checksum = b"", zlib_ng.adler32(rows.data, checksum)
    write_chunk(stream, b"IDAT", b"\x03\x00" + struct.pack(">I", checksum))  # An empty last block.
    write_chunk(stream, b"IEND", b"")


def _choose_level(page: Page) -> int:
    """On a huge page of tiny tiles most of the time goes on compression. Level 1 halves that, for
    a file up to twice as large. Broad flat areas it would make seven times as large."""
    dense = any(board.cell <= _TINY_CELL and not board.arrangement.mixed for board in page.boards)
    return 1 if dense and page.width * page.height >= _HUGE_PIXELS else COMPRESSION


def _pack_bands(raster: Raster, level: int) -> Iterator[_Packed]:
    """In order, with only a few in flight. NumPy and zlib-ng let other threads run."""
    pack = partial(_pack, raster, level)
    if raster.width * raster.height < _THREADED_PIXELS:
        yield from map(pack, raster.bands)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(raster.bands), _IN_FLIGHT):
            yield from pool.map(pack, raster.bands[start : start + _IN_FLIGHT])


def _pack(raster: Raster, level: int, top: int) -> _Packed:
    rows = filter_rows(raster.band(top), raster.transparent)
    deflate = zlib_ng.compressobj(level, wbits=-15)
    return rows, deflate.compress(rows.data) + deflate.flush(zlib_ng.Z_SYNC_FLUSH)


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
