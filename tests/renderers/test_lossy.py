"""The colour rule in the decoded pixels of JPEG, GIF and WebP, and palettes of 1,024 colours."""

import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from support import listed, pixels

from tilerender import InputError, render
from tilerender.colours.lab import as_colours
from tilerender.renderers import animation, jpeg
from tilerender.renderers.raster import neighbours

pytestmark = pytest.mark.filterwarnings("ignore:the colours")

WHITE, GREY = (Image.new("RGB", (64, 64), colour) for colour in ("white", "#808080"))
BLACKS = "#000001 #000002 #000003"
NUMBERS = np.random.default_rng(0).choice(2**24, 1024, replace=False)
LARGE = list(as_colours(NUMBERS[:, None] >> (0, 8, 16) & 255))


def read_elbows(image, tiling, cell):
    places = np.array([[(at + tile.scale / 2) * cell for at in tile.elbow] for tile in tiling])
    return image[tuple(places.astype(int).T)]


def count_equal_pairs(image, tiling, cell):
    colours = read_elbows(image, tiling, cell)[tiling.adjacency()]
    return (colours[:, 0] == colours[:, 1]).all(axis=1).sum()


@pytest.mark.parametrize("format", ["jpg", "gif", "webp", "png"])
@pytest.mark.parametrize(
    ("size", "cell", "options"),
    [
        (16, 64, {"image": WHITE, "sizes": "one", "contrast": 0}),
        (32, 2, {"image": WHITE, "sizes": "one", "contrast": 0}),
        (64, 2, {"image": GREY, "sizes": "one"}),
        (8, 48, {"palette": BLACKS}),
        (32, 3, {"palette": BLACKS}),
        (128, 2, {"theme": "lagoon", "colouring": "supertile"}),
    ],
)
def test_neighbours_differ_when_decoded(size, cell, options, format):
    figure = render(size, cell=cell, margin=0, **options)
    assert count_equal_pairs(pixels(figure.to_bytes(format)), figure.tiling, cell) == 0


def test_a_jpeg_checked_in_strips_keeps_the_rule_and_its_colours(monkeypatch):
    monkeypatch.setattr(neighbours, "_STRIP_CELLS", 1000)
    figure = render(64, image=GREY, sizes="one", cell=3, margin=0)
    image = pixels(figure.to_bytes("jpg"))
    assert count_equal_pairs(image, figure.tiling, 3) == 0
    assert np.abs(image - pixels(figure.to_bytes("png"))).mean() < 4


def test_a_jpeg_that_cannot_keep_the_rule_is_refused(monkeypatch):
    monkeypatch.setattr(jpeg, "_ATTEMPTS", ((5, 1.5),))
    with pytest.raises(InputError, match="neighbouring tiles the same colour; raise --cell"):
        render(32, palette=BLACKS, cell=3).to_bytes("jpg")


def test_a_gif_that_cannot_keep_the_rule_is_refused(monkeypatch):
    monkeypatch.setattr(animation, "_COLOURS", 2)
    with pytest.raises(InputError, match="too few to keep all neighbours apart"):
        render(16, image=GREY, sizes="one", cell=8).to_bytes("gif")


def test_a_frame_differs_from_what_earlier_frames_left(monkeypatch):
    monkeypatch.setattr(animation, "_COLOURS", 8)
    options = {"palette": LARGE[:40], "colouring": "spread", "cell": 8, "margin": 0}
    figure = render(16, animate="level", **options)
    *_, last = map(pixels, ImageSequence.Iterator(Image.open(io.BytesIO(figure.to_bytes("gif")))))
    assert count_equal_pairs(last, figure.tiling, 8) == 0


@pytest.mark.parametrize("format", ["png", "gif"])
def test_a_small_board_has_the_exact_colours_of_a_large_palette(format):
    figure = render(16, palette=LARGE, colouring="spread", cell=8, margin=0)
    shown = as_colours(read_elbows(pixels(figure.to_bytes(format)), figure.tiling, 8))
    assert list(shown) == listed(figure)[1] and max(map(LARGE.index, shown)) > 255


@pytest.mark.parametrize(("size", "window"), [(64, None), (2**20, "0,0,64x64")])
def test_a_gif_in_1024_colours_keeps_the_rule(size, window):
    figure = render(size, window=window, palette=LARGE, colouring="spread", cell=8, margin=0)
    gif, png = (pixels(figure.to_bytes(format))[4:512:8, 4:512:8] for format in ("gif", "png"))
    for first, second in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        apart = (png[first] != png[second]).any(axis=2)
        assert (gif[first] != gif[second]).any(axis=2)[apart].all()
    assert np.abs(gif - png).mean() < 25
