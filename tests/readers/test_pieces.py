"""Polyominoes of any shape: reading them, and drawing them in every format."""

import io
import random
import re
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from shapely import LineString, unary_union
from shapely.geometry import box
from support import (
    THEMES,
    cli,
    colour_at,
    document_of,
    lab,
    mismatch,
    page_of,
    pdf_pixels,
    pixels,
    scene_of,
    svg_pixels,
)

from tilerender import InputError, LimitError, TilerenderWarning, render, sheet, solve
from tilerender.draw import areas
from tilerender.draw.items import Text
from tilerender.draw.outlines import Form
from tilerender.draw.pieces import trace_borders

pytestmark = pytest.mark.filterwarnings("ignore:passed over")

PENTOMINOES = ["IPPYYYYVVV", "IPPXYLLLLV", "IPXXXFZZLV", "ITWXFFFZUU", "ITWWNNFZZU", "TTTWWNNNUU"]
RINGS = ["1112222", "1312.42", "1112245", "6677225", "6..7755"]
DOMINOES = ["aabb", "cdde", "cffe"]


def draw(rows, **options):
    return render([list(row) for row in rows], pieces="any", **options)


def pieces_of(figure):
    return document_of(figure).panel.arrangement.pieces.each


def cells_by_label(rows):
    found = {}
    for r, c in np.ndindex(len(rows), len(rows[0])):
        found.setdefault(rows[r][c], []).append((r, c))
    return {label: cells for label, cells in found.items() if label not in ".#"}


def shapes_in(rows):
    return set(map(tuple, cells_by_label(rows).values()))


def centres(figure, format="png"):
    image, board = pixels(figure.to_bytes(format)), page_of(figure).boards[0]
    return {
        (r, c): colour_at(image, board.y + (r + 0.5) * board.cell, board.x + (c + 0.5) * board.cell)
        for r, c in np.ndindex(board.window[2:])
    }


def least_apart(rows, seen):
    return min(
        np.linalg.norm(lab(seen[r, c]) - lab(seen[near]))
        for r, c in seen
        for near in ((r + 1, c), (r, c + 1))
        if near in seen and len({rows[r][c], rows[near[0]][near[1]], "."}) == 3
    )


def random_rows(seed, side=9):
    """Pieces that grow from random cells until they meet."""
    draw = random.Random(seed)
    spots = draw.sample(list(product(range(side), repeat=2)), 20)
    owner = {cell: chr(ord("a") + n) for n, cell in enumerate(spots)}
    while len(owner) < side * side:
        (r, c), (down, across) = (
            draw.choice(list(owner)),
            draw.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
        )
        if 0 <= r + down < side and 0 <= c + across < side:
            owner.setdefault((r + down, c + across), owner[r, c])
    return ["".join(owner[r, c] for c in range(side)) for r in range(side)]


FORMS = {
    "packed": "\n".join,
    "spaced": lambda rows: "\n".join(map(" ".join, rows)),
    "titled": lambda rows: (
        "One solution found:\n" + "\n".join(map(" ".join, rows)) + "\nDone in 2 ms"
    ),
    "packed and titled": lambda rows: "Solution 1\n" + "\n".join(rows),
    "indented": lambda rows: "\n".join("  " + " ".join(row) for row in rows),
    "commas": lambda rows: "\r\n".join(map(",".join, rows)),
    "quoted": lambda rows: "\n".join(";".join(f'"{c}"' for c in row) for row in rows),
    "tabs": lambda rows: "\n".join(map("\t".join, rows)),
    "words": lambda rows: "\n".join(
        " ".join(c if c == "." else f"tile{c}" for c in r) for r in rows
    ),
    "nested": lambda rows: repr([list(row) for row in rows]),
    "numpy": lambda rows: repr(np.array([list(row) for row in rows])),
    "strings": repr,
    "cells": lambda rows: repr(list(cells_by_label(rows).values())),
    "json": lambda rows: repr(list(cells_by_label(rows).values())).translate({40: "[", 41: "]"}),
    "assigned": lambda rows: f"TILING = {list(cells_by_label(rows).values())}",
    "a piece a line": lambda rows: "\n".join(
        f"{label}: " + " ".join(map(str, cells)) for label, cells in cells_by_label(rows).items()
    ),
    "bare pairs": lambda rows: "\n".join(
        " ".join(f"{r},{c}" for r, c in cells) for cells in cells_by_label(rows).values()
    ),
    "letters": lambda rows: draw(rows).text(),
    "numbers": lambda rows: draw(rows, style="numbers").text(),
    "box": lambda rows: draw(rows, style="box").text(),
    "ascii": lambda rows: draw(rows, style="ascii").text(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pieces(form):
    for rows in (PENTOMINOES, RINGS, DOMINOES, ["aa", "bc", "bc"]):
        Path("in.txt").write_bytes(FORMS[form](rows).encode())
        found = pieces_of(render(input="in.txt", pieces="any"))
        assert {piece.cells for piece in found} == shapes_in(rows), rows


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("# a a\nb b #", {}, "  1 1|2 2"),
        ("a,a,\nb,,\n,c,", {}, "1 1|2 _|_ 3"),
        ("```\n\ta\ta\n\tb\tb\n```", {}, "1 1|2 2"),
        ("( a a )\n( b b )", {}, "1 1|2 2"),
        ("> 1 1 2 2\n> 1 X 3 2\n> 4 3 3 5\n> 4 4 5 5", {}, "1 1 2 2|1 . 3 2|4 3 3 5|4 4 5 5"),
        ("  a a\nb b c", {}, "  1 1|2 2 3"),
        (" aa\nbbc", {}, "  1 1|2 2 3"),
        ("a a .\nb b .", {}, "1 1 _|2 2 _"),
        ("a a .\nb b b", {}, "1 1 .|2 2 2"),
        ("a a X\nb b b", {}, "1 1 .|2 2 2"),
        ("a a X\nb b c", {}, "1 1 2|3 3 4"),
        ("1 1 0\n2 2 2", {}, "1 1 .|2 2 2"),
        ("1 1 0\n2 2 0", {"empty": 0}, "1 1 _|2 2 _"),
        ("1 1 0\n2 2 0", {"empty": "none"}, "2 2 1|3 3 1"),
        ("a a .\n. b b", {"hole": "0,2"}, "1 1 .|_ 2 2"),
        ("a a .\n. b b", {"region": "auto"}, "1 1|  2 2"),
        ("a b a", {}, "1 2 3"),
        ("(0,0) (0,1)\n(1,1) (1,2)", {"size": 3}, "1 1 _|_ 2 2|_ _ _"),
        ("(-1,0) (-1,1)\n(0,0) (0,1)", {}, "1 1|2 2"),
        ("a a\nb b\n\nb c\nb c", {"board": 2}, "1 2|1 2"),
        ("a a b\nc c b", {"placed": 1}, "1 1 _|_ _ _"),
    ],
)
def test_cells_that_no_piece_covers(text, options, expected):
    lines = render(input=f"{text}\n", pieces="any", style="numbers", **options).text().splitlines()
    assert "|".join(map(str.rstrip, lines)) == expected


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("1 1 0\n2 2 0", "taken as a piece"),
        ("a a b\nc c", "short rows and blanks, as on line 2"),
        ("1 1 0 0\n2 2 0 0", "taken as empty"),
        ("a a\n  b b", "no part of the board"),
        ("(1,1) (1,2)\n(2,1) (2,2)", "count from 1"),
        ("(0,0) (0,2)\n(0,1) (1,1)", "hang together"),
    ],
)
def test_a_guess_is_said_aloud(text, guess):
    with pytest.warns(TilerenderWarning, match=guess):
        render(input=f"{text}\n", pieces="any")


def test_a_solution_of_the_polyomino_package_has_x_first():
    squares = [(x, y) for x in (-1, 0, 1) for y in (0, 1) if (x, y) != (1, 1)]
    tiling = [[(-1, 0), (0, 0), (1, 0)], [], [(-1, 1), (0, 1)]]
    solution = SimpleNamespace(tiling=tiling, board=SimpleNamespace(squares=squares))
    assert render(solution, style="numbers").text().split("\n")[:2] == ["1 1 1", "2 2  "]


def test_our_own_tilings_are_pieces_too():
    tiling = solve(8, hole=(2, 5))
    for source in (tiling, list(tiling), tiling.grid(), render(tiling).to_bytes("json")):
        found = pieces_of(render(source, pieces="any"))
        assert [piece.cells for piece in found] == [tile.cells for tile in tiling]


@pytest.mark.parametrize("theme", THEMES)
def test_each_piece_has_one_colour_and_neighbours_differ(theme):
    rows = random_rows(THEMES.index(theme))
    seen = centres(draw(rows, theme=theme, cell=16))
    assert all(len({seen[cell] for cell in cells}) == 1 for cells in cells_by_label(rows).values())
    assert least_apart(rows, seen) > 5


def test_the_rule_holds_when_colours_are_close_or_faded():
    close = draw(PENTOMINOES, palette="navy gold red teal", highlight="1", cell=16)
    assert least_apart(PENTOMINOES, centres(close)) > 4
    with pytest.warns(TilerenderWarning):
        close = draw(PENTOMINOES, palette="#300000 #310000 #300100 #300001", cell=16)
    assert least_apart(PENTOMINOES, centres(close, "jpg")) > 2
    assert least_apart(PENTOMINOES, centres(close, "gif")) > 0


def test_the_whole_palette_is_used_unless_the_fewest_are_asked_for():
    assert len(set(centres(draw(PENTOMINOES, cell=16)).values())) == 5
    assert len(set(centres(draw(DOMINOES, cell=16, colouring="minimal")).values())) <= 4
    with pytest.raises(InputError, match="colours"):
        draw(PENTOMINOES, palette="red, blue", colouring="spread")


@pytest.mark.parametrize("rows", [PENTOMINOES, RINGS, ["aaa", "aba", "aac"], random_rows(1)])
def test_an_outline_is_the_piece_less_half_the_gap(rows):
    for cells in shapes_in(rows):
        ideal = unary_union([box(c, r, c + 1, r + 1) for r, c in cells])
        sharp = areas.fill(Form(0.2, borders=trace_borders(cells)).edge())
        assert sharp.symmetric_difference(ideal.buffer(-0.1, join_style="mitre")).area < 1e-9
        rounded = areas.fill(Form(0.2, 0.3, borders=trace_borders(cells)).edge())
        assert ideal.buffer(0.02).covers(rounded) and 0.8 < rounded.area / sharp.area < 1.05
        assert not rounded.equals(sharp)


@pytest.mark.parametrize("options", [{"labels": True, "title": "Rings"}, {"theme": "textbook"}])
def test_every_picture_format_agrees(options, cairosvg):
    figure = draw(RINGS, cell=40, **options)
    png = pixels(figure.to_bytes("png"))
    others = [pixels(figure.to_bytes(name)) for name in ("gif", "webp", "apng", "jpg")]
    others += [svg_pixels(figure.to_bytes("svg")), pdf_pixels(figure.to_bytes("pdf"))]
    assert max(mismatch(png, other, 8) for other in others) < 40
    assert figure.to_bytes("eps").startswith(b"%!PS") and b"tikzpicture" in figure.to_bytes("tex")


def test_many_pieces_are_drawn_like_a_few():
    rows = [[f"{r}-{(c + r % 2) // 2}" for c in range(30)] for r in range(24)]
    seen = centres(render(rows, pieces="any", theme="cathedral", cell=12))
    assert all(len({seen[cell] for cell in cells}) == 1 for cells in cells_by_label(rows).values())
    assert least_apart(rows, seen) > 5


def test_a_manifest_takes_them_with_lists_as_single_values():
    Path("a.txt").write_text("a a b\nc c b\n")
    Path("m.toml").write_text(
        '[[item]]\nname = "a"\ninput = "a.txt"\npieces = "any"\nformats = ["svg"]\n'
        'shade = "12/21"\nshade_colours = ["red", "rgb(0, 0, 255)"]\n'
        'cell_labels = [[1, 10], [10, 1]]\nwidth = "84mm"\n'
    )
    assert cli("gallery", "m.toml", "-o", "out", "-j", 1).exit_code == 0
    assert 'fill="#0000ff"' in Path("out/a.svg").read_text(encoding="utf-8")


def test_a_gap_shows_the_page():
    for options, expected in (({}, [0xF4, 0xEC, 0xD8, 255]), ({"transparent": True}, [0, 0, 0, 0])):
        image = pixels(draw(["ab"], cell=100, margin=0, **options).to_bytes("png"), "RGBA")
        assert image[50, 100, 3] == expected[3] and (
            not expected[3] or [*image[50, 100]] == expected
        )


def test_labels_are_the_users_own_and_lie_on_their_pieces():
    page = page_of(draw(PENTOMINOES, labels=True))
    board, texts = page.boards[0], [item for item in page.items if isinstance(item, Text)]
    assert sorted(text.content for text in texts) == sorted("FILNPTUVWXYZ")
    for text in texts:
        row, col = (text.y - board.y) // board.cell, (text.x - board.x) // board.cell
        assert PENTOMINOES[int(row)][int(col)] == text.content


def test_cuts_run_once_along_every_edge():
    figure = draw(RINGS, cell=10, margin=0)
    lines = [
        LineString(areas.flatten(item.path)[0] / 10)
        for item in scene_of(figure, "dxf").pages[0].items
    ]
    pieces = [unary_union([box(c, r, c + 1, r + 1) for r, c in each]) for each in shapes_in(RINGS)]
    edges = unary_union([piece.boundary for piece in pieces])
    assert unary_union(lines).equals(edges)
    assert sum(line.length for line in lines) == pytest.approx(edges.length)
    apart = scene_of(figure.replace(cell="10mm", clearance="1mm"), "dxf").pages[0].items
    assert len(apart) == len(pieces) + 1  # One piece has a hole.


def test_sheets_animations_and_alternative_text():
    both = sheet([draw(DOMINOES, title="Dominoes"), render(4)], columns=1)
    assert "3 by 4 board with 6 dominoes" in both.alt and len(page_of(both).boards) == 2
    assert "Dominoes" in both.text() and both.to_bytes("dxf")
    assert "3 cells uncovered" in draw(RINGS).alt
    cuts, smooth = (
        Image.open(io.BytesIO(draw(DOMINOES, animate="tile", motion=way, cell=20).to_bytes("gif")))
        for way in ("cuts", "smooth")
    )
    assert smooth.n_frames > cuts.n_frames == 7


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("8 --pieces any", "not solved"),
        ("--input a.txt --pieces any --steps", "only for L"),
        ("--input a.txt --pieces any --quadrants", "only for L"),
        ("--input a.txt --pieces any --shape arc", "take only solid"),
        ("--input a.txt --pieces any --colouring glow", "take only spread"),
        ("--input a.txt --pieces any -o a.json", "holds only L"),
        ("--input a.txt --pieces any -o a.html", "holds only L"),
        ("--input a.txt --pieces any --hole 0,0", "piece a overlaps the hole at 0,0"),
        ("5 --input a.txt --pieces any", "its own size"),
        ("--input ragged.txt --pieces any", "line 3 is indented"),
        ("--input overlap.txt --pieces any", "piece 2 overlaps piece 1 at 0,1"),
        ("--input far.txt --pieces any", "past the limit"),
        ("--input walls.txt --pieces any", "no board"),
        ("--input blank.txt --pieces any", "no board"),
        ("--input a.txt --empty 0", "needs --pieces any"),
    ],
)
def test_refusals(arguments, complaint):
    texts = {"a": "a a\nb b\n", "ragged": "a a bee\nc c d d\n    d d\n", "blank": "\n"}
    texts["walls"] = draw(["aa", "bb"], style="box").text()  # It cannot be told from a table.
    texts |= {"overlap": "(0,0) (0,1)\n(0,1) (0,2)\n", "far": "(0,0) (0,1)\n(9999,0) (9999,999)\n"}
    for name, text in texts.items():
        Path(f"{name}.txt").write_text(text)
    done = cli("render", *arguments.split())
    assert done.exit_code == 2 and complaint in done.stderr


def test_what_only_ls_have():
    with pytest.raises(InputError, match="only L"):
        _ = draw(DOMINOES).tiling
    with pytest.raises(LimitError):
        render(np.zeros((300, 300), int), pieces="any")
    assert "--pieces any" in cli("render", "--input", "-", input="a a a\nb b b\n").stderr


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"shade": "three"}, lambda r, c: (r + c) % 3),
        ({"shade": "three-mirrored"}, lambda r, c: (c - r) % 3),
        ({"shade": "abc/"}, lambda r, c: c % 3),
        ({"shade": "9 10 11/11 10 9"}, lambda r, c: 2 - c % 3 if r % 2 else c % 3),
    ],
)
def test_shading_in_several_colours(options, rule):
    colours = ["#ff0000", "#00ff00", "#0000ff"]
    for figure in (render(6, blank=True), render(6), draw(random_rows(2, 6))):
        seen = centres(figure.replace(shade_colours=colours, cell=20, **options))
        assert seen == {cell: colours[rule(*cell)] for cell in seen}
    assert len(set(centres(render(6, blank=True, cell=20, **options)).values())) == 3


def test_cells_bear_numbers_or_letters():
    def written(**options):
        page = page_of(render("2x3", blank=True, **options))
        texts = sorted(
            (t for t in page.items if isinstance(t, Text)), key=lambda t: (t.y // 96, t.x)
        )
        return " ".join(text.content for text in texts)

    assert written(shade="red, white, blue", cell_labels=True) == "1 2 3 2 3 1"
    assert written(cell_labels="ab/.c") == "a b a c"
    assert written(cell_labels=[[10, 20, 30], [1, 2, 3]], hole="0,0") == "20 30 1 2 3"
    for options, complaint in (
        ({"cell_labels": True}, "give a pattern"),
        ({"shade": "three", "shade_colours": "red, blue"}, "3 symbols"),
        ({"shade_colours": "red"}, "needs a pattern"),
        ({"cell_labels": "ab/c"}, "equally long"),
    ):
        with pytest.raises(InputError, match=re.escape(complaint)):
            render(4, **options)
    with pytest.raises(LimitError, match="cell-labels"):
        render(256, cell_labels="12/21").to_bytes("svg")


@pytest.mark.parametrize("theme", ["bauhaus", "textbook"])
def test_the_corners_of_the_mutilated_board_are_gone(theme):
    figure = render(8, blank=True, hole="0,0 7,7", shade=True, theme=theme, cell=40, margin=20)
    image = pixels(figure.image())
    for corner in (image[:55, :55], image[-55:, -55:]):
        assert (corner == image[0, 0]).all()
    assert image[40, 60].max() < 60  # The outline goes round the gap.
