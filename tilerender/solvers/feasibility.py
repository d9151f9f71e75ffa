"""Which rectangles can be tiled (Chu and Johnsonbaugh; Ash and Golomb), and why not."""

from ..model.errors import NoTilingError
from ..model.window import Cell

_MAP_SIDE = 20


def tileable(rows: int, cols: int, hole: Cell | None) -> bool:
    if rows > cols:
        return tileable(cols, rows, hole and (hole[1], hole[0]))
    if hole is None:
        return rows >= 2 and rows * cols % 3 == 0 and not (rows == 3 and cols % 2)
    if rows * cols % 3 != 1 or rows == 1:
        return rows == cols == 1
    if rows == 2:
        return hole[1] % 3 != 2
    if rows == cols == 5:
        return hole[0] % 2 == hole[1] % 2 == 0
    return rows != 5 or hole not in ((2, 1), (2, cols - 2))


def require_tileable(rows: int, cols: int, hole: Cell | None) -> None:
    if not tileable(rows, cols, hole):
        raise NoTilingError(f"no tiling of {rows} x {cols} exists: {_reason(rows, cols, hole)}")


def random_hole(rows: int, cols: int, seed: int) -> Cell | None:
    """Returns a hole that works, or None where the area calls for no hole."""
    if rows * cols % 3 == 0:
        return None
    require_tileable(rows, cols, (0, 0))  # A corner works if any hole does.
    from random import Random

    generator = Random(seed)
    while True:  # At least 9 cells in 25 work.
        hole = generator.randrange(rows), generator.randrange(cols)
        if tileable(rows, cols, hole):
            return hole


def _reason(rows: int, cols: int, hole: Cell | None) -> str:
    area = rows * cols
    if min(rows, cols) == 1 < area:
        return "a tile needs two rows and two columns"
    if area % 3 == 2:
        return f"its area, {area}, is not a multiple of 3, with one hole or with none"
    if area % 3 == 0 and hole:
        return f"a hole leaves an area of {area - 1}, not a multiple of 3; leave the hole out"
    if area % 3 == 1 and not hole:
        return f"its area, {area}, is not a multiple of 3; give it a hole"
    if not hole:
        return "a 3 x odd board cannot be tiled; make the odd side even"
    lines = []
    for row in range(min(rows, _MAP_SIDE)):
        marks = [
            "o" if tileable(rows, cols, (row, c)) else "x" for c in range(min(cols, _MAP_SIDE))
        ]
        lines.append(" ".join([*marks, "..."] if cols > _MAP_SIDE else marks))
    if rows > _MAP_SIDE:
        lines.append("...")
    heading = f"the hole {hole[0]},{hole[1]} does not work. Those marked o do:"
    return "\n  ".join([heading, *lines])
