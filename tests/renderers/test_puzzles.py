"""A puzzle to cut: its tray, its engraved labels, and several at true size on one sheet."""

import io
import pickle
import tracemalloc
from dataclasses import astuple, replace
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import shapely
from support import document_of, page_of

from tilerender import InputError, TilerenderWarning, render, sheet
from tilerender.draw.items import Copies, Parts, Shape
from tilerender.figure.saving import compose_scene
from tilerender.geometry.paths import circle, join_paths, place_path, polyline
from tilerender.renderers.registry import Renderer, Traits

SVG = "{http://www.w3.org/2000/svg}"


def read_lines(figure):
    drawing = ezdxf.read(io.StringIO(figure.to_bytes("dxf").decode()))
    assert not drawing.audit().has_errors
    assert all(line.dxf.layer in drawing.layers for line in drawing.modelspace())
    return list(drawing.modelspace())


def as_polygon(line):
    assert line.is_closed
    return shapely.Polygon([(point.x, point.y) for point in line.points()])


def measure(polygon):
    return np.diff(np.reshape(polygon.bounds, (2, 2)), axis=0)[0]


@pytest.mark.parametrize(
    "options",
    [
        {"size": 8, "hole": (2, 5)},
        {"size": 8},
        {"size": "16x24", "sizes": "focus"},
        {"region": "aztec:5"},
        {"region": "##..##\n#....#"},
    ],
    ids=str,
)
def test_the_pieces_fit_the_tray_with_the_clearance(options):
    figure = render(cell="20mm", clearance="0.3mm", tray=True, **options)
    *inner, frame, base = map(as_polygon, read_lines(figure))
    pieces, solid = inner[: len(figure.tiling)], frame
    for ring in inner[len(pieces) :]:
        solid = solid.symmetric_difference(ring)
    assert shapely.distance(pieces, solid).min() == pytest.approx(0.3, abs=1e-3)
    # No play is left anywhere beyond the clearance.
    grown = shapely.union_all(shapely.buffer(pieces, 0.301, join_style="mitre"))
    assert frame.difference(solid).difference(grown).area < 1e-6
    assert shapely.distance(pieces, frame.exterior).min() > 8
    assert measure(base) == pytest.approx(measure(frame), abs=1e-3) and frame.distance(base) > 2


def test_without_a_clearance_the_opening_is_not_cut_twice():
    figure = render(8, hole=(2, 5), cell="20mm")
    *lines, outline, frame, _ = read_lines(figure.replace(tray=True))
    assert len(lines) + 1 == len(read_lines(figure))
    assert measure(as_polygon(outline)) == pytest.approx([160, 160], abs=1e-3)
    assert as_polygon(frame).contains_properly(as_polygon(outline))


@pytest.mark.parametrize("paper", [(300, 200), (200, 600)])
def test_a_tray_fills_the_material_or_is_refused(paper):
    figure = render(8, tray=True, clearance="0.2mm", paper="{}x{}mm".format(*paper))
    both = shapely.union_all([as_polygon(line) for line in read_lines(figure)[-2:]])
    assert shapely.box(4.99, 4.99, paper[0] - 4.99, paper[1] - 4.99).contains(both)
    assert (paper - measure(both)).min() == pytest.approx(10, abs=0.1)
    with pytest.raises(InputError, match="do not fit"):
        figure.replace(cell="25mm").to_bytes("dxf")


def test_a_tray_holds_one_whole_puzzle():
    for options in ({"steps": True}, {"explode": True}, {"blank": True}, {"placed": 0}):
        with pytest.raises(InputError, match="tray"):
            render(8, tray=True, **options).to_bytes("dxf")
    with pytest.raises(InputError, match="tray belongs to a figure"):
        sheet([render(4)], tray=True)
    with pytest.warns(TilerenderWarning, match="no trays"):
        sheet([render(4, tray=True)]).to_bytes("dxf")


@pytest.mark.parametrize("options", [{"labels": True}, {"keys": True, "tray": True}], ids=str)
def test_labels_are_engraved_first_and_apart(options):
    figure = render(8, cell="20mm", clearance="0.2mm", coordinates=True, title="No", **options)
    lines = read_lines(figure)
    kinds = [(line.dxf.layer, line.dxf.color) for line in lines]
    count = kinds.count(("ENGRAVE", 5))
    assert kinds[count:] == [("0", 1)] * len(read_lines(figure.replace(labels=None, keys=None)))
    marks, pieces = ([*map(as_polygon, part)] for part in (lines[:count], lines[count:][:21]))
    inside = shapely.contains(np.array(pieces)[:, None], marks)
    assert inside.any(axis=1).all() and inside.any(axis=0).all()
    layers = ElementTree.fromstring(figure.to_bytes("svg")).findall(f"{SVG}g")
    strokes = [(layer.get("id"), {path.get("stroke") for path in layer}) for layer in layers]
    assert strokes == [("engrave", {"#0000ff"}), ("cut", {"#ff0000"})]


def test_a_plug_in_that_only_cuts_is_given_no_labels():
    knife = Renderer("knife", print, Traits(kind="cuts"))
    with pytest.warns(TilerenderWarning, match="cannot engrave"):
        scene = compose_scene(document_of(render(4, labels=True)), knife)
    assert {item.colour for item in scene.pages[0].items} == {"#ff0000"}


@pytest.mark.parametrize(
    ("own", "shared", "expected"),
    [
        (("10mm", "10mm"), {}, (10, 10)),
        ((None, None), {"cell": "10mm"}, (10, 10)),
        (("1in", None), {"cell": "10mm", "paper": "A3", "dpi": 72}, (25.4, 10)),
    ],
    ids=str,
)
def test_a_sheet_keeps_true_size(own, shared, expected):
    figures = render(4, cell=own[0], title="Four"), render(8, cell=own[1], theme="ember")
    both = sheet(figures, **shared)
    cut = [measure(as_polygon(line)).max() for line in read_lines(both.replace(clearance="0.1mm"))]
    assert cut == pytest.approx(np.repeat(expected, (5, 21)) * 2 - 0.1, abs=1e-3)
    page, width = page_of(both), ElementTree.fromstring(both.to_bytes("svg")).get("width")
    drawn = [board.cell / page.width * float(width.removesuffix("mm")) for board in page.boards]
    assert drawn == pytest.approx(expected, abs=0.01)


def test_a_sheet_too_large_for_its_paper():
    both = sheet([render(4, cell="20mm"), render(8, cell="20mm")], paper="A5")
    with pytest.raises(InputError, match="do not fit this paper"):
        both.to_bytes("dxf")
    with pytest.warns(TilerenderWarning, match="scaled"):
        both.to_bytes("svg")


def test_engraving_takes_far_less_memory_than_its_file(tmp_path):
    render(4, cell="10mm", labels=True).to_bytes("dxf")  # This loads the font.
    figure = render(32, cell="10mm", labels=True)
    tracemalloc.start()
    figure.save(file := tmp_path / "a.dxf")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < file.stat().st_size


def test_copies_are_a_shape_like_any_other():
    parts = Parts([(circle(0, 0, 1), 2, 5, 7), (polyline([(0, 0), (1, 1)]), 1, 3, 0)])
    copies = pickle.loads(pickle.dumps(Copies(parts, "#000000", 0.5)))
    plain = Shape(join_paths(place_path(*part) for part in parts), "#000000", 0.5)
    assert copies.path == plain.path == replace(copies, stroke=0).path
    assert replace(copies, path=plain.path[:2]).path == plain.path[:2]
    assert astuple(copies.placed(2, 0, 0)) == astuple(plain.placed(2, 0, 0))
