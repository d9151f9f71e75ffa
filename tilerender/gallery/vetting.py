"""Finds the mistakes in an item that show without solving or drawing it."""

from contextlib import suppress

from ..api.looks import look_for
from ..api.options import Options, parse_options
from ..api.recipe import Recipe
from ..api.suitability import require_suitable
from ..api.tilings import board_to_solve
from ..model.errors import NoTilingError, collected_warnings, located
from ..model.triomino import Window
from ..renderers.registry import find_renderer
from ..scene.fonts import Typeface
from ..solvers.golomb import golomb, is_golomb_size
from ..styling.palette import load_palette


class Vetter:
    """Remembers what it has read and passed, since items mostly share their files and looks."""

    def __init__(self) -> None:
        self._digests: dict[object, str] = {}
        self._looks: set[object] = set()

    def fingerprint(self, recipe: Recipe, formats: tuple[str, ...]) -> str:
        """The recipe's fingerprint, if no mistake shows."""
        given = dict(recipe.options)
        size, options = given.pop("size", None), parse_options(given)
        fingerprint = recipe.fingerprint(self._digests)
        if options.engine:
            with located("engine"):
                find_renderer(formats[0], options.engine)
        side = None
        if size is not None:
            with suppress(NoTilingError):  # An answer, not a mistake: the item fails later.
                side = _check_board(size, options)
        look = options.theme, options.dark_theme, options.palette, options.colouring, options.font
        if (side, look) not in self._looks:
            _check_look(side, options)
            self._looks.add((side, look))
        return fingerprint


def _check_board(size: object, options: Options) -> int | None:
    """Returns the side if the tiling is Golomb's."""
    with located("hole"):
        rows, cols, hole = board_to_solve(size, options.hole, options.seed)
    depth = rows.bit_length() - 1 if hole and is_golomb_size(rows, cols) else None
    require_suitable(options, Window(0, 0, rows, cols), (hole,) if hole else (), depth)
    return None if depth is None else rows


def _check_look(side: int | None, options: Options) -> None:
    with located("font"):
        Typeface.load(options.font)
    with located("palette"), collected_warnings():  # The item warns when it is drawn.
        if options.palette is not None:
            load_palette(options.palette)
        if side:  # How many colours another tiling needs is known only once it is solved.
            for theme in filter(None, (options.theme, options.dark_theme)):
                look_for(golomb(side, (0, 0)), theme, options)
