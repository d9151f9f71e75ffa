"""Whether a request suits its board. It is asked before the board is solved, and again after."""

from ..boards.plans import Forecast
from ..model.arrangement import MAX_CELLS_IN_MEMORY
from ..model.errors import InputError, LimitError, locate_errors, recursion_error
from ..model.vocabulary import MAX_MIXED_TILES
from .colours import SchemeColours, part_to_suit
from .request import Request, ViewSettings


def require_suitable(request: Request, board: Forecast) -> None:
    view, whole = request.view, board.whole
    if board.repeats:
        from .repeats import require_suits_repeat

        require_suits_repeat(request, board)
    if request.board.blank:
        if view.quadrants and (whole.rows % 2 or whole.cols % 2):
            raise InputError("quadrants: the board's sides must be even")
    elif board.depth is None:
        _refuse_what_needs_recursion(request)
    elif (view.step or 0) > board.depth:
        raise InputError(f"step: this board has the steps 0 to {board.depth}")
    if view.exploded and not board.depth:
        raise InputError("explode: a board of one cell has no quadrants")
    _require_on_board(view, board)
    if request.sequence.in_frames == "split" and board.fewest_tiles > MAX_MIXED_TILES + 2:
        raise LimitError(f"animate 'split': the limit is {MAX_MIXED_TILES:,} tiles, or side 1024")
    for style in request.styles:
        colours, mosaic = style.colours, style.mosaic
        if mosaic and board.fewest_tiles > MAX_MIXED_TILES + 2:
            raise LimitError(
                f"a mosaic has at most {MAX_MIXED_TILES:,} tiles; use a smaller board, or "
                "--sizes detail"
            )
        if mosaic and mosaic.cut_out and whole.area > MAX_CELLS_IN_MEMORY:
            raise LimitError("a transparent cut-out goes up to side 8192; use a smaller board")
        # Elsewhere a theme's choice of scheme depends on how the tiling turns out.
        if isinstance(colours, SchemeColours) and (board.depth or not colours.theme):
            side = part_to_suit(whole, view.window or whole, False).longer_side
            scheme = colours.choose_scheme(False, side)
            with locate_errors("palette"):
                scheme.require_colours(len(colours.palette), board.depth)


def _require_on_board(view: ViewSettings, board: Forecast) -> None:
    whole, count = board.whole, board.most_tiles
    outside = f"outside the {whole.rows} x {whole.cols} board"
    if view.window and view.window.clipped(whole) != view.window:
        typed = "{},{},{}x{}".format(*view.window)
        raise InputError(f"window: {typed} reaches {outside}; move it or make it smaller")
    if (view.placed or 0) > count:
        raise InputError(f"placed: there are only {count:,} tiles")
    for cell in view.shade.cells if view.shade else ():
        if not whole.holds(*cell):
            raise InputError(f"shade: cell {cell[0]},{cell[1]} is {outside}")
    for chosen in view.highlight:
        if isinstance(chosen, int):
            if chosen > count:
                raise InputError(f"highlight: no tile {chosen} among {count}")
        elif chosen in board.holes or not whole.holds(*chosen):
            where = "the hole, not a tile" if chosen in board.holes else outside
            raise InputError(f"highlight: cell {chosen[0]},{chosen[1]} is {where}")


def _refuse_what_needs_recursion(request: Request) -> None:
    view, sequence, style = request.view, request.sequence, request.styles[0]
    by_level = "steps" if sequence.on_pages else "animate 'level'"
    for name, wanted, mend in (
        ("step", view.step is not None, "leave it out"),
        (by_level, sequence.in_frames == "level", "use --animate split or tile"),
        ("quadrants", view.quadrants, "leave it out"),
        ("explode", view.exploded, "leave it out"),
        ("supertiles", style.supertiles, "leave it out"),
        ("order", request.board.order == "centre-last", "leave it out"),
    ):
        if wanted:
            raise recursion_error(name, mend)
    colours = style.colours
    asked = colours.scheme if isinstance(colours, SchemeColours) and not colours.theme else None
    if asked and asked.needs_recursion:
        raise recursion_error(f"colouring '{asked.name}'", "choose another, such as 'spread'")
