import io
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader
from support import THEMES, darkest_channel, mismatch, page_of, pdf_pixels, pixels, run, svg_pixels

from tilerender import InputError, TilerenderWarning, render
from tilerender.plugin import Text

MM = 72 / 25.4


@pytest.mark.parametrize(
    ("options", "millimetres"),
    [
        ({"paper": "a0"}, (841, 1189)),
        ({"paper": "A6", "landscape": True}, (148, 105)),
        ({"paper": "Letter"}, (215.9, 279.4)),
        ({"paper": "50x70cm"}, (500, 700)),
        ({"paper": "10in x 360pt"}, (254, 127)),
        ({"cell": 75, "margin": 0, "dpi": 300}, (50.8, 50.8)),
    ],
)
def test_physical_sizes(options, millimetres):
    figure = render(8, **options)
    box = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0].mediabox
    assert (box.width / MM, box.height / MM) == pytest.approx(millimetres, abs=0.01)
    root = ElementTree.fromstring(figure.to_bytes("svg"))
    assert (root.get("width"), root.get("height")) == tuple(f"{mm}mm" for mm in millimetres)


def test_png_has_the_exact_size_and_dpi():
    image = Image.open(io.BytesIO(render(2, paper="A1").to_bytes("png")))
    assert image.size == (7016, 9933) and image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert render(8, paper="640x360px").image().size == (640, 360)


def test_a_pdf_for_print(program):
    options = {"paper": "A4", "bleed": "3mm", "crop_marks": True, "title": "Ağ × 2ⁿ Ωж"}
    render(16, theme="midnight", **options).save("a.pdf")
    pdf = PdfReader("a.pdf")
    page = pdf.pages[0]
    assert [v / MM for v in page.trimbox] == pytest.approx([10, 10, 220, 307], abs=0.01)
    assert [v / MM for v in page.bleedbox] == pytest.approx([7, 7, 223, 310], abs=0.01)
    assert pdf.metadata.title == options["title"]
    assert (
        run(program("pdftotext"), "a.pdf", "-", encoding="utf-8").stdout.strip() == options["title"]
    )
    fonts = [font.get_object() for font in page["/Resources"]["/Font"].values()]
    assert fonts and all("/FontFile3" in font["/FontDescriptor"] for font in fonts)
    assert run(program("qpdf"), "--check", "a.pdf").returncode == 0
    image = pdf_pixels(Path("a.pdf").read_bytes(), dpi=254)  # Ten pixels to a millimetre.
    assert image[75, 75].tolist() == [10, 15, 29] and image[65, 500].tolist() == [255] * 3
    assert image[40, 98:102].min() < 200 and image[98:102, 40].min() < 200


def test_cmyk_leaves_no_rgb():
    page = PdfReader(
        io.BytesIO(render(8, cmyk=True, title="T", palette="red black white").to_bytes("pdf"))
    ).pages[0]
    operations = page.get_contents().operations
    assert not {b"rg", b"RG"} & {operator for _, operator in operations}
    inks = {tuple(operands) for operands, operator in operations if operator == b"k"}
    assert inks >= {(0, 1, 1, 0), (0, 0, 0, 1), (0, 0, 0, 0)}


@pytest.mark.parametrize(("size", "dpi"), [(2, 400), (8, 71), (64, 97), ("31x22", 113)])
def test_the_board_lies_within_a_pixel_in_png_and_svg(size, dpi, cairosvg):
    figure = render(size, theme="textbook", paper="A4", dpi=dpi, halo=False)
    png = pixels(figure.to_bytes("png"))
    svg = svg_pixels(figure.to_bytes("svg"), dpi)
    extents = [Image.fromarray(darkest_channel(image) < 225).getbbox() for image in (png, svg)]
    assert np.abs(np.subtract(*extents)).max() <= 1
    assert mismatch(png, svg, 16) < 32  # A pixel each way, at a corner.


words = st.text("aiWm .,\n×ж", max_size=300) | st.sampled_from(["", "W" * 400, "word " * 390])


@given(
    title=words,
    caption=words,
    size=st.sampled_from([2, 8, "2x30", "30x2"]),
    paper=st.sampled_from([None, "A6", "297x210mm", "20x20cm", "400x60mm", "60x400mm"]),
    legend=st.booleans(),
)
def test_text_never_collides_or_runs_off(title, caption, size, paper, legend):
    page = page_of(render(size, title=title, caption=caption, paper=paper, legend=legend))
    texts = [item for item in page.items if isinstance(item, Text)]
    boxes = [(t.x, t.y - 0.8 * t.size, t.width, t.size) for t in texts] + [page.boards[0].box]
    for x, y, width, height in boxes:
        assert 0 <= x <= x + width <= page.width and 0 <= y <= y + height <= page.height
    for (x, y, width, height), (u, v, across, down) in combinations(boxes, 2):
        assert x + width <= u or u + across <= x or y + height <= v or v + down <= y
    assert "".join("".join(t.content for t in texts).split()).startswith(
        "".join((title + caption).split())
    )


def test_a_missing_glyph_is_named_and_another_font_mends_it(chinese_font):
    with pytest.raises(InputError, match=r"U\+10FFF0 .*--font"):
        render(4, title="\U0010fff0").to_bytes("png")
    figure = render(4, title="棋盘覆盖 2ⁿ", font=chinese_font)
    assert "棋盘覆盖" in PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0].extract_text()
    assert mismatch(pixels(figure.to_bytes("png")), pdf_pixels(figure.to_bytes("pdf")), 8) < 36


@pytest.mark.filterwarnings("ignore:the hole is at the edge")
@pytest.mark.parametrize("options", [{"size": 32}, {"size": 2**62, "cell": 17}, {"size": "30x45"}])
def test_fill_page_reaches_the_bleed(options):
    size = options.pop("size")
    image = pixels(
        render(
            size,
            theme="quilt",
            paper="A6",
            bleed="3mm",
            dpi=100,
            fill_page=True,
            halo=False,
            **options,
        ).image()
    )
    assert image.shape == (606, 437, 3)
    for edge in (image[0], image[-1], image[:, 0], image[:, -1]):
        assert (edge == (0xF6, 0xEF, 0xE2)).all(axis=-1).mean() < 0.1


def test_a_hole_in_the_bleed_gets_a_warning():
    with pytest.warns(TilerenderWarning, match="bleed is cut off"):
        render(64, paper="A5", fill_page=True, bleed="3mm")
    render(64, hole=(30, 30), paper="A5", fill_page=True, bleed="3mm")


@pytest.mark.parametrize("theme", THEMES)
def test_the_hole_of_a_large_board_shows_in_a_small_picture(theme):
    figure = render(512, hole=(300, 100), theme=theme, cell=0.5, margin=12)
    ticked, bare = pixels(figure.image()), pixels(figure.replace(halo=False).image())
    rows, cols = np.nonzero(np.abs(ticked - bare).max(axis=-1) > 70)
    on_row, on_col = abs(rows - 162) <= 2, abs(cols - 62) <= 2
    assert on_row.sum() >= 6 and on_col.sum() >= 6 and (on_row | on_col).all()


@pytest.mark.parametrize("hole", [(56, 20), (50, 6), (4, 4), (30, 30)])
def test_the_words_on_a_filled_page_leave_the_hole_in_view(hole):
    def around_the_hole(**words):
        figure = render(64, hole=hole, paper="640x900px", fill_page=True, **words)
        board = page_of(figure).boards[0]
        top, left = (
            int(start + (at - first - 2) * board.cell)
            for start, at, first in zip((board.y, board.x), hole, board.window, strict=False)
        )
        return pixels(figure.image())[top : top + 70, left : left + 70]

    worded = around_the_hole(title="One cell short", caption="A caption\nof two lines")
    assert worded.shape == (70, 70, 3) and (worded == around_the_hole()).all()


def test_a_picture_and_a_short_title_beside_it_are_centred_together():
    image = pixels(render(8, paper="900x600px", title="Tiles").image())
    inked = np.flatnonzero((image != image[0, 0]).any(axis=(0, 2)))
    assert inked[0] == pytest.approx(899 - inked[-1], abs=4)
