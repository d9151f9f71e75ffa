"""Text on a terminal, as the emulator pyte shows it."""

import io
import json
import os
import re
import shlex
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from subprocess import Popen

import numpy as np
import pyte
import pytest
from PIL import Image
from support import ROOT, cli, listed, owners

from tilerender import check, render, solve
from tilerender.apps.cli import terminal
from tilerender.apps.cli.main import main

TERMS = {0: "vt100", 16: "xterm", 256: "xterm-256color", 24: "xterm-direct"}
FACE = ROOT / "gallery" / "showcase" / "mosaic-face.jpg"
needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


class Output(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


class Shown:
    """The emulator is taller than the window, so that it keeps what scrolls off."""

    def __init__(self, sent, columns, told=""):
        self.sent, self.told, self.screen = sent, told, pyte.Screen(columns, 130)
        pyte.Stream(self.screen).feed(re.sub("\r?\n", "\r\n", sent))
        self.lines = [line.rstrip() for line in self.screen.display[: self.screen.cursor.y]]

    def colour_at(self, y, x):
        """`y` counts half lines."""
        char = self.screen.buffer[y // 2][x]
        colour = char.fg if char.data in ("█", "▄" if y % 2 else "▀") else char.bg
        return colour.replace("bfight", "bright")  # pyte misspells one background.

    def is_plain_again(self):
        cursor = self.screen.cursor
        return (cursor.attrs.fg, cursor.attrs.bg, cursor.hidden) == ("default", "default", False)


@pytest.fixture
def show(monkeypatch):
    monkeypatch.setattr(terminal.time, "sleep", lambda seconds: None)
    for name in ("COLORFGBG", "WT_SESSION"):
        monkeypatch.delenv(name, raising=False)

    def run(command, colours=24, window=(80, 24), encoding="utf-8"):
        monkeypatch.setenv("TERM", TERMS[colours])
        monkeypatch.setenv("COLUMNS", str(window[0]))
        monkeypatch.setenv("LINES", str(window[1]))
        with redirect_stdout(Output()) as out, redirect_stderr(io.StringIO()) as err:
            out.encoding = encoding
            main(["render", *shlex.split(command)], standalone_mode=False)
        return Shown(out.getvalue(), window[0], err.getvalue())

    return run


def start_in_a_pty(command, columns, lines, **env):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (lines, columns))
    unset = dict.fromkeys(("COLUMNS", "LINES"), "")
    env = os.environ | unset | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | env
    words = [sys.executable, "-m", "tilerender", "render", *command.split()]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    process = Popen(words, stdout=theirs, env=env, preexec_fn=heed)
    os.close(theirs)
    return process, ours


def read_to_the_end(process, pty, sent=b""):
    with suppress(OSError):  # Linux ends a pseudo-terminal with an error.
        while part := os.read(pty, 65536):
            sent += part
    os.close(pty)
    process.wait()
    return sent.decode(errors="replace")


def require_colour_rule(tiles, colour_of):
    owner = owners(tiles)
    for (row, col), index in owner.items():
        for near in filter(owner.__contains__, ((row + 1, col), (row, col + 1))):
            assert (colour_of(row, col) == colour_of(*near)) == (owner[near] == index), (row, col)


@needs_pty
@pytest.mark.parametrize(("columns", "lines", "height"), [(80, 24, 16), (200, 60, 32)])
def test_the_size_of_a_real_window_sets_the_cells(columns, lines, height):
    shown = Shown(read_to_the_end(*start_in_a_pty("8", columns, lines)), columns)
    assert len(shown.lines) == height and "\x1b[48;5;" in shown.sent and shown.is_plain_again()


@needs_pty
def test_no_color_is_honoured():
    sent = read_to_the_end(*start_in_a_pty("2", 80, 24, NO_COLOR="1", COLORTERM="truecolor"))
    assert sent.startswith("┌───") and "\x1b" not in sent


@needs_pty
def test_ctrl_c_in_the_middle_of_a_frame_leaves_the_cursor_and_the_colours():
    process, pty = start_in_a_pty("256 --animate level --frame-ms 20", 200, 100)
    sent = b""
    while b"\x1b[?25l" not in sent:  # The frame is too long to be written until more is read.
        sent += os.read(pty, 1024)
    process.send_signal(signal.SIGINT)
    assert Shown(read_to_the_end(process, pty, sent), 200).is_plain_again()
    assert process.returncode == -signal.SIGINT


def test_side_64_fits_80_columns_in_its_own_colours(show):
    shown = show("64 --hole 19,41")
    assert len(shown.lines) == 32 and not shown.told and shown.colour_at(19, 41) == "default"
    for tile, fill in zip(*listed(render(64, hole=(19, 41))), strict=True):
        assert {shown.colour_at(*cell) for cell in tile.cells} == {fill[1:]}


@pytest.mark.parametrize("colours", [16, 256])
@pytest.mark.parametrize(
    "look",
    [
        "--theme ember",
        "--colouring supertile --highlight 7",
        "--palette '#102030 #102031 #102032'",
        "--sizes scatter --theme mono",
        f"--image {shlex.quote(str(FACE))} --style blocks",
    ],
)
def test_neighbours_differ_in_the_colours_that_are_sent(show, colours, look):
    shown = show(f"32 {look} -o - -o a.json", colours)
    assert "8;2;" not in shown.sent and ("8;5;" in shown.sent) == (colours == 256)
    require_colour_rule(check(Path("a.json")).tiling, shown.colour_at)


@pytest.mark.parametrize("colours", [24, 0])
@pytest.mark.parametrize("window", [(80, 24), (120, 40)])
@pytest.mark.parametrize(
    "board", ["--word Hello", "--word 'Open day'", "--image a.png", "--region a.png --title Disc"]
)
def test_with_no_size_a_board_fills_the_window(show, board, window, colours):
    Image.radial_gradient("L").save("a.png")
    shown = show(board, colours, window)
    sent = re.sub("\x1b.*?m", "", shown.sent).splitlines()
    scrolls = "Open" in board and (window, colours) == ((80, 24), 0)  # Or it could not be read.
    assert len(shown.lines) == len(sent) < window[1] * (1 + scrolls) and "note" not in shown.told
    assert max(len(sent) / window[1], max(map(len, sent)) / window[0]) > 0.65


@pytest.mark.parametrize("style", ["blocks", "box", "ascii", "letters", "numbers", "shades"])
@pytest.mark.parametrize("size", [256, "2^40"])
def test_a_board_that_cannot_fit_shows_the_part_round_the_hole(show, style, size):
    shown = show(f"{size} --hole 100,200 --style {style} --coordinates")
    row, col, rows, cols = map(
        int, re.search(r"--window (\d+),(\d+),(\d+)x(\d+)", shown.told).groups()
    )
    assert (row + rows // 2, col + cols // 2) == (100, 200)
    assert len(shown.lines) == shown.sent.count("\n") <= 22
    assert ("add -o tiles.png" in shown.told) == (size == 256)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("window", [(1, 1), (12, 4)])
def test_a_tiny_window_is_no_error(show, window, encoding):
    for board in "8 --steps", "--word Hi", "4 --animate tile --title Hello --legend":
        assert show(board, 16, window, encoding).sent.isascii() or encoding != "ascii"


def test_small_walls_take_one_line_to_a_row(show):
    def draw(encoding):
        return show("4 --hole 0,3", 0, (12, 8), encoding).lines

    assert draw("utf-8") == ["┌───┬─┬▄┐", "│ ┌─┤ └▀┤", "├─┤ └─┬─┤", "│ └─┬─┘ │", "└───┴───┘"]
    assert draw("ascii") == [" _______", "|  _| |X|", "|_| |___|", "| |___| |", "|___|___|"]


@pytest.mark.parametrize(("paper", "darkest"), [("white", "8@M#%"), ("black", " .,-:")])
def test_shades_show_the_picture_and_keep_neighbours_apart(paper, darkest):
    picture = np.linspace(0, 255, 96, dtype=np.uint8)[None].repeat(96, axis=0)
    figure = render(24, image=picture, sizes="one", style="shades", background=paper)
    lines = figure.text().splitlines()
    assert figure.text().isascii() and all(
        line[0] in darkest and line[-1] not in darkest for line in lines
    )
    require_colour_rule(figure.tiling, lambda row, col: lines[row][2 * col])


def test_a_mosaic_that_is_shown_gets_no_note(show):
    Image.radial_gradient("L").save("a.png")
    assert [show("12 --image a.png", colours).told for colours in TERMS] == [""] * 4
    assert "cannot show --shape." in show("8 --shape arc --labels --legend").told


def test_marks_show_as_walls():
    marks = {"labels": True, "coordinates": True, "highlight": 3, "shade": "0,0 3,3"}
    assert render(4, hole=(0, 3), style="ascii", **marks).text().splitlines() == [
        "    0   1   2   3",
        "  +---+---+---+---+",
        "0 |:2:    |***| X |",
        "  +   +---+   +---+",
        "1 |   |   |*3* ***|",
        "  +---+   +---+---+",
        "2 |   | 1     |   |",
        "  +   +---+---+   +",
        "3 | 4     |    :5:|",
        "  +---+---+---+---+",
    ]


@pytest.mark.parametrize("style", ["ascii", "box"])
def test_check_reads_walls_with_marks(style):
    marks = {"labels": True, "coordinates": True, "highlight": 3, "shade": "three"}
    report = check(render(8, hole=(2, 5), style=style, **marks).text())
    assert report.valid and owners(report.tiling).keys() == owners(solve(8, hole=(2, 5))).keys()


@pytest.mark.parametrize("colours", [24, 256, 16])
def test_the_legend_has_the_colours_of_the_tiles(show, colours):
    shown = show(
        "2 --legend --palette 'teal gold red' --theme bauhaus --title Key --labels", colours
    )
    assert shown.lines[0] == "Key" and "1" in "".join(shown.lines[2:8])
    first = next(y for y, line in enumerate(shown.lines) if "Level 1" in line)
    assert shown.colour_at(2 * first, 0) == shown.colour_at(4, 8) != "default"


def test_steps_stand_side_by_side_where_they_fit(show):
    wide, narrow = show("8 --steps", 0).lines, show("8 --steps", 0, (40, 24)).lines
    assert wide[0].count("┌") == 4 and re.match("Start.*Step 1.*Step 2.*Step 3", wide[9])
    assert narrow[0].count("┌") == 2 and sum("Step" in line for line in narrow) == 2


@pytest.mark.parametrize("colours", [16, 0])
@pytest.mark.parametrize("motion", ["level", "tile", "split"])
def test_an_animation_plays_in_place_and_ends_on_the_board(show, motion, colours):
    played, still = (show(f"8 --theme ember {x}", colours) for x in (f"--animate {motion}", ""))
    assert played.sent.count("\x1b[?25l") >= {"level": 3, "tile": 21, "split": 2}[motion]
    assert len(played.lines) <= len(still.lines) + 1 and not re.search(
        r"--animate[,.]", played.told
    )
    assert played.lines[: len(still.lines)] == still.lines
    assert all(played.colour_at(*at) == still.colour_at(*at) for at in np.ndindex(32, 32))
    assert played.is_plain_again()


def test_users_text_sends_no_control_codes(show):
    bad = "\x1b]0;x\x07\x9b"
    Path("p.json").write_text(json.dumps({f"a{bad}": "#00005a", "b": "#fac800", "c": "#c80000"}))
    words = (
        f"--title {bad} --caption {bad} --steps --step-captions {bad} --cell-labels '1{bad} 2/3 4'"
    )
    for more in "--gap 0 --legend", "--style counts", "--style box":
        shown = show(f"2 {words} --palette p.json {more}")
        assert not re.search(
            "[\0-\t\v-\x1f\x7f-\x9f]", re.sub(r"\x1b\[[\d;]+m", "", shown.sent) + shown.told
        )
    assert "\x07" not in cli("palette", "p.json", env={"FORCE_COLOR": "1"}).stdout


def test_wide_characters_keep_the_columns_straight(show):
    shown = show("2 --blank --cell-labels '世界 é/a 👍' --style ascii")
    walls = [
        [x for x in range(80) if shown.screen.buffer[y][x].data in ("+", "|")] for y in range(5)
    ]
    assert {row[-1] for row in walls} == {10}
    shown = show("2 --steps --step-captions '世界世界世界世界世界世界|B'", 0)
    assert shown.screen.buffer[5][20].data == "B"


def test_files_and_pipes_keep_their_text_whatever_the_window(show):
    show("--word Hi -o a.txt -o -", window=(20, 10))
    assert Path("a.txt").read_text() == render(word="Hi").text()
    marked = "render", 64, "--labels", "--coordinates", "--legend", "--animate", "level"
    assert cli(*marked, env={"COLUMNS": "20"}).stdout == render(64).text()


@pytest.mark.parametrize(
    ("board", "colours", "least_lines"),
    [
        ("--word Hello --sizes fade", 0, 12),
        ("--word Congratulations", 0, 36),
        ("--word Congratulations --animate split", 0, 14),
        ("--word tilerender --style ascii", 24, 24),
        ("--word Meow --image a.png --surround image", 24, 20),
        ("--paper A2 --title 'Open evening'", 24, 18),
    ],
)
def test_a_word_or_a_poster_is_shown_whole(show, board, colours, least_lines):
    Image.radial_gradient("L").save("a.png")
    shown = show(board, colours)
    assert "--window" not in shown.told and len(shown.lines) >= least_lines
    assert max(map(len, re.sub("\x1b.*?[mAKlh]", "", shown.sent).splitlines())) <= 80


def test_a_mosaic_splits_down_to_the_smallest_tiles(show):
    shown = show(f"--image {shlex.quote(str(FACE))} --animate split")
    grid = np.array([[shown.colour_at(y, x) for x in range(32)] for y in range(32)])
    boxes = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]])
    assert not (boxes == boxes[0]).all(axis=0).any() and shown.sent.count("\x1b[?25l") >= 2


def test_the_strip_along_an_odd_side_leaves_small_tiles_for_the_face():
    tiles = render("40x39", image=FACE, animate="split").tiling
    middle = [tile.scale for tile in tiles if 10 <= tile.row < 30 and 10 <= tile.col < 28]
    assert max(middle) == 2 and middle.count(1) > 20


@pytest.mark.parametrize("board", ["--paper A2", "--word 'Open day'"])
def test_the_crop_note_names_all_that_shows_the_same_part(show, board):
    cropped = show(board, 0, (20, 6))
    named = re.search(r"(?s)this is (.*)\. For all", cropped.told)[1]
    assert show(f"{board} {named}", 0, (20, 6)).lines == cropped.lines


def test_pieces_bear_their_own_labels():
    drawn = render("ox ox T\nE E T", pieces="any", labels=True, style="ascii").text()
    assert re.findall(r"\w+", drawn) == ["ox", "T", "E"]


@pytest.mark.parametrize(
    ("given", "note"),
    [
        ("--image a.png --style ascii", "--style ascii cannot show --image, but shades can."),
        ("--style box --legend", "--style box cannot show --legend."),
        ("--style shades --labels", "--style shades cannot show --labels, but numbers can."),
        ("--shade chessboard", "--style letters cannot show --shade, but ascii can."),
        ("--shade chessboard -o a.txt", "--style letters cannot show --shade, but ascii can."),
        ("--mark 'outline hole' --format txt", "--style letters cannot show --mark."),
    ],
)
def test_one_note_names_what_the_style_cannot_show(given, note):
    Image.radial_gradient("L").save("a.png")
    (told,) = cli("render", 4, *shlex.split(given)).stderr.splitlines()
    said, command = told.split(" For a picture: tilerender ")
    done = cli(*shlex.split(command))
    assert said == f"note: {note}" and (done.exit_code, done.stderr) == (0, "")


@pytest.mark.parametrize(("colours", "red"), [(16, "101"), (256, "48;5;196"), (24, "48;2;255;0;0")])
def test_swatches_have_colours_that_the_terminal_has(monkeypatch, colours, red):
    monkeypatch.setenv("TERM", TERMS[colours])
    with redirect_stdout(Output()) as out:
        for command in ["palette", "red"], ["themes"]:
            main(command, standalone_mode=False)
    assert out.getvalue().startswith(f"\x1b[{red}m ")
    assert ("48;2;" in out.getvalue()) == (colours == 24)
