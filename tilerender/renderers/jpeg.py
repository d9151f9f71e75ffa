"""JPEG, through Pillow. Where its loss would make two neighbours equal, those pixels are shifted.

With full colour resolution each block of 8 x 8 pixels is coded alone. So only the rows of blocks
that have changed need to be tried again.
"""

import io
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageCms
from PIL.JpegImagePlugin import JpegImageFile

from ..base.errors import InputError
from ..draw.scene import Page, Scene
from ..tiling.tiles import Array
from .raster.neighbours import (
    SAFE_GAP,
    find_probes,
    has_close_colours,
    keep_blends_apart,
    keep_colours_apart,
)
from .raster.page import Raster, add_matte, raster_traits

# Each is a quality, and a gap in CIE76 to which neighbours that are closer are first moved apart.
_ATTEMPTS = ((92, SAFE_GAP), (100, SAFE_GAP), (100, 4))
_PROFILE_DATE = slice(24, 36)

_BLOCK = 8
_PASSES, _ROUNDS = 4, 16
_MOST_FAULTS = 0.01  # With a larger share of equal pairs, shifts would only add noise.


@raster_traits(media_type="image/jpeg", max_pixels=2**28, max_side=65_500)
def write_jpeg(scene: Scene, stream: BinaryIO) -> None:
    pages = keep_blends_apart([add_matte(scene.pages[0], scene.matte)])
    tags = {"dpi": (scene.dpi,) * 2, "icc_profile": _make_profile(), "comment": scene.description}
    for quality, gap in _ATTEMPTS:
        (page,) = keep_colours_apart(pages, gap)
        image = Raster(page).image()
        if not any(map(has_close_colours, page.boards)) or _mend(page, image, quality):
            stream.write(_encode(image, quality, **tags).getbuffer())
            return
    raise InputError(
        "JPEG's loss would give some neighbouring tiles the same colour; "
        "raise --cell, use colours further apart, or write png"
    )


def _make_profile() -> bytes:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    # The profile holds the time, so it is set to 2000-01-01 for the same bytes on every run.
    profile[_PROFILE_DATE] = bytes([7, 208, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0])
    return bytes(profile)


def _encode(image: Image.Image, quality: int, **tags: Any) -> io.BytesIO:
    """Given a real file, Pillow writes to it directly, and overlooks a short write on a full disk.
    The colour keeps its resolution, since halving that would smear small tiles."""
    image.save(encoded := io.BytesIO(), "JPEG", quality=quality, subsampling=0, **tags)
    encoded.seek(0)
    return encoded


def _mend(page: Page, image: Image.Image, quality: int) -> bool:
    """Changes the page's image in place, and returns whether all neighbours will now differ."""
    picture, seen = np.array(image), _try_coding(image, quality).copy()
    for _ in range(_PASSES):
        strips = find_probes(page, picture.reshape(-1, 3), only_close=True)
        shifts = [_shift_pixels(picture, seen, pairs, quality) for pairs in strips]
        if None in shifts:
            return False
        # A shift at the edge of one strip may spoil the last, so several are checked again.
        if len(shifts) == 1 or not any(shifts):
            image.frombytes(picture.data)
            return True
    return False


def _shift_pixels(picture: Array, seen: Array, pairs: Array, quality: int) -> int | None:
    """Returns the number of rounds after which no pair is equal, or None if some still are.

    `seen` is the picture as it comes out of a JPEG, and is kept so.
    """
    width, pixels = seen.shape[1], picture.reshape(-1, 3)
    for turn in range(_ROUNDS):
        if not len(faults := pairs[np.equal(*seen.take(pairs).T)]):
            return turn
        if len(faults) > 100 + _MOST_FAULTS * len(pairs):
            break
        # One end of each pair moves away from the other, with its like in the same block.
        moving, staying = faults.T if turn % 2 else faults.T[::-1]
        own, (rows, cols) = pixels[moving], map(_list_block, np.divmod(moving, width), seen.shape)
        blocks = rows[:, :, None] * width + cols[:, None]
        step = np.sign(own.astype(np.int16) - pixels[staying]) * (1 + turn // 4)
        like = np.nonzero((pixels[blocks] == own[:, None, None]).all(axis=3))
        pixels[blocks[like]] = (own + step).clip(0, 255)[like[0]]
        stale = np.unique(rows)
        seen[stale] = _try_coding(Image.fromarray(picture[stale]), quality)
    return None


def _list_block(places: Array, side: int) -> Array:
    """Returns all the rows, or columns, of the block in which each lies."""
    return np.asarray(np.minimum(places[:, None] // _BLOCK * _BLOCK + np.arange(_BLOCK), side - 1))


def _try_coding(image: Image.Image, quality: int) -> Array:
    """Returns it as it comes out of a JPEG, with each pixel in 32 bits."""
    decoded = JpegImageFile(_encode(image, quality))  # `Image.open` refuses a huge one.
    return np.frombuffer(decoded.tobytes("raw", "RGBX"), np.uint32).reshape(image.height, -1)
