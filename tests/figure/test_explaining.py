"""Marks, lettered panels and maths."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from support import cli, mismatch, page_of, pdf_pixels, pixels, run, svg_pixels

from tilerender import InputError, LimitError, Mark, render, sheet
from tilerender.draw.items import Shape, Text
from tilerender.geometry.paths import Box, points

RED = "#ff0000"


def texts(figure):
    return {item.content: item for item in page_of(figure).items if isinstance(item, Text)}


def box_of(text):
    return Box(text.x, text.y - 0.7 * text.size, text.width, 0.7 * text.size)


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def red_cells(figure):
    """The corners of what is drawn in red, in cells: top, left, bottom, right."""
    page = page_of(figure)
    shapes = [item for item in page.items if isinstance(item, Shape) and item.colour == RED]
    xy = np.array([point for shape in shapes for step in shape.path for point in points(step)])
    board = page.boards[0]
    cells = (xy - (board.x, board.y))[:, ::-1] / board.cell + board.window.corner
    return [*cells.min(axis=0), *cells.max(axis=0)]


@pytest.mark.parametrize(
    ("place", "corners"),
    [
        ("3,4", (3, 4, 4, 5)),
        ("1,2,3x4", (1, 2, 4, 6)),
        ("ne", (0, 4, 4, 8)),
        ("hole", (2, 5, 3, 6)),
        ("tile 1", (3, 3, 5, 5)),
        ("tile 4,4", (3, 3, 5, 5)),
        ("board", (0, 0, 8, 8)),
    ],
)
def test_an_outline_goes_round_its_place(place, corners):
    figure = render(8, hole=(2, 5), mark=f"outline {place} red")
    assert red_cells(figure) == pytest.approx(corners, abs=0.15)


def test_an_arrow_joins_its_places_in_a_window():
    figure = render(64, window=(16, 16, 8, 8), mark="arrow 17,17 22,21 red")
    assert red_cells(figure) == pytest.approx((17.5, 17.5, 22.5, 21.5), abs=0.45)


def test_a_brace_stands_outside_its_side():
    top, left, bottom, right = red_cells(render(8, mark="brace top ne red: half"))
    assert bottom < 0 and top > -1.5 and (left, right) == pytest.approx((4, 8), abs=0.2)


def test_records_draw_what_is_typed():
    typed = ["outline 0,0,2x2 red", "note tile 1: centre", "brace left: 8", "arrow hole 7,7"]
    tile = render(8).tiling[0]
    records = [
        Mark("outline", (0, 0, 2, 2), colour="red"),
        Mark("note", tile, "centre"),
        Mark("brace", side="left", text="8"),
        Mark("arrow", "hole", to=(7, 7)),
    ]
    assert page_of(render(8, mark=typed)).items[1:] == page_of(render(8, mark=records)).items[1:]


def test_notes_avoid_each_other_and_the_board_and_stay_on_the_page():
    notes = [f"note {row},{col}: note{row}{col}" for row in range(3) for col in range(3)]
    figure = render(8, mark=notes)
    page, boxes = page_of(figure), list(map(box_of, texts(figure).values()))
    assert len(boxes) == 9
    assert not any(overlap(a, b) for a, b in combinations([page.boards[0].box, *boxes], 2))
    assert all(0 < b.x < page.width - b.width and 0 < b.y < page.height - b.height for b in boxes)


@pytest.mark.parametrize(
    "board",
    [
        {"size": "6x9"},
        {"size": 32, "sizes": "focus"},
        {"region": "aztec:5"},
        {"word": "Hi", "edge": "smooth"},
        {"size": 12, "repeat": True, "paper": "300x200px"},
        {"input": "A A B\nC C B\n", "pieces": "any"},
        {"size": 8, "steps": True, "theme": "docs-dark"},
        {"size": 8, "explode": True},
    ],
    ids=str,
)
def test_marks_go_on_every_kind_of_board(board):
    figure = render(**board, mark="note 1,1: here")
    assert "here" in texts(figure) and "A note points to the cell at row 1" in figure.alt


def test_every_picture_format_shows_the_same_marks_and_maths(cairosvg):
    marks = ["outline ne", r"note hole: $\frac{4^n-1}{3}$", "brace top: $2^{n-1}$", "arrow 7,0 4,3"]
    figure = render(8, mark=marks, tex_math=True, cell=40)
    drawn = pixels(figure.image())
    assert mismatch(drawn, svg_pixels(figure.to_bytes("svg"))) < 30
    assert mismatch(drawn, pdf_pixels(figure.to_bytes("pdf"))) < 60


@pytest.mark.parametrize(
    ("mark", "said"),
    [
        ("circle 1,1", "write one of: outline PLACE"),
        ("note 1,1", "needs its text, after a colon. Write 'note PLACE"),
        ("arrow 1,1", "an arrow has two places"),
        ("brace: eight", "a brace needs a side"),
        ("outline 9,9", "outside the picture, which shows rows 0 to 7"),
        ("outline tile 99", "no tile 99 among 21"),
        ("outline ne nocolour", "nocolour"),
    ],
)
def test_a_wrong_mark_is_explained(mark, said):
    done = cli("render", 8, "--mark", mark, "-o", "a.svg")
    assert done.exit_code == 2 and said in done.stderr and not Path("a.svg").exists()


def test_there_is_a_limit_to_marks():
    with pytest.raises(LimitError, match="100 marks"):
        render(8, mark=["outline 1,1"] * 101)


def test_panels_are_lettered_and_share_a_cell_and_a_line():
    figures = [render(side, caption=f"Side {side}") for side in (2, 4, 8)]
    figure = sheet(figures, letters=True, between="→")
    page, words = page_of(figure), texts(figure)
    assert np.ptp([board.cell for board in page.boards]) < 1e-9
    assert np.ptp([board.box.centre[1] for board in page.boards]) < 1e-6
    for letter, side, board in zip("abc", (2, 4, 8), page.boards, strict=True):
        caption = box_of(words[f"({letter}) Side {side}"])
        assert caption.centre[0] == pytest.approx(board.box.centre[0], abs=1)
    assert sum(getattr(item, "content", "") == "→" for item in page.items) == 2
    assert "(b) 4 by 4 board" in figure.alt


def test_a_board_that_would_be_too_small_keeps_its_own_cell():
    small, large = page_of(sheet([render(2), render(128)])).boards
    assert small.box.width == pytest.approx(large.box.width)


def test_letters_need_a_sheet():
    with pytest.raises(InputError, match="letters is for a sheet"):
        render(8, letters=True)


def test_text_stays_text_unless_maths_is_asked_for():
    plain, typeset = (texts(render(4, title="$2^n$", tex_math=on))["$2^n$"] for on in (False, True))
    assert len(plain.glyphs) == 5 and len(typeset.glyphs) == 1


def test_a_formula_stands_on_the_baseline():
    ((glyph, _, down),) = texts(render(4, title="$x$", tex_math=True))["$x$"].glyphs
    lowest = max(y for step in glyph.outline for _, y in points(step))
    assert down == 0 and abs(lowest) < 0.03


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        (r"$\nosuch$", "unknown command"),
        ("$2^{n$", "unmatched brace"),
        (r"$\frac{1}$", "incomplete"),
    ],
)
def test_a_bad_formula_is_named(formula, said):
    with pytest.raises(InputError, match=said):
        render(4, title=formula, tex_math=True).to_bytes("svg")


def test_the_alternative_text_says_what_is_shown():
    assert "empty" in render(8, step=0).alt and "21" not in render(8, step=0).alt
    assert "5 of its 21" in render(8, step=2).alt
    assert "1 tile on row 4, column 4 highlighted" in render(8, highlight=1).alt
    assert "An outline surrounds the top right quadrant." in render(8, mark="outline ne").alt


@pytest.mark.parametrize("theme", ["bauhaus", "textbook", "docs-light"])
def test_an_empty_board_has_one_look(theme):
    blank, start = (render(4, theme=theme, cell=40, **x) for x in ({"blank": True}, {"step": 0}))
    assert mismatch(pixels(blank.image()), pixels(start.image())) < 2


@pytest.mark.parametrize("language", ["czech", "turkish"])
def test_tikz_names_its_cells_under_any_babel(program, language):
    render(4, labels=True, mark="note hole: here").save("board.tex")
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage[{language}]{{babel}}\usepackage{{tikz}}"
        r"\tikzset{tilerender/.style={execute at end picture={\draw (cell-0-0) -- (cell-3-3);}}}"
        r"\begin{document}\input{board}\end{document}"
    )
    assert run(program("pdflatex"), "-interaction=nonstopmode", "paper.tex").returncode == 0


def test_an_outline_is_open_where_a_window_cuts_it():
    figure = render(64, window=(16, 16, 8, 8), mark="outline 20,20,20x20 red", cell=40, margin=20)
    red = (pixels(figure.image()) == (255, 0, 0)).all(axis=-1)
    assert red[180, 190:335].all() and red[190:335, 180].all() and not red[200:, 200:].any()
