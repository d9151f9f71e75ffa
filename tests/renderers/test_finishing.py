"""Files for a print shop, a drawing program, a laser and a plotter."""

import io
import math
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import svgelements
from PIL import Image, ImageCms
from pypdf import PdfReader
from support import listed, mismatch, owners, pixels, run, svg_pixels

from tilerender import InputError, TilerenderWarning, render
from tilerender.base.vocabulary import SHAPE_NAMES

SVG, INKSCAPE = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}"


def inks_in(figure):
    operations = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0].get_contents().operations
    assert not {b"rg", b"RG"} & {operator for _, operator in operations}
    return {tuple(map(float, values)) for values, operator in operations if operator == b"k"}


def cuts(figure):
    """Each polyline's points, in millimetres from the top left, and whether it is closed."""
    drawing = ezdxf.read(io.StringIO(figure.to_bytes("dxf").decode()))
    assert drawing.header["$INSUNITS"] == 4 and not drawing.audit().has_errors
    return [([(p.x, p.y) for p in line.points()], line.is_closed) for line in drawing.modelspace()]


def test_colours_go_through_the_shops_profile(press_profile):
    palette = ["#40608a", "#d8b060", "#b05040"]
    inks = inks_in(render(8, palette=palette, icc=press_profile, crop_marks=True))
    how = {
        "renderingIntent": 1,
        "outputMode": "CMYK",
        "flags": ImageCms.Flags.BLACKPOINTCOMPENSATION,
    }
    for colour in palette:
        screen = Image.new("RGB", (1, 1), colour), ImageCms.createProfile("sRGB")
        expected = ImageCms.profileToProfile(*screen, str(press_profile), **how).getpixel((0, 0))
        assert min(math.dist(np.multiply(each, 255), expected) for each in inks) < 0.1
    assert (0, 0, 0, 1) in inks


def test_colours_that_meet_in_print_are_parted_with_a_warning(press_profile):
    with pytest.warns(TilerenderWarning) as caught:
        inks = inks_in(
            render(8, palette="#00ff00 #60ff50 navy", icc=press_profile, transparent=True)
        )
    messages = " ".join(str(each.message) for each in caught)
    assert "cannot print #00ff00" in messages and "once printed" in messages
    greens = [each for each in inks if each[1] < 0.2 < each[2]]
    assert len(greens) == 2 and math.dist(*greens) > 0.04


@pytest.mark.parametrize("profiled", [False, True])
def test_inks_that_are_given_reach_the_pdf_exactly(profiled, press_profile):
    palette = (
        "device-cmyk(0.1 0.9 0.85 0.05), device-cmyk(100%, 60%, 0%, 20%), device-cmyk(0 .2 1 0)"
    )
    figure = render(8, palette=palette, icc=press_profile if profiled else None)
    assert inks_in(figure) >= {(0.1, 0.9, 0.85, 0.05), (1, 0.6, 0, 0.2), (0, 0.2, 1, 0)}
    assert "#ffcc00" in listed(figure)[1]


@pytest.mark.filterwarnings("ignore:this press")
def test_pdfx(press_profile, program, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    Image.new("RGBA", (9, 9), (200, 0, 0, 128)).save("logo.png")
    figure = render(
        8, title="A <b> & c", paper="A5", bleed="3mm", logo="logo.png", icc=press_profile, pdfx=True
    )
    figure.save("a.pdf")
    data, pdf = Path("a.pdf").read_bytes(), PdfReader("a.pdf")
    assert data.startswith(b"%PDF-1.6") and b"RGB" not in data and data == figure.to_bytes("pdf")
    assert inks_in(figure) and run(program("qpdf"), "--check", "a.pdf").returncode == 0
    assert [image.image.mode for image in pdf.pages[0].images] in (["CMYK"], ["RGBA"])
    (intent,) = (each.get_object() for each in pdf.root_object["/OutputIntents"])
    assert (intent["/S"], intent["/DestOutputProfile"]["/N"]) == ("/GTS_PDFX", 4)
    assert intent["/DestOutputProfile"].get_data() == press_profile.read_bytes()
    assert intent["/OutputConditionIdentifier"] and intent["/Info"] and len(pdf.trailer["/ID"]) == 2
    xmp = ElementTree.fromstring(pdf.root_object["/Metadata"].get_data())
    said = {each.tag.partition("}")[2]: "".join(each.itertext()) for each in xmp.iter()}
    assert (said["GTS_PDFXVersion"], said["Trapped"], pdf.metadata["/Trapped"]) == (
        "PDF/X-4",
        "False",
        "/False",
    )
    assert said["title"] == pdf.metadata.title == "A <b> & c"
    assert said["CreateDate"] == said["ModifyDate"] == pdf.metadata.creation_date.isoformat()
    assert all(said[key] for key in ("DocumentID", "VersionID", "RenditionClass", "MetadataDate"))
    page = pdf.pages[0]
    assert "/ArtBox" not in page and page.trimbox.width < page.bleedbox.width <= page.mediabox.width
    fonts = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    assert fonts and all("/FontFile3" in font["/FontDescriptor"] for font in fonts)


def test_bad_profiles(press_profile):
    Path("short.icc").write_bytes(press_profile.read_bytes()[:300])
    Path("words.icc").write_text("Not a profile at all, though long enough to be one.")
    for options, message in (
        ({"icc": "short.icc"}, "cut short or damaged"),
        ({"icc": "words.icc"}, "not an ICC profile"),
        ({"icc": press_profile.with_name("srgb.icc")}, "not a CMYK printer's"),
        ({"pdfx": True}, "add --icc"),
        ({"palette": "device-cmyk(1 2 3)"}, "four inks"),
    ):
        with pytest.raises(InputError, match=message):
            render(4, **options)


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
@pytest.mark.parametrize(
    "options", [{}, {"window": "1,1,12x13", "sizes": "focus", "theme": "ceramic"}], ids=str
)
def test_an_editable_svg_has_each_tile_by_name_and_looks_the_same(shape, options, cairosvg):
    figure = render(16, shape=shape, cell=30, editable=True, **options)
    data = figure.to_bytes("svg")
    names = {each.get("id", "") for each in ElementTree.fromstring(data).iter()}
    numbers = {f"tile-{figure.tiling.index(tile) + 1}" for tile in listed(figure)[0]}
    tiles = {name for name in names if name.startswith("tile-")}
    assert tiles == numbers or (options and shape in ("arc", "tube") and tiles < numbers)
    assert b"<use" not in data and b"clip" not in data
    if not options or shape in ("solid", "bevelled"):  # A cut stroke ends in a round cap.
        assert mismatch(svg_pixels(data), pixels(figure.image()), 10) < 16


def test_inkscape_finds_the_layers_the_tiles_and_the_words(program):
    figure = render(8, hole=(2, 5), cell=40, margin=0, title="<Edit> me", editable=True)
    figure.save("a.svg")
    root = ElementTree.parse("a.svg").getroot()
    layers = [
        each.get(f"{INKSCAPE}label") for each in root.iter() if each.get(f"{INKSCAPE}groupmode")
    ]
    assert [name.split()[0] for name in layers] == ["Ground", *["Tiles"] * 4, "Marks", "Words"]
    assert root.find(f".//{SVG}text").text == "<Edit> me"
    listing = run(program("inkscape"), "--query-all", "a.svg", env={"HOME": str(Path.cwd())}).stdout
    boxes = {name: list(map(float, box)) for name, *box in (n.split(",") for n in listing.split())}
    for number, tile in enumerate(figure.tiling, 1):
        assert boxes[f"tile-{number}"] == pytest.approx(
            [40 * tile.col, 40 * tile.row, 80, 80], abs=4
        )


@pytest.mark.parametrize(
    "options",
    [
        {"size": 8, "hole": (2, 5)},
        {"size": 16, "sizes": "focus"},
        {"region": "aztec:5"},
        {"size": 16, "window": "3,2,9x7"},
    ],
    ids=str,
)
def test_each_edge_is_cut_once_and_the_outline_last(options):
    figure = render(cell="20mm", margin=0, title="Not cut", **options)
    top, left, rows, cols = (
        (3, 2, 9, 7) if "window" in options else (0, 0, figure.tiling.rows, figure.tiling.cols)
    )
    owner = {
        (r - top, c - left): n
        for (r, c), n in owners(figure.tiling).items()
        if 0 <= r - top < rows and 0 <= c - left < cols
    }
    expected = Counter()
    for r, c in product(range(rows + 1), range(cols + 1)):
        expected[r, c + 0.5] = owner.get((r - 1, c)) != owner.get((r, c))
        expected[r + 0.5, c] = owner.get((r, c - 1)) != owner.get((r, c))
    lines, seen = cuts(figure), Counter()
    for points, closed in lines:
        corners = np.array([(rows - y / 20, x / 20) for x, y in points + points[:closed]])
        assert np.abs(corners - corners.round()).max() < 1e-3
        for start, end in pairwise(corners.round()):
            steps = int(np.abs(end - start).sum())
            seen.update(
                tuple((start + (end - start) * (n + 0.5) / steps).round(1)) for n in range(steps)
            )
    assert seen == +expected and len(lines) <= len(set(owner.values())) + 1
    assert lines[-1][1] and np.ptp(lines[-1][0], axis=0) == pytest.approx(
        [20 * cols, 20 * rows], abs=0.01
    )


def test_a_clearance_gives_each_piece_its_own_outline():
    lines = cuts(render(8, cell="20mm", clearance="0.15mm"))
    assert len(lines) == 21 and all(closed and len(points) == 6 for points, closed in lines)
    assert all(
        np.ptp(points, axis=0) == pytest.approx([39.85, 39.85], abs=1e-3) for points, _ in lines
    )
    with pytest.raises(InputError, match="raise --cell"):
        render(8, cell="2mm", clearance="1mm").to_bytes("dxf")


@pytest.mark.parametrize("format", ["png", "gif", "jpg"])
def test_pixels_preview_the_cuts(format):
    image = pixels(render(2, cell=20, margin=5, cut=True).to_bytes(format))
    assert image[35, 35].min() > 240 and image[35, 45, 0] - image[35, 45, 1] > 80


def test_svg_and_pdf_cut_at_true_size_in_hairlines():
    figure = render(8, cell="20mm", margin="5mm", cut=True)
    root = ElementTree.fromstring(figure.to_bytes("svg"))
    assert root.get("width") == "170mm" and not root.findall(f".//{SVG}rect")
    assert {(p.get("fill"), p.get("stroke-width")) for p in root.iter(f"{SVG}path")} == {
        ("none", "0.3")
    }
    page = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0]
    assert page.mediabox.width == pytest.approx(170 / 25.4 * 72, abs=0.01)
    assert b"f" not in {operator for _, operator in page.get_contents().operations}


@pytest.mark.parametrize("theme", ["bauhaus", "plotter"])
@pytest.mark.parametrize(
    ("options", "box"),
    [
        ({"window": "5,7,10x12", "margin": 50}, (50, 50, 290, 250)),
        ({"paper": "210x290px", "fill_page": True}, (0, 0, 210, 290)),
    ],
    ids=["window", "fill-page"],
)
def test_a_plotter_that_ignores_clipping_stays_inside(theme, options, box):
    data = render(64, hole=(9, 12), theme=theme, cell=20, transparent=True, **options).to_bytes(
        "svg"
    )
    drawn = [
        each
        for each in svgelements.SVG.parse(io.BytesIO(data)).elements()
        if isinstance(each, svgelements.Path)
    ]
    extents = np.array([each.bbox() for each in drawn])
    assert [*extents[:, :2].min(axis=0), *extents[:, 2:].max(axis=0)] == pytest.approx(box, abs=0.1)
