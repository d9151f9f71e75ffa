"""From the options to pieces of any shape, which are read and never solved."""

from numbers import Integral
from typing import Any

from ..boards.pieces import GivenPieces
from ..compose.pieces import PIECE_COLOURINGS
from ..model.errors import InputError
from ..options import values
from ..options.table import SPECS, Options
from ..scene.pieces import PIECE_SHAPES

# These lay Ls, follow Golomb's recursion, or show a part of a board too large to draw.
_ONLY_FOR_LS = (
    *("order", "window", "sizes", "tiles", "toward", "solution", "word", "invert", "trim"),
    *("shuffle", "surround", "supertiles", "halo", "image", "fill_page", "legend", "quadrants"),
    *("explode", "step", "steps", "edge", "keys", "repeat"),
)


def resolve_pieces(source: Any, options: Options) -> GivenPieces:
    """`source` is the pieces, or beside an input file the size of their board."""
    _refuse_what_needs_ls(options)
    is_size = source is None or isinstance(source, Integral) or _is_typed_size(source)
    if is_size and not options.input:
        raise InputError("other pieces are drawn and not solved; give them with --input FILE")
    sides = values.size(source) if options.input and source is not None else None
    holes = () if options.hole == "none" else options.hole
    if not isinstance(holes, tuple | None):
        raise InputError("hole: among other pieces, give ROW,COL")
    reading = options.input or source, options.board, options.empty
    return GivenPieces(*reading, sides, options.region, holes, options.blank)


def _is_typed_size(source: Any) -> bool:
    try:
        return isinstance(source, str | tuple) and bool(values.size(source))
    except (InputError, TypeError):
        return False


def _refuse_what_needs_ls(options: Options) -> None:
    for name in _ONLY_FOR_LS:
        if getattr(options, name) is not SPECS[name].default:
            raise InputError(f"{name.replace('_', '-')} is only for L-shaped tiles; leave it out")
    for name, given, allowed in (
        ("colouring", options.colouring, PIECE_COLOURINGS),
        ("shape", options.shape, PIECE_SHAPES),
        ("animate", options.animate, ("tile",)),
    ):
        if given is not None and given not in allowed:
            raise InputError(f"{name}: pieces of any shape take only {', '.join(allowed)}")
