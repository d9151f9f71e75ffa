import io
import re
from itertools import product
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from matplotlib.figure import Figure
from shapely import unary_union
from shapely.geometry import box, shape
from support import cli, colour_at, mismatch, page_of, pdf_pixels, pixels, run, svg_pixels

from tilerender import InputError, LimitError, render, solve
from tilerender.draw.items import Text

FIGURES = [
    {"size": 5, "hole": "0,1", "blank": True, "shade": "lattice"},
    {"region": "aztec:4", "blank": True, "theme": "textbook", "shade": "0,3 4,4"},
    {"size": 8, "placed": 7, "shade": "chessboard"},
    {"size": 8, "hole": (2, 5), "explode": True},
    {"size": 8, "explode": True, "step": 1, "theme": "textbook", "coordinates": True},
]


def cells_of(figure):
    """The colour at the centre of each cell."""
    image, board = pixels(figure.image()), page_of(figure).boards[0]
    return np.array(
        [
            [
                colour_at(image, board.y + (r + 0.5) * board.cell, board.x + (c + 0.5) * board.cell)
                for c in range(board.window.cols)
            ]
            for r in range(board.window.rows)
        ]
    )


def words_of(figure):
    return [item.content for item in page_of(figure).items if isinstance(item, Text)]


@pytest.mark.parametrize("options", FIGURES, ids=str)
def test_every_picture_format_agrees(options, cairosvg):
    figure = render(**options, cell=40)
    png = pixels(figure.image())
    editable = render(**options, cell=40, editable=True).to_bytes("svg")
    others = [pixels(figure.to_bytes(name)) for name in ("gif", "webp", "apng", "jpg")]
    others += [svg_pixels(svg) for svg in (figure.to_bytes("svg"), editable)]
    assert (
        max(mismatch(png, other, 8) for other in [*others, pdf_pixels(figure.to_bytes("pdf"))]) < 40
    )
    assert figure.to_bytes("eps").startswith(b"%!PS") and b"tikzpicture" in figure.to_bytes("tex")


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("2", ". _|_ _"),
        ("2 --hole none", "_ _|_ _"),
        ("1x2", "_ _"),
        ("3 --hole 0,0 --hole 2,2", ". _ _|_ _ _|_ _ ."),
        ("3 --hole 1,1", "_ _ _|_ . _|_ _ _"),
        ("--region aztec:2", "  _ _|_ _ _ _|_ _ _ _|  _ _"),
        ("2^62 --window 0,0,1x3", ". _ _"),
    ],
)
def test_a_blank_board_needs_no_tiling(arguments, rows):
    done = cli("render", "--blank", *arguments.split())
    assert [line.rstrip() for line in done.stdout.splitlines()] == rows.split("|")


def test_a_worksheet_has_white_cells_in_dark_lines_and_matches_its_key():
    options = {"word": "Hi", "theme": "textbook", "cell": 40, "title": "Tile it", "title_at": "top"}
    blank, key = render(**options, blank=True), render(**options)
    assert set(cells_of(blank).ravel()) == {"#ffffff"} and not blank.tiling
    assert page_of(blank).boards[0].box == page_of(key).boards[0].box
    assert blank.tiling.trimmed == key.tiling.trimmed
    lines = pixels(render(3, blank=True, theme="textbook", cell=100, margin=0).image())
    assert lines[50, 99:101].max() <= 160


def test_placed_shows_the_first_tiles_in_their_final_colours():
    for source in (solve(8, order="centre-last"), solve("6x9")):
        whole, part = (cells_of(render(source, placed=k)) for k in (None, 5))
        laid = (source.grid() >= 1) & (source.grid() <= 5)
        assert (part[laid] == whole[laid]).all() and set(part[source.grid() > 5]) == {"#f4ecd8"}
    assert render(4, placed=1, style="numbers").text().split().count("_") == 12


@pytest.mark.parametrize(
    ("shade", "rule"),
    [
        ("checkerboard", lambda r, c: (r + c) % 2 == 0),
        ("rows", lambda r, c: r % 2 == 0),
        ("columns", lambda r, c: c % 2 == 0),
        ("lattice", lambda r, c: r % 2 == c % 2 == 0),
        ("diagonals", lambda r, c: (r + c) % 3 == 0),
        (".#./...", lambda r, c: r % 2 == 0 and c % 3 == 1),
        ([(2, 3), (5, 1)], lambda r, c: (r, c) in ((2, 3), (5, 1))),
    ],
)
def test_shading_marks_those_cells_on_and_off_tiles(shade, rule):
    for state in ({"blank": True}, {}, {"placed": 4}):
        plain, shaded = (
            cells_of(render("6x9", window="1,1,5x7", shade=s, **state)) for s in (None, shade)
        )
        assert (plain != shaded).tolist() == [
            [rule(r, c) for c in range(1, 8)] for r in range(1, 6)
        ]


@pytest.mark.parametrize("side", [2, 4, 32])
def test_exploded_quadrants_share_out_the_tiles_and_never_touch(side):
    figure = render(side, hole=(0, 1), explode=True, editable=True)
    pieces = []
    for board in page_of(figure).boards:
        origin = board.x / board.cell - board.window.col, board.y / board.cell - board.window.row
        cells = [cell for tile in board.tiles()[0] for cell in tile.cells]
        pieces.append(
            unary_union(
                [
                    box(c + origin[0], r + origin[1], c + origin[0] + 1, r + origin[1] + 1)
                    for r, c in cells
                ]
            )
        )
    assert sum(piece.area for piece in pieces) == pytest.approx(side**2 - 1) and pieces[
        4
    ].area == pytest.approx(3)
    assert all(not a.distance(b) < 0.4 for a, b in product(pieces, repeat=2) if a is not b)
    ids = re.findall(r' id="([^"]+)"', figure.to_bytes("svg").decode())
    assert len(ids) == len(set(ids))
    assert {f"tile-{n + 1}" for n in range(len(figure.tiling))} <= set(ids)


def test_lines_run_through_what_is_not_yet_tiled():
    plain = {"theme": "textbook", "cell": 40, "margin": 0}
    crosses = (render(8, quadrants=True, **plain, **o) for o in ({"blank": True}, {"placed": 0}))
    assert mismatch(*(pixels(figure.image()) for figure in crosses)) == 0
    mixed, blank = (
        pixels(render(32, sizes="focus", **plain, **o).image())
        for o in ({"placed": 0}, {"blank": True})
    )
    assert mismatch(mixed, blank, 40) < 8


def test_step_captions_can_be_replaced_or_left_out():
    own = "Anfang|Schritt {step}: {tiles} mehr, {boards} × {side} {x}"
    assert words_of(render(4, steps=True, step_captions=own)) == [
        "Anfang",
        "Schritt 1",
        "1 mehr, 4 × 2 {x}",
        "Schritt 2",
        "4 mehr, 16 × 1 {x}",
    ]
    for none in ("none", False, []):
        assert not words_of(render(4, steps=True, step_captions=none))
        assert not words_of(
            render(16, sizes="focus", steps=True, animate="split", step_captions=none)
        )
    assert words_of(render(4, step=1, step_captions=["a", "b|c"])) == ["b|c"]


def test_line_weights_agree_across_the_steps():
    def line(step, row, col):
        image = pixels(render(4, theme="textbook", cell=200, margin=50, step=step).image())
        return (image[150 + 200 * row, 20 + 200 * col : 80 + 200 * col].max(axis=-1) < 80).sum()

    assert line(0, 1, 0) == line(1, 1, 0) == line(2, 1, 0) > 12  # The frame.
    assert line(1, 2, 1) == line(1, 0, 2) == line(2, 0, 2) > 6  # By a tile; a cut; between tiles.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blank": True, "placed": 0}, "no tiles; leave placed out"),
        ({"blank": True, "steps": True}, "no tiles; leave steps out"),
        ({"placed": 6}, "only 5 tiles"),
        ({"placed": 1, "step": 1}, "one state"),
        ({"shade": "4,0"}, "outside the 4 x 4"),
        ({"shade": "#./#"}, "equally long"),
        ({"shade": "chesboard"}, "did you mean 'chessboard'"),
        ({"explode": True, "window": "0,0,2x2"}, "whole board"),
        ({"explode": True, "sizes": "focus"}, "needs the recursion"),
    ],
    ids=str,
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        render(4, **options)


def test_formats_say_what_they_cannot_show():
    with pytest.raises(InputError, match="no tiles to cut"):
        render(4, blank=True).to_bytes("dxf")
    with pytest.raises(LimitError, match="shade"):
        render(1024, shade=True).to_bytes("png")


@pytest.mark.parametrize("standalone", [False, True])
def test_beamer_gets_an_overlay_for_each_step(standalone, program):
    render(8, steps=True, engine="beamer", standalone=standalone, title="#1").save("part.tex")
    Path("talk.tex").write_text(
        r"\documentclass{beamer}\usepackage{tikz}\begin{document}"
        r"\begin{frame}{Proof}\parbox{4cm}{\noindent\input{part}}\end{frame}\end{document}"
    )
    name = "part" if standalone else "talk"
    done = run(program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", name)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout[-1500:]
    slides = pypdfium2.PdfDocument(f"{name}.pdf")
    texts = [slide.get_textpage().get_text_range() for slide in slides]
    assert [re.findall(r"Start|Step \d", text) for text in texts] == [
        ["Start"],
        ["Step 1"],
        ["Step 2"],
        ["Step 3"],
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"theme": "neon", "title": "Neon"},
        {"theme": "ceramic", "window": "1,1,6x7"},
        {"sizes": "focus", "theme": "mono"},
        {"explode": True, "labels": True},
    ],
    ids=str,
)
def test_matplotlib_draws_what_the_png_does_as_vectors(options):
    figure = render(8, hole=(2, 5), cell=40, **options)
    png = pixels(figure.image())
    canvas = Figure(figsize=np.divide(png.shape[1::-1], 50), dpi=50)
    axes = canvas.add_axes((0, 0, 1, 1))
    assert set(figure.draw(axes)) == set(axes.patches)
    canvas.savefig(raster := io.BytesIO(), format="png")
    assert mismatch(png, pixels(raster.getvalue()), 8) < 24
    canvas.savefig(vector := io.BytesIO(), format="svg")
    assert b"<image" not in vector.getvalue()


def test_matplotlibs_coordinates_are_cells():
    canvas = Figure(figsize=(4, 4))
    render(8, hole=(2, 5), window="2,4,4x4", title="Words").draw(axes := canvas.add_subplot())
    canvas.savefig(raster := io.BytesIO(), format="png")
    x, y = axes.transData.transform((5.5, 2.5))
    assert colour_at(pixels(raster.getvalue()), 400 - y, x) == "#16181d"


def test_shapely_takes_a_tile():
    tiling = solve(16, hole=(3, 9), sizes="focus")
    polygons = list(map(shape, tiling))
    assert all(
        p.exterior.is_ccw and p.area == 3 * t.scale**2
        for p, t in zip(polygons, tiling, strict=True)
    )
    assert unary_union(polygons).equals(box(0, 0, 16, 16) - box(9, 3, 10, 4))
