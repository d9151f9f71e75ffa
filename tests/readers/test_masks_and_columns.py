"""Masks as spreadsheets save them, numbers that touch, and rows past the limit."""

from textwrap import indent

import numpy as np
import pytest

from tilerender import InputError, LimitError, TilerenderWarning, check, solve
from tilerender.readers import regions
from tilerender.readers.regions import read_mask

MASK = [[1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1], [1, 1, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n1;1;0;0\n1;1;0;0\n1;1;1;1\n1;1;1;1\n",
        '"SEP=,"\n1,1,,\n1,1,,\n1,1,1,1\n1,1,1,1\n',
        "sep=\t\n1\t1\t0\t0\n1\t1\t0\t0\n1\t1\t1\t1\n1\t1\t1\t1\n",
        "1,1,0,0\n1,1,0,0\n\n1,1,1,1\n1,1,1,1\n",
        "1,1,0,0\n1,1,0,0\n,,,\n1,1,1,1\n1,1,1,1\n,,,\n",
        "x,x,,\nx,x,,\n\nx,x,x,x\nx,x,x,x\n",
        "1 1 0 0\n\n\n1 1 0 0\n1 1 1 1\n1 1 1 1\n",
        "| 1 | 1 | 0 | 0 |\n| 1 | 1 | 0 | 0 |\n\n| 1 | 1 | 1 | 1 |\n| 1 | 1 | 1 | 1 |\n",
        "##\n\n##\n\n####\n\n####\n",
        "[1 1 0 0; 1 1 0 0; 1 1 1 1; 1 1 1 1]\n",
        "1E+00,1,0,0E+00\n1,1e0,0,0.0E-00\n1,1,1.,1\n1,1,1,1.00E+00\n",
    ],
)
def test_a_mask_as_it_is_saved(text):
    assert read_mask(text).tolist() == MASK


@pytest.mark.parametrize("text", ["##\n##\n\n##\n##\n", "x,x\nx,x\n,\nx,x\nx,x\n"])
def test_an_empty_row_is_outside_where_nothing_else_marks_the_outside(text):
    assert read_mask(text).any(axis=1).tolist() == [True, True, False, True, True]


def test_a_blank_line_among_full_rows_is_told():
    with pytest.warns(TilerenderWarning, match="line 3 of the mask is blank"):
        assert read_mask("##\n#.\n\n##\n.#\n").shape == (5, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,0;1,0\n1,0;0,0\n", "line 1: the cells are parted in two ways"),
        ("##\n##\nand more\n##\n##\n", "line 3: 'a' is neither"),
        ("1,1,1\n1,1E+01,1\n", "line 2: '1E.01'"),
    ],
)
def test_a_mask_in_doubt_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_mask(text)


@pytest.mark.parametrize("hole", ["X", "0", "-1", ""])
@pytest.mark.parametrize(("size", "width"), [(8, 2), (16, 2), (32, 3), ("130x7", 3)])
def test_numbers_that_touch(size, width, hole):
    tiling = solve(size, hole=(3, 3))
    labels = np.full((tiling.rows, tiling.cols), hole, object)
    for number, tile in enumerate(tiling, 1):
        labels[tuple(zip(*tile.cells, strict=True))] = number
    text = "\n".join("".join(f"{label:>{width}}" for label in row) for row in labels)
    for printout in (text, f"The board:\n{text}\n", text.lstrip(), indent(text, "     ")):
        report = check(printout)
        assert report.valid and report.tiling.holes == ((3, 3),)
        assert {tile.cells for tile in report.tiling} == {tile.cells for tile in tiling}


@pytest.mark.parametrize("unit", ["1 ", "a"])
@pytest.mark.parametrize("read", [check, read_mask])
def test_a_lone_huge_row_is_refused_by_its_length(read, unit):
    with pytest.raises(LimitError, match="line 2: a lone row of 4,400,000 characters"):
        read("Title\n" + unit * (4_400_000 // len(unit)) + "\n")


def test_a_huge_mask_is_refused_before_its_lines_are_read(monkeypatch):
    monkeypatch.delattr(regions, "find_tables")
    with pytest.raises(LimitError, match="limit of 4,200,000 cells"):
        read_mask(("1," * 2100 + "\n") * 2100)


@pytest.mark.parametrize("between", ["", " ", ","])
def test_a_wide_row_may_begin_with_many_blanks(between):
    mask = np.ones((4, 400), bool)
    mask[:2, :300] = False
    text = "".join(between.join(row) + "\n" for row in np.where(mask, "#", " "))
    with pytest.warns(TilerenderWarning, match="line 1 'My shape'"):
        assert np.array_equal(read_mask("My shape\n" + text), mask)
