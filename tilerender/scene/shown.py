"""What lies on a board, for the formats that treat Ls and other pieces alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.tiles import Array, Tiles
from .board import Board

if TYPE_CHECKING:
    from ..model.pieces import Pieces


def list_shown(board: Board) -> tuple[Tiles | Pieces, Array]:
    """Returns the Ls or the other pieces, and their indices in the board's `fills`."""
    if not board.arrangement.has_other_pieces:
        return board.tiles()
    from .pieces import list_laid

    return list_laid(board)
