"""From the options to the unit of a seamless pattern."""

from typing import Any

from ..boards.plans import MixedSizes
from ..boards.repeats import RepeatPlan
from ..model.errors import InputError
from ..model.focal_point import FocalPoint
from ..model.vocabulary import ORDERS
from ..model.window import Window
from ..options import values
from ..options.table import Options
from ..solvers.sizes import LAYOUTS

_ONE_SIZE_SIDE = 24
_MIXED_SIDE = 48
_CELLS_TO_A_TILE = 6  # At least, where the number of tiles chooses the side.


def resolve_repeat(size: Any, options: Options) -> RepeatPlan:
    """With no size, tiles of many sizes are scattered, unless the options say otherwise."""
    _refuse_other_boards(options)
    name = options.sizes or ("one" if size is not None or options.shuffle else "scatter")
    if name in ("focus", "fade", "detail"):
        raise InputError(f"sizes: '{name}' does not join at a repeat's edges; use scatter or one")
    layout = None if name == "one" else LAYOUTS.find(name)
    if options.tiles is not None and not layout:
        raise InputError("tiles sets the density of mixed sizes; add --sizes scatter")
    side = _MIXED_SIDE if layout else _ONE_SIZE_SIDE
    while side**2 < _CELLS_TO_A_TILE * (options.tiles or 0):
        side *= 2
    whole = Window(0, 0, *values.size(side if size is None else size))
    middle = FocalPoint(*whole.middle)
    sizes = MixedSizes(layout, options.tiles, middle, name == "scatter") if layout else None
    return RepeatPlan(whole, (), options.seed, options.order or ORDERS[0], sizes, blank=False)


def _refuse_other_boards(options: Options) -> None:
    for name, given in (
        ("hole", options.hole not in (None, "none")),
        ("region", options.region is not None),
        ("word", options.word is not None),
        ("image", options.image is not None),
        ("toward", options.toward is not None),
        ("trim", options.trim),
        ("blank", options.blank),
    ):
        if given:
            raise InputError(f"a repeat covers a whole rectangle evenly; leave {name} out")
