"""What is to be solved: the board, its hole and its sizes, checked before any solving."""

from dataclasses import dataclass
from typing import Any

from ..model.arrangement import Arrangement
from ..model.errors import InputError, located
from ..model.pull import Pull
from ..model.tiles import Tiles
from ..model.vocabulary import PLACES, SIZES, choice
from ..model.window import Cell, Window
from ..solvers.feasibility import random_hole, require_tileable, tileable
from ..solvers.golomb import golomb, is_golomb_size
from . import values

_OFF_CENTRE = 0.365, 0.665  # A focus looks best here, and on no line between large Ls.


@dataclass(frozen=True)
class Plan:
    board: Window
    hole: Cell | None
    seed: int
    sizes: str
    tiles: int | None
    pull: Pull

    @classmethod
    def of(cls, size: Any, hole: Any, seed: Any, sizes: Any, tiles: Any, toward: Any) -> "Plan":
        """From values as typed. Raises NoTilingError unless it is certain that a tiling exists."""
        board, seed = Window(0, 0, *values.size(size)), values.integer(seed)
        sizes = choice("sizes", SIZES)(sizes or "one")
        if tiles is not None and sizes == "one":
            raise InputError("tiles sets the density of mixed sizes; add --sizes focus, say")
        if toward is not None and sizes not in ("focus", "fade"):
            raise InputError("toward says where tiles are smallest; add --sizes focus or fade")
        with located("tiles"):
            tiles = None if tiles is None else values.tile_count(tiles)
        with located("toward"):
            toward = {"fade": "top"}.get(sizes, "hole") if toward is None else values.place(toward)
            pull = None if toward == "hole" else _pull(board, toward)
        off_centre = _pull(board, _OFF_CENTRE)
        # Small Ls always nest round the hole, so by default it lies where tiles are small anyway.
        spot = pull or (off_centre if sizes == "focus" else Pull(0, 0))
        missing = _hole(board, hole, seed, (spot.row or 0, spot.col or 0))
        pull = pull or (Pull(*missing) if missing else off_centre)
        return cls(board, missing, seed, sizes, tiles, pull)

    @property
    def depth(self) -> int | None:
        """That of the recursion, if the tiling will have one."""
        golombs = self.hole and is_golomb_size(self.board.rows, self.board.cols)
        return self.board.rows.bit_length() - 1 if golombs and self.sizes == "one" else None

    @property
    def holes(self) -> tuple[Cell, ...]:
        return (self.hole,) if self.hole else ()

    def coarse(self) -> Tiles:
        """The largest Ls, from which mixed sizes are split."""
        *_, rows, cols = self.board
        if self.hole and is_golomb_size(rows, cols):
            return golomb(rows, self.hole).coarsest()
        from ..solvers.rectangles import coarse_rectangle

        return coarse_rectangle(rows, cols, self.hole, self.seed)

    def solved(self, order: str) -> Arrangement:
        if self.hole and self.depth is not None:
            return golomb(self.board.rows, self.hole, order)
        from ..solvers.rectangles import tile_rectangle
        from ..solvers.sizes import Layout

        if self.sizes == "one":
            return tile_rectangle(self.board.rows, self.board.cols, self.hole, self.seed)
        if self.sizes == "detail":
            raise InputError("sizes 'detail' follow a picture; give one to render with --image")
        layout = Layout(self.sizes, self.board, self.pull, self.seed)
        return layout.applied(self.coarse(), self.holes, self.tiles)


def _hole(board: Window, given: Any, seed: int, default: Cell) -> Cell | None:
    *_, rows, cols = board
    default = default if tileable(rows, cols, default) else (0, 0)
    wanted = values.hole(given) if given is not None else default if board.area % 3 else "none"
    if isinstance(wanted, str):
        hole = random_hole(rows, cols, seed) if wanted == "random" else None
    else:
        hole = _on_board(board, wanted, "the hole ")
    require_tileable(rows, cols, hole)
    return hole


def _pull(board: Window, toward: Any) -> Pull:
    """From a place's name, from shares of the height and the width, or from a cell."""
    if isinstance(toward, tuple) and isinstance(toward[0], int):
        return Pull(*_on_board(board, toward, ""))
    sides = zip(PLACES.get(toward, toward), board[2:], strict=True)
    return Pull(*(None if share is None else min(int(share * n), n - 1) for share, n in sides))


def _on_board(board: Window, cell: Cell, what: str) -> Cell:
    if not board.holds(*cell):
        raise InputError(
            f"{what}{cell[0]},{cell[1]} is outside the {board.rows} x {board.cols} board; "
            f"rows run from 0 to {board.rows - 1} and columns from 0 to {board.cols - 1}"
        )
    return cell
