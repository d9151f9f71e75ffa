"""The reused, streamed and windowed outputs equal the plain ones."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageOps
from PIL.ImageStat import Stat
from support import colour_at, listed, mismatch, owners, pdf_pixels, pixels, run, touching

from tilerender import LimitError, TilerenderWarning, render, solve
from tilerender.base.vocabulary import SCHEME_NAMES
from tilerender.renderers import vectors
from tilerender.renderers.raster import boards, page
from tilerender.renderers.raster.pixels import TrueColour

BARE = {"margin": 0, "halo": False, "supertiles": 0}


@pytest.fixture(scope="module", params=[128, 130])
def tiling(request):
    return solve(request.param, hole=(70, 33))


@pytest.mark.parametrize("scheme", SCHEME_NAMES.built_in)
def test_a_window_equals_that_part_of_the_whole(tiling, scheme):
    if (scheme, tiling.rows) == ("level", 130):
        scheme = "minimal"
    whole = render(tiling, colouring=scheme, cell=4, **BARE)
    (tiles, fills), image = listed(whole), pixels(whole.image())
    owner = owners(tiles)
    for row, col, rows, cols in ((0, 0, 1, 1), (61, 29, 17, 40), (101, 120, 27, 8), (5, 0, 1, 128)):
        part = render(tiling, colouring=scheme, cell=4, window=(row, col, rows, cols), **BARE)
        inside = {(r, c) for r in range(row, row + rows) for c in range(col, col + cols)}
        shown = sorted({owner[cell] for cell in inside & owner.keys()})
        assert listed(part) == ([tiles[n] for n in shown], [fills[n] for n in shown])
        crop = image[4 * row : 4 * (row + rows), 4 * col : 4 * (col + cols)]
        assert np.abs(pixels(part.image()) - crop).max() <= 16  # Palettes have fewer edge colours.


@given(
    st.integers(0, 2**62 - 12), st.integers(0, 2**62 - 12), st.sampled_from(SCHEME_NAMES.built_in)
)
def test_a_window_of_the_largest_board_is_exact(row, col, scheme):
    tiling = solve(2**62, hole=(row + 5, col + 5))
    figure = render(
        tiling, window=(row, col, 12, 12), colouring=scheme, cell=8, style="numbers", **BARE
    )
    tiles, fills = listed(figure)
    assert all(fills[i] != fills[j] for i, j in touching(tiles))
    fill_of, image = dict(zip(tiles, fills, strict=True)), pixels(figure.image())
    numbers = [line.split() for line in figure.text().splitlines()]
    for r, c in ((0, 0), (4, 5), (5, 6), (11, 11), (0, 11)):
        tile = tiling.tile_at(row + r, col + c)
        assert colour_at(image, 8 * r + 4, 8 * c + 4) == fill_of[tile]
        assert tiling[int(numbers[r][c]) - 1] == tile


@pytest.mark.parametrize(
    "options",
    [{}, {"colouring": "level", "window": "13,37,170x199"}, {"step": 6}, {"colouring": "shell"}],
    ids=str,
)
def test_reused_blocks_equal_plain_tiles(options, monkeypatch, program):
    def draw():
        figure = render(256, hole=(100, 41), cell=4, **{"colouring": "minimal"} | options)
        figure.save("a.svg")
        run(program("rsvg-convert"), "-o", "a.png", "a.svg", check=True)
        images = pixels(Path("a.png").read_bytes()), pdf_pixels(figure.to_bytes("pdf"))
        return Path("a.svg").stat().st_size, images

    size, reused = draw()
    monkeypatch.setattr(vectors, "SMALLEST_REUSING_AREA", 10**9)
    plain_size, plain = draw()
    assert size < plain_size / 2
    assert all(mismatch(a, b, 1) <= 24 for a, b in zip(reused, plain, strict=True))


@pytest.mark.parametrize("hole", [(0, 0), (300, 700), (341, 682)])
def test_vector_files_of_side_1024_are_small(hole):
    figure = render(1024, hole=hole)
    assert len(figure.to_bytes("svg")) <= 500_000 and len(figure.to_bytes("pdf")) <= 200_000


@pytest.mark.parametrize("cell", [8, 5.5, 19.3, 0.3])
@pytest.mark.parametrize("theme", ["bauhaus", "confetti"])
def test_streamed_bands_equal_one_band(cell, theme, monkeypatch):
    size = "262x16" if cell > 1 else 512  # A chunk has at least 256 rows.
    figure = render(size, hole=(9, 10), cell=cell, theme=theme, title="Bands")
    monkeypatch.setattr(page, "BAND_BYTES", 2**40)
    monkeypatch.setattr(page, "BAND_ROWS", 2**40)
    whole = pixels(figure.image())
    monkeypatch.setattr(page, "BAND_BYTES", 1)
    monkeypatch.setattr(boards, "_CHUNK_CELLS", 1)
    chunks, work_out = set(), boards.AtlasPainter._work_out_chunk
    monkeypatch.setattr(
        boards.AtlasPainter,
        "_work_out_chunk",
        lambda self, top: chunks.add(top) or work_out(self, top),
    )
    assert np.abs(pixels(figure.to_bytes("png")) - whole).max() <= (0 if cell == 8 else 2)
    assert len(chunks) > 1


@pytest.mark.parametrize("theme", ["bauhaus", "ceramic", "quilt", "plotter"])
def test_copied_stamps_and_a_palette_equal_drawing_each_tile_in_true_colour(theme, monkeypatch):
    figure = render(32, hole=(9, 20), cell=16, theme=theme, window="1,1,30x31")
    fast = pixels(figure.image())
    monkeypatch.setattr(boards, "MAX_ATLAS_BYTES", 0)
    monkeypatch.setattr(page, "pixel_format", lambda *_: TrueColour())
    assert mismatch(fast, pixels(figure.image()), 2) <= 8


@pytest.mark.parametrize("theme", ["bauhaus", "textbook", "mono"])
@pytest.mark.parametrize("cell", [0.9, 0.5, 0.37, 0.26, 0.1])
def test_below_a_pixel_a_cell_the_colour_is_the_average(theme, cell):
    average = Stat(render(32, theme=theme, cell=32, **BARE).image().convert("RGB")).mean
    image = render(1024, theme=theme, cell=cell, colouring="minimal", **BARE).image()
    inner = Stat(ImageOps.crop(image.convert("RGB"), 3))
    assert np.abs(np.subtract(inner.mean, average)).max() < 8
    assert max(inner.stddev) < 6


@pytest.mark.parametrize(
    ("size", "options", "format", "mend"),
    [
        (2**40, {}, "png", "--window"),
        (8192, {}, "svg", "write a PNG"),
        (4096, {"colouring": "glow"}, "pdf", "2048 x 2048"),
        (4096, {"cell": 100}, "png", "--cell 19"),
        (1024, {"labels": True}, "png", "labels"),
        (128, {"animate": "tile"}, "gif", "level or split"),
        (64, {"animate": "tile", "cell": 30}, "apng", "--cell"),
        (2**62, {"animate": "tile"}, "webp", "frames"),
        (256, {}, "tex", "128 x 128"),
        (2**20, {}, "json", "--window"),
    ],
)
def test_limits_say_what_would_work(size, options, format, mend):
    with pytest.raises(LimitError, match=mend):
        render(size, **options).to_bytes(format)


def test_a_slow_vector_file_comes_with_a_warning():
    with pytest.warns(TilerenderWarning, match="slow to open"):
        render(2048).to_bytes("pdf")
