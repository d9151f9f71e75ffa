"""Finds the mistakes in an item that show without solving or drawing it."""

from contextlib import nullcontext, suppress

from ..api.options import Options
from ..api.parsing import parse_options
from ..api.recipe import Recipe
from ..api.sheets import SHEET_OPTIONS
from ..api.suitability import require_suitable
from ..api.theming import paint_for, theme_for
from ..api.tilings import plan_for
from ..api.values import MAX_MIXED_TILES
from ..model.errors import NoTilingError, collected_warnings, located
from ..renderers.registry import find_renderer
from ..scene.typeface import Typeface
from ..solvers.golomb import golomb
from ..styling.palette import load_palette


class Vetter:
    """Remembers what it has read and passed, since items mostly share their files and looks."""

    def __init__(self) -> None:
        self._digests: dict[object, str] = {}
        self._looks: set[object] = set()

    def fingerprint(self, recipe: Recipe, formats: tuple[str, ...]) -> str:
        """The recipe's fingerprint, if no mistake shows."""
        if "figures" in recipe.options:
            with located("figures"):
                for member in recipe.members():
                    self.fingerprint(member, formats)
            parse_options({k: v for k, v in recipe.options.items() if k in SHEET_OPTIONS})
            return recipe.fingerprint(self._digests)
        given = dict(recipe.options)
        size, options = given.pop("size", None), parse_options(given)
        fingerprint = recipe.fingerprint(self._digests)
        if options.engine:
            with located("engine"):
                find_renderer(formats[0], options.engine)
        side = None
        if size is not None or options.has_region:
            with suppress(NoTilingError):  # An answer, not a mistake: the item fails later.
                side = _check_board(size, options)
        look = options.theme, options.dark_theme, options.palette, options.colouring, options.font
        if (side, look) not in self._looks:
            _check_look(side, options)
            self._looks.add((side, look))
        return fingerprint


def _check_board(size: object, options: Options) -> int | None:
    """Returns the side if the tiling is Golomb's."""
    with located("hole") if options.hole else nullcontext():
        plan = plan_for(size, options)
    most = plan.board.area // 3 if plan.sizes == "one" else MAX_MIXED_TILES
    require_suitable(options, plan.board, plan.holes, plan.depth, most)
    return None if plan.depth is None else plan.board.rows


def _check_look(side: int | None, options: Options) -> None:
    with located("font"):
        Typeface.load(options.font)
    with located("palette"), collected_warnings():  # The item warns when it is drawn.
        if options.palette is not None:
            load_palette(options.palette)
        if (
            side and options.image is None
        ):  # How many colours another tiling needs is known only once it is solved.
            for theme in filter(None, (options.theme, options.dark_theme)):
                board = golomb(side, (0, 0))
                window = options.window or board.whole
                paint_for(board, theme_for(theme, options, window), False, options, window)
