"""Alternative text: the user's, or a description of the board."""

from ..model.tiling import Tiling
from ..model.triomino import Window
from ..scene.fonts import printable
from .options import Options


def describe(tiling: Tiling, window: Window, options: Options) -> str:
    if options.alt:
        return printable(options.alt).replace("\n", " ")
    count = tiling.tile_count
    text = f"{tiling.rows} by {tiling.cols} board tiled with {count:,} L-shaped triomino"
    text += "es" * (count != 1)
    if len(tiling.holes) == 1:
        text += ", with one cell missing at row {}, column {}".format(*tiling.holes[0])
    if window != tiling._whole:
        text += "; a part of {2} by {3} cells from row {0}, column {1}".format(*window)
    if options.step is not None:
        text += f", after step {options.step} of {tiling.depth}"
    text += ", step by step" * options.steps + "."
    title = printable(options.title).replace("\n", " ").strip()
    return f"{title}: {text}" if title else text
