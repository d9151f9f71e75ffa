"""A board on a page: which outline, in which colour, stands where."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..colours.paint import Colouring
from ..colours.values import Colour
from ..geometry.paths import Box
from ..tiling.arrangement import Arrangement, FocalPoint
from ..tiling.tiles import ELBOW, Array, Tiles
from ..tiling.tiling import Tiling
from ..tiling.window import Cell, Window
from .items import Role
from .outlines import Outline, Stamp, TileSet

if TYPE_CHECKING:
    from ..tiling.pieces import Pieces
    from ..tiling.region import Contour


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """Which of a board's tiles are left out, and which fade."""

    above_level: int = 0
    first: int | None = None  # Only this many, in placement order.
    faded: int = 0  # What is added to a faded tile's index in the colours.
    picked: tuple[Cell, ...] = ()  # The elbows of the only tiles that do not fade.
    haloed: tuple[Cell, ...] = ()  # Or else: the tiles fade within `radius` of these.
    radius: float = 0.0
    absent: Array | None = None  # By position, it is true for tiles that are no part of the board.

    def apply(self, colouring: Colouring, tiles: Any) -> tuple[Any, Array]:
        """Returns those of the `Tiles` or `Pieces` that are shown, and their rows of colour."""
        arrangement = colouring.arrangement
        if self.first is not None:
            tiles = tiles[arrangement.positions(tiles) < self.first]
        elif self.above_level:
            tiles = tiles[tiles.level > self.above_level]
        if self.absent is not None:
            tiles = tiles[~self.absent[arrangement.positions(tiles)]]
        rows = colouring.rule(tiles)
        if self.faded:
            elbows = arrangement.whole.wrap(*tiles.square(ELBOW))
            fading = ~_among(elbows, self.picked) if self.picked else self._near(tiles)
            rows = rows + np.where(fading, self.faded, 0)
        return tiles, rows

    def _near(self, tiles: Tiles) -> Array:
        near = np.zeros(len(tiles), bool)
        for hole in self.haloed:
            near |= FocalPoint(*hole).to_nearest(tiles) + tiles.scale / 2 <= self.radius
        return near


def _among(cells: tuple[Array, Array], chosen: tuple[Cell, ...]) -> Array:
    """A mask of the cells that are chosen. Only those in a chosen row and column are looked up."""
    (rows, cols), wanted = cells, set(chosen)
    mask = np.isin(rows, [row for row, _ in chosen]) & np.isin(cols, [col for _, col in chosen])
    candidates = zip(rows[mask].tolist(), cols[mask].tolist(), strict=True)
    mask[mask] = [cell in wanted for cell in candidates]
    return mask


class Placements(NamedTuple):
    """Parallel arrays: the top left of each box, and its index in `outlines` and in `rgb`."""

    row: Array
    col: Array
    outline: Array
    paint: Array

    def where(self, which: Array) -> Placements:
        return Placements(*(column[which] for column in self))


class Stamped(NamedTuple):
    """Parallel arrays: the top left of each box, and its index in `Board.stamps`."""

    row: Array
    col: Array
    stamp: Array


@dataclass(frozen=True, eq=False)
class Board:
    """A window of a painted tiling, clipped to its box.

    It holds a rule and not a list, so that a billion cells can be drawn a part at a time.
    """

    colouring: Colouring
    window: Window
    tile_set: TileSet
    ground: Colour | None  # Behind the tiles. None lets what lies beneath show.
    seamless: bool  # The tiles abut, so a renderer must keep the ground from leaking through.
    selection: Selection
    partial: bool = False  # Some cells may be uncovered.
    lettering: Colouring | None = None  # For text, where there are more colours than letters.
    # Of a board that is pulled apart: which this is, and the cells that others have.
    part: int = 0
    vacant: tuple[Cell, ...] = ()
    x: float = 0.0
    y: float = 0.0
    cell: float = 1.0
    contour: Contour | None = None  # The tiles that it crosses are left out, and drawn as shapes.
    role: Role = "tile"

    @property
    def arrangement(self) -> Arrangement:
        return self.colouring.arrangement

    @property
    def tiling(self) -> Tiling:
        return Tiling(self.arrangement)

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.window.cols * self.cell, self.window.rows * self.cell)

    @property
    def cropped(self) -> bool:
        return self.window != self.arrangement.whole or self.arrangement.repeats

    @property
    def shaped(self) -> bool:
        """Whether some of its box may not belong to it."""
        return bool(self.vacant or self.arrangement.region) or self.selection.absent is not None

    @property
    def rgb(self) -> Array:
        return self.tile_set.rgb

    @property
    def fills(self) -> tuple[Colour, ...]:
        return self.tile_set.fills

    @property
    def outlines(self) -> tuple[Outline, ...]:
        return self.tile_set.outlines

    @property
    def stamps(self) -> tuple[Stamp, ...]:
        """Every outline in every colour: simpler for a plug-in than the two apart, and slower."""
        return self.tile_set.stamps

    def placed(self, scale: float, x: float, y: float) -> Board:
        return replace(self, x=self.x * scale + x, y=self.y * scale + y, cell=self.cell * scale)

    def box_of(self, row: int, col: int, rows: int = 1, cols: int = 1) -> Box:
        """Returns where a cell lies on the page, or a block of cells that starts there."""
        cells = Box(col - self.window.col, row - self.window.row, cols, rows)
        return cells.placed(self.cell, self.x, self.y)

    def locate(self, tiles: Tiles | Pieces, within: Box) -> Array:
        """Returns where their `squares` lie on the page, cut to the window and to a box. The axes
        are start or end, x or y, and the square."""
        (tops, lefts, sides), (row, col, rows, cols) = tiles.squares(), self.window
        starts = np.array([lefts - col, tops - row])
        cells = np.clip([starts, starts + sides], 0, [[cols], [rows]])
        x, y, width, height = within
        placed = cells * float(self.cell) + [[self.x], [self.y]]
        return np.asarray(placed.clip([[x], [y]], [[x + width], [y + height]]))

    def laid(self) -> tuple[Tiles | Pieces, Array]:
        """Like `tiles`, but on a board of other pieces it returns those."""
        return self._select(self.arrangement.laid_within(self.window))

    def tiles(self, part: Window | None = None) -> tuple[Tiles, Array]:
        """Returns the tiles shown in the window, or in a part of it, and their indices in
        `fills`."""
        return self._select(self.arrangement.within(self.arrangement.clip(part or self.window)))

    def _select(self, laid: Any) -> tuple[Any, Array]:
        for cell in self.vacant if isinstance(laid, Tiles) else ():
            laid = laid[~laid.touching(Window(*cell, 1, 1))]
        return self.selection.apply(self.colouring, laid)

    def seen_on(self, paper: Box) -> Box:
        """Returns the part of the window that is on the paper, in cells from its top left."""
        x, y, width, height = paper.placed(1, -self.x, -self.y).placed(1 / self.cell, 0, 0)
        # Pixels are rounded, so less than one over the edge is not worth a cut.
        slack = 1 / self.cell
        left, top = (start if start > slack else 0 for start in (x, y))
        right, bottom = (
            end if end < side - slack else side
            for end, side in ((x + width, self.window.cols), (y + height, self.window.rows))
        )
        return Box(left, top, right - left, bottom - top)

    def inside(self, part: Window) -> Array:
        """Returns a mask of the cells that belong to the board: not beyond its edge or its
        region's."""
        mask, seen = np.zeros(part.shape, bool), self.arrangement.clip(part)
        row, col, rows, cols = seen
        region = self.arrangement.region
        known = region.covered_cells()[row : row + rows, col : col + cols] if region else True
        if (absent := self.selection.absent) is not None:
            tiles = self.arrangement.within(seen)
            known = known & ~tiles.on_grid(absent[self.arrangement.positions(tiles)], seen, False)
        mask[row - part.row :, col - part.col :][:rows, :cols] = known
        return mask & ~mask_cells(self.vacant, part)

    def uncovered(self, part: Window | None = None, tiles: Tiles | Pieces | None = None) -> Array:
        """Returns a mask of the cells that await a tile. `tiles` are the part's, if they are at
        hand."""
        part = part or self.window
        tiles = self.tiles(part)[0] if tiles is None else tiles
        bare = tiles.on_grid(np.zeros(len(tiles), bool), part, True) & self.inside(part)
        return bare & ~mask_cells(self.arrangement.holes, part)

    def placements(self, part: Window | None = None) -> Placements:
        """Returns where the tiles stand, in cells from the top left of the window or the part."""
        part = part or self.window
        tiles, paint = self.tiles(part)
        shown = tiles if tiles.unit else _with_stand_ins(tiles, self.window)
        kind = np.int32 if part.longer_side < 2**28 and tiles.unit else np.int64
        row, col = (shown.row - part.row).astype(kind), (shown.col - part.col).astype(kind)
        placed = Placements(row, col, self.tile_set.outline_of(shown, paint), paint)
        if not self.partial or self.arrangement.mixed:
            return placed
        blank = self.uncovered(part, tiles)
        none = np.zeros(blank.sum(), np.int32)
        rest = *np.nonzero(blank), none + len(self.outlines) - 1, none
        return Placements(*map(np.concatenate, zip(placed, rest, strict=True)))

    def stamped(self, part: Window | None = None) -> Stamped:
        """Like `placements`, for `stamps`."""
        row, col, outline, paint = self.placements(part)
        scales, colours = len(self.tile_set.scales), len(self.rgb)
        stamp = (outline.astype(np.int32) // 4 % scales * colours + paint) * 4 + outline % 4
        stamp[outline == len(self.outlines) - 1] = 4 * scales * colours
        return Stamped(row, col, stamp)


def mask_cells(cells: tuple[Cell, ...], window: Window) -> Array:
    """Returns a grid of the window, which is true at these cells."""
    mask = np.zeros(window.shape, bool)
    for row, col in cells:
        if window.holds(row, col):
            mask[row - window.row, col - window.col] = True
    return mask


def largest_drawn_scale(window: Window) -> int:
    """A window shows at most one corner of a larger tile, which a tile of this scale can match."""
    return 2 << max(1, (window.longer_side - 1).bit_length())


def _with_stand_ins(tiles: Tiles, window: Window) -> Tiles:
    """Brings tiles that dwarf the window down to a size that floats and viewers can hold."""
    most = largest_drawn_scale(window)
    if most > 2**62 or not (giant := tiles.scales > most).any():
        return tiles

    def moved(start: Array, middle: int) -> Array:
        # Of the box's three lines, the nearest to the window keeps its place, or stays clear.
        line = np.clip((middle - start + tiles.scales // 2) // tiles.scales, 0, 2)
        offset = np.clip(start + line * tiles.scales - middle, -most // 2, most // 2)
        return np.where(giant, middle + offset - line * most, start)

    row, col = map(moved, (tiles.row, tiles.col), window.middle)
    return replace(tiles, row=row, col=col, scale=np.minimum(tiles.scales, most))
