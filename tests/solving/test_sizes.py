"""Tiles of many sizes."""

import io
import json
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from support import (
    cli,
    colour_at,
    listed,
    mismatch,
    owners,
    page_of,
    pdf_pixels,
    pixels,
    scene_of,
    shapes,
    svg_pixels,
    tilings,
    touching,
)

from tilerender import (
    InputError,
    LimitError,
    TilerenderWarning,
    Triomino,
    build_gallery,
    check,
    colour,
    read,
    render,
    solve,
)
from tilerender.base.vocabulary import SHAPE_NAMES
from tilerender.renderers.registry import formats

MIXED = ["focus", "scatter", "fade"]


def mean_scale(tiling, wanted):
    return np.mean([tile.scale for tile in tiling if wanted(*tile.elbow)])


def test_a_large_triomino():
    tile = Triomino(2, 4, "ne", scale=2)
    assert tile.outline == ((2, 4), (2, 6), (4, 6), (4, 8), (6, 8), (6, 4))
    assert tile.elbow == (4, 4) and len(tile.cells) == 12 and (2, 6) not in tile.cells
    assert tile.rotated().scale == 2 and "scale=2" in repr(tile)
    assert repr(Triomino(0, 1, "se")) == "Triomino(row=0, col=1, notch='se', level=None)"
    for turned in (tile.rotated(turns) for turns in range(4)):  # Clockwise, by the shoelace.
        ring = pairwise((*turned.outline, turned.outline[0]))
        assert sum(c0 * r1 - c1 * r0 for (r0, c0), (r1, c1) in ring) == 2 * 12


@given(tilings(["mixed"]))
def test_the_tiles_cover_the_board_once(tiling):
    cells = [cell for tile in tiling for cell in tile.cells]
    assert sorted([*cells, *tiling.holes]) == list(product(range(tiling.rows), range(tiling.cols)))
    assert set(map(tuple, tiling.adjacency().tolist())) == touching(tiling)
    grid = tiling.grid()
    assert all(grid[cell] == index + 1 for cell, index in owners(tiling).items())
    assert all(tiling.tile_at(*tile.cells[-1]) == tile for tile in tiling[:9])


@pytest.mark.parametrize("sizes", MIXED)
@pytest.mark.parametrize("size", [256, "256x192", "250x190", 2**40, 2**62, "2^30x2^29+2^28"])
def test_count_colours_and_json(size, sizes):
    tiling = solve(size, sizes=sizes, tiles=5000)
    assert abs(len(tiling) - 5000) <= 2 and len({tile.scale for tile in tiling}) > 2
    indices = colour(tiling)
    assert indices.max() <= 3 and np.not_equal(*indices[tiling.adjacency()].T).all()
    data = render(tiling).to_bytes("json")
    assert json.loads(data)["version"] == 2 and (again := read(data)) == tiling
    assert (colour(again, colouring="glow") == colour(tiling, colouring="glow")).all()


def test_tiles_are_small_where_they_are_asked_to_be():
    focus = solve(256, hole=(93, 170), sizes="focus")
    assert focus.tile_at(93, 171).scale == 1 and focus.tile_at(250, 5).scale == 32
    moved = solve(256, hole=(93, 170), sizes="focus", toward=(200, 40))
    assert moved.tile_at(200, 40).scale == 1 < moved.tile_at(110, 200).scale
    for toward, near in (
        (None, lambda row, col: row < 128),
        ("right", lambda row, col: col > 96),
        ("bottom left", lambda row, col: row - col > 32),
    ):
        fade = solve("256x192", sizes="fade", toward=toward)
        assert 2 * mean_scale(fade, near) < mean_scale(
            fade, lambda *cell, near=near: not near(*cell)
        )


def test_the_seed_picks_the_scatter():
    first, again, other = (solve(64, sizes="scatter", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_count_out_of_reach_gives_the_nearest_with_a_warning():
    with pytest.warns(TilerenderWarning, match="holds at most 21"):
        assert shapes(solve(8, hole=(0, 0), sizes="fade", tiles=99)) == shapes(solve(8))
    with pytest.warns(TilerenderWarning, match="needs at least 20"):
        assert len(solve(2**20, sizes="focus", tiles=1)) == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tiles": 50}, "add --sizes"),
        ({"sizes": "scatter", "toward": "top"}, "focus or fade"),
        ({"sizes": "fade", "toward": "tpo"}, "did you mean 'top'"),
        ({"sizes": "focus", "toward": "64,0"}, "toward: 64,0 is outside"),
        ({"sizes": "focus", "tiles": 10**6}, "from 1 to 500000"),
        ({"sizes": "focus", "step": 1}, "tiles of one size"),
        ({"sizes": "focus", "steps": True}, "--animate split"),
        ({"sizes": "focus", "highlight": 900}, "no tile 900"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        render(64, **options)


def test_a_tiling_keeps_its_own_sizes_and_limits_count_tiles():
    with pytest.raises(InputError, match="its own sizes"):
        render(solve(8), sizes="focus")
    with pytest.raises(LimitError, match="use --tiles 4914"):
        render(1024, sizes="fade", tiles=6000).to_bytes("tex")
    with pytest.raises(LimitError, match="--window"):
        render(2**40, sizes="focus").text()
    with pytest.raises(LimitError, match="too many small tiles"):
        solve("2^40+1x2^40+1", sizes="focus")


@pytest.mark.parametrize("format", formats())
def test_every_format(format, cairosvg):
    assert render(32, sizes="focus", cell=8).to_bytes(format) != render(32, cell=8).to_bytes(format)


@pytest.mark.parametrize("size", [64, 2**40, 2**62])
def test_every_visible_tile_has_its_colour_in_every_picture(size, cairosvg):
    figure = render(size, sizes="focus", cell=512 / size, margin=0)
    images = [pixels(figure.to_bytes(format)) for format in ("png", "gif", "webp", "apng")]
    images += [svg_pixels(figure.to_bytes("svg")), pdf_pixels(figure.to_bytes("pdf"))]
    seen = [each for each in zip(*listed(figure), strict=True) if each[0].scale * 64 >= size]
    assert len(seen) > 90
    for image, (tile, fill) in product(images, seen):
        assert colour_at(image, *((at + tile.scale / 2) * 512 / size for at in tile.elbow)) == fill


@pytest.fixture(scope="module")
def scattered():
    return render("32x24", sizes="scatter", margin=0, window="1,2,30x20")


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
@pytest.mark.parametrize("cell", [24, 17.3])
def test_png_svg_and_pdf_match(shape, cell, scattered, cairosvg):
    figure = scattered.replace(shape=shape, cell=cell)
    png = pixels(figure.to_bytes("png"))
    assert mismatch(png, svg_pixels(figure.to_bytes("svg")), 12) < 20
    assert mismatch(png, pdf_pixels(figure.to_bytes("pdf")), 12) < 40


@given(st.integers(-9, 9), st.integers(-9, 9))
def test_a_window_on_tiles_that_dwarf_it(down, across):
    tiling = solve(2**50, hole=(3, 3), sizes="focus", tiles=50)
    top, left = 2**49 - 4 + down, 2**49 - 4 + across
    figure = render(tiling, window=(top, left, 8, 8), cell=10, margin=0, theme="quilt")
    fill_of = dict(zip(*listed(figure), strict=True))
    cells = list(product(range(8), repeat=2))
    expected = [fill_of[tiling.tile_at(top + r, left + c)] for r, c in cells]
    for image in (pixels(figure.image()), pdf_pixels(figure.to_bytes("pdf"))):
        assert [colour_at(image, 10 * r + 5, 10 * c + 5) for r, c in cells] == expected


def test_gaps_neither_grow_with_large_tiles_nor_swallow_small_ones():
    board = page_of(render(256, sizes="focus")).boards[0]

    def inset(scale):
        outline = next(each for each in board.outlines if each.scale == scale)
        return min(min(step[1:], default=9) for step in outline.layers[0].path) * scale

    assert inset(1) == pytest.approx(0.045) and inset(16) == pytest.approx(inset(32))


@pytest.mark.parametrize("style", ["letters", "numbers", "ascii", "box"])
def test_text_reads_back(style):
    tiling = solve(32, sizes="focus")
    report = check(render(tiling, style=style).text())
    assert report.valid and shapes(report.tiling) == shapes(tiling)
    assert "many sizes" in report.notes[0]


def test_a_list_of_triominoes_reads_back():
    for size in (16, "24x16", 2**40):
        tiling = solve(size, sizes="scatter")
        assert read(list(tiling)) == tiling


@pytest.mark.parametrize("side", [16, 2**40])
@pytest.mark.parametrize(
    ("change", "messages"),
    [
        (lambda tiles: tiles.pop(1), ["uncovered"]),
        (lambda tiles: tiles.append(tiles[1]), ["tiles overlap"]),
        (
            lambda tiles: tiles[1].update(scale=2**62),
            ["a tile reaches outside the board", "uncovered"],
        ),
        (lambda tiles: tiles[-1].update(notch="se"), ["a tile overlaps the hole", "uncovered"]),
    ],
)
def test_faults_in_json(side, change, messages):
    nested = solve(side, hole=(0, 0), sizes="fade", tiles=side.bit_length() - 1)
    document = json.loads(render(nested).to_bytes("json"))
    change(document["tiles"])
    Path("a.json").write_text(json.dumps(document))
    report = check("a.json")
    assert [fault.message for fault in report.faults] == messages
    assert len(report.tiling) == len(nested) - 1
    assert cli("check", "a.json", "-o", "faults.png").exit_code == 1 and Path("faults.png").exists()


@pytest.mark.parametrize(("size", "sizes"), [(64, "focus"), ("48x32", "scatter"), (32, "one")])
def test_tiles_divide_frame_by_frame_and_keep_the_colour_rule(size, sizes):
    figure = render(size, sizes=sizes, animate="split", motion="cuts", cell=8)
    pages = scene_of(figure, "gif").pages
    states = [
        {tile: board.fills[index] for tile, index in zip(*board.tiles(), strict=True)}
        for board in (page.boards[0] for page in pages)
    ]
    assert len(states) > 2 and states[-1] == dict(zip(*listed(figure), strict=True))
    for before, after in pairwise(states):
        owner, fills = owners(before), list(before.values())
        assert len(before) < len(after) and owner.keys() == owners(after).keys()
        assert all(len({owner[cell] for cell in tile.cells}) == 1 for tile in after)
        assert all(fills[i] != fills[j] for i, j in touching(before))
        assert all(fill == states[-1].get(tile, fill) for tile, fill in before.items())
    for format in ("gif", "webp", "apng"):
        frames = [
            *map(pixels, ImageSequence.Iterator(Image.open(io.BytesIO(figure.to_bytes(format)))))
        ]
        assert len(frames) == len(states) and mismatch(frames[-1], pixels(figure.image())) < 4


def test_a_manifest_takes_sizes():
    Path("m.toml").write_text(
        '[[item]]\nsize = "2^30"\nsizes = ["focus", "fade"]\ntoward = [5, 9]\nformats = ["json"]'
    )
    assert not build_gallery("m.toml", "out", jobs=1).failed
    assert [read(path).holes for path in Path("out").glob("[!.]*.json")] == [((5, 9),)] * 2


def test_chance_blurs_the_borders_between_the_sizes_of_a_fade():
    first, second = (solve(256, sizes="fade", seed=seed) for seed in (0, 1))
    assert len(set(first) ^ set(second)) > 400
    for scale in (2, 4):  # With a sharp border, sizes would mix only within a tile or two of it.
        lowest = max(tile.row for tile in first if tile.scale == scale and tile.col > 32)
        highest = min(tile.row for tile in first if tile.scale == 2 * scale and tile.col > 32)
        assert lowest - highest > 7 * scale


def test_a_hole_or_a_focus_may_be_given_in_percentages():
    assert cli("render", 8, "--hole", "30%,70%").stdout == cli("render", 8, "--hole", "2,5").stdout
    assert solve(4, hole="100%, 0%").holes == ((3, 0),)
    assert solve(region="disc:9", hole="50%,50%", trim=True).holes == ((4, 4),)
    by_share, by_cell = (solve("48x72", sizes="focus", toward=x) for x in ("25%,75%", "12,54"))
    assert list(by_share) == list(by_cell)
    for options in ({"hole": "101%,0%"}, {"hole": ["1%,1%", "2,2"]}, {"shade": "1%,1%"}):
        with pytest.raises(InputError, match=next(iter(options))):
            render(8, **options)
