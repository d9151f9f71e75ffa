import io
import json
import pickle
import re
import struct
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader
from support import THEMES, colour_at, listed, mismatch, pdf_pixels, pixels, run, svg_pixels

from tilerender import OutputError, read, render, solve
from tilerender.base.vocabulary import SHAPE_NAMES
from tilerender.renderers import png
from tilerender.renderers.registry import find_renderer, formats

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = '<b>&amp; ]]> "q" (a\\b) %d {x} \x07\x00\x1b[31m \ud800'


@pytest.mark.filterwarnings("ignore:.*(labels|tile numbers) are too")
@pytest.mark.parametrize("format", formats())
def test_contract_of_every_renderer(format, request):
    if format == "eps":
        request.getfixturevalue("cairosvg")
    outputs = set()
    for size, options in (
        (1, {}),
        (8, {}),
        (8, {"hole": (2, 5)}),
        ("5x9", {"title": AWKWARD, "labels": True, "transparent": True}),
        (2**62, {"window": (2**61 - 3, 2**61 - 3, 5, 7), "labels": True}),
    ):
        stream = io.BytesIO()
        render(size, cell=12, **options).save(stream, format=format)
        outputs.add(data := stream.getvalue())
        assert data and not stream.closed
        if format != "eps":  # Cairo writes the time.
            assert render(size, cell=12, **options).to_bytes(format) == data
    assert len(outputs) == 5
    assert "/" in find_renderer(format).traits.media_type


@pytest.mark.parametrize("options", ["7x10 --title Same --theme confetti", "6 --legend"])
def test_other_processes_write_the_same_bytes(options):
    names = [f"a.{suffix}" for suffix in ("svg", "png", "pdf", "json", "tex", "gif")]
    results = []
    for seed in "12":
        command = ["tilerender", "render", *options.split()]
        run(*command, *(f"-o{name}" for name in names), env={"PYTHONHASHSEED": seed}, check=True)
        results.append([Path(name).read_bytes() for name in names])
    assert results[0] == results[1]


@pytest.mark.parametrize("size", [32, "7x10"])
def test_every_tile_has_its_colour_in_every_picture(size, cairosvg):
    figure = render(size, hole=(3, 4), cell=20, margin=0)
    images = [pixels(figure.to_bytes(format)) for format in ("png", "gif", "webp", "apng")]
    images += [svg_pixels(figure.to_bytes("svg")), pdf_pixels(figure.to_bytes("pdf"))]
    images += [
        pdf_pixels(render(size, hole=(3, 4), cell=20, margin=0, engine="cairo").to_bytes("pdf"))
    ]
    for image in images:
        for tile, fill in zip(*listed(figure), strict=True):
            assert {colour_at(image, 20 * r + 10, 20 * c + 10) for r, c in tile.cells} == {fill}


@pytest.mark.parametrize(
    "options",
    [{"theme": theme} for theme in THEMES]
    + [{"shape": shape, "colouring": "spread", "labels": True} for shape in SHAPE_NAMES.built_in]
    + [
        {"step": 2, "quadrants": True, "highlight": 1, "supertiles": 0.5},
        {"window": "1,3,9x10", "legend": True},
    ],
    ids=lambda options: "-".join(map(str, options.values())),
)
def test_png_svg_and_pdf_match(options, cairosvg):
    figure = render(16, hole=(5, 9), cell=40, title="Same", **options)
    png = pixels(figure.to_bytes("png"))
    assert mismatch(png, svg_pixels(figure.to_bytes("svg")), 8) < 14
    assert mismatch(png, pdf_pixels(figure.to_bytes("pdf")), 8) < 36


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
@pytest.mark.parametrize("lengths", [(0, 0, 0), (0, 0.5, 0.7), (0.5, 0.5, 0.7), (0.05, 0.5, 0.01)])
def test_a_stamp_keeps_out_of_its_notch_at_the_extremes(shape, lengths, cairosvg):
    keys = "gap = {}\nradius = {}\nweight = {}".format(*lengths)
    Path("odd.toml").write_text(
        f'extends = "bauhaus"\nshape = "{shape}"\nhole_colour = "#f4ecd8"\n{keys}'
    )
    figure = render(2, hole=(0, 1), theme="odd.toml", cell=100, margin=0)
    svg = svg_pixels(figure.to_bytes("svg"))
    assert np.abs(svg[:100, 100:] - (0xF4, 0xEC, 0xD8)).max() < 30
    assert mismatch(svg, pixels(figure.to_bytes("png")), 10) < 12


def test_eps_shows_the_same_picture(program, cairosvg):
    figure = render(8, cell=20, margin=0)
    figure.save("a.eps")
    run(program("gs"), "-dEPSCrop", "-r96", "-sDEVICE=png16m", "-o", "a.png", "a.eps", check=True)
    image = pixels(Path("a.png").read_bytes())
    for tile, fill in zip(*listed(figure), strict=True):
        assert colour_at(image, 20 * tile.elbow[0] + 10, 20 * tile.elbow[1] + 10) == fill


def test_without_libcairo_only_its_two_outputs_fail(monkeypatch):
    Path("cairosvg.py").write_text("raise OSError('no library called cairo')")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "cairosvg", raising=False)
    figure = render(4, engine="cairo")
    for name in ("a.eps", "a.pdf"):
        with pytest.raises(OutputError, match=r"apt install.*brew install.*Windows"):
            figure.save(name)
        assert not Path(name).exists()
    assert figure.to_bytes("svg") and render(4).to_bytes("pdf").startswith(b"%PDF")


def test_png_is_exact_antialiased_and_can_be_transparent():
    assert Image.open(io.BytesIO(render(64, cell=8, margin=0).to_bytes("png"))).size == (512, 512)
    for theme in ("bauhaus", "confetti"):  # Indexed, and true colour.
        figure = render(32, cell=20, margin=5, theme=theme, transparent=True)
        image = pixels(figure.to_bytes("png"), "RGBA")
        assert image[-1, -1, 3] == 0 and image[315, 315, 3] == 255
        assert len(np.unique(image[..., 3])) > 6
        assert (image == pixels(figure.image(), "RGBA")).all()
        edge = image[300:, 300:][image[300:, 300:, 3] > 0]  # No fringe of the page's colour.
        assert {"#" + bytes(rgb).hex() for rgb in edge[:, :3].tolist()} == set(listed(figure)[1])


def checked_chunks(data):
    """The kind and body of each chunk of a PNG."""
    stream = io.BytesIO(data[8:])
    while head := stream.read(8):
        length, kind = struct.unpack(">I4s", head)
        body = stream.read(length)
        assert stream.read(4) == struct.pack(">I", zlib.crc32(kind + body))
        yield kind, body


@pytest.mark.parametrize("theme", ["bauhaus", "confetti"])
@pytest.mark.parametrize("threaded", [False, True])
def test_png_checksums_hold_across_bands(theme, threaded, monkeypatch):
    """Pillow checks neither the Adler-32 nor the CRC of the pixels; browsers and libpng do."""
    monkeypatch.setattr(png, "_THREADED_PIXELS", 0 if threaded else 10**9)
    data = render(32, cell=40, margin=0, theme=theme).to_bytes("png")
    bands = [body for kind, body in checked_chunks(data) if kind == b"IDAT"]
    row = 1280 * len(Image.open(io.BytesIO(data)).getbands()) + 1
    assert len(bands) > 3 and len(zlib.decompress(b"".join(bands))) == 1280 * row


@pytest.mark.parametrize("format", ["png", "apng"])
def test_png_and_apng_hold_the_dpi_and_the_alt_text(format):
    data = render(4, steps=True, dpi=150, alt="Fünf Ls").to_bytes(format)
    chunks = dict(checked_chunks(data))
    assert chunks[b"pHYs"] == struct.pack(">2IB", 5906, 5906, 1)
    assert Image.open(io.BytesIO(data)).info["Description"] == "Fünf Ls"
    assert (b"fdAT" in chunks) == (format == "apng")


@pytest.mark.parametrize(
    ("format", "asked", "kept"),
    [("gif", 39, 40), ("gif", 34, 30), ("gif", 25, 30), ("gif", 20, 20), ("apng", 39, 39)],
)
def test_a_frame_lasts_as_nearly_as_the_format_can_say(format, asked, kept):
    data = render(4, steps=True, frame_ms=asked, motion="cuts", cell=4).to_bytes(format)
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(data)))
    assert [frame.info["duration"] for frame in frames] == [kept, kept, 2500]


def test_a_transparent_gif_is_clear_round_the_board():
    image = pixels(render(4, cell=20, margin=10, transparent=True).to_bytes("gif"), "RGBA")
    assert (image[-1, -1, 3], image[80, 80, 3]) == (0, 255)


def test_abutting_tiles_leave_no_hairlines(program):
    Path("flat.toml").write_text('palette = ["#600", "#060", "#006"]\ngap = 0\nradius = 0')
    figure = render(16, theme="flat.toml", cell=13.37, margin=0)
    for name in ("a.svg", "a.pdf", "a.png"):
        figure.save(name)
    run(program("rsvg-convert"), "-o", "svg.png", "a.svg", check=True)
    run(program("pdftoppm"), "-r", 96, "-png", "-singlefile", "a.pdf", "pdf", check=True)
    images = [pixels(Path(name).read_bytes()) for name in ("a.png", "svg.png", "pdf.png")]
    for image in (*images, pdf_pixels(Path("a.pdf").read_bytes())):
        assert image[20:-3, 20:-3].min(axis=-1).max() < 40


def test_svg_is_named_and_sized():
    root = ElementTree.fromstring(render(8, hole=(2, 5), cell=10, margin=4).to_bytes("svg"))
    assert (root.get("viewBox"), root.get("width"), root.get("role")) == ("0 0 88 88", "88", "img")
    assert root.get("aria-label") == (
        "8 by 8 board tiled with 21 L-shaped triominoes, with one cell missing at row 2, column 5."
    )


def test_inline_svgs_share_no_ids():
    figure = render(8, labels=True, dark_theme="midnight")
    copies = [figure.svg(), figure.svg()]
    first, second = (set(re.findall(r' id="([^"]+)"', copy)) for copy in copies)
    assert first and not first & second
    assert set(re.findall(r'href="#([^"]+)"', copies[0])) <= first


def test_users_text_stays_text():
    shown = '<b>&amp; ]]> "q" (a\\b) %d {x} \\x07\\x00\\x1b[31m \\ud800'
    figure = render(4, title="T", caption=AWKWARD, paper="A4")
    root = ElementTree.fromstring(figure.to_bytes("svg"))
    assert root.find(f"{SVG}desc").text == shown
    pdf = PdfReader(io.BytesIO(figure.to_bytes("pdf")))
    assert pdf.metadata.subject == shown
    assert shown.replace(" ", "") in re.sub(r"\s", "", pdf.pages[0].extract_text())
    assert figure.text().endswith(f"\n{shown}\n")
    assert Image.open(io.BytesIO(render(4, title=AWKWARD).to_bytes("png"))).text["Title"] == shown


def test_json_has_the_documented_form():
    assert json.loads(render(2, hole=(0, 1)).to_bytes("json")) == {
        "format": "tilerender/tiling",
        "version": 1,
        "rows": 2,
        "cols": 2,
        "holes": [[0, 1]],
        "tiles": [{"row": 0, "col": 0, "notch": "ne", "level": 1, "fill": "#1d3557"}],
    }


@pytest.mark.parametrize(
    "tiling", [solve(1), solve(512), solve(8, order="centre-last"), solve("5x9")], ids=repr
)
def test_json_reads_back(tiling):
    again = read(render(tiling).to_bytes("json"))
    assert again == tiling and again.depth == tiling.depth


def test_a_figure_can_be_sent_to_another_process():
    figure = render("7x10", theme="ceramic", title="Sent", highlight="3")
    assert pickle.loads(pickle.dumps(figure)).to_bytes("svg") == figure.to_bytes("svg")


@pytest.mark.parametrize("transparent", [False, True])
def test_eps_has_the_size_of_the_paper(transparent, cairosvg):
    data = render(8, paper="A5", transparent=transparent).to_bytes("eps")
    assert re.findall(rb"BoundingBox: (.*)", data) == [b"0 0 420 596"] * 2
