"""A large page on the sheets of an office printer."""

import io
import math
from itertools import pairwise

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from support import cli, darkest_channel, mismatch, pdf_pixels, pixels, run

from tilerender import InputError, LimitError, TilerenderWarning, render, sheet
from tilerender.page.print_on import divide_page

MM = 72 / 25.4


def read_pages(figure):
    return PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages


def join_sheets(data, width, height, dpi):
    """Cuts each sheet to its TrimBox, and lays them edge to edge in reading order."""
    whole, x, y = np.zeros((round(height * dpi / 72), round(width * dpi / 72), 3), np.int16), 0, 0
    for page in pypdfium2.PdfDocument(data):
        left, bottom, right, top = page.get_trimbox()
        image = pixels(page.render(scale=dpi / 72).to_pil())
        rows = np.arange(round(y * dpi / 72), min(round((y + top - bottom) * dpi / 72), len(whole)))
        cols = np.arange(round(x * dpi / 72), round((x + right - left) * dpi / 72))
        cols = cols[cols < whole.shape[1]]
        down, across = round((page.get_height() - top - y) * dpi / 72), round((left - x) * dpi / 72)
        kept = image.take(rows + down, axis=0).take(cols + across, axis=1)
        whole[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1] = kept
        x += right - left
        x, y = (0, y + top - bottom) if x > width - 0.1 else (x, y)
    assert (x, y) == pytest.approx((0, height), abs=0.1)
    return whole


@pytest.mark.parametrize(
    ("options", "paper", "count"),
    [
        ({"paper": "A3", "title": "Across the seam", "theme": "ember"}, "A4", 4),
        ({"size": 8, "cell": "30mm", "keys": True, "legend": True, "crop_marks": True}, "A5", 6),
        ({"size": 128, "cell": "2mm", "margin": 0, "cmyk": True}, "Letter", 2),
    ],
    ids=["poster", "plan", "blocks"],
)
def test_the_sheets_join_to_the_whole(options, paper, count):
    figure = render(**options)
    data, box = figure.replace(print_on=paper).to_bytes("pdf"), read_pages(figure)[0].mediabox
    assert len(pypdfium2.PdfDocument(data)) == count
    joined = join_sheets(data, float(box.width), float(box.height), dpi=100)
    whole = pdf_pixels(figure.to_bytes("pdf"), dpi=100)
    # A sheet may be up to a pixel off, which is a sixteenth of a block.
    assert mismatch(joined, whole, block=16) < 32 < mismatch(np.roll(joined, 8, 1), whole, 16)


@settings(max_examples=300)
@given(
    st.tuples(st.floats(20, 2000), st.floats(20, 2000)),
    st.sampled_from([(210, 297), (215.9, 279.4), (420, 297), (60, 100)]),
)
def test_the_fewest_sheets_cover_the_page(page, paper):
    grid = divide_page(page, paper)
    if any(np.less(page, np.add(way, 0.01)).all() for way in (paper, paper[::-1])):
        assert grid.total == 1
        return

    def count(length, side):
        return next(n for n in range(1, 99) if n * (side - 18) - (n - 1) * 10 >= length - 0.01)

    assert grid.total == min(math.prod(map(count, page, way)) for way in (paper, paper[::-1]))
    for spans, length, side in zip((grid.columns, grid.rows), page, grid.paper, strict=True):
        assert (spans[0].kept[0], spans[-1].kept[1]) == (0, length)
        for (start, end), kept, shift in spans:
            assert start + shift > 8.98 and end + shift < side - 8.98 and kept[0] < kept[1]
        for first, second in pairwise(spans):
            assert first.shown[1] - second.shown[0] == pytest.approx(10)
            assert first.kept[1] == pytest.approx(second.kept[0])


@pytest.mark.parametrize("paper", ["A2", "374x548mm", "100x600mm"])
def test_sheets_are_named_and_marked_within_the_printers_margins(paper):
    figure = render(8, paper=paper, title="A long title " * 20, theme="jazz", print_on="A4")
    data = figure.to_bytes("pdf")
    for number, page in enumerate(pages := read_pages(figure)):
        ink = darkest_channel(pdf_pixels(data, dpi=127, page=number)) < 250  # 5 pixels to a mm.
        assert ink.sum() == ink[29:-29, 29:-29].sum()
        assert sorted(map(float, page.mediabox[2:])) == pytest.approx(
            [210 * MM, 297 * MM], abs=0.01
        )
        assert f"{number + 1} of {len(pages)}" in page.extract_text()
        # There is a mark above the picture at each upright cut.
        above = round((page.mediabox.top - page.bleedbox.top) / MM * 5) - 5
        for cut in (page.trimbox.left, page.trimbox.right):
            assert ink[above, round(cut / MM * 5) - 1 :][:3].any()
        shown = [op for _, op in page.get_contents().operations if op == b"Do"]
        assert len(shown) == 1 + (number == 0)  # The map is the second.


def test_the_drawing_is_stored_once(program):
    figure = render(256, sizes="scatter", tiles=6000, paper="A1")
    figure.replace(print_on="A4").save("a.pdf")
    pages = PdfReader("a.pdf").pages
    forms = {page["/Resources"]["/XObject"].raw_get("/P0").idnum for page in pages}
    assert len(pages) == 15 and len(forms) == 1
    assert all(name in pages[0].extract_text() for name in ("1A", "5C", "594 × 841 mm"))
    assert run(program("qpdf"), "--check", "a.pdf").returncode == 0


def test_with_other_options(press_profile):
    assert len(read_pages(render(8, paper="A4", landscape=True, print_on="A4"))) == 1
    assert len(read_pages(render(4, steps=True, paper="A3", print_on="A4"))) == 3 * 4
    assert len(read_pages(render(8, cell="20mm", tray=True, print_on="A4"))) == 3
    assert len(read_pages(sheet([render(4), render(8)], paper="A3", print_on="A4"))) == 4
    figure = render(4, paper="A3", palette="#468 #db6 #b54", icc=press_profile, print_on="A4")
    assert b" rg" not in read_pages(figure.replace(pdfx=True))[0].get_contents().get_data()


def test_what_cannot_be_split():
    figure = render(4, paper="A3", dpi=20, print_on="A4")
    with pytest.warns(TilerenderWarning, match="png has the whole page"):
        assert figure.to_bytes("png") == figure.replace(print_on=None).to_bytes("png")
    assert figure.text() and figure._repr_mimebundle_()
    with pytest.raises(InputError, match="at least 60 mm"):
        figure.replace(print_on="2x3cm").to_bytes("pdf")
    with pytest.raises(LimitError, match="past the limit of 1,000"):
        render(64, cell="20cm", print_on="A4").to_bytes("pdf")
    refused = cli("render", 2000, "--shuffle", "--cell", "1cm", "--print-on", "A4", "-o", "a.pdf")
    assert refused.exit_code == 2 and "sheets are past" in refused.output
