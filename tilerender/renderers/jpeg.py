"""JPEG, through Pillow. Where its loss would make two neighbours equal, those pixels are shifted.

With full colour resolution each block of 8 x 8 pixels is coded alone. So only the blocks that
hold a probe need to be tried, and only those that changed need to be tried again.
"""

import io
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageCms

from ..base.errors import InputError
from ..draw.scene import Page, Scene
from ..tiling.tiles import Array
from .raster.neighbours import (
    SAFE_GAP,
    find_probes,
    has_close_colours,
    repaint,
    separate_colours,
    tint_greys,
)
from .raster.page import Raster, add_matte
from .registry import Traits

# Each is a quality, and a gap in CIE76 to which neighbours that are closer are first moved apart.
_ATTEMPTS = ((92, SAFE_GAP), (100, SAFE_GAP), (100, 4))
_PROFILE_DATE = slice(24, 36)

_BLOCK = 8
_AT_ONCE = 8000  # A column of this many blocks is within JPEG's limit on a side.
_PASSES, _ROUNDS = 4, 16
_MOST_FAULTS = 0.01  # With a larger share of equal pairs, shifts would only add noise.


@Traits(
    media_type="image/jpeg",
    sizes=True,
    bitmaps=True,
    max_cells=2**30,
    max_pixels=2**28,
    max_side=65_500,
)
def write_jpeg(scene: Scene, stream: BinaryIO) -> None:
    page = scene.pages[0] if scene.pages[0].background else add_matte(scene.pages[0], scene.matte)
    page = tint_greys(page)
    for quality, gap in _ATTEMPTS:
        attempt = repaint(page, [separate_colours(board, gap) for board in page.boards])
        image = Raster(attempt).image()
        if not any(map(has_close_colours, page.boards)) or mend(attempt, image, quality):
            stream.write(_encode(image, scene, quality).getbuffer())
            return
    raise InputError(
        "JPEG's loss would give some neighbouring tiles the same colour; "
        "raise --cell, use colours further apart, or write png"
    )


def _encode(image: Image.Image, scene: Scene, quality: int) -> io.BytesIO:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    # The profile holds the time, so it is set to 2000-01-01 for the same bytes on every run.
    profile[_PROFILE_DATE] = bytes([7, 208, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0])
    # Given a real file, Pillow writes to it directly, and overlooks a short write on a full disk.
    encoded = io.BytesIO()
    image.save(
        encoded,
        "JPEG",
        quality=quality,
        subsampling=0,  # Halving the colour's resolution would smear small tiles.
        dpi=(scene.dpi, scene.dpi),
        icc_profile=bytes(profile),
        comment=scene.description,
    )
    return encoded


def mend(page: Page, image: Image.Image, quality: int) -> bool:
    """Changes the page's image in place, and returns whether all neighbours will now differ."""
    picture = np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(-1, 3)
    for turn in range(_PASSES):
        strips = find_probes(page, picture, only_close=True)
        shifts = [_shift_pixels(picture, pairs, image, quality) for pairs in strips]
        if None in shifts:
            return False
        # A shift at the edge of one strip may spoil the last, so several are checked again.
        if len(shifts) == 1 or not any(shifts):
            if turn or any(shifts):
                image.frombytes(picture.data)
            return True
    return False


def _shift_pixels(picture: Array, pairs: Array, image: Image.Image, quality: int) -> int | None:
    """Returns the number of rounds after which no pair is equal, or None if some still are."""
    probes, ends = np.unique(pairs, return_inverse=True)
    y, x = np.divmod(probes, image.width)
    corners = probes - y % _BLOCK * image.width - x % _BLOCK
    blocks, block_of = np.unique(corners, return_inverse=True)
    place = y % _BLOCK * _BLOCK + x % _BLOCK
    decoded, stale = np.empty((len(blocks), _BLOCK**2), np.uint32), np.arange(len(blocks))
    for turn in range(_ROUNDS):
        for run in np.array_split(stale, 1 + len(stale) // _AT_ONCE) if len(stale) else ():
            decoded[run] = _try_coding(picture.take(_list_pixels(blocks[run], image), 0), quality)
        seen = decoded[block_of, place]
        faults = ends[seen[ends[:, 0]] == seen[ends[:, 1]]]
        if not len(faults):
            return turn
        if len(faults) > 100 + _MOST_FAULTS * len(pairs):
            break
        # One end of each pair moves away from the other, with its like in the same block.
        moving, staying = faults.T if turn % 2 else faults.T[::-1]
        own, pixels = picture[probes[moving]], _list_pixels(corners[moving], image)
        step = np.sign(own.astype(np.int16) - picture[probes[staying]]) * (1 + turn // 4)
        fault, like = np.nonzero((picture[pixels] == own[:, None]).all(axis=2))
        picture[pixels[fault, like]] = (own + step).clip(0, 255)[fault]
        stale = np.unique(block_of[moving])
    return None


def _list_pixels(corners: Array, image: Image.Image) -> Array:
    """Returns each block's pixels. Past the image's edge, JPEG repeats the last row or column."""
    top, left = np.divmod(corners[:, None], image.width)
    rows = np.minimum(top + np.arange(_BLOCK), image.height - 1)
    cols = np.minimum(left + np.arange(_BLOCK), image.width - 1)
    pixels: Array = (rows[:, :, None] * image.width + cols[:, None]).reshape(len(corners), -1)
    return pixels


def _try_coding(blocks: Array, quality: int) -> Array:
    """Returns the blocks as they come out of a JPEG, with each pixel in 32 bits."""
    column, encoded = Image.fromarray(blocks.reshape(-1, _BLOCK, 3)), io.BytesIO()
    column.save(encoded, "JPEG", quality=quality, subsampling=0)
    data = Image.open(encoded).tobytes("raw", "RGBX")
    return np.frombuffer(data, np.uint32).reshape(len(blocks), -1)
