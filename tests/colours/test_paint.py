"""The user's own colours, and the colour rule in every output."""

import io

import numpy as np
import pytest
from coloraide import Color
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from support import (
    colour_at,
    document_of,
    lab,
    least_apart,
    listed,
    pdf_pixels,
    pixels,
    svg_pixels,
    tilings,
    touching,
)

from tilerender import InputError, TilerenderWarning, colour, render, solve
from tilerender.colours.lab import as_colours, as_rgb, clip_to_rgb, readable_on, to_lab
from tilerender.figure.previews import thumbnail

colours = st.integers(0, 2**24 - 1).map("#{:06x}".format)
PALE = "#e0e0ff,#ffe0e0,#e0ffe0"


def at_elbows(image, tiling, cell):
    return [
        colour_at(image, *((at + tile.scale / 2) * cell for at in tile.elbow)) for tile in tiling
    ]


def all_different(count):
    return np.random.default_rng(0).choice(2**24, (count, 1), replace=False) >> (0, 8, 16) & 255


@given(colours)
def test_our_colour_science_agrees_with_coloraide(value):
    ours = to_lab(as_rgb([value]))
    assert np.abs(ours - lab(value)).max() < 1e-3 and as_colours(clip_to_rgb(ours)) == (value,)
    assert readable_on(value) == max("#000000", "#ffffff", key=Color(value).contrast)


def test_fills_in_every_form():
    tiling = solve(16, sizes="focus")
    names = np.array(["red", "#00f", "rgb(0 255 0)", "white"])[colour(tiling)]
    rgb = np.array([(255, 0, 0), (0, 0, 255), (0, 255, 0), (255, 255, 255)])[colour(tiling)]
    by_tile = dict(zip(tiling, names, strict=True))
    for fills in (
        names,
        names.tolist(),
        iter(names),
        rgb,
        rgb / 255,
        np.column_stack([rgb / 255, np.ones(len(rgb))]),
        [*names[:3], *map(tuple, rgb[3:].tolist())],
        [*map(tuple, (rgb[:3] / 255).tolist()), *map(tuple, rgb[3:].tolist())],
        [(*channels, 1.0) for channels in rgb.tolist()],
        by_tile,
        by_tile.get,
        dict(enumerate(names)),
        {tile.cells[-1]: name for tile, name in by_tile.items()},
    ):
        assert tuple(listed(render(tiling, fills=fills))[1]) == as_colours(rgb)


@pytest.mark.parametrize("options", [{}, {"theme": "ceramic"}], ids=str)
def test_thousands_of_fills_reach_every_format(options, cairosvg):
    tiling = solve(128)
    rgb = all_different(len(tiling))
    figure = render(tiling, fills=rgb, cell=8, margin=0, **options)
    images = [pixels(figure.to_bytes(format)) for format in ("png", "webp", "apng")]
    images += [pdf_pixels(figure.to_bytes("pdf"))]
    images += [] if options else [svg_pixels(figure.to_bytes("svg"))]
    assert all(tuple(at_elbows(image, tiling, 8)) == as_colours(rgb) for image in images)
    letters = [line.split() for line in figure.text().splitlines()]
    assert least_apart(tiling, at_elbows(pixels(figure.to_bytes("gif")), tiling, 8)) > 0
    shown = [letters[row][col] for row, col in (tile.elbow for tile in tiling)]
    assert all(shown[i] != shown[j] for i, j in tiling.adjacency().tolist())


def test_a_gif_keeps_neighbours_apart_that_differ_by_one_bit():
    tiling = solve(64)
    places = np.array([(tile.row, tile.col) for tile in tiling]) * 4
    figure = render(tiling, fills=np.column_stack([places, colour(tiling)]), cell=8, margin=0)
    assert least_apart(tiling, at_elbows(pixels(figure.to_bytes("gif")), tiling, 8)) > 0


def test_a_function_is_asked_only_about_the_window():
    def by_place(tile):
        return tile.row % 250, tile.col % 250, 60 * ["nw", "ne", "sw", "se"].index(tile.notch)

    tiles, fills = listed(render(2**62, window="2^61-4,2^61-4,9x9", fills=by_place))
    assert tuple(fills) == as_colours(np.array(list(map(by_place, tiles))))


@pytest.mark.parametrize(
    ("fills", "message"),
    [
        (
            ["red", "blue", "#f00", "blue", "gold"],
            r"tile 1 \(index 0, at 2,2\) and tile 3 .*#ff0000",
        ),
        (["red", "blue"], "2 colours for 5 tiles"),
        (["red", "bleu", "a", "b", "c"], "index 1: 'bleu' is not a colour"),
        ([(0, 0, 0), (0, 0, 256), *"abc"], "index 1: red, green and blue run from 0 to 255"),
        ([(0.0, 0.0, 0.0, 0.5)] * 5, "see-through"),
        (np.full((5, 3), 1.02), "as floats from 0 to 1"),
        (range(5), "index 0: 0 is not a colour"),
        (lambda tile: None, "None is not a colour"),
        ({0: "red"}, "no colour for tile 2"),
        ({5: "red"}, "index from 0 to 4"),
        ("red", "one colour for each tile"),
        (7, "one colour for each tile"),
    ],
    ids=range(12),
)
def test_mistakes_in_fills(fills, message):
    with pytest.raises(InputError, match=message):
        render(4, fills=fills)


def test_fills_leave_no_room_for_a_palette():
    with pytest.raises(InputError, match="leave palette out"):
        render(2, fills=["red"], palette="red blue")


@pytest.mark.filterwarnings("ignore:the colours")
@pytest.mark.parametrize("scheme", ["orientation", "shell", "glow", "supertile", "size", "accent"])
@given(tiling=tilings(), first=colours, spread=st.sampled_from([1, 0x010101, 0x2B6F1D]))
def test_derived_shades_are_5_apart_for_any_palette(scheme, tiling, first, spread):
    palette = [f"#{(int(first[1:], 16) + n * spread) % 2**24:06x}" for n in range(4)]
    fills = listed(render(tiling, colouring=scheme, palette=palette))[1]
    if len(tiling) > 1 and not set(fills) <= set(palette):  # Some tilings need no shades.
        assert least_apart(tiling, fills) >= 5 - 1e-3


@pytest.mark.parametrize(
    ("size", "palette", "scheme"),
    [("22x31", "#000,#444,#888,#ccc", "orientation"), (32, "red,#fe0000", "glow")],
)
def test_shades_under_15_apart_come_with_a_warning(size, palette, scheme, recwarn):
    figure = render(size, palette=palette, colouring=scheme)
    least = least_apart(figure.tiling, listed(figure)[1])
    warned = any(issubclass(each.category, TilerenderWarning) for each in recwarn)
    assert least >= 15 or (least >= 5 and warned)


@pytest.mark.filterwarnings("ignore:the colours")
def test_faded_tiles_differ_too():
    figure = render(8, palette="#fff,#e8e8e8,#d0d0d0", highlight=1, cell=20, margin=0)
    assert least_apart(figure.tiling, at_elbows(pixels(figure.image()), figure.tiling, 20)) >= 5


@pytest.mark.parametrize("options", [{}, {"animate": "level"}, {"theme": "ceramic"}], ids=str)
def test_a_transparent_gif_keeps_its_colours_and_its_gaps(options):
    figure = render(8, palette=PALE, transparent=True, cell=40, margin=0, **options)
    *_, last = (
        pixels(f, "RGBA")
        for f in ImageSequence.Iterator(Image.open(io.BytesIO(figure.to_bytes("gif"))))
    )
    assert at_elbows(last[..., :3], figure.tiling, 40) == listed(figure)[1]
    assert (last[20, 80, 3] == 0) == ("theme" not in options)  # Ceramic has grout.


def test_a_gap_too_thin_to_clear_still_shows_in_a_gif():
    data = render(8, transparent=True, cell=6, margin=0).to_bytes("gif")
    image = pixels(data, "RGBA")
    assert image[45, 23, 3] == 255 and np.abs(image[45, 23] - image[45, 21]).max() > 10


@pytest.mark.parametrize("transparent", [False, True])
@pytest.mark.parametrize("theme", ["bauhaus", "ceramic"])
def test_a_thumbnail_has_the_exact_colours(theme, transparent):
    figure = render(8, palette=PALE, theme=theme, transparent=transparent, margin=0)
    fills = at_elbows(
        pixels(thumbnail(document_of(figure), 360), "RGBA")[..., :3], figure.tiling, 45
    )
    assert fills == listed(figure)[1] and all(
        fills[i] != fills[j] for i, j in touching(figure.tiling)
    )
