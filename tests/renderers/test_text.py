import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ONE_SIZE, cli, listed, run, shapes, tilings

from tilerender import check, render

EXPECTED = {
    "letters": "A A B . \nA C B B \nB C C A \nB B A A \n",
    "numbers": "2 2 3 .\n2 1 3 3\n4 1 1 5\n4 4 5 5\n",
    "ascii": """\
+---+---+---+---+
|       |   | X |
+   +---+   +---+
|   |   |       |
+---+   +---+---+
|   |       |   |
+   +---+---+   +
|       |       |
+---+---+---+---+
""",
    "box": """\
┌───────┬───┬───┐
│       │   │ X │
│   ┌───┤   └───┤
│   │   │       │
├───┤   └───┬───┤
│   │       │   │
│   └───┬───┘   │
│       │       │
└───────┴───────┘
""",
}


@pytest.mark.parametrize("style", EXPECTED)
def test_styles(style):
    assert cli("render", 4, "--hole", "0,3", "--style", style).stdout == EXPECTED[style]


@pytest.mark.parametrize("style", EXPECTED)
@given(tiling=tilings(ONE_SIZE), scheme=st.sampled_from(["minimal", "spread", "glow", "shell"]))
def test_round_trip(style, tiling, scheme):
    report = check(render(tiling, style=style, colouring=scheme).text())
    assert report.valid and report.shared_labels == 0
    assert (report.tiling.holes, shapes(report.tiling)) == (tiling.holes, shapes(tiling))


def test_blocks_have_the_themes_colours():
    figure = render(8, hole=(7, 7), style="blocks", theme="confetti")
    rows = [re.findall(r"48;2;(\d+);(\d+);(\d+)m  ", line) for line in figure.text().splitlines()]
    for tile, fill in zip(*listed(figure), strict=True):
        assert {"#" + bytes(map(int, rows[r][c])).hex() for r, c in tile.cells} == {fill}
    assert figure.text().endswith("()\x1b[0m\n")


def test_a_pipe_gets_no_colour_and_an_old_console_no_unicode():
    arguments = "render", "4", "--hole", "0,3", "--style", "blocks"
    assert cli(*arguments).stdout == EXPECTED["box"]
    assert "\x1b[48;2" in cli(*arguments, env={"FORCE_COLOR": "1"}).stdout
    assert (
        run("tilerender", *arguments, env={"PYTHONIOENCODING": "cp1252"}).stdout
        == EXPECTED["ascii"]
    )


@pytest.mark.parametrize("format", ["txt", "json", "png"])
def test_a_closed_pipe_ends_quietly(format):
    command = [sys.executable, "-m", "tilerender", "render", "512", "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_closed_pipe_does_not_turn_faults_into_success():
    Path("bad.txt").write_text("1 1 2 2\n3 3 4 4\n" * 4000)
    command = [sys.executable, "-m", "tilerender", "check", "bad.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 1


def test_a_window_leaves_cut_tiles_open():
    text = render(4, hole=(0, 3), window="0,0,1x2", style="ascii").text()
    assert text == "+---+---+\n|       |\n+   +---+\n"


def test_the_headings_of_steps_are_ascii():
    text = render("2^40", window="0,0,2x2", steps=True, style="ascii").text()
    assert text.isascii() and "The 2^40 x 2^40 board" in text
