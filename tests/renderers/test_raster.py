"""The rasteriser's quick ways give what its plain ways do."""

import io

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from support import document_of, pixels

from tilerender import render
from tilerender.base.vocabulary import SHAPE_NAMES
from tilerender.draw.items import Copies, Parts, Rules, Shape
from tilerender.draw.outlines import Layer
from tilerender.draw.scene import Page
from tilerender.draw.typeface import Typeface
from tilerender.figure.saving import prepare
from tilerender.geometry.paths import (
    Box,
    circle,
    place_path,
    polygon,
    polyline,
    rectangle,
)
from tilerender.renderers.raster import boards, canvas, film, masks, page
from tilerender.renderers.raster.coverage import FULL
from tilerender.renderers.raster.page import Raster
from tilerender.renderers.raster.pixels import TrueColour

SIDE = 24
POINTS = st.tuples(*[st.integers(-4, 20).map(lambda eighths: eighths / 8)] * 2)


def list_pages(figure, format="png"):
    return prepare(document_of(figure), format)[1].pages


def draw_opacity(*layers, rows=range(2 * SIDE), cols=range(2 * SIDE)):
    patch = masks.Patch(layers, SIDE, SIDE, rows.start, cols.start, len(rows), len(cols))
    (mask,) = masks.draw_masks([patch])
    return mask.mixtures[mask.indices, 4]


def draw_marks(*items, background=None):
    return pixels(Raster(Page(2 * SIDE, 2 * SIDE, background, items), TrueColour()).image(), "RGBA")


def measure_shares(area, rows, cols):
    """Returns how much of each of these pixels of a tile's box the area covers."""
    x, y = np.divide(np.meshgrid(cols, rows), SIDE)
    boxes = shapely.box(x, y, x + 1 / SIDE, y + 1 / SIDE)
    return shapely.area(shapely.intersection(boxes, area)) * SIDE**2


@given(st.lists(POINTS, min_size=3, max_size=3), st.integers(0, 47), st.integers(0, 47))
def test_any_part_of_a_mask_holds_the_exact_areas(corners, top, left):
    part = {"rows": range(top, 2 * SIDE), "cols": range(left, min(left + 9, 2 * SIDE))}
    exact = measure_shares(shapely.MultiPoint(corners).convex_hull, **part)
    assert abs(draw_opacity(Layer(polygon(corners)), **part) - exact).max() <= 0.51 / FULL


@given(st.lists(POINTS, min_size=2, max_size=5), st.booleans(), st.sampled_from([0.05, 0.4, 1.5]))
def test_a_stroke_covers_what_is_within_reach_of_its_line(corners, closed, width):
    path = (("M", *corners[0]), *(("L", *at) for at in corners[1:]), *[("Z",)] * closed)
    line = shapely.LineString(corners + corners[:1] * closed)
    y, x = (np.mgrid[: 2 * SIDE, : 2 * SIDE] + 0.5) / SIDE
    beyond = (shapely.distance(line, shapely.points(x, y)) - width / 2) * SIDE
    mark = draw_marks(Shape(path, "#000000", width).placed(SIDE, 0, 0))[..., 3] / 255
    for drawn in (mark, draw_opacity(Layer(path, width))):
        assert (drawn[beyond < -0.85] == 1).all() and (drawn[beyond > 0.75] == 0).all()


@given(st.lists(POINTS, min_size=3, max_size=3))
def test_a_shape_covers_its_exact_area(corners):
    exact = measure_shares(shapely.MultiPoint(corners).convex_hull, *[range(2 * SIDE)] * 2)
    drawn = draw_marks(Shape(place_path(polygon(corners), SIDE, 0, 0), "#000000"))[..., 3] / 255
    assert abs(drawn - exact).max() <= 0.55 / FULL


@given(
    st.tuples(*[st.floats(-9, 50)] * 2), st.tuples(*[st.floats(0.01, 2.3)] * 2), st.integers(1, 30)
)
def test_a_rule_covers_what_its_outline_does(at, sides, scale):
    box = Box(*np.round(np.multiply(at, 8)) / 8, sides[0] * scale, sides[1] * scale)
    rule, shape = (
        draw_marks(x) for x in (Rules((box,), "#000000"), Shape(rectangle(box), "#000000"))
    )
    assert abs(rule - shape).max() <= 16


def test_copies_are_painted_as_their_path_is():
    dot = circle(0, 0, 1)
    copies = Copies(Parts((dot, 3, 7.3 * n - 1, 9.1 * (n % 5)) for n in range(8)), "#000000")
    assert abs(draw_marks(copies) - draw_marks(Shape(copies.path, "#000000"))).max() <= 32


def test_a_glyph_is_copied_as_its_outline_would_be_drawn():
    text = Typeface().line("8 g8", (-3.25, 30.5), 32, "#000000")
    assert abs(draw_marks(text) - draw_marks(*text.shapes())).max() <= 48
    assert draw_marks(text)[..., 3].sum() / 255 > 200


@pytest.mark.parametrize("background", [None, "#f4ecd8"])
def test_marks_painted_together_are_as_if_painted_in_turn(background, monkeypatch):
    random, items = np.random.default_rng(5), []
    for kind in np.repeat([0, 1, 0, 2, 1, 2], 12):
        (x, y), size = random.uniform(-5, 45, 2), random.uniform(0.5, 20)
        colour = str(random.choice(["#c8452d", "#1d3557", "#ffffff"]))
        kinds = (
            Rules((Box(x, y, size, 9), Box(y, x, 0.4, size)), colour),
            Shape(circle(x, y, size / 2), colour, random.choice([0, 1.5])),
            Typeface().line("10", (x, y), size, colour),
        )
        items.append(kinds[kind])
    whole = canvas.Canvas(format := TrueColour(), format.fill(2 * SIDE, 2 * SIDE, background))
    for item in items:
        page.paint_all(page.list_painters([item], format), whole)
    in_turn = whole.array[..., None].view(np.uint8)
    assert np.array_equal(draw_marks(*items, background=background), in_turn)
    for name in ("_BATCH_PIXELS", "_BATCH_STEPS", "_BROAD_SPAN", "_BROAD_COAT"):
        monkeypatch.setattr(canvas, name, 20)
    monkeypatch.setattr(page, "BAND_ROWS", 7)
    assert np.array_equal(draw_marks(*items, background=background), in_turn)


def test_a_closed_line_is_no_bolder_where_it_starts():
    drawn = draw_opacity(Layer(circle(1, 1, 0.7), 0.03))
    assert abs(drawn - drawn[:, ::-1]).max() <= 1 / FULL


def test_an_empty_path_and_many_layers_can_be_drawn():
    assert not draw_opacity(Layer(()), Layer(polyline([(1, 1)]), 0.1)).any()
    dots = [Layer(circle(x / 4, y / 4, 0.1)) for x in range(1, 8) for y in range(1, 8)]
    assert np.array_equal(draw_opacity(*dots), sum(map(draw_opacity, dots)))


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
def test_masks_do_not_depend_on_batches_turning_or_keeping(shape, monkeypatch):
    figure = render(32, sizes="scatter", shape=shape, cell=16.4, theme="ember")

    def draw():
        masks.find_store.cache_clear()
        return pixels(figure.image())

    usual = draw()
    monkeypatch.setattr(masks, "_BATCH", 1)
    monkeypatch.setattr(masks, "_KEPT_BYTES", 0)
    assert np.array_equal(draw(), usual)
    monkeypatch.setattr(boards, "LARGEST_KEPT", 20)
    assert abs(draw() - usual).max() <= 32


def test_a_store_stays_small_at_any_number_of_sizes(monkeypatch):
    monkeypatch.setattr(masks, "_KEPT_BYTES", 50_000)
    store = masks.MaskStore(list_pages(render(4))[0].boards[0].tile_set)
    for side in range(8, 100):
        store.fetch([masks.Square(0, 3, side, side)])
        assert sum(mask.indices.nbytes for mask in store._masks.values()) < 60_000


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"theme": "ceramic"},
        {"theme": "neon", "transparent": True, "title": "Laid"},
        {"labels": True, "cell": 30},
        {"step_captions": ["Tile {step}: of {tiles}"]},
        {"window": "1,2,5x4", "quadrants": True, "highlight": 3},
        {"size": 16, "sizes": "scatter", "tiles": 30, "cell": 9.3, "theme": "cathedral"},
        {"size": None, "region": np.tri(9, dtype=bool), "trim": True, "theme": "ceramic"},
        {"size": 16, "paper": "A6", "fill_page": True, "title": "Laid", "dpi": 40, "cell": 20},
        {"cell": 140, "size": 4, "shade": "chess"},
    ],
    ids=lambda options: "-".join(options),
)
def test_laying_a_tile_equals_painting_the_page_again(options):
    options = {"size": 8, "cell": 12, "animate": "tile"} | options
    scene = prepare(document_of(render(motion="cuts", **options)), "apng")[1]
    assert len(set(map(film._find_what_stays, scene.pages))) <= 3 < len(scene.pages) - 2
    frames = film.Film(scene)
    shown = np.zeros(scene.pages[0].pixels[::-1], frames.pixels.dtype)
    for frame, _ in frames:
        shown[frame.part] = frame.whole[frame.part]
        assert np.array_equal(shown, Raster(frame.page, frames.pixels).array())


@pytest.mark.parametrize("options", [{}, {"theme": "ceramic"}, {"cell": 7.5}], ids=str)
def test_a_gif_shows_the_frames_of_an_apng(options):
    figure = render(8, **{"animate": "tile", "cell": 6, "colouring": "minimal"} | options)
    gif, apng = (
        [pixels(frame) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]
        for data in map(figure.to_bytes, ("gif", "apng"))
    )
    assert len(gif) > 22 and abs(np.array(gif) - apng).max() <= (24 if options else 0)
