"""`--animate zoom`: it loops without a jump, and keeps the colour rule."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from films import measure_changes, read_frames
from support import THEMES, cli, mismatch, page_of, pixels, scene_of

from tilerender import InputError, LimitError, TilerenderWarning, render, solve
from tilerender.draw.scene import Motion, Scene
from tilerender.figure.kinds.zoom import _magnify
from tilerender.renderers.raster.film import Film


def zoom(size=None, **options):
    return render(size, **{"animate": "zoom", "paper": "120x120px", "frame_ms": 240} | options)


def draw_zoom(pages):
    film = Film(Scene(pages, "", motion=Motion("zoom")), indexed=False)
    return [frame.whole.view(np.uint8).astype(int) for frame, _ in film]


def list_by_place(board):
    """Returns the colours of the tiles that show, by where they are in 4096ths of the window."""
    (tiles, rows), window = board.tiles(), board.window
    places = np.array([tiles.row - window.row, tiles.col - window.col, tiles.scales])
    places = np.rint(places * 4096 / window.cols).astype(int).T.tolist()
    found = zip(places, tiles.notch.tolist(), board.rgb[rows].tolist(), strict=True)
    return sorted((*place, notch, *rgb) for place, notch, rgb in found if place[2] > 4)


@pytest.mark.parametrize(
    "options",
    [{"theme": theme} for theme in THEMES]
    + [{"tiles": tiles, "seed": seed} for seed, tiles in enumerate((200, 700, 1500, 4000))]
    + [{"colouring": "orientation"}],
    ids=str,
)
def test_tiles_and_colours_repeat_and_neighbours_differ(options):
    (board,) = page_of(zoom(64, paper=None, **options)).boards
    assert list_by_place(board) == list_by_place(_magnify(board, 4))
    assert list_by_place(board) != list_by_place(_magnify(board, 2))
    colours = board.rgb[board.colouring.in_order()][board.arrangement.pairs()]
    assert (colours[:, 0] != colours[:, 1]).any(axis=1).all()


@pytest.mark.parametrize("theme", ["bauhaus", "mono", "neon", "relief"])
def test_the_frame_after_the_last_is_the_first(theme):
    first, *rest = scene_of(zoom(theme=theme, hole="30%,60%"), "apng").pages
    after = replace(first, items=(_magnify(first.boards[0], 4),))
    first = replace(first, items=tuple(first.boards))
    start, end = draw_zoom([first, after])
    assert len(rest) == 11 and abs(start - end).mean() < 1


@pytest.mark.parametrize("format", ["gif", "webp", "apng", "mp4", "webm"])
def test_no_frame_jumps_and_the_still_is_the_first(format):
    frames, times = read_frames(figure := zoom(frame_ms=600), format)
    changes = measure_changes(frames)
    assert sum(times) == pytest.approx(1200) and changes.max() < 1.2 * changes.min()
    assert mismatch(frames[0], pixels(figure.image()), 12) < 25


def test_a_slow_zoom_does_not_tremble():
    pages = scene_of(zoom(frame_ms=20_000), "apng").pages[:12]
    frames = draw_zoom(pages)
    assert 0 < abs(np.diff(frames, axis=0)).max() < 40  # An edge moves by a tenth of a pixel.


@pytest.mark.parametrize("options", [{}, {"fill_page": True}, {"transparent": True}], ids=str)
def test_the_words_hold_still(options):
    figure = zoom(paper="135x240px", title="Fall", theme="cathedral", **options)
    frames, page = np.array(read_frames(figure, "apng", "RGBA")[0]), page_of(figure)
    (title,) = [item for item in page.items if hasattr(item, "glyphs")]
    words = frames[:, int(title.y - title.size) : int(title.y), int(title.x) :][:, :, :20]
    assert frames.shape[1:3] == (240, 135) and np.ptp(frames, axis=0).mean() > 20
    assert np.ptp(words[0, ..., 0]) > 100 and not np.ptp(words, axis=0).any()


@pytest.mark.parametrize(
    ("options", "format", "size"),
    [
        ({}, "mp4", (1080, 1080)),
        ({}, "gif", (540, 540)),
        ({"paper": "A1"}, "mp4", (1080, 1529)),
        ({"paper": "A6", "dpi": 50}, "gif", (207, 291)),
        ({"paper": "1170x2532px"}, "gif", (1170, 2532)),
        ({"size": "30x50", "cell": 7, "margin": 0}, "mp4", (350, 210)),
    ],
)
def test_its_size_in_pixels(options, format, size):
    assert scene_of(render(animate="zoom", **options), format).pages[0].pixels == size


@pytest.mark.parametrize(
    ("options", "shares"),
    [
        ({}, (0.5, 0.5)),
        ({"hole": "20%,70%"}, (0.2, 0.7)),
        ({"toward": "bottom"}, (1, 0.5)),
        ({"size": 10, "hole": (2, 7)}, (0.25, 0.75)),
    ],
)
def test_the_hole_keeps_its_place(options, shares):
    for page in scene_of(zoom(**options), "gif").pages:
        (board,), window = page.boards, page.boards[0].window
        place = np.subtract(board.arrangement.holes[0], window[:2]) / window[2:]
        assert place == pytest.approx(shares, abs=1e-3)


def test_a_colouring_that_cannot_repeat_gives_way_in_a_theme():
    with pytest.warns(TilerenderWarning, match="'supertile', which does not repeat"):
        zoom(theme={"colouring": "supertile"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"word": "A"}, "leave word out"),
        ({"region": np.ones((4, 6), bool)}, "leave region out"),
        ({"labels": True}, "leave labels out"),
        ({"steps": True}, "leave steps out"),
        ({"sizes": "scatter"}, "leave sizes out"),
        ({"size": solve(4)}, "leave the tiling out"),
        ({"fills": lambda tile: "red"}, "leave fills out"),
        ({"colouring": lambda tile: "red"}, "does not repeat"),
        ({"motion": "cuts"}, "leave motion out"),
        ({"hole": "3,4"}, "a cell needs a size"),
        ({"hole": "none"}, "just one"),
        ({"size": 8, "hole": "8,0"}, "outside the 8 x 8"),
        ({"cell": 4}, "give a size"),
        ({"tiles": 50}, "200 to 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_a_zoom_cannot_show_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        zoom(**options)


def test_formats_that_do_not_move():
    for format in ("txt", "html", "dxf"):
        done = cli("render", "--animate", "zoom", "-o", f"a.{format}")
        assert done.exit_code == 2 and "tiles without end" in done.stderr
    assert not list(Path().iterdir())
    assert json.loads(zoom().to_bytes("json"))["window"] and zoom().to_bytes("svg")
    with pytest.raises(LimitError, match="use --paper 2736x2736px"):
        zoom(paper="5000x5000px").to_bytes("mp4")
