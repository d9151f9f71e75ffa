"""Words that are fitted to the cells, and shapes whose tiles are cut along their outline."""

import io
import json
import pickle
from functools import cache

import ezdxf
import ezdxf.path
import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from support import document_of, pixels

from tilerender import InputError, check, render, solve
from tilerender.colours.lab import to_lab
from tilerender.draw.theme import theme_names
from tilerender.tiling.tiling import arrangement_of

pytestmark = pytest.mark.filterwarnings("ignore:the colours")

RING = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<circle cx="50" cy="50" r="35" fill="none" stroke="black" stroke-width="20"/></svg>"""
SOLID = {"palette": "#c00000 #0000c0 #006000 #000000", "background": "white", "gap": 0, "radius": 0}
SMOOTH = {"edge": "smooth"}


@cache
def figure_of(**options):
    """A figure for tests to share. `replace` keeps its region, and its board if it can."""
    return render(**options)


def cells_of(tiling):
    region = arrangement_of(tiling).region
    return region.covered_cells() if region.subject is None else region.subject


def list_runs(line):
    edges = np.flatnonzero(np.diff(line, prepend=False, append=False))
    return list(zip(edges[::2], edges[1::2], strict=True))


def split_letters(mask):
    return [mask[:, start:end] for start, end in list_runs(mask.any(axis=0))]


def area_of(figure):
    return arrangement_of(figure.tiling).region.contour.area


def ink_of(data):
    return pixels(data)[..., :3].min(axis=2) < 128


@pytest.mark.parametrize(
    "options",
    [{}, {"size": 100}, {"size": "40x131"}, {"sizes": "scatter"}, {"surround": "#eee"}],
    ids=str,
)
@pytest.mark.parametrize("word", ["llllll", "eeee", "HHH", "aaaa"])
def test_equal_letters_have_equal_shapes_and_gaps(word, options):
    mask = cells_of(render(word=word, **options).tiling)
    first, *others = split_letters(mask)
    assert len(others) == len(word) - 1 and all(np.array_equal(first, x) for x in others)
    assert len(set(np.diff([start for start, _ in list_runs(mask.any(axis=0))]))) == 1


@pytest.mark.parametrize("size", [None, 150, 190, 260])
def test_stems_have_one_width_and_letters_stand_on_one_line(size):
    letters = split_letters(cells_of(solve(size, word="HElinoedub", letter_spacing=0.05)))
    rows = [np.flatnonzero(letter.any(axis=1)) for letter in letters]
    assert len({each[-1] for each in rows}) == 1
    assert len({rows[n][0] for n in (4, 5, 6, 8)}) == 1 and rows[0][0] == rows[1][0]
    low = rows[0][-1] - len(rows[4]) // 3
    stems = [end - start for n in (0, 2, 3, 4) for start, end in list_runs(letters[n][low])]
    assert len(stems) == 6 and len(set(stems)) == 1


def test_an_h_is_three_rectangles():
    h = split_letters(cells_of(solve(word="Hello")))[0]
    assert len(np.unique(h[h.any(axis=1)], axis=0)) == 2 and np.array_equal(h, h[:, ::-1])


@pytest.mark.parametrize("options", [{}, {"surround": "#eee"}, {"sizes": "fade"}], ids=str)
def test_no_letter_of_the_alphabet_is_trimmed(options):
    word = "ABCDEFGHIJKLM\nNOPQRSTUVWXYZ\nabcdefghijklm\nnopqrstuvwxyz\n0123456789&?!"
    assert render(word=word, **options).tiling.trimmed == ()


@pytest.mark.parametrize("size", [12, 30, 64, 101, "21x90", "90x21"])
@pytest.mark.parametrize("options", [{}, SMOOTH, {"sizes": "scatter"}], ids=str)
@pytest.mark.filterwarnings("ignore:no tile fits")
def test_a_word_has_the_size_that_is_asked_for(size, options):
    tiling = solve(size, word="Hi", **options)
    found = f"{tiling.rows}x{tiling.cols}" if "x" in str(size) else max(tiling.rows, tiling.cols)
    assert found == size


def test_joined_letters_stay_joined_however_they_are_spaced():
    for spacing in 0, 0.2:
        assert len(split_letters(cells_of(solve(word="محمد", letter_spacing=spacing)))) == 1


@pytest.mark.parametrize("edge", ["cells", "smooth"])
def test_a_phrase_has_alignment_and_spacing(edge):
    def measure(**options):
        mask = cells_of(solve(word="HHHH\nH", edge=edge, **options))
        _, (second_start, _) = list_runs(mask.any(axis=1))
        return np.flatnonzero(mask[second_start:].any(axis=0)).mean() / mask.shape[1], mask.shape

    places = [measure(align=place, line_spacing=1.2)[0] for place in ("left", "centre", "right")]
    assert places == pytest.approx([0.11, 0.5, 0.89], abs=0.05)
    em = 26 if edge == "cells" else 22
    (_, (rows, cols)), (_, wider) = (
        measure(line_spacing=1.2),
        measure(line_spacing=2.2, letter_spacing=0.5),
    )
    assert (wider[0] - rows, wider[1] - cols) == pytest.approx((em, 1.5 * em), abs=3)


@pytest.mark.parametrize("edge", ["cells", "smooth"])
def test_most_of_a_word_in_mixed_sizes_is_large_tiles(edge):
    scales = np.array([tile.scale for tile in solve(word="Hello", sizes="scatter", edge=edge)])
    assert len(set(scales)) >= 3 and (scales == 1).sum() < 0.2 * (scales**2).sum()


@pytest.mark.parametrize(
    "options",
    [
        {"word": "Rag"},
        {"word": "Rag", "sizes": "scatter", "seed": 2},
        {"word": "Rag", "size": 47},
        {"word": "Rag", "invert": True},
        {"region": "disc:20", "hole": (9, 9)},
        {"region": "disc:50", "sizes": "focus"},
        {"region": "disc:3"},
    ],
    ids=str,
)
def test_whole_tiles_cover_a_smooth_shape(options):
    figure = render(**options, **SMOOTH)
    boxes = [[shapely.box(c, r, c + 1, r + 1) for r, c in tile.cells] for tile in figure.tiling]
    tiles, area = [shapely.coverage_union_all(each) for each in boxes], area_of(figure)
    assert (area - shapely.union_all(tiles)).area == pytest.approx(len(figure.tiling.holes))
    assert shapely.area(shapely.intersection(tiles, area)).min() > 0
    assert check(figure.to_bytes("json").decode()).valid


@pytest.mark.parametrize("format", ["png", "gif", "jpg", "webp", "svg", "pdf", "editable"])
@pytest.mark.parametrize("sizes", ["one", "scatter"])
def test_a_smooth_disc_is_round_in_every_format(format, sizes):
    disc = figure_of(region="disc:30", sizes=sizes, cell=10, margin=0, **SOLID, **SMOOTH)
    figure = disc.replace(editable=format == "editable")
    data = figure.to_bytes("svg" if format == "editable" else format)
    if format == "pdf":
        import pypdfium2

        data = pypdfium2.PdfDocument(data)[0].render(96 / 72).to_pil().crop((0, 0, 300, 300))
    elif format in ("svg", "editable"):
        import cairosvg

        data = cairosvg.svg2png(data)
    ink, radius = ink_of(data), np.hypot(*np.ogrid[-149.5:150, -149.5:150])
    assert ink[radius < 148.5].all() and not ink[radius > 151.5].any()


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_the_outline_of_a_drawing_is_true(kind, tmp_path):
    path = tmp_path / f"ring.{kind}"
    if kind == "svg":
        path.write_text(RING)
    else:
        image = Image.new("L", (1800, 1800), "white")
        ImageDraw.Draw(image).ellipse((0, 0, 1799, 1799), outline="black", width=400)
        image.reduce(4).save(path)
    area, centre = area_of(render(36, region=path, **SMOOTH)), shapely.Point(18, 18)
    ring = centre.buffer(18, 256) - centre.buffer(10, 256)
    assert shapely.hausdorff_distance(area, ring) < 0.06


@pytest.mark.parametrize("theme", theme_names())
@pytest.mark.filterwarnings("ignore:.*needs the recursion")
def test_no_theme_draws_beyond_the_outline(theme):
    disc = figure_of(region="disc:12", cell=12, margin=24, transparent=True, **SMOOTH)
    figure = disc.replace(theme=theme)
    opacity = np.asarray(figure.image())[..., 3]
    radius = np.hypot(*(np.indices(opacity.shape) - (len(opacity) - 1) / 2))
    reach = 12 * (6 + document_of(figure).look.frame)
    assert not opacity[radius > reach + 1.5].any() and opacity[abs(radius - 68) < 2].mean() > 30


@pytest.mark.parametrize("options", [{}, {"sizes": "scatter"}, {"highlight": "3"}], ids=str)
def test_a_cut_tile_has_the_surrounds_colour_outside_and_keeps_the_rule(options):
    grey = {"surround": "#777777", "cell": 12, "margin": 0}
    figure = render(
        region="disc:24", **options, **grey, **SOLID | {"palette": "red blue lime cyan"}, **SMOOTH
    )
    image = pixels(figure.to_bytes("png"))[..., :3].astype(int)
    radius, is_grey = np.hypot(*np.ogrid[-143.5:144, -143.5:144]), np.ptp(image, axis=2) < 12
    assert is_grey[radius > 146].all() and is_grey[radius < 142].mean() < 0.02
    # Across each border between two tiles, the colour changes wherever the outline is not near.
    owners = figure.tiling.grid().repeat(12, axis=0).repeat(12, axis=1)
    for picture, owner in (image, owners), (image.transpose(1, 0, 2), owners.T):
        clear = (abs(radius - 144) > 5)[:, 4:] & (np.arange(288) % 12 == 6)[:, None]
        border = (owner[:, :-4] != owner[:, 4:]) & clear & (np.arange(284) % 12 == 9)
        assert border.any() and (picture[:, :-4] != picture[:, 4:]).any(axis=2)[border].all()


@pytest.mark.parametrize("options", [{}, {"sizes": "scatter"}, {"surround": "#eee"}], ids=str)
@pytest.mark.parametrize("clearance", [None, "0.2mm"])
def test_a_cut_file_follows_the_outline_and_has_no_slivers(options, clearance):
    figure = figure_of(word="Ro", cell="10mm", margin=0, **options, **SMOOTH)
    figure = figure.replace(clearance=clearance)
    drawing = ezdxf.read(io.StringIO(figure.to_bytes("dxf").decode()))
    lines = []
    for entity in drawing.modelspace():
        spots = [(point.x, point.y) for point in ezdxf.path.make_path(entity).flattening(1)]
        lines.append(shapely.LineString(spots))
    cuts = shapely.union_all(lines, grid_size=1e-3)
    rows = figure.tiling.rows
    edge = shapely.transform(area_of(figure), lambda xy: (xy * (1, -1) + (0, rows)) * 10).boundary
    nearby = cuts & edge.buffer(0.5, quad_segs=2)  # The others would be slow to widen.
    assert (edge - nearby.buffer(0.4)).length < 0.01 * edge.length
    pieces = shapely.area(shapely.get_parts(shapely.polygonize(shapely.get_parts(cuts))))
    assert (pieces > 30).sum() > len(figure.tiling) * 0.6 and not (
        (pieces > 1) & (pieces < 30)
    ).any()
    if not clearance:  # Nothing is cut twice.
        assert shapely.length(lines).sum() == pytest.approx(cuts.length, rel=1e-3)


def test_an_animation_of_a_smooth_shape_stays_inside_it_and_ends_whole():
    figure = render(region="disc:9", cell=20, margin=0, **SOLID, **SMOOTH)
    outside = np.hypot(*np.ogrid[-89.5:90, -89.5:90]) > 92
    with Image.open(io.BytesIO(figure.replace(animate="tile").to_bytes("apng"))) as film:
        inked = []
        for number in range(film.n_frames):
            film.seek(number)
            frame = np.asarray(film.convert("RGB"))
            assert (frame[outside] == 255).all()
            inked.append((frame.min(axis=2) < 100).sum())
    assert inked[0] == 0 and max(inked) == pytest.approx(np.pi * 90**2, rel=0.02)


def test_a_solved_tiling_keeps_its_outline_and_data_keeps_whole_tiles():
    figure = render(word="Hi", theme="textbook", **SMOOTH)
    again = render(pickle.loads(pickle.dumps(solve(word="Hi", **SMOOTH))), theme="textbook")
    assert again.to_bytes("png") == figure.to_bytes("png")
    assert len(json.loads(figure.to_bytes("json"))["tiles"]) == len(figure.tiling)


@pytest.mark.parametrize("edge", ["cells", "smooth"])
@pytest.mark.parametrize(
    ("shade", "options"),
    [
        (250, {}),
        (15, {"theme": "ember", "tones": "natural"}),
        (250, {"surround": "image"}),
        (15, {"surround": "image", "palette": "navy"}),
        (250, {"surround": "white"}),
    ],
    ids=str,
)
def test_a_word_stands_out_from_a_photograph_of_its_own_colour(shade, options, edge):
    flat = Image.new("RGB", (90, 60), (shade, shade, shade + 4))
    figure = render(96, word="H", image=flat, edge=edge, cell=4, margin=0, gap=0, **options)
    lightness = to_lab(pixels(figure.to_bytes("png"))[..., :3])[2::4, 2::4, 0]
    region = arrangement_of(figure.tiling).region
    letters = region.contour.shares > 0.5 if region.contour else cells_of(figure.tiling)
    beside = np.roll(letters, 3, axis=1) & ~letters
    assert abs(np.median(lightness[letters]) - np.median(lightness[beside])) > 20


def test_a_photograph_round_a_word_keeps_its_shape_and_far_colours():
    flat = Image.new("RGB", (60, 120), (240, 240, 200))
    figure = render(word="Hi", image=flat, surround="image", align="bottom", tiles=900, **SMOOTH)
    assert figure.tiling.rows / figure.tiling.cols == pytest.approx(2, rel=0.1)
    assert area_of(figure).bounds[1] > figure.tiling.rows / 2
    top = np.asarray(figure.replace(margin=0, cell=2).image())[:40, :, :3]
    assert np.median(top, axis=(0, 1)) == pytest.approx((240, 240, 200), abs=8)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 8, **SMOOTH}, "edge needs a region or a word"),
        ({"region": "aztec:4", **SMOOTH}, "this region is made of cells"),
        ({"region": "disc:9", "letter_spacing": 0.1}, "letter-spacing needs a word"),
        ({"word": "A", "surround": "image"}, "needs --image"),
        ({"word": "A", "blank": True, **SMOOTH}, "shows whole cells"),
        ({"word": "A", "surround": "red", "animate": "split", **SMOOTH}, "use --edge cells"),
        ({"word": "A", "line_spacing": 9}, "line-spacing: .*0.5 to 3"),
        ({"word": " ", **SMOOTH}, "nothing to draw"),
        ({"region": Image.new("L", (200, 200), "white"), **SMOOTH}, "has no cells"),
    ],
    ids=range(9),
)
def test_what_cannot_be_done_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        render(**options)
