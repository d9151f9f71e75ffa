"""Which steps show, and what is said under each: our words, or the user's `own`.

`own` is None for ours, and empty for no captions.
"""

import re

from ..base.vocabulary import SUPERSCRIPTS, count_of
from ..tiling.window import Window
from .typeface import printable

Caption = tuple[str, str]  # A heading and a sentence.
Own = tuple[str, ...] | None

_RAISED = str.maketrans({plain: raised for raised, plain in SUPERSCRIPTS.items()})


def step_caption(depth: int, step: int, own: Own) -> Caption | None:
    side, boards = power(2, depth - step, grouped=False), power(4, step)
    tiles = power(4, step - 1) if step else "0"
    if own is not None:
        return _fill_in(own, step, tiles=tiles, boards=boards, side=side)
    if step == 0:
        return "Start", f"The {side} × {side} board lacks one cell."
    subject, ending = ("One tile", "s") if step == 1 else (f"{tiles} more tiles", "")
    if step == depth:
        return f"Step {step}", f"{subject} {'finishes' if step == 1 else 'finish'} the board."
    left = f"{boards} boards of {side} × {side}"
    return f"Step {step}", f"{subject} leave{ending} {left}, each with one cell taken."


def stage_caption(stage: int, count: int, own: Own) -> Caption | None:
    """Returns the caption for one stage of tiles that divide."""
    if own is not None:
        return _fill_in(own, stage, tiles=f"{count:,}")
    tiles = count_of(count, "tile")
    if not stage:
        return "Start", f"The board is covered by {tiles}, as large as can be."
    return f"Step {stage}", f"Each L that divides makes four. Now there are {tiles}."


def placing_caption(placed: int, count: int, own: Own) -> Caption | None:
    """Returns the user's caption for tiles that come one by one. We have none of our own."""
    return _fill_in(own or (), placed, tiles=f"{count:,}")


def _fill_in(own: tuple[str, ...], step: int, **numbers: str) -> Caption | None:
    """The last caption serves for all further steps. Braces round any other word stay."""
    if not own:
        return None
    numbers["step"] = str(step)
    text = printable(own[min(step, len(own) - 1)])
    text = re.sub(r"\{(\w+)\}", lambda name: numbers.get(name[1], name[0]), text)
    *heading, sentence = re.split(r": |\n|：", text, maxsplit=1)
    if not heading and len(text) <= 24:
        return text, ""
    return "".join(heading).strip(), " ".join(sentence.split())


def power(base: int, exponent: int, grouped: bool = True) -> str:
    """Writes a power in digits, as long as those are few enough to read."""
    if (value := base**exponent) < 10**7:
        return f"{value:,}" if grouped else str(value)
    return f"{base}{str(exponent).translate(_RAISED)}"


def steps_seen(depth: int, window: Window) -> list[int]:
    """Returns the start, and the steps that lay a tile at the window: most of a huge board's do
    not."""

    def holds_a_centre(start: int, length: int, level: int) -> bool:
        return ((1 << (level - 1)) - start) % (1 << level) <= length

    return [0] + [
        depth + 1 - level
        for level in range(depth, 0, -1)
        if holds_a_centre(window.row, window.rows, level)
        and holds_a_centre(window.col, window.cols, level)
    ]
