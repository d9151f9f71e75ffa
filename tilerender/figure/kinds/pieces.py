"""Pieces of any shape that the user gives. They are read and laid on their board, never solved."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from ...base.errors import ConflictError, InputError, warn
from ...base.reuse import reusable
from ...base.vocabulary import LETTERS, count_of
from ...colours.rule import LEAST, keep_apart
from ...colours.sources import SCHEMES, SchemeColours
from ...colours.values import Colour, StrictPalette
from ...draw.drawing import View
from ...draw.look import Look
from ...draw.pieces import PieceDrawing
from ...draw.shapes import SHAPES
from ...readers.boards.polyominoes import read_polyominoes
from ...readers.regions import USUAL_TRACING, build_region
from ...renderers.registry import Output, Renderer
from ...tiling.arrangement import Arrangement
from ...tiling.pieces import PieceBoard, Pieces, Polyomino, require_small_board, split_into_parts
from ...tiling.region import Region
from ...tiling.tiles import Array, Tiles
from ...tiling.window import Cell, Window
from ..options import values
from ..options.table import Options
from ..rules import Rule
from .base import Kind, Request, describe_view, name_shape

_SHAPES = "solid", "glass", "glazed"  # The others are built on the geometry of an L.
_SQUARE = (0, 0), (2, 0), (2, 2), (0, 2)
_POLYOMINOES = {2: "domino", 3: "triomino", 4: "tetromino", 5: "pentomino", 6: "hexomino"}


def _take_only(name: str, *allowed: str) -> Rule:
    message = f"{name}: pieces of any shape take only {', '.join(allowed)}"
    return Rule(name, message, unless=" ".join(f"{name}={value}" for value in allowed))


@dataclass(frozen=True, eq=False, repr=False)
class GivenPieces(Kind):
    rules = (
        Rule(  # These lay Ls, or follow Golomb's recursion.
            "order sizes tiles toward solution word invert trim shuffle surround supertiles halo "
            "image quadrants explode step steps edge repeat",
            "{} is only for L-shaped tiles; leave it out",
        ),
        Rule("fills", "fills is only for L-shaped tiles; give other pieces a palette"),
        _take_only("colouring", "spread", "minimal"),
        _take_only("shape", *_SHAPES),
        _take_only("animate", "tile"),
    )
    drawing = PieceDrawing

    options: Options

    @classmethod
    def adapt_colours(cls, colours: SchemeColours, beside: tuple[Colour, ...]) -> SchemeColours:
        palette = colours.palette[: len(LETTERS)]  # Then text and GIF can tell them all apart.
        scheme = SCHEMES.find("spread") if colours.theme else colours.scheme
        return replace(colours.with_scheme(scheme), palette=StrictPalette(palette))

    @classmethod
    def from_options(cls, options: Options, request: Request) -> Kind:
        """The first argument is the pieces, or beside an input file the size of their board."""
        if not options.input and (options.size is None or _is_size(options.size)):
            raise ConflictError(
                "other pieces are drawn and not solved; give them with --input FILE"
            )
        if options.hole != "none" and not isinstance(options.hole, tuple | None):
            raise InputError("hole: among other pieces, give ROW,COL")
        return cls(options)

    def solve(self) -> Arrangement:
        board, options = self.options.input or self.options.size, self.options
        if not isinstance(board, PieceBoard):
            has_size = options.input and options.size is not None
            sides = values.size(options.size) if has_size else None
            holes: Any = () if options.hole == "none" else options.hole
            board = _lay_pieces(board, options.board, options.empty, sides, options.region, holes)
        return board.without_tiles() if options.blank else board

    def shown_as(self, arrangement: Arrangement) -> type[Kind]:
        return Kind if self.options.blank else GivenPieces

    def adapt_request(self, request: Request) -> Request:
        """Beside a fault the sound pieces fade, as they do beside a chosen one."""
        if not isinstance(board := self.options.size, PieceBoard):
            return request
        cells = *board.flaws.wrong, *board.flaws.uncovered, *board.flaws.contested
        spotlit = (self.find_tile(board, c) if board.owners[c] >= 0 else c for c in cells)
        return request._replace(view=replace(request.view, highlight=tuple(spotlit)))

    @classmethod
    def find_squares(cls, arrangement: Arrangement, chosen: int | Cell | str) -> list[Window]:
        """A number is a piece's label if some piece bears it, and otherwise its place in order."""
        assert isinstance(arrangement, PieceBoard)
        pieces = arrangement.pieces.each
        if isinstance(chosen, tuple):
            if not arrangement.whole.holds(*chosen) or arrangement.owners[chosen] < 0:
                raise InputError(f"no piece covers the cell {chosen[0]},{chosen[1]}")
            piece = pieces[int(arrangement.owners[chosen])]
        else:
            numbered = {str(number): piece for number, piece in enumerate(pieces, 1)}
            named = numbered | {piece.label: piece for piece in reversed(pieces)}
            if str(chosen) not in named:
                raise InputError(f"no piece {chosen} among {len(pieces)}")
            piece = named[str(chosen)]
        return [Window(*cell, 1, 1) for cell in piece.cells]

    @classmethod
    def require_format(cls, renderer: Renderer, output: Output) -> None:
        """A plug-in for text or data would list the board's Ls, and find none."""
        if output not in ("picture", "cuts") and not (output == "text" and renderer.is_built_in):
            raise InputError(
                f"{renderer.name} holds only L-shaped triominoes; write other pieces as a picture, "
                "as text or as a cut file"
            )

    @classmethod
    def adapt_look(cls, look: Look, view: View, renderer: Renderer) -> Look:
        """JPEG checks the colour rule only on Ls, so colours that it could merge move apart."""
        paint = look.paint
        if renderer.traits.media_type == "image/jpeg":
            paint = replace(paint, rgb=keep_apart(paint.rgb, paint.pairs, 2 * LEAST))
        shape = look.shape if look.theme.shape in _SHAPES else SHAPES.find("solid")
        return replace(look, paint=paint, shape=shape, borders=(_SQUARE,))

    @classmethod
    def describe(cls, look: Look, view: View) -> str:
        board = look.arrangement
        assert isinstance(board, PieceBoard)
        sizes = set(board.pieces.scales.tolist())
        name = _POLYOMINOES.get(min(sizes), "polyomino") if len(sizes) == 1 else "polyomino"
        bare = board.area - len(board.holes) - int(board.pieces.scales.sum())
        left = f" and {count_of(bare, 'cell')} uncovered" if bare > 0 else ""
        pieces = count_of(board.count, name, plural="es") + left
        return f"{name_shape(board)} board with {pieces}{describe_view(board, view)}"


def _is_size(source: Any) -> bool:
    try:
        is_written = isinstance(source, str | tuple) and bool(values.size(source))
        return is_written or isinstance(source, Integral)
    except (InputError, TypeError):
        return False


@reusable
def _lay_pieces(
    source: Any,
    number: int | None,
    empty: str | None,
    sides: tuple[int, int] | None,
    region: Any,
    holes: tuple[Cell, ...] | None,
) -> PieceBoard:
    written, mask = read_polyominoes(source, number, empty, sides), None
    pieces, holes = written.pieces, written.holes if holes is None else holes
    if region is not None and str(region) != "auto":
        mask = build_region(region, sides or written.sides, USUAL_TRACING, False).mask
        sides = mask.shape[0], mask.shape[1]
    if written.sides and sides not in (None, written.sides):
        raise InputError("the grid has its own size, {} x {}".format(*written.sides))
    if not (sides := sides or written.sides):
        pieces = _move_to_corner(pieces)
        cells = [*holes, *(cell for piece in pieces for cell in piece.cells)] or [(0, 0)]
        sides = max(row for row, _ in cells) + 1, max(col for _, col in cells) + 1
    require_small_board(*sides)
    mask = np.ones(sides, bool) if mask is None else mask.copy()
    for cell in written.outside:
        mask[cell] = False
    covered = _find_covered(pieces, holes, mask)
    mask = covered if isinstance(region, str) and region == "auto" else mask
    if not mask.any():
        raise InputError("the board has no cells")
    kept = None if mask.all() else Region(mask)
    whole, parts = Window(0, 0, *sides), Pieces(tuple(_split_loose_pieces(pieces)))
    return PieceBoard(whole, holes, Tiles.none(), region=kept, pieces=parts)


def _move_to_corner(pieces: list[Polyomino]) -> list[Polyomino]:
    """A list may hold negative cells, or count from 1 and cover all the rest."""
    cells = [cell for piece in pieces for cell in piece.cells] or [(0, 0)]
    (top, left), (bottom, right) = (map(end, zip(*cells, strict=True)) for end in (min, max))
    if (top, left) == (1, 1) and 4 * len(cells) > 3 * bottom * right:
        warn("the list seems to count from 1, so it is moved to 0; to keep it, give the size")
    else:
        top, left = min(top, 0), min(left, 0)
    return [p._replace(cells=tuple((r - top, c - left) for r, c in p.cells)) for p in pieces]


def _find_covered(pieces: list[Polyomino], holes: tuple[Cell, ...], mask: Array) -> Array:
    """Returns the cells with a piece or a hole, each of which must have only one."""
    whole, taken = Window(0, 0, *mask.shape), dict[Cell, str]()
    named = [("the hole", holes), *((f"piece {label}", cells) for cells, label in pieces)]
    covered = np.zeros_like(mask)
    for name, cells in named:
        for row, col in cells:
            if not (whole.holds(row, col) and mask[row, col]):
                raise InputError(f"{name} is outside the board, at {row},{col}")
            if covered[row, col]:
                raise InputError(f"{name} overlaps {taken[row, col]} at {row},{col}")
            taken[row, col], covered[row, col] = name, True
    return covered


def _split_loose_pieces(pieces: list[Polyomino]) -> list[Polyomino]:
    parts = []
    for cells, label in pieces:
        parts += (own := [Polyomino(part, label) for part in split_into_parts(cells)])
        if own[1:]:
            warn("a piece whose cells do not hang together is drawn as several")
    return parts
