import io
import math
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader
from support import THEMES, colour_at, has_colour, listed, page_of, pixels

from tilerender import TilerenderWarning, render, solve
from tilerender.colours.values import channels
from tilerender.plugin import Text
from tilerender.renderers.raster.page import Raster
from tilerender.renderers.raster.pixels import TrueColour

PLAIN = {"hole": (2, 5), "cell": 20, "margin": 0}


def shown(image, tiles, fills):
    """The tiles that are drawn in their final colour. The spot is clear of dots and lines."""
    spots = [colour_at(image, 20 * tile.elbow[0] + 5, 20 * tile.elbow[1] + 5) for tile in tiles]
    return [tile for tile, fill, spot in zip(tiles, fills, spots, strict=True) if spot == fill]


def texts(figure):
    return [item for item in page_of(figure).items if isinstance(item, Text)]


@pytest.mark.parametrize("theme", ["bauhaus", "confetti"])
@pytest.mark.parametrize("step", range(4))
def test_a_step_shows_its_levels_in_their_final_colours(step, theme):
    tiles, fills = listed(render(8, theme=theme, **PLAIN))
    image = pixels(render(8, step=step, theme=theme, **PLAIN).image())
    placed = [tile for tile in tiles if tile.level > 3 - step]
    assert shown(image, tiles, fills) == placed
    centres = {colour_at(image, 20 * r + 10, 20 * c + 10) for tile in placed for r, c in tile.cells}
    assert centres <= (set(fills) if step == 3 else {"#000000", "#ffffff"})


@pytest.mark.parametrize("step", [1, 3, 4])
def test_a_step_in_a_window_is_a_crop_of_the_whole(step):
    options = {"step": step, "cell": 20, "margin": 0, "halo": False}
    whole = pixels(render(32, **options).image())[100:280, 140:420]
    part = pixels(render(32, window="5,7,9x14", **options).image())
    # Lines are lighter in a small window, so compare only where they are, between the cells.
    ours, theirs = (image[10::20, 20::20].max(axis=-1) < 110 for image in (part, whole))
    assert ours.any() and (ours == theirs).all()


@pytest.mark.parametrize("back", [61, 3, 2, 1])
def test_a_step_of_a_huge_board_looks_like_that_of_a_small_one(back):
    options = {"cell": 16, "colouring": "minimal"}

    def centre(depth):
        middle = 2 ** (depth - 1)
        window, step = (middle - 7, middle - 9, 16, 16), max(1, depth - back)
        figure = render(2**depth, hole=(middle, middle), window=window, step=step, **options)
        return pixels(figure.image())

    assert (centre(62) == centre(8)).all()


def test_the_steps_of_a_window_are_those_that_reach_it():
    figure = render("2^62", window="2^61-3,2^61-3,6x6", steps=True)
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages]
    assert [text.splitlines()[0] for text in pages] == ["Start", "Step 1", "Step 61", "Step 62"]
    assert "2⁶² × 2⁶²" in pages[0] and "4⁶¹ more tiles" in pages[-1]


def test_steps_are_panels_or_pages():
    figure = render(8, steps=True)
    assert len(page_of(figure).boards) == 4
    pages = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages
    headings = [page.extract_text().replace(" ", "")[:5] for page in pages]
    assert headings == ["Start", "Step1", "Step2", "Step3"]
    assert "Step 2: 4 more tiles leave 16 boards of 2 x 2" in figure.text()


@pytest.mark.parametrize("format", ["gif", "webp", "apng"])
@pytest.mark.parametrize("order", ["centre-first", "centre-last"])
def test_animations_add_a_tile_or_a_level_at_a_time(format, order):
    tiles, fills = listed(render(8, order=order, **PLAIN))

    def frames(**options):
        data = render(8, order=order, motion="cuts", **PLAIN, **options).to_bytes(format)
        sequence = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
        return [shown(pixels(frame), tiles, fills) for frame in sequence]

    assert frames(animate="tile") == [tiles[:count] for count in range(22)]
    assert list(map(len, frames(steps=True))) == [0, 1, 5, 21]


def test_numbers_stand_in_the_elbows_in_a_readable_colour():
    figure = render(8, labels=True, **PLAIN)
    labels = {label.content: label for label in texts(figure)}
    for number, (tile, fill) in enumerate(zip(*listed(figure), strict=True), 1):
        label = labels[str(number)]
        assert (label.y // 20, label.x // 20) == tile.elbow
        assert label.colour == ("#000000" if fill == "#e9b44c" else "#ffffff")


def test_numbers_too_long_to_read_get_a_warning():
    with pytest.warns(TilerenderWarning, match="too long to read"):
        render(2**62, window="0,0,4x4", labels=True).to_bytes("svg")


def test_coordinates_thin_out_but_never_collide():
    small = texts(render(4, coordinates=True))
    assert [label.content for label in small] == list("01230123")
    for figure in (
        render(512, coordinates=True),
        render(2**62, window="2^61-10,2^61-12,20x24", coordinates=True),
    ):
        labels = texts(figure)
        top = [label for label in labels if label.y == labels[0].y]
        assert 1 < len(top) < 40 and labels[-1].x >= 0
        assert all(a.x + a.width < b.x for a, b in pairwise(top))


def test_highlighted_tiles_keep_their_colour_and_the_rest_fade():
    tiling = solve(8, hole=(2, 5))
    tiles, fills = listed(render(tiling))
    image = pixels(render(tiling, highlight=(7, 7), cell=20, margin=0).image())
    assert shown(image, tiles, fills) == [tiling[-1]]
    for chosen in ("1 7,7", [1, (7, 7)], [tiling[0], tiling[-1]]):
        image = pixels(render(tiling, highlight=chosen, cell=20, margin=0).image())
        assert shown(image, tiles, fills) == [tiling[0], tiling[-1]]


def test_quadrant_lines_and_supertile_outlines():
    image = pixels(render(8, quadrants=True, cell=40, margin=0).image())
    ink = has_colour(image, (0x16, 0x18, 0x1D))
    for line in (ink[160], ink[:, 160]):  # All the way across, except through the centre tile.
        assert line[:153].all() and line[200:].all() and not line[170:190].any()
    image = pixels(render(64, supertiles=0.8, cell=30, margin=0).image())
    ink = (image[15::30] == (0x16, 0x18, 0x1D)).all(axis=-1)
    spots = (33, 16), (41, 8), (33, 8)
    weights = [np.count_nonzero(ink[row, 30 * col - 15 : 30 * col + 15]) for row, col in spots]
    assert weights[0] > weights[1] > weights[2] > 0


def test_numbers_get_room_or_a_warning():
    numbers = [item for item in page_of(render(64, labels=True)).items if isinstance(item, Text)]
    assert min(number.size for number in numbers) >= 10
    cramped = render(64, labels=True, cell=8)
    cramped.to_bytes("svg")
    with pytest.warns(TilerenderWarning, match="too small to read.*--cell"):
        cramped.to_bytes("png")


@pytest.mark.parametrize(
    "options",
    [{"theme": theme} for theme in THEMES]
    + [{"halo": True}, {"supertiles": 0.9}, {"quadrants": True}],
    ids=str,
)
def test_nothing_covers_a_tile(options):
    """Wherever a tile shows when the board is drawn alone, it shows on the finished page."""
    page = page_of(render(32, hole=(20, 9), cell=40, **options))
    alone = replace(page, items=tuple(page.boards))
    finished, bare = (pixels(Raster(each, TrueColour()).image()) for each in (page, alone))
    ground = [channels(colour) for colour in (page.background, page.boards[0].ground)]
    on_tile = ~np.any([has_colour(bare, colour) for colour in ground], axis=0)
    covered = ~has_colour(finished - bare, (0, 0, 0))[on_tile]
    soft_edge = 30 if "quadrants" in options else 0  # Their line bends along the centre tile.
    assert on_tile.mean() > 0.2 and covered.sum() <= soft_edge


@pytest.mark.parametrize("side", [16, 256])
def test_the_lines_of_a_step_leave_its_tiles_whole(side):
    figure = render(side, hole=(3, 4), step=2, cell=2048 // side, margin=0)
    image, cell = pixels(figure.image()), 2048 // side
    for tile, fill in zip(*listed(figure), strict=True):
        for r, c in tile.cells if tile.level >= figure.tiling.depth - 1 else ():
            spots = product((r + 0.2, r + 0.8), (c + 0.2, c + 0.8))
            assert {colour_at(image, y * cell, x * cell) for y, x in spots} == {fill}


def test_ticks_in_the_margin_point_to_the_hole():
    def ticks(**options):
        image = pixels(render(64, hole=(9, 20), cell=10, margin=30, **options).image())
        spots = (125, 20), (125, 680), (20, 235), (680, 235)
        return [colour_at(image, *spot) != "#f4ecd8" for spot in spots]

    assert ticks() == ticks(halo=True) == [True] * 4 and ticks(halo=False) == [False] * 4


def test_the_halo_pales_whole_tiles_round_the_hole():
    tiles, fills = listed(render(32, hole=(20, 9)))
    image = pixels(render(32, hole=(20, 9), halo=True, cell=20, margin=0).image())
    paled = set(tiles) - set(shown(image, tiles, fills))
    assert len(paled) > 5 and all(math.dist(tile.elbow, (20, 9)) < 4 for tile in paled)


@pytest.mark.parametrize("chosen", [range(1, 4), {1, 2, 3}, np.arange(1, 4), solve(8)[:3]])
def test_any_collection_of_tiles_can_be_highlighted(chosen):
    assert render(8, highlight=chosen).to_bytes("png") == render(8, highlight="1 2 3").to_bytes(
        "png"
    )


def test_ticks_point_to_a_few_highlights_on_a_large_board_and_nothing_to_many():
    def ticks(chosen):
        page = page_of(render("255x255", highlight=chosen, cell=2, margin=20))
        return [item.path[0][1:] for item in page.items[1:]]

    assert len(ticks("90,90")) == 4 and len(ticks("90,90 20,20")) == 8
    assert all(min(abs(x - 201), abs(y - 201)) <= 2 for x, y in ticks("90,90"))
    assert ticks(range(1, 20_000, 60)) == []
