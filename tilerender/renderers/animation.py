"""GIF, APNG and WebP: a frame for each page, with only two in memory at a time."""

import struct
from itertools import count
from typing import BinaryIO

from PIL import GifImagePlugin, Image
from zlib_ng import zlib_ng

from ..model.progress import track
from ..scene.page import Page, Scene
from .png_chunks import COMPRESSION, filter_rows, write_chunk, write_header
from .raster.frames import draw_frames
from .raster.neighbours import keep_blends_apart
from .raster.page import Raster, pixel_format_for
from .raster.pixels import TrueColour
from .raster.reduction import Screen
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
    (pages, pixels), clear = _choose_pixels(scene), scene.pages[0].background is None
    screen = Screen(*pages[0].pixels, scene.matte, pixels)
    flags = 0xF7 if screen.shared else 0x70  # Whether 256 colours for all frames follow.
    stream.write(b"GIF89a" + struct.pack("<2H3B", *pages[0].pixels, flags, 0, 0) + screen.shared)
    if len(pages) > 1:
        stream.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")  # Loop for ever.
    options = {"disposal": 2, "transparency": 0} if clear else {"disposal": 1}
    # A transparent frame must be whole and then cleared, or its caption shows through the next.
    frames = draw_frames(track(pages, len(pages)), pixels, cropped=not clear)
    for number, (frame, duration) in enumerate(zip(frames, _durations(scene), strict=True), 1):
        image = screen.reduce(frame, is_last=number == len(pages))
        offset = frame.part[1].start, frame.part[0].start
        nearest = (duration + 5) // 10 * 10  # GIF counts hundredths, and Pillow rounds down.
        parts = GifImagePlugin.getdata(
            image, offset, include_color_table=not screen.shared, duration=nearest, **options
        )
        stream.write(b"".join(parts))
    stream.write(b";")


@_traits("image/apng")
def write_apng(scene: Scene, stream: BinaryIO) -> None:
    (pages, pixels), sequence = _choose_pixels(scene), count()
    write_header(stream, scene, pixels)
    write_chunk(stream, b"acTL", struct.pack(">2I", len(pages), 0))
    frames = draw_frames(track(pages, len(pages)), pixels, cropped=True)
    for frame, duration in zip(frames, _durations(scene), strict=True):
        number, changed = next(sequence), frame.whole[frame.part]
        box = *changed.shape[::-1], frame.part[1].start, frame.part[0].start
        write_chunk(stream, b"fcTL", struct.pack(">5I2H2B", number, *box, duration, 1000, 0, 0))
        data = zlib_ng.compress(filter_rows(changed, not frame.page.background).data, COMPRESSION)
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


def _choose_pixels(scene: Scene) -> tuple[list[Page], TrueColour]:
    """Returns the pages to draw, and one format for them all, as APNG has only one palette."""
    pages = keep_blends_apart(scene.pages)
    return pages, pixel_format_for(pages)
