"""`check` on a class's answers."""

import csv
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import cli

from tilerender import InputError, check, render, solve
from tilerender.apps.grading import draw_faults, recover_pieces
from tilerender.draw.items import Text
from tilerender.figure.saving import compose_still

RIGHT = "1 1 2 2\n1 X 3 2\n4 3 3 5\n4 4 5 5\n"
UNFINISHED = RIGHT.replace("X", "0").replace("5", "0")
ANSWERS = {
    "right.txt": (RIGHT, "valid"),
    "doubtful.txt": (UNFINISHED, "valid"),
    "other-hole.txt": (render(4, hole=(0, 0)).text(), "faulty"),
    "other-size.txt": (render(8, hole=(1, 1)).text(), "faulty"),
    "slip.txt": (RIGHT.replace("5 5", "5 9"), "faulty"),
    "excuse.txt": ("sorry, no time\n", "unread"),
}
TASK = "--size", 4, "--hole", "1,1"


@pytest.fixture
def answers():
    for name, (text, _) in ANSWERS.items():
        Path(name).write_text(text)
    return list(ANSWERS)


def read_table(name="marks.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_line_a_row_and_an_entry_for_each_file(answers):
    expected = [(name, verdict) for name, (_, verdict) in ANSWERS.items()] + [
        ("lost.txt", "unread")
    ]
    done = cli("check", *answers, "lost.txt", *TASK, "--table", "marks.csv")
    assert done.exit_code == 1
    assert [tuple(line.split()[:2]) for line in done.stdout.splitlines()] == expected
    assert [(row["file"], row["verdict"]) for row in read_table()] == expected
    entries = json.loads(cli("check", *answers, "lost.txt", *TASK, "--json").stdout)
    assert [(entry["file"], entry["verdict"]) for entry in entries] == expected
    assert [bool(e["doubts"]) for e in entries] == [bool(r["doubt"]) for r in read_table()]
    assert [e["file"] for e in entries if e["doubts"] and e["notes"]] == ["doubtful.txt"]


def test_exit_statuses(answers):
    for files, status in (
        ("right.txt doubtful.txt", 0),
        ("right.txt excuse.txt", 1),
        ("other-hole.txt", 1),
        ("other-size.txt", 1),
        ("excuse.txt", 2),
        ("right.txt slip.txt --size x", 2),
        ("right.txt slip.txt --hole 9,9", 2),
        ("right.txt slip.txt --region lost.txt", 2),
        ("right.txt slip.txt --table slip.txt", 2),
    ):
        assert cli("check", *TASK, *files.split()).exit_code == status, files
    assert cli("check", "other-hole.txt", "other-size.txt").exit_code == 0
    unread = cli("check", "excuse.txt", "--json")
    assert unread.exit_code == 2 and "no board" in json.loads(unread.stdout)["error"]


def test_a_folder_stands_for_its_files_but_not_for_the_table(answers):
    for _ in range(2):
        assert len(cli("check", ".", "--table", "marks.csv").stdout.splitlines()) == len(answers)
    assert len(cli("check", "other-*.txt").stdout.splitlines()) == 2


def test_the_grader_says_which_label_means_empty():
    assert [str(fault) for fault in check(UNFINISHED, empty=0).faults] == ["uncovered: 2,3 3,2 3,3"]
    assert check(UNFINISHED, empty=0).tiling.holes == ((1, 1),)
    settled = check(UNFINISHED, empty="none")
    assert settled.valid and not settled.notes and check(UNFINISHED).notes
    assert check(RIGHT.replace("X", "0"), empty=0).valid
    beside = "1 1 2 2\n1 0 0 2\n4 0 0 5\n4 4 5 5\n"
    assert str(check(beside, empty=0, hole=(1, 1)).faults[0]) == "uncovered: 1,2 2,1 2,2"


def test_the_task_may_have_several_holes_or_none():
    tiling = solve("4x5", hole="0,0 3,4")
    for source in (render(tiling).text(), render(tiling).to_bytes("json"), list(tiling)):
        assert check(source, size="4x5", hole="0,0 3,4").valid
        assert not check(source, size="4x5", hole="0,0").valid
        assert not check(source, size="4x5").valid
    assert check(solve(6), hole="none").valid and not check(solve(4), hole="none").valid
    assert not check(solve(6), hole=(0, 0)).valid
    assert not check(solve(region="aztec:2"), size=4).valid
    with pytest.raises(InputError):
        check(RIGHT, hole="random")


def test_nothing_in_the_table_becomes_a_formula():
    names = ["=1+1.txt", "+a.txt", "-b.txt", "@c.txt", " =d.txt", "e;=f.txt"]
    for name in names:
        Path(name).write_text(
            "=A1 =A1 =A1\n@b @b @b\n" if "+" in name else "x;=A1 x;=A1 x;=A1\n1 1 1\n"
        )
    cli("check", "--table", "marks.csv", "--", *names)
    rows = read_table()
    assert [row["file"].replace("'", "") for row in rows] == names
    assert not any(re.search(r"(^|;)\s*[-=+@]", field) for row in rows for field in row.values())


def test_the_sheet_holds_the_faulty_ones(answers):
    cli("check", *answers, *TASK, "-o", "sheet.pdf")
    text = PdfReader("sheet.pdf").pages[0].extract_text()
    assert [name for name in answers if name in text] == answers[2:5]
    done = cli("check", "right.txt", "doubtful.txt", "-o", "none.pdf")
    assert done.exit_code == 0 and "no picture" in done.stderr and not Path("none.pdf").exists()


def test_a_picture_shows_the_students_own_pieces_and_labels():
    report = check("p p p q\nr X s q\nr r s s\nt t 犬 .\n".replace("犬", "\U000f0000"))
    board = recover_pieces(report)
    sizes = {piece.label: len(piece.cells) for piece in board.pieces.each}
    assert sizes == {"p": 3, "q": 2, "r": 3, "s": 3, "t": 2, "\\U000f0000": 1, ".": 1}
    assert {(0, 0), (0, 3), (3, 0)} <= board.flaws.wrong and (1, 0) not in board.flaws.wrong
    texts = {
        item.content for item in compose_still(draw_faults(report)).items if isinstance(item, Text)
    }
    assert set("pqrst") <= texts


def test_tiles_that_overlap_are_both_shown():
    tiles = [list(tile.cells) for tile in solve(4, hole=(0, 0))]
    tiles[0] = [(1, 1), (1, 2), (2, 1)]
    printed = "\n".join(" ".join(f"({r + 1},{c + 1})" for r, c in tile) for tile in tiles)
    document = json.loads(render(4, hole=(0, 0)).to_bytes("json"))
    document["tiles"][0]["notch"] = "se"
    for source in (tiles, printed, json.dumps(document, indent=1)):
        flaws = recover_pieces(check(source, hole=(0, 0))).flaws
        assert (flaws.contested, flaws.uncovered) == (((1, 1),), ((2, 2),))
        assert len(flaws.overlapping) == 2 and flaws.overlapping[0].cells == tuple(tiles[0])


def test_the_help_is_about_checking():
    text = " ".join(cli("check", "--help").stdout.split())
    assert "Default: textbook" in text and "mosaic" not in text and "bauhaus" not in text
