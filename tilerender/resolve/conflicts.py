"""Options that contradict each other, or that mean nothing without another."""

from ..model.errors import InputError
from ..model.tiling import Tiling
from ..options.table import SPECS, Options

_ABOUT_TILES = (
    *("placed", "step", "steps", "animate", "explode", "legend", "image"),
    *("cut", "clearance", "tray", "keys"),
)
_OF_SOLVING = "sizes", "tiles", "toward", "trim", "shuffle", "surround", "blank", "edge", "repeat"


def is_laid(source: object) -> bool:
    """Tells whether the first argument of `render` is a tiling, or a grid or list of one."""
    return isinstance(source, Tiling | list) or bool(getattr(source, "ndim", None))


def has_region(options: Options) -> bool:
    return options.region is not None or options.word is not None


def is_surrounded_by_image(options: Options) -> bool:
    return options.surround == "image"


def needs_nesting(options: Options) -> bool:
    """Tells whether a mosaic's tiles must stay as they were split, and not be turned."""
    in_turn = options.animate in ("level", "split") or options.order == "centre-last"
    shown = "steps", "step", "quadrants", "explode", "supertiles", "surround"
    return in_turn or bool(_list_given(options, *shown))


def refuse_beside_fills(options: Options) -> None:
    for name in _list_given(
        options, "colouring", "palette", "legend", "image", "surround", "blank"
    ):
        raise InputError(f"fills gives every tile its colour; leave {name} out")
    if options.pieces == "any":
        raise InputError("fills is only for L-shaped tiles; give other pieces a palette")
    if options.animate == "split" and (options.window or options.fill_page):
        raise InputError("with fills, animate 'split' needs the whole board; leave the window out")


def refuse_conflicts(options: Options) -> None:
    sequence, mosaic = options.steps or options.animate, options.image is not None
    marked, smooth = options.coordinates or options.steps, options.edge == "smooth"
    for clash, names, message in (
        (not mosaic, ("keep", "crop", "detail", "tones", "contrast"), "{} needs an image"),
        (not has_region(options), ("invert", "surround", "edge"), "{} needs a region or a word"),
        (options.word is None, ("align", "line_spacing", "letter_spacing"), "{} needs a word"),
        (options.solution, _OF_SOLVING, "solution names one tiling; leave {} out"),
        (options.blank, _ABOUT_TILES, "a blank board has no tiles; leave {} out"),
    ):
        if clash and (given := _list_given(options, *names)):
            raise InputError(message.format(given[0].replace("_", "-")))
    for conflict, message in (
        (
            options.placed is not None and (options.step is not None or sequence),
            "placed shows one state; leave out step, steps and animate",
        ),
        (
            options.explode and (options.window or options.fill_page or options.animate == "split"),
            "explode shows the whole board; leave out window, fill-page and animate 'split'",
        ),
        (options.region is not None and options.word is not None, "give either a region or a word"),
        (
            smooth and (options.blank or options.shade),
            "blank and shade show whole cells; leave edge 'smooth' out",
        ),
        (
            smooth and options.surround and options.animate == "split",
            "animate 'split' cannot cut tiles between a shape and its surround; use --edge cells",
        ),
        (is_surrounded_by_image(options) and not mosaic, "surround 'image' needs --image FILE"),
        (options.input and options.word, "give either a word or an input file"),
        (
            options.fill_page and has_region(options) and not (options.surround or options.invert),
            "fill-page would crop the region; add --surround to fill the rest",
        ),
        (options.surround and options.tones == "exact", "exact tones leave no room for a surround"),
        (
            options.shuffle and options.sizes not in (None, "one"),
            "shuffle is for tiles of one size",
        ),
        (
            options.detail is not None and options.sizes not in (None, "detail"),
            "detail says where a mosaic's tiles are smallest; leave sizes out",
        ),
        (options.pdfx and not options.icc, "pdfx needs the press's profile; add --icc FILE"),
        (
            options.editable and options.dark_theme,
            "an editable SVG holds one theme; leave dark-theme out",
        ),
        (mosaic and options.colouring, "the image gives the colours; leave colouring out"),
        (
            options.tones == "natural" and options.palette and not is_surrounded_by_image(options),
            "natural tones use no palette; leave one out",
        ),
        (
            mosaic and options.legend and options.tones != "exact",
            "a mosaic's legend needs --tones exact",
        ),
        (
            mosaic and options.keys and options.tones != "exact",
            "a mosaic's keys need --tones exact",
        ),
        (options.keys and options.labels, "a tile has room for its key or its number; give one"),
        (
            options.tray and (sequence or options.explode or options.fill_page),
            "a tray holds one whole puzzle; leave out steps, animate, explode and fill-page",
        ),
        (options.landscape and not options.paper, "landscape needs a paper size, such as A3"),
        (options.fill_page and not options.paper, "fill-page needs a paper size, such as A3"),
        (options.fill_page and marked, "fill-page leaves no room for coordinates or steps"),
        (
            options.step is not None and sequence,
            "step shows one state; leave out steps and animate",
        ),
        (options.board and not options.input, "board chooses among the boards of an input file"),
        (
            options.input and options.hole and options.pieces != "any",
            "an input file has its own hole; leave the hole out",
        ),
        (options.empty is not None and options.pieces != "any", "empty needs --pieces any"),
        (
            options.width and (options.paper or options.cell),
            "give one of width, paper and cell; for fewer pixels on a paper, lower the dpi",
        ),
    ):
        if conflict:
            raise InputError(message)


def _list_given(options: Options, *names: str) -> list[str]:
    return [name for name in names if getattr(options, name) is not SPECS[name].default]
