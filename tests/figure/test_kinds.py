"""Kinds of board: a new one is one class, and what combines works or is refused by the table."""

import io
import pickle
import random
import re
import warnings
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, colour_at, page_of, pixels

import tilerender
from tilerender import InputError, render, sheet
from tilerender.apps.exploring import apply_changes
from tilerender.base.errors import ConflictError
from tilerender.figure import kinds
from tilerender.figure.kinds.base import Kind
from tilerender.figure.rules import Rule
from tilerender.plugin import Shape, Text, Traits
from tilerender.tiling.arrangement import Listed
from tilerender.tiling.tiles import Tiles
from tilerender.tiling.window import Window

PIECES = "AABBBC\nADDBCC\nEDDFFC\nEEGGFF\nHEGIIJ\nHHGIJJ\n"
PHOTO = np.random.default_rng(0).integers(0, 256, (4, 4, 3), np.uint8).repeat(8, 0).repeat(8, 1)
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9z" fill="#e0a"/></svg>'  # noqa: E501


@dataclass(frozen=True)
class Bricks(Kind):
    """A wall of pairs of Ls, as many as the seed says."""

    rules = (Rule("hole", "a wall has no gap; leave {} out"),)
    count: int

    @classmethod
    def from_options(cls, options, request):
        return cls(options.seed + 1)

    def solve(self):
        starts = 3 * np.arange(self.count).repeat(2) + np.tile([0, 1], self.count)
        tiles = Tiles.of(0 * starts, starts, np.tile([3, 0], self.count))
        return Listed(Window(0, 0, 2, 3 * self.count), (), tiles)

    @classmethod
    def describe(cls, look, view):
        return f"A wall, as a {super().describe(look, view)}"


def test_a_new_kind_is_one_class_and_one_line(monkeypatch):
    entry = kinds.Entry("size=bricks", f"{__name__}:Bricks", theme="jazz")
    monkeypatch.setattr(kinds, "KINDS", [entry, *kinds.KINDS])
    figure = render("bricks", seed=2, title="Wall", labels=True, highlight=1)
    assert tilerender.check(figure.tiling).valid and figure.tiling.cols == 9
    assert figure.alt.startswith("Wall: A wall, as a 2 by 9 board")
    assert figure.to_bytes("png") == figure.replace(theme="jazz").to_bytes("png")
    assert all(figure.to_bytes(name) for name in ("svg", "pdf", "txt", "json", "html", "dxf"))
    assert sheet([figure, render(2)]).to_bytes("svg")
    assert cli("render", "bricks", "--style", "numbers").stdout == "1 1 2\n1 2 2\n"
    assert "a wall has no gap; leave hole out" in cli("render", "bricks", "--hole", "0,0").stderr


BOARDS = {
    "golomb": {"size": 8},
    "rectangle": {"size": "6x9"},
    "mixed": {"size": 16, "sizes": "focus"},
    "region": {"region": "disc:12", "trim": True},
    "smooth": {"region": "disc:12", "edge": "smooth"},
    "word": {"word": "I", "size": "24x12"},
    "mosaic": {"image": PHOTO, "size": 12, "tiles": 20},
    "repeat": {"size": 6, "repeat": True},
    "zoom": {"animate": "zoom", "tiles": 200},
    "given": {"input": "1 1 2 3 3 4\n1 2 2 3 4 4\n5 5 6 7 7 8\n5 6 6 7 8 8\n"},
    "solution": {"size": 6, "solution": 3},
    "pieces": {"input": PIECES, "pieces": "any"},
}
ON_PAPER = {"paper": "300x400px"}
# Each change, with the options that it needs.
CHANGES = [
    ({"window": "2,2,2x4"}, {}),
    ({"theme": "ember"}, {}),
    ({"palette": "red, green, blue, gold, teal"}, {}),
    ({"shape": "glass"}, {}),
    ({"gap": 0.3}, {}),
    ({"background": "pink"}, {}),
    ({"width": 222}, {}),
    ({"width": 200}, ON_PAPER),
    ({"margin": 30}, ON_PAPER),
    ({"fill_page": True}, ON_PAPER),
    ({"landscape": True}, ON_PAPER),
    ({"bleed": "3mm"}, ON_PAPER),
    ({"title": "Title"}, ON_PAPER),
    ({"legend": True}, ON_PAPER),
    ({"logo": LOGO}, ON_PAPER),
    ({"labels": True}, {}),
    ({"keys": True}, {}),
    ({"coordinates": True}, {}),
    ({"quadrants": True}, {}),
    ({"highlight": 1}, {}),
    ({"placed": 1}, {}),
    ({"shade": "chessboard"}, {}),
    ({"cell_labels": "ab/ba"}, {}),
    ({"explode": True}, {}),
    ({"step": 1}, {}),
    ({"steps": True}, {}),
]


def draw(options):
    """Returns the SVG less its description, or None if the table refuses the options."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.sub(
                r'"#?t\w{12}"|aria-label="[^"]*"|<title>.*?</', "", render(**options).svg()
            )
    except ConflictError:
        return None


def require_effect(options, change):
    if changed := draw(options | change):
        assert changed != draw(options), (options, change)


@pytest.mark.parametrize("board", BOARDS)
def test_each_option_has_an_effect_on_each_kind_or_is_refused(board):
    for change, needs in CHANGES:
        require_effect(BOARDS[board] | needs, change)


def test_so_has_each_of_a_pair():
    pairs = [
        (board, first, second)
        for board in BOARDS
        for first, second in combinations(CHANGES, 2)
        if not first[0].keys() & second[0].keys()
    ]
    for board, (first, needs), (second, more) in random.Random(1).sample(pairs, 150):
        require_effect(BOARDS[board] | needs | more | first, second)
        require_effect(BOARDS[board] | needs | more | second, first)


def test_a_new_subject_drops_what_the_table_refuses():
    figure = {"size": "24", "repeat": True, "theme": "jazz", "title": "Hi"}
    assert apply_changes(figure, {"word": "A"}) == {"theme": "jazz", "title": "Hi", "word": "A"}
    on_paper = {"size": "8", "paper": "A4", "landscape": True, "fill_page": True}
    assert apply_changes(on_paper, {"paper": None}) == {"size": "8"}


def list_texts(figure, role="mark"):
    items = figure.scene().pages[0].items
    return [item for item in items if isinstance(item, Text) and item.role == role]


def test_pieces_have_keys_a_legend_and_windows():
    figure = render(input=PIECES, pieces="any", keys=True, legend=True, cell=20)
    page, image = page_of(figure), pixels(figure.image())
    legend = [text.content for text in list_texts(figure, "words")]
    colours = {key: text.split()[0] for key, text in zip(legend[::2], legend[1::2], strict=True)}
    assert sum(int(text.split()[-1]) for text in legend[1::2]) == len(list_texts(figure)) == 10
    for text in list_texts(figure):
        row, col = (text.y - 4 - page.boards[0].y) // 20, (text.x + 1 - page.boards[0].x) // 20
        box = page.box_of(int(row), int(col))
        assert colour_at(image, box.y + 10, box.x + 2) == colours[text.content]
    whole = pixels(render(input=PIECES, pieces="any", cell=20, margin=0).image())
    part = pixels(render(input=PIECES, pieces="any", cell=20, margin=0, window="1,2,3x3").image())
    assert np.abs(part - whole[20:80, 40:100]).mean() < 0.5


def test_a_repeat_highlights_every_copy_in_any_window():
    options = {"size": 6, "repeat": True, "highlight": 2, "cell": 10}
    unit = pixels(render(**options).image())
    part = pixels(render(**options, window="-6,3,12x12", margin=0).image())
    assert np.abs(part - np.tile(unit, (2, 3, 1))[:, 30:150]).max() <= 1


@pytest.mark.parametrize("options", [{"repeat": True}, {"size": 32, "fill_page": True}])
def test_a_filled_page_keeps_its_margins(options):
    box = page_of(render(paper="A6", margin="10mm", dpi=254, **options)).boards[0].box
    margins = box.x, box.y, 1050 - box.x - box.width, 1480 - box.y - box.height
    assert min(margins) == pytest.approx(100) and max(margins) < 125


@pytest.mark.parametrize("more", [{}, {"surround": "grey"}])
def test_every_piece_of_a_smooth_edge_has_its_key(more):
    figure = render(word="S", edge="smooth", keys=True, **more)
    page = figure.scene().pages[0]
    cut = {item.tile for item in page.items if isinstance(item, Shape) and item.role == "tile"}
    assert len(list_texts(figure)) >= len(page.boards[0].tiles()[0]) + 0.95 * len(cut) > 20


def test_a_smooth_edge_holds_its_shading():
    plain = render(region="disc:10", edge="smooth", cell=20)
    bare = (pixels(plain.image()) == pixels(plain.image())[0, 0]).all(axis=2)
    shaded = pixels(plain.replace(shade="three").image())
    y, x = np.indices(bare.shape) - (np.array(bare.shape)[:, None, None] - 1) / 2
    assert (shaded[np.hypot(y, x) > 102] == shaded[0, 0]).all()
    assert np.abs(shaded - pixels(plain.image())).mean() > 5


def test_the_interactive_page_has_the_smooth_edge(open_page):
    figure = render(word="O", edge="smooth", theme="bauhaus")
    figure.save("o.html")
    page = open_page("o.html")
    assert "{0} of {0} tiles".format(len(figure.tiling)) in page.inner_text("body")
    shown = pixels(page.locator("canvas").first.screenshot())
    ink = np.abs(shown - shown[3, 3]).max(axis=2) > 60
    rows, cols = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    width = figure.scene().pages[0].boards[0].contour.area.bounds
    ratio = (width[2] - width[0]) / (width[3] - width[1])
    assert np.ptp(cols) / np.ptp(rows) == pytest.approx(ratio, rel=0.02)


def test_sheets_nest_and_keep_a_true_size():
    inner = sheet([render(4, cell="5mm", title="a"), render(2, cell="8mm")], title="Inner")
    outer = sheet([inner, render(8, cell="3mm")], paper="A4", dpi=254)
    assert [board.cell for board in page_of(outer).boards] == pytest.approx([50, 80, 30])
    assert [text.content for text in list_texts(outer, "words")] == ["a", "Inner"]
    assert outer.text().count("\n\n") == 2 and "1. Inner: A sheet of 2" in outer.alt


def test_a_figure_keeps_its_paper_and_logo_on_a_sheet():
    poster = render(4, paper="A5", logo=LOGO, title="Own", theme="ember")
    page = page_of(sheet([render(2), poster]))
    assert any(getattr(item, "colour", "") == "#ee00aa" for item in page.items)
    (paper,) = next(item for item in page.items if item.role == "ground").boxes
    assert paper.width / paper.height == pytest.approx(148 / 210)


def test_a_width_stands_on_a_paper():
    page = page_of(render(8, width="84mm", paper="A4", dpi=254))
    box = page.boards[0].box
    assert (page.pixels, box.width, box.x) == ((2100, 2970), pytest.approx(840), 630)


@pytest.mark.parametrize("more", [{}, {"clearance": "0.2mm"}, {"size": 6, "repeat": True}])
def test_a_tray_keeps_to_the_width(more):
    page = render(**{"size": 8} | more, width="84mm", tray=True, dpi=254).scene().pages[0]
    right = max(x for item in page.items for step in item.path for x in step[1::2])
    assert (page.width, right) == (pytest.approx(840), pytest.approx(790, abs=1))


@Traits(kind="data")
def write_sizes(scene, stream, height: float | None = 1.0, *, name="plain", flat=False):
    box = scene.pages[0].box_of(1, 2)
    stream.write(f"{name} {height * 2} {flat} {box.x / scene.dpi * 25.4:g}".encode())


def test_a_renderer_is_a_function_with_options_and_true_sizes():
    figure = render(4, cell="20mm")
    assert figure.to_bytes(write_sizes) == b"plain 2.0 False 40"
    figure.replace(format_option=["height=2.5", "flat=yes"]).save("a.stl", format=write_sizes)
    assert Path("a.stl").read_bytes() == b"plain 5.0 True 40"
    render(4, width="100mm", format_option={"name": 7}).save(
        stream := io.BytesIO(), format=write_sizes
    )
    assert stream.getvalue() == b"7 2.0 False 50"
    for option, message in (("hight=2", "did you mean 'height'"), ("height=tall", "a number")):
        with pytest.raises(InputError, match=message):
            figure.replace(format_option=option).to_bytes(write_sizes)


def test_a_cell_is_found_on_the_page():
    figure = render(8, hole=(2, 5), explode=True, title="Moved", theme="bauhaus")
    x, y, width, height = figure.scene().pages[0].box_of(2, 5)
    assert (
        Image.open(io.BytesIO(figure.to_bytes("png")))
        .convert("L")
        .getpixel((x + width / 2, y + height / 2))
        < 40
    )  # The hole's dot.


def test_other_pieces_keep_their_shape_when_pickled():
    figure = render(input=PIECES, pieces="any", shape="glazed")
    assert pickle.loads(pickle.dumps(figure)).to_bytes("svg") == figure.to_bytes("svg")
