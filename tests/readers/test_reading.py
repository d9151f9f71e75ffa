import io
import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from support import ONE_SIZE, cli, colour_at, pixels, shapes, tilings, touching

from tilerender import InputError, LimitError, NoTilingError, check, read, render, solve

pytestmark = pytest.mark.filterwarnings("ignore:passed over")

TILING = solve(8, hole=(2, 5))
GRID = TILING.grid()


def table(between, hole="0", before="", after="", width=0, rule=None, grid=GRID):
    lines = [
        before + between.join(f"{cell or hole:>{width}}" for cell in row) + after
        for row in grid.tolist()
    ]
    return "\n".join([rule, f"\n{rule}\n".join(lines), rule] if rule is not None else lines) + "\n"


def quadrants(bar, rule):
    lines = [
        " ".join([*words[:4], bar, *words[4:]]) for words in map(str.split, table(" ").splitlines())
    ]
    return "\n".join([*lines[:4], rule, *lines[4:]])


LETTERS = render(TILING).text()
FORMS = {
    "spaces": table(" "),
    "tabs": table("\t", "-1", after="\t"),
    "commas": table(",", "X"),
    "semicolons, blank hole": table(";", ""),
    "quoted": table('","', "", '"', '"'),
    "columns, blank hole": table(" ", " ", width=3),
    "hole shares a number": table(" ", "21"),
    "packed": LETTERS.replace(" ", ""),
    "packed, blank hole": LETTERS.replace(" ", "").replace(".", " "),
    "packed between lines as long": "Solution\n" + LETTERS.replace(" ", "") + "finished\n",
    "titles": "Size: 8, hole: 2 5\n8 2 5\n" + table(" ") + "Took 0.01 s\n",
    "title on the first row": "Result: " + table(" "),
    "ruled": table(" | ", "-1", "| ", " |", 2, "+----" * 8 + "+"),
    "box table": table(" │ ", " ", "│ ", " │", 2, "├" + "─" * 39 + "┤"),
    "markdown": "| a | b | c | d | e | f | g | h |\n"
    + "|---" * 8
    + "|\n"
    + table(" | ", "X", "| ", " |"),
    "double spaced": table(" ", rule=""),
    "ruled quadrants": quadrants("|", "-" * 20),
    "spaced quadrants": quadrants(" ", ""),
    "list": f"board = {GRID.tolist()}\n",
    "a list to a line": table(", ", "None", "[", "]"),
    "list of strings": str([line.split() for line in LETTERS.splitlines()]) + "\n",
    "numpy": repr(GRID.astype(np.int8)),
    "wrapped floats": np.array2string(GRID.astype(float), max_line_width=24),
    "a number written several ways": table(",")
    .replace("2,", "2.0E+00,", 1)
    .replace("4,", "４,", 1),
    "json in a fence": f"```json\n{render(TILING).to_bytes('json').decode()}```\n",
    "two characters to a cell": table("", "-1", width=2),
    "latex": table(" & ", after=r" \\"),
    "log lines": table(" ", before="INFO:root:"),
    "ranks on both sides": "".join(
        f"{8 - n} {line} {8 - n}\n" for n, line in enumerate(table(" ").splitlines())
    ),
    "r matrix": "".join(f"[{n},] {line}\n" for n, line in enumerate(table(" ").splitlines(), 1)),
    "cell triples": f"{[tile.cells for tile in TILING]}\n",
    "html table": "<table>\n"
    + table("</td> <td>", "", '<tr><td class="c">', "</td></tr>")
    + "</table>",
    "braces": "int board[8][8] = {\n" + table(", ", "-1", "  {", "},") + "};",
    "matlab": "[" + table(" ").strip().replace("\n", "; ") + "]\n",
    "indented json": json.dumps(GRID.tolist(), indent=2),
    "data frame": ",0,1,2,3,4,5,6,7\n"
    + "".join(f"{n},{line}\n" for n, line in enumerate(table(",").split())),
    "coordinates": "   0  1  2  3  4  5  6  7\n"
    + "".join(f"{n} {line}\n" for n, line in enumerate(table(" ", width=2).splitlines())),
    "named corner": "│ (index) │ 0 │ 1 │ 2 │ 3 │ 4 │ 5 │ 6 │ 7 │\n"
    + "".join(f"│ {n} │ {line} │\n" for n, line in enumerate(table(" │ ").splitlines())),
    "each cell in brackets": table("][", " ", "[", "]", width=2),
    "each cell in parentheses": "Result:\n" + table(") (", "-1", "(", ")", width=3),
    "a string to a row": json.dumps(LETTERS.replace(" ", "").split()) + "\n",
    "a string to a row, blank hole": repr(LETTERS.replace(" ", "").split())
    .replace(".", " ")
    .replace(",", ",\n"),
    "a string of words to a row": json.dumps(table(" ").splitlines(), indent=2),
    "under a key": json.dumps({"size": [8, 8], "hole": [2, 5], "board": GRID.tolist()}) + "\n",
    "html": table(" ", after="<br/>"),
    "terminal colours": table("\x1b[0m \x1b[41m"),
    "levels": table(" ", "x", grid=np.array([0, *(tile.level for tile in TILING)])[GRID]),
    "punctuation": LETTERS.translate(str.maketrans("ABC", "[,;")),
    "more punctuation": LETTERS.translate(str.maketrans("ABC", "-|=")),
    "indented walls": "Done:\n"
    + "".join(f"  {line}" for line in render(TILING, style="box").text().splitlines(True)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_printed_forms(form, encoding, newline):
    report = check(FORMS[form].replace("\n", newline).encode(encoding))
    assert report.valid and report.tiling == TILING


@pytest.mark.parametrize("hole", [(0, 0), (0, 7), (7, 0), (3, 7)])
@pytest.mark.parametrize("between", [" ", ",", "\t"])
def test_a_blank_hole_on_the_edge(hole, between):
    text = table(between, "", width=2 * (between == " "), grid=solve(8, hole=hole).grid())
    assert read("\n".join(map(str.rstrip, text.splitlines()))) == solve(8, hole=hole)


@given(tilings(ONE_SIZE), st.integers(0, 999), st.sampled_from([" ", ""]))
def test_random_symbols_are_read_or_called_ambiguous(tiling, seed, between):
    generator = random.Random(seed)
    symbols = np.array([".", *(chr(generator.randint(48, 122)) for _ in tiling)])
    report = check(table(between, grid=symbols[tiling.grid()]))
    if report.valid:
        assert shapes(report.tiling) == shapes(tiling)
        clashes = sum(symbols[i + 1] == symbols[j + 1] for i, j in touching(tiling))
        assert report.shared_labels == clashes
    else:
        assert all("several ways" in fault.message for fault in report.faults)


@pytest.mark.parametrize("between", ["\n", "-----\n", "Case 2:\n", "8 0 0\n"])
def test_several_boards(between):
    text = table(" ") + between + table(" ", grid=solve(8).grid())
    with pytest.raises(InputError, match="there are 2 boards"):
        check(text)
    assert (read(text, board=1), read(text, board=2)) == (TILING, solve(8))
    with pytest.raises(InputError, match="no board 3"):
        check(text, board=3)


def test_a_board_without_one_sound_tile_still_counts():
    text = "1 1 2 2\n1 3 3 2\n4 3 0 5\n4 4 5 5\n\n1 1 2 2\n3 3 4 4\n5 5 6 6\n7 7 8 0\n"
    for printed in (text, text.replace("\n\n", "\nCase 2\n")):
        assert check(printed, board=1).valid and not check(printed, board=2).valid


@given(tilings(ONE_SIZE), st.integers(0, 999))
def test_a_damaged_grid_is_judged_alike_as_text_and_as_a_list(tiling, seed):
    generator, grid = random.Random(seed), tiling.grid() + 10
    for _ in range(2):
        grid.flat[generator.randrange(grid.size)] = generator.choice(grid.ravel())
    if grid.size > 1:
        assert check(table(" ", grid=grid)).as_dict() == check(grid).as_dict()


def test_a_tile_with_the_holes_label_is_pointed_out():
    assert not check(table(" ")).notes
    assert "hole's label" in check(table(" ", "21")).notes[0]


def test_rows_longer_than_the_sample_need_no_final_line_end(monkeypatch):
    monkeypatch.setattr("tilerender.readers.boards.grids._SAMPLE", 4)
    assert check("AABAAB\nABBABB").valid


def test_python_sources():
    sources = GRID, GRID.tolist(), GRID.astype(float), list(TILING), io.StringIO(LETTERS)
    triples = [tile.cells for tile in TILING]
    assert all(read(source) == TILING for source in (*sources, triples, np.array(triples)))
    assert render(GRID, steps=True).tiling == TILING


@pytest.mark.parametrize(
    ("source", "faults"),
    [
        ("1 1 2 2\n1 3 2 4\n3 3 4 4\n5 5 5 0\n", {"straight": [(3, 0), (3, 1), (3, 2)]}),
        ("1 1 2\n1 2 2\n. . .\n", {"straight": [(2, 0), (2, 1), (2, 2)]}),
        ("a a a\nb b b\n", {"straight": [(0, 0), (0, 1), (0, 2)]}),
        (
            "a a b\na a b\n",
            {"piece of 4": [(0, 0), (0, 1), (1, 0), (1, 1)], "piece of 2": [(0, 2), (1, 2)]},
        ),
        ("a a a\na a a\n", {"several ways": [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]}),
        ("1 1 2 2\n1 X 3 2\n4 3 3 5\n4 4 5 9\n", {"piece of 1": [(3, 3)]}),
        ([[(0, 0), (0, 1), (1, 0)], [(0, 1), (1, 1), (1, 0)]], {"overlap": [(0, 1)]}),
        ([[(0, 0), (-1, 0), (0, 1)]], {"outside": [(-1, 0)]}),
        ([[(0, 0), (0, 1), (0, 2)]], {"straight": [(0, 0), (0, 1), (0, 2)]}),
        (
            [[(0, 0), (0, 1), (1, 0)], [(1, 2)]],
            {"piece of 1": [(1, 2)], "uncovered": [(0, 2), (1, 1)]},
        ),
    ],
)
def test_faults_come_with_their_cells(source, faults):
    found = check(source).faults
    for words, cells in faults.items():
        assert any(words in fault.message and list(fault.cells) == cells for fault in found)
    with pytest.raises(NoTilingError):
        read(source)


def document(**changes):
    return json.dumps(json.loads(render(2, hole=(0, 1)).to_bytes("json")) | changes).encode()


def test_a_small_tile_past_the_edge_is_the_same_fault_beside_a_large_one():
    small = {"row": 3, "col": 1, "notch": "se"}
    for others in ([], [{"row": 0, "col": 0, "notch": "se", "scale": 2}]):
        report = check(document(rows=4, cols=4, holes=[], tiles=[small, *others]))
        assert str(report.faults[0]) == "a tile reaches outside the board: 4,1"
        assert (3, 2) not in report.faults[-1].cells


def test_faults_in_json():
    moved = check(document(tiles=[{"row": 0, "col": 1, "notch": "sw"}]))
    assert {fault.message for fault in moved.faults} == {
        "a tile reaches outside the board",
        "a tile overlaps the hole",
        "uncovered",
    }


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"1 1 2\n1 2 2\n3 3\n", "line 3 has 2 cells"),
        (b"", "line 1: no board"),
        (b"[" * 10**5, "no board"),
        (b'{"a":' + b"[" * 10**5, "no board"),
        (b"\n\nonly some words here\n", "line 3: no board"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xd8\0\xd8", "not text|no board"),
        (b"1 1 2 2\n1 0 3 2\n4 3 5\n4 4 5 5\n", "line 3 has 3 cells"),
        (b"[[1, 1, 2, 2],\n [1, 0, 3],\n [4, 3, 3, 5],\n [4, 4, 5, 5]]", "line 2 has 3 cells"),
        (repr(solve(64).grid()).encode(), "were not printed"),
        (b'{"format": "tilerender/tiling",\n "rows" 2}', "line 2: not valid JSON"),
        (document(version=4), "upgrade"),
        (document(rows="2"), '"rows" must be a whole number'),
        (document(tiles=[{"row": 0, "col": 0, "notch": "up"}]), 'tile 1: "notch"'),
        (document(holes=[1]), "a cell is a"),
        (render(8, window="0,0,2x2").to_bytes("json"), "only a window"),
        ([[1, 1], [1]], "row 1 has 1 cells"),
        (7, "expected rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unreadable_input(source, message):
    with pytest.raises(InputError, match=message):
        check(source)


@pytest.mark.parametrize(
    "source",
    [
        document(rows=10**6, cols=10**6),
        [[(0, 0), (0, 1), (10**9, 0)]],
        [[1, 1], [1, 10**5000]],
    ],
    ids=["size", "cells", "label"],
)
def test_limits(source):
    with pytest.raises(LimitError):
        check(source)


def test_the_commands():
    result = cli("check", "-", "--json", input=FORMS["levels"])
    expected = {"valid": True, "rows": 8, "cols": 8, "holes": [[2, 5]], "tiles": 21, "faults": []}
    expected |= {"file": "-", "verdict": "valid", "notes": [], "doubts": []}
    assert (result.exit_code, json.loads(result.stdout)) == (0, expected | {"shared_labels": 24})
    assert cli("render", "--input", "-", input=FORMS["levels"]).stdout == LETTERS

    Path("bad.txt").write_text("1 1 2 2\n1 X 3 2\n4 3 3 5\n4 4 5 9\n")
    result = cli("check", "bad.txt", "-o", "bad.png")
    assert result.exit_code == 1 and "a piece of 1 cell labelled '9': 3,3" in result.stdout
    image = pixels(Path("bad.png").read_bytes())
    crosses = np.argwhere((image == (0xE0, 0x12, 0x2C)).all(axis=-1))
    assert crosses.min(axis=0).min() > 240 and colour_at(image, 0, 0) == "#ffffff"
    assert cli("render", "--input", "bad.txt").exit_code == 1
    assert cli("check", "lost.txt").exit_code == 2


def test_the_picture_counts_the_faults_that_it_does_not_name():
    Path("a.txt").write_text("1 1 1\n2 2 2\n3 3 3\n4 4 4\n5 5 5\n6 6 6\n7 7 8\n7 8 8\n")
    assert cli("check", "a.txt", "-o", "a.pdf").stdout.startswith("6 faults")
    assert "and 2 more" in PdfReader("a.pdf").pages[0].extract_text()


def test_a_region_too_large_to_search_is_a_fault():
    (fault,) = check(np.ones((330, 330), int)).faults
    assert "could not settle" in fault.message and len(fault.cells) == 330**2
