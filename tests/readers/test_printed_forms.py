"""Drawings, lists and prompts: each is read whole, or refused, but never misjudged."""

import json
import re
from functools import partial

import numpy as np
import pytest
from printing import junctions, letters, numbers, pieces, placements, triples, underscores, walls
from support import cli, shapes

from tilerender import InputError, check, render, solve

EIGHT = solve(8, hole=(2, 5))
GRID = EIGHT.grid()
SMALL = [solve(2, hole=hole) for hole in np.ndindex(2, 2)] + [solve("2x3"), solve("3x2")]
LARGER = [
    *(solve(4, hole=hole) for hole in [(0, 0), (0, 1), (0, 3), (1, 2), (2, 0), (3, 0), (3, 3)]),
    *(solve(size, hole=hole) for size, hole in [("8x5", (0, 1)), ("4x7", (3, 2)), (16, (9, 15))]),
    *map(solve, ["4x6", "6x3"]),
]


def indented(text, margin):
    return "".join(margin + line for line in text.splitlines(True))


def by_cell(grid, line, hole=False):
    cells = (
        f"{line.format(*at, n=n)}\n" for at, n in np.ndenumerate(grid) if n > 0 or (hole and not n)
    )
    return "".join(cells)


def with_coordinates(grid):
    lines = walls(grid, 4).splitlines(True)
    body = "".join(f"{n // 2 if n % 2 else '':>2} {line}" for n, line in enumerate(lines))
    return "  " + "".join(f"{col:>4}" for col in range(grid.shape[1])) + "\n" + body


DRAWINGS = {
    "notched": walls,
    "notched and marked": partial(walls, across=3, hole="X"),
    "large cells": partial(walls, across=6, down=3, notched=False, hole="#"),
    "dots for junctions": partial(walls, across=4, junction="."),
    "titled": lambda grid: f"Run | one | two\n{walls(grid)}-----\nall done - bye\n",
    "beside a table": lambda grid: f"| size | time |\n|---|---|\n| big | 9 |\n\n{walls(grid)}",
    "prompt": lambda grid: "run> " + walls(grid),
    "first indent lost": lambda grid: indented(walls(grid), "   ").lstrip(),
    "double spaced": lambda grid: walls(grid).replace("\n", "\n\n"),
    "in a comment": lambda grid: indented(walls(grid), "# "),
    "coordinates": with_coordinates,
    "underscores": underscores,
    "underscores, notched": partial(underscores, across=3, notched=True),
    "underscores, marked": partial(underscores, hole="X"),
    "junctions alone": junctions,
}
GRIDS = {
    "prompt": lambda grid: "run> " + numbers(grid),
    "glued prompt": lambda grid: "run>" + numbers(grid, ","),
    "question": lambda grid: "Which cell is missing? " + numbers(grid, hole="-1", width=3),
    "prompt, packed": lambda grid: ">>> " + letters(grid),
    "remark": lambda grid: numbers(grid).rstrip() + " Press a key\n",
    "shell prompt": lambda grid: numbers(grid).rstrip() + "me@box:~/work$ \n",
    "in a log": partial(numbers, before="2021-02-03 04:05:06,789 INFO "),
    "quoted": partial(numbers, before="> "),
    "blank hole, packed": partial(letters, hole=" "),
    "blank hole between bars": lambda grid: numbers(grid, "|", " ", 3, "|").replace("\n", "|\n"),
}
LISTS = {
    "by line": triples,
    "from 1": partial(triples, first=1),
    "six numbers": partial(triples, cell="{} {}", first=1),
    "under headings": lambda grid: "r1,c1,r2,c2,r3,c3\n" + triples(grid, "{},{}", ","),
    "worded": lambda grid: "Hole at (9, 9)\n" + triples(grid, "({}, {})", ", ", "Tile {n}: {}"),
    "nested, from 1": lambda grid: f"{pieces(grid, 1)}\n",
    "json": lambda grid: json.dumps({"size": grid.shape, "tiles": pieces(grid)}, indent=1),
    "named numbers": partial(triples, cell="Cell(row={}, col={})", between=", "),
}
PLACEMENTS = {
    "placements": placements,
    "after input": lambda grid: "3\n3 3\n" + placements(grid),
    "turn first": partial(placements, line="{2} {0} {1}"),
    "letter first": partial(placements, line="{2} {0} {1}", codes="ABCD", first=0, at_elbow=False),
    "cell by cell": partial(by_cell, line="board[{}][{}] = {n}", hole=True),
    "number, then cell": partial(by_cell, line="{n},{},{}"),
    "a cell to a line": lambda grid: "4\n1 1\n" + triples(grid, "{} {}", "\n"),
    "cells under titles": partial(triples, between="\n", line="Tile {n}:\n{}"),
    "number last": partial(triples, cell="[{}][{}]", line="{} = {n}"),
    "from 0": partial(placements, codes="0123", first=0),
    "by box": partial(placements, line="{},{},{}", at_elbow=False),
    "named": partial(placements, line="Tile {n} at ({}, {}), {}", codes=["NW", "NE", "SW", "SE"]),
    "on one line": lambda grid: f"[{placements(grid, '({}, {}, {})').strip()}]\n".replace(
        ")\n", "), "
    ),
}


def cases(**families):
    named = {f"{kind}: {name}": f for kind, forms in families.items() for name, f in forms.items()}
    return pytest.mark.parametrize("form", named.values(), ids=named)


def assert_reads_as(text, tiling):
    report = check(text)
    assert report.valid, text
    assert (report.tiling.rows, report.tiling.cols) == (tiling.rows, tiling.cols), text
    assert (report.tiling.holes, shapes(report.tiling)) == (tiling.holes, shapes(tiling)), text


@cases(drawing=DRAWINGS, grid=GRIDS, list=LISTS)
def test_every_form_with_the_hole_anywhere(form):
    for tiling in SMALL + LARGER:
        assert_reads_as(form(tiling.grid()), tiling)


@cases(list=PLACEMENTS)
def test_placements(form):
    for tiling in LARGER:
        assert_reads_as(form(tiling.grid()), tiling)


@pytest.mark.parametrize(
    "text",
    [
        letters(GRID, times=2),
        "3\n3 3\n" + numbers(GRID),
        "Hole at 3 3\n" + numbers(GRID),
        "".join(f"row {n} {line}" for n, line in enumerate(numbers(GRID).splitlines(True))),
        triples(GRID, "{} {}", line="{n} {}"),
        triples(solve(4).grid(), line="Laying {}") + numbers(GRID),
        "n = 8\nr = 2\nc = 5\n" + triples(GRID, "（{}，{}）"),
        "8 3 6\n" + placements(GRID),
        placements(GRID, codes="3124"),
        "8 2 5\n" + by_cell(GRID, "{} {} {n}"),
        f"{ {at: int(n) for at, n in np.ndenumerate(GRID) if n} }\n",
        "#" * 10 + "\n" + indented(letters(GRID), "#").replace("\n", "#\n") + "#" * 10,
        placements(GRID, codes=["0", "90", "270", "180"]),
    ],
    ids=range(13),
)
def test_further_forms(text):
    assert_reads_as(text, EIGHT)


def test_a_title_that_ends_in_numbers_is_no_row():
    assert_reads_as("Hole at 1 1\n1 1\n1 0\n", solve(2, hole=(1, 1)))


@pytest.mark.parametrize(
    "form",
    [numbers, partial(numbers, hole="MS"), partial(numbers, between="\t", hole="-1"), letters],
)
def test_prose_as_wide_as_the_board_is_no_row(form):
    prose = ["Test 1", "Took: 0.1 s", "n = 4", "Done in 3 ms", "hole at 1 2", "Bye!", "Total 21"]
    prose += ["Press any key to go . . .", "= = = ="]
    for tiling in (SMALL[1], SMALL[3], LARGER[3], EIGHT):
        for above, below in zip(prose, prose[3:] + prose[:3], strict=True):
            assert_reads_as(f"{above}\n{form(tiling.grid())}{below}\n", tiling)


@pytest.mark.parametrize("asked", ["2\n{} {}\n", "Size: 2\nHole: {} {}\n", "Hole: ({}, {})\n"])
def test_the_hole_as_typed_is_no_row_of_the_smallest_board(asked):
    for tiling in SMALL[:4]:
        assert_reads_as(asked.format(*tiling.holes[0]) + numbers(tiling.grid()), tiling)


def test_a_blank_hole_is_placed_by_a_row_and_not_by_a_title():
    assert check("hole at 1 2\nb b   c\nb a c c\nd a a e\nd d e e\n").tiling.holes == ((0, 2),)


@pytest.mark.parametrize(
    "text",
    [
        ". .\n. X\n",
        "-1 0\n-1 -1\n",
        "Result: 3 1\n1 2\n2 2\n",
        "hole 7 7 7\n" + numbers(solve("3x4").grid()),
        "1 1 1\n1 2 2\n",
        by_cell(GRID, "{} {} {n}") + "0 0 99\n",
        by_cell(solve("4x6").grid(), "{} {} {n}") + "4 0 0\n",
    ],
    ids=range(7),
)
def test_what_only_looks_like_a_tiling_is_faulty(text):
    assert not check(text).valid


def test_what_was_assumed_of_a_list_is_said():
    meaning, counting = check(placements(GRID, codes="1243")).notes
    assert "elbow" in meaning and "3 is se, 4 is sw" in meaning and "from 1" in counting
    assert not check(triples(GRID)).notes
    assert check(pieces(GRID, 1)).tiling == EIGHT


@cases(drawing=DRAWINGS, list={name: LISTS[name] for name in ("by line", "from 1", "json")})
def test_merged_tiles_are_a_fault_in_every_form(form):
    grid = GRID.copy()
    grid[grid == grid[7, 7]] = grid[6, 6]
    (fault,) = check(form(grid)).faults
    assert "6 cells" in fault.message and (7, 7) in fault.cells


@cases(
    drawing={"notched": lambda grid: walls(np.where(grid < 0, -9, grid))}, list=LISTS | PLACEMENTS
)
def test_a_missing_tile_is_a_fault(form):
    missing = GRID[7, 7] == GRID
    report = check(form(np.where(missing, -1, GRID)))
    assert (report.tiling.rows, report.tiling.cols, report.tiling.tile_count) == (8, 8, 20)
    assert set(map(tuple, np.argwhere(missing).tolist())) <= set(report.faults[-1].cells)


def test_a_wrong_turn_is_a_fault():
    report = check(placements(GRID).replace("2 2 4", "2 2 1"))
    assert {fault.message for fault in report.faults} == {"tiles overlap", "uncovered"}


def test_narrow_grids_are_not_taken_for_lists():
    assert check("[[1, 1], [1, 2], [2, 2]]\n").tiling.rows == 3
    assert not check("[[2, 1], [1, 2], [2, 2]]\n").valid
    grid = solve("12x3").grid()
    grid[5, 0] = 99
    assert check(numbers(grid)).as_dict() == check(grid).as_dict()


@pytest.mark.parametrize("form", [walls, underscores, triples, placements])
@pytest.mark.parametrize("between", ["\n", "Next:\n"])
def test_several_boards(form, between):
    text = form(solve(4).grid()) + between + form(GRID)
    assert [check(text, board=n).tiling for n in (1, 2)] == [solve(4), EIGHT]


@pytest.mark.parametrize("form", [walls, underscores, junctions, numbers, letters, placements])
def test_a_damaged_line_never_leaves_a_smaller_board_valid(form):
    lines = form(solve("6x6").grid()).splitlines(True)  # Its first rows are a board too.
    for at, line in enumerate(lines):
        for damaged in (line + "Warning\n", line[2:], line[:-3] + "\n", line[:-1] + " <- look\n"):
            try:
                report = check("".join([*lines[:at], damaged, *lines[at + 1 :]]))
            except InputError:
                continue
            assert not report.valid or report.tiling.tile_count == 12, (at, damaged)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("".join(walls(GRID).splitlines(True)[:-3]), "line 1: .* cut short"),
        (re.sub(" +", " ", walls(GRID, 4)), "spaces lost"),
        (render(16, style="box", window="1,1,6x6").text(), "do not close"),
        ("[[(0, 0), (0, 1),\n (1.5, 0)]]", "line 2: a cell is a pair"),
        ("0 1\n1 1\n1 2\n", "may or may not belong"),
        ("[1,] 1 0\n[2,] 1 1\n", "line 1: a board of 2 x 2"),
        ("+-\n|o\n", "no board"),
        ("+--+\n|+-|\n||o|\n+--+\n", "no board"),
        (re.sub("[A-E]", "\x1b[31m██", letters(solve(4).grid(), "  ")), "no board"),
        (placements(solve(4).grid(), codes="1230").replace(" 3\n", " 4\n"), "not clear"),
        (placements(GRID, "{0} {1} {2} 2 2"), "no board"),
        (placements(GRID) + "4 4\n", "line 22: '4 4' is unlike"),
        (placements(GRID) + "4 4 7\n", "line 22: '4 4 7' is unlike"),
        (placements(solve(4).grid(), codes="1243"), "not clear what the turns mean"),
        ("1 1 2\n1 2 2\n3 3 4\nWarning\n3 4 4\n", "line 5 seems to hold a row"),
        ("round 7 " + letters(GRID).replace("\n", " go\n", 1), "line 1 seems to hold a row"),
    ],
    ids=lambda value: value[:12],
)
def test_what_fits_no_form_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        check(text)


@pytest.mark.parametrize("style", ["ascii", "box"])
@pytest.mark.parametrize(
    "options",
    [
        {"region": "disc:12", "trim": True},
        {"word": "O\ni", "size": 40},
        {"word": "O", "sizes": "scatter"},
        {"size": "4x5", "hole": [(0, 0), (2, 4)]},
    ],
    ids=str,
)
def test_our_drawings_of_regions_read_back(style, options):
    tiling = solve(**options)
    report = check(render(tiling, style=style).text(), region="auto")
    assert report.valid and shapes(report.tiling) == shapes(tiling)


def test_a_drawing_is_checked_against_a_mask():
    ring = np.pad(np.pad(np.zeros((2, 2), bool), 1, constant_values=True), ((2, 0), (1, 0)))
    text = render(region=ring, style="box").text()
    assert check(text, region=ring).valid
    assert "its mask would tell" in check(text, region="auto").notes[0]
    assert not check(text, region=np.ones((4, 4), bool)).valid
    refused = cli("check", "-", input=render(region="aztec:5", style="box").text())
    assert refused.exit_code == 2 and "--region auto" in refused.stderr


def test_one_tile_is_singular():
    assert cli("check", "-", input=" A\nAA\n").stdout == "valid: 2 x 2, 1 tile, hole 0,0\n"
