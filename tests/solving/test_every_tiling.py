import shlex
from itertools import islice

import pytest
from PIL import Image
from support import cli, page_of, shapes

from tilerender import InputError, LimitError, check, count, render, sheet, tilings


@pytest.mark.parametrize(
    "board",
    [
        {"size": 6},
        {"size": "4x9"},
        {"size": "9x2"},
        {"size": 5, "hole": (2, 2)},
        {"size": 5, "hole": (0, 1)},
        {"size": 1, "hole": (0, 0)},
        {"size": 3},
        {"size": 4},
        {"size": "4x5", "hole": "0,0 3,4"},
        {"region": "aztec:3"},
        {"region": "###.##\n###.##\n....##\n"},
        {"region": "#..\n...\n..#\n..#\n", "invert": True},
    ],
    ids=str,
)
def test_each_tiling_that_is_counted_comes_once(board):
    found = list(tilings(**board))
    assert len(found) == len({frozenset(shapes(tiling)) for tiling in found}) == count(**board)
    for tiling in found[:: len(found) // 8 + 1]:
        assert check(render(tiling).to_bytes("json")).valid


def test_they_come_lazily_but_mistakes_show_at_once():
    assert len(list(islice(tilings(18), 3))) == 3
    with pytest.raises(InputError, match="outside"):
        tilings(4, hole=(9, 9))
    with pytest.raises(LimitError):
        tilings(999)


def test_a_number_names_a_tiling():
    every = list(tilings("4x9"))
    assert [render("4x9", solution=k).tiling for k in (1, 5, len(every))] == [
        every[0],
        every[4],
        every[-1],
    ]
    assert render(8, solution=600).tiling == next(islice(tilings(8, hole=(0, 0)), 599, None))
    with pytest.raises(InputError, match="only 162 tilings"):
        render(6, solution=163)
    assert cli("render", "3", "--solution", 1).exit_code == 1


def test_explore_shows_them_all_with_a_command_for_each():
    lines = cli("explore", "--vary", "tilings", "--columns", 27, "-o", "a.png").stdout.splitlines()
    assert len(lines) == 162 and Image.open("a.png").width > 3 * Image.open("a.png").height
    assert cli(*shlex.split(lines[99])[1:]).stdout == render(list(tilings(6))[99]).text()
    assert cli("explore", "3", "--vary", "solution", "-o", "a.png").exit_code == 1


def test_a_sheet_takes_columns():
    def count_columns(figure):
        return len({round(board.x) for board in page_of(figure).boards})

    every = sheet(map(render, tilings(6)), columns=9)
    assert (len(page_of(every).boards), count_columns(every)) == (162, 9)
    assert [count_columns(render(8, steps=True, columns=n)) for n in (1, 3, 99)] == [1, 3, 4]
