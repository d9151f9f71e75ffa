"""A replaced figure equals one made afresh, and redoes only the stages that changed."""

import io
import pickle
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT

from tilerender import InputError, TilerenderWarning, render, sheet, solve
from tilerender.colours.sources import SchemeColours
from tilerender.figure.kinds import region, word
from tilerender.figure.kinds.mosaic import PictureColours
from tilerender.readers.pictures import opening
from tilerender.solving import sizes

SMALL = {"cell": 4}
POSTER = {"paper": "A6", "dpi": 40}
MOSAIC = {"image": "photo.png", "tiles": 200, "cell": 2}
WORD = {"word": "Hi", "size": 24, "surround": "navy", "cell": 2}


@pytest.fixture(autouse=True)
def photo():
    noise = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
    Image.fromarray(noise).resize((80, 60)).save("photo.png")


@pytest.fixture
def work(monkeypatch):
    """Counts the costly steps."""
    done = Counter()

    def watch(owner, name, stage):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a: (done.update([stage]), real(*a))[1])

    watch(opening, "open_picture", "open")
    watch(word, "trace_word", "trace")
    watch(sizes, "split_by_urgency", "solve")
    watch(region.RegionBoard, "lay_tiles", "solve")
    watch(SchemeColours, "paint", "paint")
    watch(PictureColours, "paint", "paint")
    return done


@pytest.mark.parametrize(
    ("first", "changes", "redone"),
    [
        ({"size": 32, "sizes": "focus"} | SMALL, {"title": "New", "coordinates": True}, ""),
        ({"size": 32, "sizes": "focus"} | SMALL, {"shape": "arc", "background": "pink"}, ""),
        ({"size": 32, "sizes": "focus"} | SMALL, {"theme": "ember"}, "paint"),
        ({"size": 32, "sizes": "fade"} | SMALL, {"size": 16}, "solve paint"),
        ({"size": 32, "sizes": "fade", "seed": 2} | SMALL, {"seed": None}, "solve paint"),
        ({"size": 32, "sizes": lambda tile: tile.col < 8} | SMALL, {"legend": True}, ""),
        ({"size": 8, "colouring": lambda tile: tile.level} | SMALL, {"title": "New"}, ""),
        ({"size": 8, "colouring": "spread"} | SMALL, {"coloring": "level"}, "paint"),
        (POSTER | {"title": "Old"}, {"title": "New"}, ""),
        (POSTER, {"landscape": True}, "solve paint"),
        (MOSAIC, {"title": "New"}, ""),
        (MOSAIC, {"shape": "bevelled"}, "paint"),
        (MOSAIC, {"theme": "jazz"}, "paint"),
        (MOSAIC, {"tiles": 300}, "solve paint"),
        (WORD, {"caption": "New"}, ""),
        (WORD, {"surround": "teal"}, "paint"),
        (WORD, {"seed": 1}, "solve paint"),
        (WORD, {"word": "Ho"}, "trace solve paint"),
    ],
)
def test_only_what_changed_is_redone(first, changes, redone, work):
    figure = render(**first)
    before = figure.to_bytes("png")
    work.clear()
    changed = figure.replace(**changes)
    assert set(work) == set(redone.split())
    assert changed.to_bytes("png") == render(**first | changes).to_bytes("png") != before
    assert figure.to_bytes("png") == before


def test_results_are_handed_on_through_a_chain_of_changes(work):
    figure = render(**MOSAIC).replace(title="A").replace(title="B")
    work.clear()
    figure.replace(tiles=250)
    assert "open" not in work


def test_options_are_given_back_and_make_the_same_figure():
    figure = render(8, hole="2,5", coloring="spread", title=None).replace(theme="mono")
    assert figure.options == {"size": 8, "hole": "2,5", "colouring": "spread", "theme": "mono"}
    assert render(**figure.options).to_bytes("svg") == figure.to_bytes("svg")
    figure.options["theme"] = "neon"
    assert figure.options["theme"] == "mono"
    assert render(tiling := solve(4)).replace(labels=True).tiling == tiling
    with pytest.raises(InputError, match="the size is given twice"):
        render(16, **figure.options)


def test_a_changed_file_is_read_again_and_a_lost_one_is_not_missed():
    figure = render(**MOSAIC)
    Image.new("RGB", (50, 70), "teal").save("photo.png")
    changed = figure.replace(title="New")
    assert changed.to_bytes("png") == render(**MOSAIC, title="New").to_bytes("png")
    Path("photo.png").unlink()
    assert changed.replace(title="Newer").tiling == changed.tiling


def test_an_array_that_is_given_again_is_read_again():
    mask = np.ones((6, 6), bool)
    figure = render(region=mask)
    mask[:2, :3] = False
    assert len(figure.replace(title="New").tiling) == 12
    assert len(figure.replace(region=mask).tiling) == 10


def test_what_can_be_read_only_once_still_serves(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1 1 2\n1 2 2\n")))
    figure = render(input="-", fills=iter(["red", "blue"]))
    assert b'"#0000ff"' in figure.replace(theme="mono").to_bytes("json")


def test_a_replaced_figure_warns_as_a_fresh_one_does():
    with pytest.warns(TilerenderWarning, match="holds at most"):
        figure = render(8, sizes="scatter", tiles=900)
    with pytest.warns(TilerenderWarning, match="holds at most"):
        figure.replace(title="New")


def test_a_mistake_is_refused_as_by_render():
    with pytest.raises(InputError, match="did you mean 'title'"):
        render(4).replace(titel="A")
    with pytest.raises(InputError, match="steps 0 to 1"):
        render(4, step=2).replace(size=2)


def test_a_sheet_is_replaced_with_its_own_options():
    figures = [render(4, theme="neon"), render(8)]
    page = sheet(figures, title="Old").replace(title="New", logo=ROOT / "gallery" / "leaf.svg")
    assert page.to_bytes("svg") == sheet(figures, **page.options).to_bytes("svg")
    assert page.options["title"] == "New"
    with pytest.raises(InputError, match="belongs to a figure"):
        page.replace(labels=True)


def test_a_figure_can_be_pickled():
    copy = pickle.loads(pickle.dumps(render(**MOSAIC))).replace(title="New")
    assert copy.to_bytes("png") == render(**MOSAIC, title="New").to_bytes("png")
    figure = render(4, fills=lambda tile: (60 * tile.row, 60 * tile.col, 0))
    copy = pickle.loads(pickle.dumps(figure))
    assert copy.to_bytes("png") == figure.to_bytes("png")
    with pytest.raises(InputError, match="fills: they were lost"):
        copy.replace(title="New")


def test_a_method_that_is_given_again_is_asked_again_and_a_dict_is_copied():
    class Stripes:
        width = 4

        def hue(self, tile):
            return tile.col // self.width

    stripes, theme = Stripes(), {"gap": 0.1}
    figure = render(16, colouring=stripes.hue, theme=theme)
    stripes.width, theme["gap"] = 2, 0.3
    expected = render(16, colouring=stripes.hue, theme={"gap": 0.1}).to_bytes("svg")
    assert figure.replace(colouring=stripes.hue).to_bytes("svg") == expected
