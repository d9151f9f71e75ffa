"""What a renderer plug-in is given."""

import io
import json
import pickle
from pathlib import Path

import pytest
from support import ROOT, install_plugin, listed, mismatch, pixels, run, scene_of, svg_pixels

from tilerender import InputError, render, solve
from tilerender.base.registry import find_entry_points
from tilerender.base.vocabulary import SCHEME_NAMES
from tilerender.plugin import Page, Scene
from tilerender.renderers import registry

NOTCHES = ["nw", "ne", "sw", "se"]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install_as(name, source):
        monkeypatch.syspath_prepend(install_plugin(tmp_path, name, source)["PYTHONPATH"])
        find_entry_points.cache_clear()

    yield install_as
    find_entry_points.cache_clear()


@pytest.fixture
def released(install):
    install("released", Path(ROOT, "tests", "release_plugin.py").read_text())
    return lambda figure: json.loads(figure.to_bytes("released"))


@pytest.mark.parametrize(
    ("size", "options"),
    [
        (16, {"title": "Words", "legend": True, "coordinates": True}),
        (32, {"theme": "ceramic", "window": "3,5,20x21", "halo": True}),
        (8, {"theme": "mono", "labels": True, "highlight": "1 7"}),
        (8, {"theme": "textbook", "steps": True}),
        (32, {"supertiles": 0.3, "quadrants": True}),
        ("7x10", {"theme": "ember"}),
        (256, {"window": "100,120,20x20"}),
    ],
    ids=str,
)
def test_a_plugin_of_the_first_release_draws_the_picture(size, options, released, cairosvg):
    figure = render(size, hole=(3, 4), cell=24, **options)
    drawn = svg_pixels(released(figure)["svg"].encode())
    assert mismatch(drawn, pixels(figure.image()), 8) < 14


@pytest.mark.parametrize("size", [8, "7x10", 256])
def test_tiles_and_stamps_are_as_in_the_first_release(size, released):
    figure = render(size, hole=(3, 4))
    given, (tiles, fills) = released(figure), listed(figure)
    assert given["size"] == [figure.tiling.rows, figure.tiling.cols, len(tiles)]
    assert [row[:4] for row in given["tiles"]] == [[t.row, t.col, t.notch, t.level] for t in tiles]
    assert [given["fills"][row[4]] for row in given["tiles"]] == fills
    assert given["stamps"] == 4 * len(given["fills"]) + 1
    assert list(zip(*given["stamped"], strict=True)) == [
        (row, col, 4 * index + NOTCHES.index(notch)) for row, col, notch, _, index in given["tiles"]
    ]


def test_stamps_count_from_the_window_and_the_last_is_an_uncovered_cell(released):
    given = released(render(8, hole=(2, 5), step=1, window="2,3,3x3"))
    assert given["tiles"] == [[3, 3, "ne", 3, 2]]
    uncovered = [(row, col, 12) for row, col in ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2))]
    assert list(zip(*given["stamped"], strict=True)) == [(1, 0, 9), *uncovered]


def test_a_plugin_of_the_first_release_draws_any_number_of_own_colours(released):
    tiling = solve(128)
    fills = [f"#{2 * number + 1:06x}" for number in range(len(tiling))]
    given = released(render(tiling, fills=fills))
    assert [given["fills"][stamp // 4] for stamp in given["stamped"][2]] == fills


def test_mixed_sizes_go_only_to_a_plugin_that_declares_them(released, install, cairosvg):
    figure = render(32, sizes="focus", theme="ceramic", cell=24, window="3,2,28x29")
    with pytest.raises(InputError, match=r"does not declare.*Traits\(sizes=True\)"):
        released(figure)
    source = Path(ROOT, "tests", "release_plugin.py").read_text()
    install("sized", source.replace("@Traits(", "@Traits(sizes=True, "))
    drawn = cairosvg.svg2png(json.loads(figure.to_bytes("sized"))["svg"].encode())
    assert mismatch(pixels(drawn), pixels(figure.image()), 8) < 14


@pytest.mark.parametrize(
    ("size", "options"),
    [(128, {"colouring": scheme}) for scheme in SCHEME_NAMES.built_in]
    + [
        (2**40, {"sizes": "focus", "theme": "ember", "title": "Words"}),
        (8, {"fills": lambda tile: (tile.row * 30, tile.col * 30, 0), "highlight": 3}),
        ("7x10", {"steps": True, "animate": "split", "labels": True, "dark_theme": "jazz"}),
    ],
    ids=lambda value: ",".join(value) if isinstance(value, dict) else value,
)
def test_a_scene_can_be_pickled(size, options):
    svg = registry.find_renderer("svg")
    figure, stream = render(size, **options), io.BytesIO()
    svg.write(pickle.loads(pickle.dumps(scene_of(figure, "svg"))), stream)
    assert stream.getvalue() == figure.to_bytes("svg")


@pytest.mark.parametrize("format", ["svg", "png", "pdf", "tex", "gif", "webp", "apng"])
def test_an_unknown_item_is_not_passed_over(format):
    class Sticker:
        def placed(self, *_):
            return self

    scene = Scene([Page(10, 10, "#ffffff", (Sticker(),))], "")
    with pytest.raises(AssertionError, match="unreachable"):
        registry.find_renderer(format).write(scene, io.BytesIO())


@pytest.mark.parametrize("name", ["html", "jpeg", "svg"])
def test_a_plugin_takes_the_place_of_a_built_in_format(name, tmp_path):
    env = install_plugin(tmp_path, name, "def write(scene, stream): stream.write(b'mine')")
    assert run("tilerender", "render", 2, "--format", name, env=env).stdout == "mine"
