"""Alternative text: the user's, or a description of the board."""

from ..model.arrangement import Arrangement
from ..model.window import Window
from ..scene.fonts import printable
from .options import Options


def describe(arrangement: Arrangement, window: Window, options: Options) -> str:
    if options.alt:
        return printable(options.alt).replace("\n", " ")
    count, whole, holes = arrangement.count, arrangement.whole, arrangement.holes
    kind = "board tiled with" if options.image is None else "mosaic of a picture, in"
    text = f"{whole.rows} by {whole.cols} {kind} {count:,} L-shaped triomino"
    text += "es" * (count != 1)
    if len(arrangement.scales) > 1:
        text += f" of {len(arrangement.scales)} sizes"
    if len(holes) == 1 and (options.image is None or options.hole):
        text += ", with one cell missing at row {}, column {}".format(*holes[0])
    if window != whole:
        text += "; a part of {2} by {3} cells from row {0}, column {1}".format(*window)
    if options.step is not None and arrangement.recursion:
        text += f", after step {options.step} of {arrangement.recursion.depth}"
    text += ", step by step" * options.steps + "."
    title = printable(options.title).replace("\n", " ").strip()
    return f"{title}: {text}" if title else text
