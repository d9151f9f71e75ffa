"""Foresees where JPEG's error would make two neighbours equal, and shifts those pixels a little.

With full colour resolution each block of 8 x 8 pixels is coded alone. So only the blocks that
hold a probe need to be tried, and only those that changed need to be tried again.
"""

import io

import numpy as np
from PIL import Image

from ...model.tiles import Array
from ...scene.page import Page
from .probes import find_probes

_BLOCK = 8
_AT_ONCE = 8000  # A column of this many blocks is within JPEG's limit on a side.
_PASSES, _ROUNDS = 4, 16
_MOST_FAULTS = 0.01  # With a larger share of equal pairs, shifts would only add noise.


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
    probes, ends = _number_pixels(pairs)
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


def _number_pixels(pairs: Array) -> tuple[Array, Array]:
    """Does what `np.unique` does with `return_inverse`, but without the cost of sorting."""
    first = pairs.min()
    is_probe = np.zeros(pairs.max() - first + 1, bool)
    is_probe[pairs - first] = True
    probes = first + np.flatnonzero(is_probe)
    return probes, probes.searchsorted(pairs)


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
