"""Brings frames down to GIF's 256 colours and one level of opacity, and keeps neighbours apart."""

import numpy as np
from PIL import Image

from ...model.adjacency import distinct_pairs
from ...model.errors import InputError
from ...model.tiles import Array
from ...paint.rule import measure_gaps, separate_within
from ...scene.board import Board
from ...styling.colours import Colour, channels
from .frames import Frame
from .neighbours import has_close_colours
from .pixels import TrueColour, list_colours, nearest
from .probes import find_probes

_COLOURS = 255  # Index 0 is transparent.
_FEW_FILLS = 12  # So few leave the palette room for their blends.
_ANY_GAP = 1e-3  # In CIE76, any two different colours are further apart than this.


class Screen:
    """What a viewer shows. A frame's tiles must also differ from those that earlier frames left."""

    def __init__(self, width: int, height: int, matte: Colour, pixels: TrueColour) -> None:
        self._matte = np.array(channels(matte), np.uint8)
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
        pixels = frame.pixels.decode(frame.whole[frame.part])
        codes, rows, counts = list_colours(pixels)
        rgb, is_opaque = self._lay_on_matte(codes[:, None].view(np.uint8))
        if len(codes) <= _COLOURS and is_opaque.all():
            palette, indices = rgb, np.arange(len(rgb))
        else:
            fills = np.vstack([self._colours[:0], *(board.rgb for board in frame.page.boards)])
            order = np.lexsort((-counts, ~np.isin(codes, _pack(fills)), ~is_opaque))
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
        picture = frame.pixels.decode(frame.whole).reshape(-1, 1).view(np.uint8)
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


def _pack(rgb: Array) -> Array:
    """Returns each colour as an opaque pixel of 32 bits."""
    return np.hstack([rgb, np.full((len(rgb), 1), 255, np.uint8)]).view(np.uint32)[:, 0]
