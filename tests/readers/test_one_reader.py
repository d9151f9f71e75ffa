"""The checker, other pieces and masks find the same grid in a text, and say what they left out."""

import numpy as np
import pytest
from printing import numbers, placements, triples
from skimage.measure import label
from support import document_of

from tilerender import InputError, LimitError, check, render, solve
from tilerender.base.errors import collect_warnings
from tilerender.readers.boards.masks import read_mask
from tilerender.tiling.pieces import number_parts, split_into_parts

CALENDAR = ["AAABB", "A.CBB", "DDCCCE", "DDF.EE", "FFF"]
GRID = solve(4, hole=(0, 2)).grid()


def read_pieces(text, **options):
    """Returns rows of labels, in which . is bare and a space is outside, and the warnings."""
    with collect_warnings() as notes:
        board = document_of(render(input=text, pieces="any", **options)).panel.arrangement
    labels = np.array([*(piece.label for piece in board.pieces.each), "."], object)[board.owners]
    if board.region:
        labels[~board.region.mask] = " "
    return ["".join(row).rstrip() for row in labels], " ".join(notes)


def write(rows, between, before="", after=""):
    return "".join(before + between.join(row) + after + "\n" for row in rows)


def numbered(rows, between, corner):
    heading = [corner, *map(str, range(len(rows[0])))]
    return write([heading, *([str(n), *row] for n, row in enumerate(rows))], between)


SURROUNDINGS = {
    "title": (lambda rows: "Solution 1\n" + write(rows, " "), "line 1 'Solution 1'"),
    "title as wide": (lambda rows: "Plan\n" + write(rows, ""), "line 1 'Plan'"),
    "date": (lambda rows: "2031-11-11\n" + write(rows, ""), "line 1 '2031-11-11'"),
    "footer": (lambda rows: write(rows, ",") + "Steps: 11\n", "line 5 'Steps: 11'"),
    "rule of tildes": (lambda rows: "~ ~ ~ ~\n" + write(rows, " "), "line 1 '~ ~ ~ ~'"),
    "numbers": (lambda rows: numbered(rows, " ", " "), "the column on the left"),
    "data frame": (lambda rows: numbered(rows, ",", ""), "line 1 ',0,1,2,3'"),
    "quoted": (lambda rows: write(rows, " ", "> "), "begins with '>'"),
    "prompt": (lambda rows: "Result: " + write(rows, " "), "beside the row on line 1"),
}


@pytest.mark.parametrize(("form", "note"), SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_all_three_pass_over_the_same_things_and_say_so(form, note):
    report = check(form(["22X3", "2133", "4115", "4455"]))
    assert report.valid and report.tiling.holes == ((0, 2),) and note in " ".join(report.notes)
    dominoes = ["5566", "7889", "7339", "4422"]
    rows, notes = read_pieces(form(dominoes))
    assert rows == dominoes and note in notes
    with collect_warnings() as notes:
        mask = read_mask(form(["##.#", "####", ".###", "####"]))
    assert np.argwhere(~mask).tolist() == [[0, 2], [2, 0]] and mask.shape == (4, 4)
    assert note in " ".join(notes)


@pytest.mark.parametrize(
    ("between", "before", "after"),
    [
        ("", "", ""),
        (" ", "", " "),
        (",", "", ""),
        ("\t", "", ""),
        (", ", "[", "]"),
        ("|", "|", "|"),
    ],
)
@pytest.mark.parametrize("title", ["", "12/25\n", "March 14\n", "success\n"])
def test_rows_may_be_short(between, before, after, title):
    rows, notes = read_pieces(title + write(CALENDAR, between, before, after))
    assert rows == CALENDAR and "short rows" in notes and ("passed over" in notes) == bool(title)


@pytest.mark.parametrize("between", ["", " ", "   "])
def test_blanks_keep_their_columns(between):
    shape = ["  ab", "aaabb", "c  dd", "cc  d"]
    assert read_pieces(write(shape, between))[0] == shape


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("1 1 2\n1 X 2 2\n3 3 X\n", ["112", "1.22", "33."], "labelled X are taken as empty"),
        ("1 1 X X\n1 2 2 2\n", ["11..", "1222"], "labelled X are taken as empty"),
        ("A A X\nB B X\n", ["AAX", "BBX"], ""),
        ("1102\n3322\n0311\n", ["11.2", "3322", ".311"], "labelled 0 are taken as empty"),
        ("a;a;b\n;;\nc;c;c\n", ["aab", "...", "ccc"], ""),
        ("a\ta\n\t\nc\tc\n", ["aa", "..", "cc"], ""),
        ("....\naabb\nccdd\n", ["....", "aabb", "ccdd"], ""),
        ("aa-b\n----\nccdd\n", ["aa.b", "....", "ccdd"], ""),
        ("1 2 3\n1 2 3\n4 4 4\n", ["123", "123", "444"], ""),
        ("1 1 1\n2 2 2\n3 3 3\n", ["111", "222", "333"], ""),
        ("1122\n3344\nAABB\n", ["1122", "3344", "AABB"], ""),
        ("id,a,b,c\n1,p,p,q\n2,r,r,q\n3,s,s,s\n", ["ppq", "rrq", "sss"], "line 1 'id,a,b,c'"),
        ("  012\n0 aab\n1 ccb\n2 ddd\n", ["aab", "ccb", "ddd"], "the column on the left"),
        ("11 11\naabbcc\nddeeff\n", ["aabbcc", "ddeeff"], "line 1 '11 11'"),
        ("P,Q,R\n1,1,2\n3,3,2\n", ["112", "332"], "line 1 'P,Q,R'"),
        (",0,1,2\n0,a,a,b\n1,c,c,b\n", ["aab", "ccb"], "the column on the left"),
        ("laid piece a\nlaid piece b\na a b\nc c b\n", ["aab", "ccb"], "line 2 'laid piece b'"),
        ("Piece A: 5 cells\nPiece B: 5 cells\nAAB\nCCB\n", ["AAB", "CCB"], "line 1"),
        ("a a b\n\nc c b\n\nd d\n", ["aab", "ccb", "dd"], "short rows"),
        (" A   A  Jun\n B   B   C \n 21  C   C \n", ["AAJun", "BBC", "21CC"], ""),
    ],
)
def test_what_the_cells_of_other_pieces_mean(text, expected, note):
    rows, notes = read_pieces(text)
    assert rows == expected and note in notes and bool(note) == bool(notes)


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        (["+-+-+-+", "|P P|Q|", "+-+-+ +", "|   |Q|", "+-+-+-+"], ["PPQ", "..Q"]),
        (["+-+-+-+", "|   | |", "+ P +Q+", "|   | |", "+-+-+-+"], ["PPQ", "PPQ"]),
        (["┌───┬─┬─┐", "│P┌─┘Q│R│", "└─┴───┴─┘"], ["PPQR", "PQQR"]),
        (["+-+-+-+", "|   |7|", "+ +-+-+", "| |   |", "+-+-+-+"], ["117", "133"]),
    ],
)
def test_lettered_walls_keep_their_letters(drawing, expected):
    assert read_pieces("\n".join(drawing))[0] == expected


def test_the_size_settles_whether_lone_cells_are_a_row():
    text = "a b c\nd d e\nf f e\ng g e\n"
    with pytest.raises(InputError, match=r"line 1 may be a title.* 3x3 to pass it over, or 4x3"):
        read_pieces(text)
    assert read_pieces(text, size="4x3")[0] == ["abc", "dde", "ffe", "gge"]
    assert read_pieces(text, size="3x3")[0] == ["dde", "ffe", "gge"]
    assert read_pieces("a b c\nd e f\n", size="2x3")[0] == ["abc", "def"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[0,1,3],[2,5,8],[4,6,7]\n", "line 1: most cells .* give the size 3x3"),
        ("p 1 1 2 2\nq 3 3 4 4\nr 5 5 6 6\n", "an outer column .* size 3x5"),
        ("0 1 3\n2 5 8\n", "most cells"),
        ("####\n#  #\n####\n", "a region with no pieces"),
        ("(0,0) (0,1)\n(1,0) (1.5,1)\n", "line 2: a cell is a pair"),
        ("A A Jan B B\nA C C B D\n      D D D\n", "line 3 is indented"),
        ("nothing was found\n", "no board"),
    ],
)
def test_a_misreading_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_pieces(text)


@pytest.mark.parametrize("far", ["(7000000000,1) (7000000000,2)", "(0,2) (0,-7000000000)"])
def test_a_far_piece_is_not_dropped(far):
    with pytest.raises(LimitError, match="line 2: '7000000000'"):
        read_pieces(f"(0,0) (0,1)\n{far}\n")


@pytest.mark.parametrize("sign", "*=~-+#")
def test_a_spaced_rule_is_no_row_of_tiles(sign):
    rule = f"{sign} " * 4 + "\n"
    for hole in ("X", sign):
        report = check(rule + numbers(GRID, hole=hole) + rule)
        assert report.valid and report.tiling.holes == ((0, 2),)
    assert not check(". . . .\n" + numbers(GRID)).valid


@pytest.mark.parametrize("side", [4, 16])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_list_beside_a_grid_is_passed_over(side, gap):
    grid = solve(side, hole=(1, 2)).grid()
    faulty = grid.copy()
    faulty[-1, -1] = 99
    for log in (placements(grid, "({} ,{} ) {}", ["UL", "UR", "LL", "LR"]), triples(grid)):
        for board, is_valid in ((grid, True), (faulty, False)):
            report = check(log + gap + numbers(board, hole="X"))
            assert (report.valid, report.tiling.rows) == (is_valid, side)
            assert "passed over" in " ".join(report.notes)


@pytest.mark.parametrize("seed", range(5))
def test_connected_parts_agree_with_scikit_image(seed):
    mask = np.random.default_rng(seed).random((17, 23)) < 0.55
    expected, count = label(mask, connectivity=1, return_num=True)
    joined = np.ones((17, 22), bool), np.ones((16, 23), bool)
    assert np.array_equal(number_parts(mask, *joined), expected)
    parts = split_into_parts(map(tuple, np.argwhere(mask).tolist()))
    cells = (np.argwhere(expected == number + 1).tolist() for number in range(count))
    assert parts == [tuple(map(tuple, each)) for each in cells]
