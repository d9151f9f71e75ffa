"""GIF, APNG and WebP: a frame for each page, with only two in memory at a time."""

import struct
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image
from zlib_ng import zlib_ng

from ..model.progress import track
from ..scene.page import Scene
from .png_chunks import COMPRESSION, filter_rows, write_chunk, write_header
from .raster.neighbours import keep_blends_apart
from .raster.page import Raster, pixel_format_for
from .raster.reduction import Frame, Screen
from .registry import Traits

_LAST_FRAME_MS = 2500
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
    clear = scene.pages[0].background is None
    stream.write(b"GIF89a" + struct.pack("<2H3B", *scene.pages[0].pixels, 0x70, 0, 0))
    if len(scene.pages) > 1:
        stream.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")  # Loop for ever.
    screen = Screen(*scene.pages[0].pixels, scene.matte)
    # A transparent frame must be whole and then cleared, or its caption shows through the next.
    frames = _draw_frames(scene, cropped=not clear)
    for number, (frame, duration) in enumerate(zip(frames, _durations(scene), strict=True), 1):
        image = screen.reduce(frame, is_last=number == len(scene.pages))
        options = {"disposal": 2, "transparency": 0} if clear else {"disposal": 1}
        offset = frame.part[1].start, frame.part[0].start
        nearest = (duration + 5) // 10 * 10  # GIF counts hundredths, and Pillow rounds down.
        parts = GifImagePlugin.getdata(
            image, offset, include_color_table=True, duration=nearest, **options
        )
        stream.write(b"".join(parts))
    stream.write(b";")


@_traits("image/apng")
def write_apng(scene: Scene, stream: BinaryIO) -> None:
    sequence = count()
    for frame, duration in zip(_draw_frames(scene), _durations(scene), strict=True):
        if not (number := next(sequence)):
            write_header(stream, scene, frame.raster)
            write_chunk(stream, b"acTL", struct.pack(">2I", len(scene.pages), 0))
        pixels = frame.whole[frame.part]
        box = *pixels.shape[::-1], frame.part[1].start, frame.part[0].start
        write_chunk(stream, b"fcTL", struct.pack(">5I2H2B", number, *box, duration, 1000, 0, 0))
        data = zlib_ng.compress(filter_rows(pixels, frame.raster.transparent).data, COMPRESSION)
        if number:
            write_chunk(stream, b"fdAT", struct.pack(">I", next(sequence)) + data)
        else:
            write_chunk(stream, b"IDAT", data)
    write_chunk(stream, b"IEND", b"")


@_traits("image/webp")
def write_webp(scene: Scene, stream: BinaryIO) -> None:
    images = (
        Raster(page).image() for page in track(keep_blends_apart(scene.pages), len(scene.pages))
    )
    first = next(images)
    if len(scene.pages) == 1:
        return first.save(stream, "WEBP", lossless=True, method=2)
    # Pillow makes a list of the images it is given, but goes through one image's frames in turn.
    rest: Image.Image = first.copy()
    vars(rest).update(n_frames=len(scene.pages) - 1, seek=lambda _: rest.paste(next(images)))
    timing = {"duration": _durations(scene), "loop": 0}
    first.save(
        stream, "WEBP", save_all=True, append_images=[rest], lossless=True, method=2, **timing
    )


def _durations(scene: Scene) -> list[int]:
    return [scene.frame_ms] * (len(scene.pages) - 1) + [max(scene.frame_ms, _LAST_FRAME_MS)]


def _draw_frames(scene: Scene, cropped: bool = True) -> Iterator[Frame]:
    pages = keep_blends_apart(scene.pages)
    pixels, last = pixel_format_for(pages), None  # APNG has one palette for all frames.
    for page in track(pages, len(pages)):
        raster = Raster(page, pixels)
        whole = raster.array()
        rows, cols = [0, raster.height - 1], [0, raster.width - 1]
        if last is not None and cropped:
            changed = whole != last
            rows, cols = (np.flatnonzero(changed.any(axis=axis)).tolist() or [0] for axis in (1, 0))
        yield Frame(page, raster, whole, np.s_[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1])
        last = whole
