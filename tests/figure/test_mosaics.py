"""Pictures as tiles."""

import io
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import markdown
import numpy as np
import pytest
from PIL import Image, ImageCms, ImageSequence
from quadtree import likeness
from resvg_py import svg_to_bytes
from skimage import data
from support import cli, colour_at, lab, least_apart, listed, mismatch, page_of, pixels, svg_pixels

from tilerender import InputError, LimitError, build_gallery, read, render, solve
from tilerender.base.vocabulary import SHAPE_NAMES
from tilerender.renderers.registry import formats

PALETTE = ["#f6efe2", "#14213d", "#e4572e", "#7a2e4d", "#f6b042", "#2a9d8f"]
CAT = data.chelsea()[::3, ::3]


def bands(*colours, height=60, width=30):
    """Upright stripes."""
    return np.repeat(np.array([colours], np.uint8), width, axis=1).repeat(height, axis=0)


def fill_at(figure, down, across):
    tiling = figure.tiling
    tile = tiling.tile_at(int(down * tiling.rows), int(across * tiling.cols))
    return lab(listed(figure)[1][tiling.index(tile)])


def near(seen, colour, within=8):
    return np.linalg.norm(seen - lab(colour)) < within


@pytest.mark.parametrize("sizes", [None, "one", "focus"])
@pytest.mark.parametrize("shape", [(90, 90), (90, 120), (160, 90), (20, 190), (101, 143)])
@pytest.mark.parametrize("tiles", [300, 5000])
def test_the_board_takes_the_pictures_shape_and_the_count(shape, sizes, tiles):
    tiling = render(image=np.resize(CAT, (*shape, 3)), sizes=sizes, tiles=tiles).tiling
    assert len(tiling) == pytest.approx(tiles, rel=0.05) and not tiling.holes
    assert tiling.cols / tiling.rows == pytest.approx(shape[1] / shape[0], rel=0.05)


def test_paper():
    assert page_of(render(image=CAT, tiles=99, paper="A4")).pixels == (3508, 2480)
    assert page_of(render(image=CAT, tiles=99, paper="A4", landscape=False)).pixels == (2480, 3508)
    filling = render(image=CAT, tiles=900, paper="A4", fill_page=True).tiling
    assert filling.cols / filling.rows == pytest.approx(297 / 210, rel=0.01)
    tall = render(image=CAT, tiles=99, paper="A4", crop="0%,0%,100%x40%")
    assert page_of(tall).pixels == (2480, 3508)


def test_tiles_are_small_where_the_detail_is():
    disc = np.hypot(*np.ogrid[-100:100, -100:100]) < 60
    tiling = render(256, image=disc, tiles=1200, detail="even").tiling
    assert tiling.tile_at(128, 128 + 77).scale <= 2 and 8 <= tiling.tile_at(128, 128).scale <= 16


@pytest.mark.parametrize(
    ("keep", "colour"),
    [(None, "lime"), ("left", "red"), ("bottom-right", "blue"), ("0,90%", "blue")],
)
def test_a_size_crops_and_never_stretches(keep, colour):
    figure = render(32, image=bands((255, 0, 0), (0, 255, 0), (0, 0, 255), width=60), keep=keep)
    assert near(fill_at(figure, 0.5, 0.03), colour) and near(fill_at(figure, 0.5, 0.97), colour)


def test_a_hole_is_marked_only_on_request():
    def marks(**options):
        return len(page_of(render(32, image=CAT, **options)).items)

    assert marks() < marks(hole=(9, 9)) and "missing" not in render(32, image=CAT).alt


PICTURES = {
    "white": bands((255,) * 3),
    "black": bands((0,) * 3),
    "logo": bands((255, 255, 0), (0, 0, 255)),
    "cat": CAT,
    "upturned": CAT[::-1],
}


@cache
def mosaic_of(picture, **options):
    """A figure for tests to share. `replace` keeps its solved board."""
    return render(image=PICTURES[picture], **options)


@pytest.mark.parametrize("sizes", ["detail", "one"])
@pytest.mark.parametrize("contrast", [None, 0, 12, 25])
@pytest.mark.parametrize("picture", ["white", "black", "logo", "cat"])
def test_neighbours_keep_the_contrast(picture, contrast, sizes):
    figure = mosaic_of(picture, tiles=900, sizes=sizes).replace(contrast=contrast)
    least = least_apart(figure.tiling, listed(figure)[1])
    assert least >= (3 if contrast is None else contrast) and least > 0


@pytest.mark.parametrize("picture", [bands((255,) * 3), CAT], ids=["white", "cat"])
def test_a_gif_keeps_the_contrast_too(picture):
    figure = render(96, image=picture, sizes="one", cell=8, margin=0)
    image = pixels(figure.to_bytes("gif"))
    fills = [colour_at(image, 8 * t.elbow[0] + 4, 8 * t.elbow[1] + 4) for t in figure.tiling]
    assert (
        least_apart(figure.tiling, fills) >= 3 and mismatch(image, pixels(figure.image()), 32) < 14
    )


def test_a_plain_sky_has_no_pattern():
    figure = render(64, image=bands((120, 170, 230)), sizes="one", gap=0, radius=0)
    colours = np.array([lab(fill) for fill in listed(figure)[1]])
    assert np.linalg.norm(colours - lab("#78aae6"), axis=1).mean() < 2.5
    field = (colours - colours.mean(axis=0))[figure.tiling.grid() - 1]
    for shift in [(0, 4), (4, 0), (4, 4), (8, 8), (2, -2)]:
        assert abs((field * np.roll(field, shift, (0, 1))).mean() / (field**2).mean()) < 0.2


def test_likeness_is_better_than_a_quadtrees():
    photographs = data.astronaut(), data.chelsea(), data.coffee(), data.rocket()
    errors = map(likeness, (*photographs, data.stereo_motorcycle()[0]))
    assert np.mean([ours / theirs for ours, theirs in errors]) <= 0.96


@pytest.mark.parametrize(
    "board", [{"size": 64, "hole": (9, 40)}, {"size": "60x63"}, {"region": "disc:61", "trim": True}]
)
def test_tiles_of_one_size_are_turned_to_follow_the_picture(board):
    def error(tiling):
        grid, light = tiling.grid(), picture[: tiling.rows, : tiling.cols]
        means = np.bincount(grid.clip(0).ravel(), light.ravel()) / 3
        return ((means[grid] - light)[grid > 0] ** 2).mean()

    plain = solve(**board)
    picture = data.camera()[60:190:2, 180:310:2][: plain.rows, : plain.cols]
    turned = render(**board, image=picture, sizes="one").tiling
    assert read(render(turned).to_bytes("json")) == turned
    assert np.array_equal(turned.grid() > 0, plain.grid() > 0) and error(turned) < 0.8 * error(
        plain
    )


@pytest.mark.parametrize(
    "board", [{"size": "2^40"}, {"word": "O"}, {"region": "disc:150", "trim": True}]
)
def test_any_board_gets_a_valid_mosaic_of_the_count(board):
    figure = render(**board, image=CAT, tiles=1000)
    assert len(read(figure.to_bytes("json"))) == pytest.approx(1000, abs=2)


@pytest.mark.parametrize("needs", [{"steps": True}, {"quadrants": True}, {"order": "centre-last"}])
def test_tiles_are_not_turned_where_the_recursion_is_shown(needs):
    tiling = render(16, image=CAT, sizes="one", **needs).tiling
    assert set(tiling) == set(solve(16))


NOISE = np.random.default_rng(0).integers(0, 255, (64, 64, 3), "u1")
RIGHT_HALF = np.tile(np.arange(8) > 3, (8, 1))


@pytest.mark.parametrize(
    ("options", "fine", "coarse"),
    [
        ({}, (0.45, 0.5), (0.9, 0.1)),
        ({"detail": "80%,20%"}, (0.8, 0.2), (0.4, 0.6)),
        ({"detail": "top-right"}, (0.1, 0.9), (0.6, 0.4)),
        ({"detail": RIGHT_HALF}, (0.5, 0.9), (0.5, 0.3)),
        # Both are places in the whole picture, whatever is cropped.
        ({"detail": "45%,45%", "crop": "0%,0%,50%x50%"}, (0.9, 0.9), (0.4, 0.4)),
        ({"detail": RIGHT_HALF, "crop": "0%,0%,60%x60%"}, (0.5, 0.95), (0.5, 0.6)),
    ],
    ids=range(6),
)
def test_detail_says_where_tiles_are_small(options, fine, coarse):
    def count_near(down, across):
        return sum(abs(t.row / 128 - down) < 0.12 > abs(t.col / 128 - across) for t in tiling)

    tiling = render(128, image=NOISE, tiles=900, **options).tiling
    assert count_near(*fine) > 2.5 * count_near(*coarse)


@pytest.mark.parametrize(
    ("options", "colour"),
    [
        ({"crop": 3}, "lime"),
        ({"crop": "3x", "keep": "left"}, "red"),
        ({"crop": 3, "detail": "right"}, "blue"),
        ({"crop": "10%,70%,50%x25%"}, "blue"),
    ],
    ids=str,
)
def test_crop_zooms_in(options, colour):
    picture = bands((255, 0, 0), (0, 255, 0), (0, 0, 255), width=60)
    figure = render(image=picture, tiles=300, **options)
    # The bands are over 170 apart. At a corner of the gamut, the contrast pushes tiles far.
    fills = [lab(fill) for fill in listed(figure)[1]]
    assert near(np.median(fills, axis=0), colour)
    assert all(near(fill, colour, within=25) for fill in fills)
    aspect = 1.5 if "%" in str(options["crop"]) else 3
    assert figure.tiling.cols / figure.tiling.rows == pytest.approx(aspect, rel=0.05)


@pytest.mark.parametrize("options", [{}, {"sizes": "one"}, {"contrast": 10}], ids=str)
def test_a_grey_photograph_stays_grey(options):
    fills = listed(figure := render(image=data.camera(), tiles=1500, **options))[1]
    assert np.abs([lab(fill)[1:] for fill in set(fills)]).max() <= 1.5
    assert least_apart(figure.tiling, fills) >= options.get("contrast", 3)


@pytest.mark.parametrize("theme", ["relief", "leadlight"])
def test_the_looks_for_photographs_keep_their_colours(theme):
    options = {"image": bands((0, 160, 0)), "tiles": 99, "theme": theme, "gap": 0}
    assert near(fill_at(render(**options), 0.5, 0.5), "#00a000")
    assert not near(fill_at(render(**options, palette=PALETTE[:3]), 0.5, 0.5), "#00a000")


@pytest.mark.parametrize(
    "options", [{"palette": PALETTE}, {"theme": {"palette": PALETTE}}], ids=str
)
def test_a_palette_is_a_ramp_from_dark_to_light(options):
    picture = bands((0, 0, 60), (110,) * 3, (255, 255, 200))
    figure = render(image=picture, tiles=200, **options)
    dark, middle, light = (fill_at(figure, 0.5, x) for x in (0.1, 0.5, 0.9))
    assert (
        near(dark, "#14213d")
        and near(light, "#f6efe2")
        and dark[0] + 15 < middle[0] < light[0] - 15
    )
    natural = render(image=picture, tiles=200, theme="ceramic", tones="natural")
    assert near(fill_at(natural, 0.5, 0.9), "#ffffc8")


def test_exact_colours_and_their_counts():
    greys = np.tile(np.linspace(0, 1, 90), (60, 1))
    options = {"palette": PALETTE, "tones": "exact", "style": "counts", "legend": True}
    figure = render(image=greys, tiles=1500, **options)
    tiles, fills = listed(figure)
    assert set(fills) == set(PALETTE) and least_apart(figure.tiling, fills) > 15
    assert np.corrcoef([tile.col for tile in tiles], [lab(fill)[0] for fill in fills])[0, 1] > 0.6
    heads, *rows, totals = (
        line.replace("scale ", "").split() for line in figure.text().splitlines()
    )
    table = {
        (row[0], int(s)): int(n) for row in rows for s, n in zip(heads[1:-1], row[1:], strict=False)
    }
    assert +Counter(table) == Counter(zip(fills, (tile.scale for tile in tiles), strict=True))
    assert totals[-1] == str(len(tiles))
    assert f"#14213d × {fills.count('#14213d')}".encode() in figure.to_bytes("svg")


@pytest.mark.parametrize("options", [{}, {"theme": "midnight"}], ids=str)
def test_transparent_parts_show_the_background(options):
    figure = render(
        image=bands((255, 0, 0, 0), (9, 9, 9, 255), (0, 255, 0, 255)), tiles=200, **options
    )
    assert near(fill_at(figure, 0.5, 0.1), page_of(figure).background)


@pytest.fixture(scope="module")
def from_a_secret(tmp_path_factory):
    exif, path = Image.Exif(), tmp_path_factory.mktemp("photos") / "secret.jpg"
    exif[0x010E] = "Secret garden"
    Image.fromarray(CAT).save(path, exif=exif, comment="Secret garden")
    return render(image=str(path), tiles=300, cell=6)


@pytest.mark.parametrize("format", formats())
def test_every_format_and_no_metadata(format, from_a_secret, cairosvg):
    made, other = from_a_secret.to_bytes(format), mosaic_of("upturned", tiles=300, cell=6)
    assert b"ecret" not in made and made != other.to_bytes(format)


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
def test_every_shape(shape, cairosvg):
    figure = mosaic_of("cat", tiles=150, cell=16).replace(shape=shape)
    assert mismatch(pixels(figure.image()), svg_pixels(figure.to_bytes("svg")), 16) < 20


def test_the_picture_comes_into_focus():
    figure = render(image=CAT, tiles=800, animate="split", motion="cuts", cell=4, margin=0)
    frames = [*map(pixels, ImageSequence.Iterator(Image.open(io.BytesIO(figure.to_bytes("webp")))))]
    errors = [np.abs(frame - pixels(figure.image())).mean() for frame in frames]
    assert len(frames) > 2 and errors == sorted(errors, reverse=True) and errors[-1] == 0


def test_any_tiling_can_be_painted_and_a_window_is_a_crop():
    tiling = solve(2**40, sizes="scatter")
    whole = render(tiling, image=CAT)
    part = pickle.loads(pickle.dumps(render(tiling, image=CAT, window="2^39,2^39,2^38")))
    assert whole.tiling == tiling == read(whole.to_bytes("json"))
    assert set(zip(*listed(part), strict=True)) < set(zip(*listed(whole), strict=True))


def test_png_and_jpeg_are_marked_as_srgb():
    figure = render(8, cell=20, dpi=150, transparent=True)
    assert Image.open(io.BytesIO(figure.to_bytes("png"))).info["srgb"] == 0
    jpeg = Image.open(io.BytesIO(figure.to_bytes("jpeg")))
    assert "sRGB" in ImageCms.getProfileName(io.BytesIO(jpeg.info["icc_profile"]))
    assert jpeg.info["dpi"] == (150, 150)
    assert mismatch(pixels(jpeg), pixels(render(8, cell=20, dpi=150).image())) < 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 8, "sizes": "detail"}, "--image"),
        ({"size": 8, "contrast": 5}, "contrast needs an image"),
        ({"image": CAT, "colouring": "glow"}, "leave colouring out"),
        ({"image": CAT, "legend": True}, "--tones exact"),
        ({"image": CAT, "fills": ["red"]}, "leave image out"),
        ({"image": CAT, "palette": "red"}, "two colours"),
        ({"image": CAT, "keep": "1,2,3"}, "30%,60%"),
        ({"size": 8, "crop": 2}, "crop needs an image"),
        ({"image": CAT, "crop": 0.5}, "zoom from 1"),
        ({"image": CAT, "crop": "50%"}, "zoom from 1"),
        ({"image": CAT, "crop": "60%,0%,50%x50%"}, "within it"),
        ({"image": CAT, "detail": "none.png"}, "detail: cannot read"),
        ({"image": CAT, "detail": "even", "sizes": "focus"}, "leave sizes out"),
        ({"image": CAT, "tones": "exact", "palette": "red #fe0000 blue gold"}, "lower --contrast"),
    ],
    ids=range(14),
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        render(**options)


def test_too_many_tiles():
    with pytest.raises(LimitError, match="--sizes detail"):
        render(4096, image=CAT, sizes="one")


def test_a_gallery_follows_a_folder_of_pictures():
    Path("photos").mkdir()
    Path("photos/notes.txt").write_text("Not a picture.")
    Image.fromarray(CAT).save("photos/cat.png")
    Path("m.toml").write_text(
        '[[item]]\nname = "m"\nimage = "photos/*"\ntiles = 99\nformats = ["jpg"]'
    )

    def made(**options):
        result = build_gallery("m.toml", "out", **options)
        assert not result.failed and not result.stale
        return [name.split("-")[1] for name in result.made if name.endswith(".jpg")]

    assert made(jobs=1) == ["cat"] and made(jobs=1) == []
    Image.fromarray(CAT[::-1]).save("photos/dog.png")
    with ThreadPoolExecutor(1) as elsewhere:  # Any executor is sent the picture's bytes.
        assert made(executor=elsewhere) == ["dog"]
    Image.fromarray(CAT[:, ::-1]).save("photos/cat.png")
    assert made(jobs=1) == ["cat"]
    Path("m.toml").write_text('[[item]]\nimage = "photos/*.jpg"')
    assert "no picture matches" in cli("gallery", "m.toml", "-o", "out").stderr


def test_markdown_finds_the_picture_beside_the_page():
    Path("docs").mkdir()
    Image.fromarray(CAT).save("docs/cat.png")
    fence = '```tiling\nimage = "cat.png"\ntiles = 99\nformat = "jpg"\n```'
    settings = {"tilerender": {"base_path": "docs"}}
    html = markdown.markdown(fence, extensions=["tilerender"], extension_configs=settings)
    assert render(image=CAT, tiles=99).data_uri("jpg") in html


def cut_out(colour):
    """A disc on a clear square."""
    rgba = np.zeros((96, 96, 4), np.uint8)
    rgba[np.hypot(*np.mgrid[-48:48, -48:48] + 0.5) < 32] = *colour, 255
    return rgba


@pytest.mark.parametrize(
    "options",
    [{}, {"theme": "ceramic"}, {"theme": "jazz", "tones": "exact"}, {"sizes": "one"}],
    ids=str,
)
@pytest.mark.parametrize("colour", [(200, 30, 30), (255, 255, 255)])
def test_a_cut_outs_clear_parts_stay_clear(options, colour):
    figure = render(96, image=cut_out(colour), transparent=True, cell=4, margin=0, **options)
    away = np.hypot(*np.mgrid[-192:192, -192:192] + 0.5) / 4
    # CairoSVG would take ten times as long over so many paths.
    for png in (figure.to_bytes("png"), svg_to_bytes(figure.svg(), skip_system_fonts=True)):
        opacity = pixels(png, "RGBA")[..., 3]
        assert not opacity[away > 35].any() and opacity[away < 29].mean() > 200
    assert len(listed(figure)[0]) == len(figure.tiling)
    assert not figure.text().split("\n")[0].strip(" .")


def test_a_cut_outs_edge_is_not_paled_by_the_page():
    image = pixels(render(image=cut_out((0, 0, 120)), tiles=600, transparent=True).image(), "RGBA")
    assert image[image[..., 3] == 255][:, 0].max() < 90  # The joints' grey has a red of 77.
