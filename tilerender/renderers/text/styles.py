"""The styles, each of which draws a board as lines of text.

A grid is an array of strings. Each has the width of its column, and may start with a colour.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...base.vocabulary import LETTERS
from ...colours.lab import as_rgb, clip_to_rgb, distance, is_light, to_lab
from ...colours.rule import choose_apart
from ...colours.values import Colour
from ...draw.board import Board
from ...draw.cells import find_symbols, repeat_pattern
from ...draw.drawing import View
from ...draw.look import LegendEntry, list_keys
from ...draw.scene import Page
from ...draw.typeface import printable
from ...tiling.arrangement import Arrangement
from ...tiling.pieces import PieceBoard, Pieces
from ...tiling.tiles import ELBOW, Array, Tiles, pairs_on_grid
from ...tiling.window import UNMARKED, Cell

MARKED_STYLES = "ascii", "box", "blocks"  # Their cells have room for labels and shading.

_RESET = "\x1b[0m"
_NARROW = re.compile("[ -~·─-▓]*")  # All that the styles draw with.

# As xterm shows them. Users change the first 16, so a terminal with more is sent only the rest.
_CUBE = product((0, 95, 135, 175, 215, 255), repeat=3)
_OF_256 = np.array([*_CUBE, *((grey,) * 3 for grey in range(8, 240, 10))], np.uint8)
# Black and bright white are left out, since one of them is the background.
_HUES = np.array(list(product((0, 1), repeat=3)))[1:-1, ::-1]
_OF_16 = np.vstack([205 * _HUES, [229] * 3, [127] * 3, 255 * _HUES]).astype(np.uint8)
_CODES_OF_16 = (*range(31, 38), *range(90, 97))

# In a grid of indices. As negative indices they pick the last entries of a table.
_OUTSIDE, _UNCOVERED, _HOLE = -3, -2, -1

# By style, and by the lines to a cell. First come the junctions, indexed by the walls that meet:
# up 1, right 2, down 4, left 8. Then come an upright wall, and a level one: plain, above a hole,
# below a hole, and between two. Where no line runs through the cells, those fill the hole.
_BOX = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
_WALLS = {
    ("box", 2): (_BOX, "│", "────"),
    ("box", 1): (_BOX, "│", "─▄▀█"),
    ("ascii", 2): (" " + "+" * 15, "|", "----"),
    ("ascii", 1): (" | | | | |_| |_|", "|", "__XX"),
}
_SHADING = {True: "░▒▓:/#", False: ":#/%~o"}  # With and without Unicode.
# By their ink in a usual font. None ends a comment or a string, or starts an escape.
_RAMP = " .,-:;+=o%#8@M"


class Screen(NamedTuple):
    """Where text is shown, and how. By default it is a file, which has no size."""

    style: str
    columns: int = 0
    lines: int = 0
    colours: int = 2**24
    unicode: bool = True
    zoom: int = 1  # 1 gives a style's usual cells, and 0 the smallest that hold their marks.

    @property
    def is_walled(self) -> bool:
        return self.style in ("ascii", "box")


@dataclass(frozen=True, kw_only=True)
class BarePage(Page):
    """It holds one board, and what is to be marked on it."""

    view: View
    legend: Sequence[LegendEntry]
    paper: Colour

    @property
    def board(self) -> Board:
        return self.boards[0]


class CellSize(NamedTuple):
    columns: int
    lines: float


def measure_labels(board: Arrangement) -> int:
    """Returns the columns that any tile's number takes, or any piece's own label."""
    pieces = board.pieces.each if isinstance(board, PieceBoard) else ()
    return max([len(str(board.count)), *(measure(on_one_line(each.label)) for each in pieces)])


def _size_cell(screen: Screen, view: View, digits: int) -> CellSize:
    if screen.style not in MARKED_STYLES:
        return CellSize(digits + 1 if screen.style == "numbers" else 4 if view.keyed else 2, 1)
    needed = 3 if view.keyed else digits if view.labels else 0
    if view.shade:
        labels = (measure(on_one_line(label)) for row in view.shade.labels for label in row)
        needed = max(needed, 1, *labels)
    if screen.is_walled:
        is_roomy = screen.zoom or needed or view.highlight or view.coordinates
        return CellSize(max(4, needed + 1), 2) if is_roomy else CellSize(2, 1)
    lines = max(screen.zoom, needed and needed // 2 + 1, 0 if screen.unicode else 1)
    return CellSize(2 * lines or 1, lines or 0.5)


def count_cells(screen: Screen, view: View, digits: int) -> Cell:
    """Returns how many rows and columns of a board the screen has room for."""
    cell, gutter = _size_cell(screen, view, digits), _measure_gutter(screen, view)
    rows = int((screen.lines - screen.is_walled - bool(gutter)) / cell.lines)
    return max(1, rows), max(1, (screen.columns - screen.is_walled - gutter) // cell.columns)


def draw_board(page: BarePage, screen: Screen) -> Iterator[str]:
    """Yields its lines, with its coordinates and its legend."""
    if screen.style not in MARKED_STYLES:
        styles = {"letters": _draw_letters, "numbers": _draw_numbers, "shades": _draw_shades}
        yield from styles[screen.style](page)
        return
    cell = _size_cell(screen, page.view, measure_labels(page.board.arrangement))
    lines = (_draw_walls if screen.is_walled else _draw_blocks)(page, cell, screen)
    yield from _add_coordinates(lines, page.view, cell, screen) if page.view.coordinates else lines
    if screen.style == "blocks" and page.legend:
        backs = _choose_colours(page.board, screen.colours).back
        yield ""
        for meaning, _, key, row in page.legend:
            text = on_one_line(f"{key} {meaning}").strip()
            yield f"{backs[row]}  {_RESET} {text}"


def _measure_gutter(screen: Screen, view: View) -> int:
    """Returns the columns that the rows' numbers take."""
    has_numbers = view.coordinates and screen.style in MARKED_STYLES
    return len(str(view.window.row + view.window.rows - 1)) + 1 if has_numbers else 0


def _add_coordinates(
    lines: Iterable[str], view: View, cell: CellSize, screen: Screen
) -> Iterator[str]:
    """Where there is no room for every column's number, every second, fifth or tenth has one."""
    window, gutter, wall = view.window, _measure_gutter(screen, view), screen.is_walled
    digits, across = len(str(window.col + window.cols - 1)), ""
    stride = next(n for n in (1, 2, 5, 10, 20) if n * cell.columns > digits)
    for col in range(-window.col % stride, window.cols - (digits - 1) // cell.columns, stride):
        number = pad(str(window.col + col), cell.columns - wall, 0.5).rstrip()
        across = across.ljust(gutter + wall + col * cell.columns) + number
    yield across
    for index, line in enumerate(lines):
        row, within = divmod(index, cell.lines)
        is_numbered = within == max(0, cell.lines - 1 + wall) // 2 and row < window.rows
        yield (f"{window.row + int(row)} " if is_numbered else "").rjust(gutter) + line


def _draw_letters(page: BarePage) -> Iterator[str]:
    """A plan has its own keys, however many colours there are."""
    board, keyed = page.board, page.view.keyed
    tiles, rows = replace(board, colouring=board.lettering or board.colouring).laid()
    keys = list_keys(board.fills) if keyed else LETTERS
    width = max((len(keys[row]) for row in np.unique(rows)), default=1) + 1 if keyed else 2
    symbols = np.array([symbol.ljust(width) for symbol in (*keys, " ", "_", ".")], f"U{width}")
    grid = _lay_grid(board, tiles, rows.astype(np.int32))
    return (symbols[row].tobytes().decode("utf-32") for row in grid)


def _draw_numbers(page: BarePage) -> Iterator[str]:
    tiles, _ = page.board.laid()
    numbers = 1 + page.board.arrangement.positions(tiles)
    width = len(str(numbers.max(initial=1)))
    for row in _lay_grid(page.board, tiles, numbers):
        line = (f" %{width}d" * len(row) % tuple(row.tolist()))[1:]
        if row.min() < 0:
            marks = {_HOLE: ".", _UNCOVERED: "_", _OUTSIDE: ""}
            line = " ".join(f"{marks.get(value, value):>{width}}" for value in row.tolist())
        yield line


def _draw_shades(page: BarePage) -> Iterator[str]:
    """Each tile is one character, with the more ink the more it differs from the paper."""
    tones = to_lab(page.board.rgb)[:, 0] * (-1 if is_light(as_rgb([page.paper]))[0] else 1)
    # It goes partly by rank, which spends the few characters where the tones are.
    ranks = np.sort(tones).searchsorted(tones) / len(tones)
    tones = 0.7 * np.interp(tones, np.percentile(tones, (3, 97)), (0, 1)) + 0.3 * ranks
    ramp = np.linspace([0], [1], len(_RAMP))
    chosen, grid = _match_colours(page.board, tones[:, None], ramp, least=0.01)
    symbols = np.array([*(2 * _RAMP[each] for each in chosen), "  ", "__", "()"], object)
    owners = _find_owners(page.board)[1:-1, 1:-1]
    return _join_rows(symbols[np.where(owners < 0, owners, grid)])


def _draw_walls(page: BarePage, cell: CellSize, screen: Screen) -> Iterator[str]:
    owners = _find_owners(page.board)
    inner = owners[1:-1, 1:-1]
    level, upright = owners[1:, 1:-1] != owners[:-1, 1:-1], owners[1:-1, 1:] != owners[1:-1, :-1]
    sideways, lengthways = np.pad(level, ((0, 0), (1, 1))), np.pad(upright, ((1, 1), (0, 0)))
    arms = [lengthways[:-1], sideways[:, 1:], lengthways[1:], sideways[:, :-1]]
    meeting = np.packbits(arms, 0, bitorder="little")[0]
    junctions, post, rails = _WALLS[screen.style, int(cell.lines)]
    width, holes = cell.columns - 1, np.pad(inner == _HOLE, ((1, 1), (0, 0)))
    corners, down = np.array(list(junctions), object), np.array([" ", post], object)
    across = np.array([rail * width for rail in f" {rails}"], object)
    fills = _fill_cells(page, inner, width, screen.style == "box", stars=True)
    insides = _label_cells(page, inner, fills, "X")
    for row in range(len(meeting)):
        spans = level[row] * (1 + holes[row + 1] + 2 * holes[row])
        yield _interleave(corners[meeting[row]], across[spans])
        if row < len(upright) and cell.lines > 1:
            yield _interleave(down.take(upright[row]), insides[row])


def _interleave(posts: Array, spans: Array) -> str:
    return "".join(np.insert(posts, np.arange(1, len(posts)), spans).tolist())


def _draw_blocks(page: BarePage, cell: CellSize, screen: Screen) -> Iterator[str]:
    """Colours lie behind spaces where they can: no font leaves gaps in those, or lacks them."""
    owners = _find_owners(page.board)[1:-1, 1:-1]
    colours = _choose_colours(page.board, screen.colours)
    grid = np.where(owners < 0, owners, colours.grid)
    backs, blank = np.append(colours.back, [_RESET] * 3), " " * cell.columns
    if cell.lines < 1:
        yield from _join_rows(_halve(grid, np.append(colours.ink, ["\x1b[39m"] * 3), backs), _RESET)
    else:
        fills = _fill_cells(page, owners, cell.columns, screen.unicode, stars=screen.colours == 16)
        texts = _label_cells(page, owners, fills, "()")
        pens = np.append(colours.legible, [""] * 3)
        for row, fill, text in zip(grid, fills, texts, strict=True):
            codes = np.where(text == blank, backs[row], backs[row] + pens[row])
            lines = (text if n == (cell.lines - 1) // 2 else fill for n in range(int(cell.lines)))
            yield from _join_rows((codes + line for line in lines), _RESET)


def _halve(grid: Array, inks: Array, backs: Array) -> Array:
    """Sets two cells in each character. The hole has the colour of the terminal's own text."""
    grid = np.pad(grid, ((0, len(grid) % 2), (0, 0)), constant_values=_OUTSIDE)
    upper, lower = grid[::2], grid[1::2]
    is_low = (lower == _HOLE) | (upper < _HOLE)
    fore, back = np.where(is_low, lower, upper), np.where(is_low, upper, lower)
    cases = [back == _HOLE, fore == _UNCOVERED, (fore == back) | (fore == _OUTSIDE), is_low]
    shapes = np.select(cases, list("█· ▄"), "▀")
    return np.asarray(backs[back] + np.where(shapes == " ", "", inks[fore]) + shapes)


def _fill_cells(page: BarePage, owners: Array, width: int, unicode: bool, stars: bool) -> Array:
    """Returns a grid of the cells' shading. With `stars`, the highlighted tiles have those."""
    board, view = page.board, page.view
    fills = np.tile(np.array(" " * width, object), owners.shape)  # They are all one string.
    if view.shade:
        symbols, glyphs = find_symbols(view.shade, board.window), _SHADING[unicode]
        shaded = (symbols >= 0) & (owners != _OUTSIDE) & (owners != _HOLE)
        fills[shaded] = [glyphs[symbol % len(glyphs)] * width for symbol in symbols[shaded]]
    if stars and view.highlight:
        tiles, rows = board.laid()
        fills[tiles.on_grid(rows < board.selection.faded, board.window, False)] = "*" * width
    return fills


def _label_cells(page: BarePage, owners: Array, fills: Array, hole: str) -> Array:
    """Writes over the `fills`: the marks of bare cells and of the hole, and any labels."""
    board, view, texts, width = page.board, page.view, fills.copy(), len(fills[0, 0])

    def write(cell: Cell, label: str) -> None:
        texts[cell] = pad(on_one_line(label), width, 0.5, filler=fills[cell][0])

    if not view.shade:
        texts[owners == _UNCOVERED] = pad(".", width, 0.5)
    elif view.shade.labels:
        labels = repeat_pattern(view.shade.labels, view.window)
        for row, col in np.argwhere((labels != UNMARKED) & (owners != _OUTSIDE)):
            write((row, col), labels[row, col])
    if view.labels:
        tiles, rows = board.laid()
        keys = np.array(list_keys(board.fills[: len(board.fills) // (1 + view.fades)]))
        names: Iterable[object] = (
            keys[rows % len(keys)] if view.keyed else 1 + board.arrangement.positions(tiles)
        )
        if isinstance(tiles, Pieces) and not view.keyed:
            names = [piece.label for piece in tiles.each]
        middle = tiles.scales // 2 if isinstance(tiles, Tiles) else 0
        for name, row, col in zip(names, *np.add(tiles.square(ELBOW), middle), strict=True):
            if view.window.holds(row, col):
                write((row - view.window.row, col - view.window.col), str(name))
    texts[owners == _HOLE] = pad(hole, width, 0.5)
    return texts


def _find_owners(board: Board) -> Array:
    """It has one cell more all round, so that a tile which the window cuts is left open there."""
    tiles, _ = board.laid()
    return _lay_grid(board, tiles, np.arange(len(tiles), dtype=np.int32), border=1)


def _lay_grid(board: Board, tiles: Tiles | Pieces, values: Array, border: int = 0) -> Array:
    """Returns each tile's value in its cells, for the window and a border round it."""
    frame = board.window.grown(border)
    grid = tiles.on_grid(values, frame, _UNCOVERED)
    grid[~board.inside(frame)] = _OUTSIDE
    for row, col in board.arrangement.holes:
        if board.window.holds(row, col):
            grid[row - frame.row, col - frame.col] = _HOLE
    return grid


class Colours(NamedTuple):
    """Each cell's index, and the codes for each index. The board's own colours come first."""

    grid: Array
    ink: Array  # Characters take the colour.
    back: Array  # Their background does.
    legible: Array  # Characters are black or white, whichever shows on it.


def _join_rows(grid: Iterable[Array], ending: str = "") -> Iterator[str]:
    return ("".join(row.tolist()) + ending for row in grid)


def measure(text: str) -> int:
    """Returns how many columns it takes."""
    if _NARROW.fullmatch(text := re.sub("\x1b.*?m", "", text)):
        return len(text)
    import wcwidth  # It takes longer to load than a board to draw.

    return wcwidth.width(text)


def pad(text: str, width: int, align: float = 0, filler: str = " ") -> str:
    spare = width - measure(text)
    return filler * int(align * spare) + text + filler * (spare - int(align * spare))


def on_one_line(text: str) -> str:
    """Makes a user's name or label safe to print."""
    return printable(text).replace("\n", " ")


def draw_swatch(colours: Sequence[Colour], count: int, columns: int) -> str:
    """Shows each in so many columns, as nearly as a terminal with `count` colours can."""
    wanted, rgb, codes = _fit_to_terminal(as_rgb(colours), count)
    nearest = distance(wanted[:, None], to_lab(rgb)).argmin(axis=1)
    return "".join(f"\x1b[{codes[row][1]}m{' ' * columns}" for row in nearest) + _RESET


def _fit_to_terminal(rgb: Array, count: int) -> tuple[Array, Array, list[tuple[str, str]]]:
    """Returns the colours to aim at in CIELAB, those on offer, and the codes for ink and back."""
    if count == 16:  # They are all so vivid that a muted colour is nearest to grey.
        vivid = to_lab(clip_to_rgb(to_lab(rgb) * (1, 4, 4)))
        return vivid, _OF_16, [(f"{n}", f"{n + 10}") for n in _CODES_OF_16]
    if count == 256:
        return to_lab(rgb), _OF_256, [(f"38;5;{n}", f"48;5;{n}") for n in range(16, 256)]
    codes = [(f"38;2;{r};{g};{b}", f"48;2;{r};{g};{b}") for r, g, b in rgb.tolist()]
    return to_lab(rgb), rgb, codes


def _choose_colours(board: Board, count: int) -> Colours:
    wanted, rgb, codes = _fit_to_terminal(board.rgb, count)
    if count <= 256:
        chosen, grid = _match_colours(board, wanted, to_lab(rgb), least=30 if count == 16 else 3)
    else:
        tiles, rows = board.laid()
        chosen, grid = np.arange(len(rgb)), tiles.on_grid(rows.astype(np.int32), board.window, 0)
    ink, back = np.array([[f"\x1b[{code}m" for code in each] for each in codes], object)[chosen].T
    return Colours(grid, ink, back, np.where(is_light(rgb[chosen]), "\x1b[30m", "\x1b[97m"))


def _match_colours(
    board: Board, wanted: Array, palette: Array, least: float
) -> tuple[Array, Array]:
    """Returns a row of the palette for each of the board's colours and perhaps more, and a grid of
    indices into those. Neighbours differ by `least`, or else by as much as they can.

    The colours that are `wanted`, and the palette's, are points in any one space.
    """
    # Tiles that are yet to be laid count too, so that no colour changes from step to step.
    selection = replace(board.selection, above_level=0, first=None)
    tiles, rows = replace(board, selection=selection).laid()
    if len(palette) / 2 < len(wanted) < len(tiles):  # They may all meet, so each tile is by itself.
        wanted, rows = np.vstack([wanted, wanted[rows]]), len(wanted) + np.arange(len(tiles))
    grid = tiles.on_grid(rows.astype(np.int32), board.window, -1)
    pairs = pairs_on_grid(grid)
    costs = (palette**2).sum(axis=1) - 2 * wanted @ palette.T  # They rank as the distances do.
    chosen = choose_apart(
        lambda some: costs[some].argsort(axis=1),
        costs.argmin(axis=1),
        pairs,
        least,
        seen=partial(palette.take, axis=0),
    )
    return chosen, grid
