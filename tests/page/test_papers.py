"""Figures that fit a paper's column: their width, their text, their frame, and TikZ."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import cli, page_of, pdf_pixels, pixels, run, scene_of

from tilerender import InputError, TilerenderWarning, render, sheet
from tilerender.draw.items import Rules, Text

STEPS = {"size": 8, "theme": "textbook", "steps": True}


def points_of(figure, format="svg"):
    scene = scene_of(figure, format)
    texts = (item for item in scene.pages[0].items if isinstance(item, Text))
    return {round(text.size * 72 / scene.dpi, 2) for text in texts}


@pytest.mark.parametrize(
    "options",
    [
        {"size": 8},
        {"size": "30x6", "title": "Tall", "caption": "A caption that has to wrap. " * 4},
        {"size": 8, "title": "Beside", "title_at": "left", "margin": "2mm"},
        {**STEPS, "text_size": "8pt", "coordinates": True},
        {"size": [["a", "a"], ["b", "b"]], "pieces": "any", "labels": True},
    ],
    ids=str,
)
def test_the_width_is_exact_and_all_lies_inside(options):
    figure = render(**options, width="84mm")
    figure.save("a.pdf")
    assert float(PdfReader("a.pdf").pages[0].mediabox.width) == pytest.approx(238.11, abs=0.01)
    assert 'width="84mm"' in figure.svg() and figure.image().width == 992
    page = page_of(figure)
    spans = [(t.x, t.x + t.width, t.y) for t in page.items if isinstance(t, Text)]
    spans += [(b.x, b.x + b.box.width, b.y + b.box.height) for b in page.boards]
    assert all(
        left >= 0 and right <= page.width and low <= page.height for left, right, low in spans
    )
    assert max(right for _, right, _ in spans) > 0.8 * page.width


@pytest.mark.parametrize(
    ("options", "boards"),
    [({}, [1, 1, 1, 1]), ({"width": "84mm"}, [4]), ({"columns": 4, "paper": "A4"}, [4])],
    ids=str,
)
def test_a_width_or_columns_put_a_pdfs_steps_on_one_page(options, boards):
    pages = scene_of(render(**STEPS, **options), "pdf").pages
    assert [len(page.boards) for page in pages] == boards


@pytest.mark.parametrize("state", [{"blank": True}, {"step": 0}], ids=str)
@pytest.mark.parametrize("dpi", [72, 99, 150])
def test_a_pdf_viewer_shows_every_line_of_an_empty_board(state, dpi):
    figure = render(8, theme="textbook", cell=27, margin=0, **state)
    image = pdf_pixels(figure.to_bytes("pdf"), dpi)[..., 0]
    row, cell = image[len(image) * 7 // 16], 27 * dpi / 96
    darkest = [row[round(n * cell) - 2 :][:4].min() for n in range(1, 8)]
    assert max(darkest) < row[round(cell / 2)] - 5


def test_the_height_follows():
    assert render("6x12", width=600, margin=0).image().size == (600, 300)
    assert sheet([render(4), render(8)], width=500).image().width == 500
    for other in ({"paper": "400x900px"}, {"cell": 9}, {"margin": 300}):
        with pytest.raises(InputError, match="width"):
            render(4, width=500, **other).image()


@pytest.mark.parametrize("page", [{"width": "170mm"}, {"paper": "170x60mm"}, {"cell": "6mm"}])
def test_text_size_is_that_of_captions_and_all_numbers(page):
    figure = render(**STEPS, **page, labels=True, coordinates=True, text_size="7pt")
    assert points_of(figure) == {7}
    cells = render(4, blank=True, cell_labels="12/21", text_size="7pt", **page)
    assert points_of(cells) == {7}


def test_numbers_too_large_for_their_tiles_shrink_with_a_warning():
    with pytest.warns(TilerenderWarning, match="tile numbers do not fit"):
        assert max(points_of(render(16, labels=True, width="60mm", text_size="12pt"))) < 8


def test_step_captions_are_legible_unasked():
    for page in ({"width": "84mm"}, {"paper": "170x55mm"}):
        assert min(points_of(render(**STEPS, **page))) >= 7
    assert min(points_of(render(**STEPS, labels=True), "tex")) >= 7
    assert points_of(render(**STEPS, text_size="8pt"), "tex") == {8}


@pytest.mark.parametrize(
    "options",
    [{**STEPS, "paper": "170x55mm"}, {**STEPS, "width": "84mm", "text_size": "8pt"}]
    + [{"size": 8, "theme": name, "paper": "50x50mm"} for name in ("textbook", "cathedral")],
    ids=str,
)
def test_no_margin_keeps_the_frame_on_the_page(options):
    page = page_of(render(**options, margin=0))
    boxes = [box for item in page.items if isinstance(item, Rules) for box in item.boxes]
    assert min(min(box.x, box.y) for box in boxes) >= -0.01
    assert page.width - 0.02 * page.width < max(b.x + b.width for b in boxes) <= page.width + 0.01


def test_where_the_pixels_are_promised_the_frame_lies_inside():
    image = pixels(render(8, theme="textbook", cell=50, margin=0).image())
    assert image.shape[:2] == (400, 400)
    assert max(edge.max() for edge in (image[:3], image[-3:], image[:, :3], image[:, -3:])) < 40


def test_only_maths_that_is_asked_for_reaches_latex():
    title = r"Side $2^{n} \times \alpha$ for \$5 & 100%"
    assert r"\alpha" not in render(4, title=title).to_bytes("tex").decode()
    written = render(4, title=title, tex_math=True).to_bytes("tex").decode()
    assert r"$2^{n} \times \alpha$" in written and r"\$5" in written and r"100\%" in written
    narrow = render(4, caption="so " * 9 + "$a + b + c + d + e + f$", width="25mm", tex_math=True)
    assert b"$a + b + c + d + e + f$" in narrow.to_bytes("tex")
    for formula in ("$a}$", "${a$", "$5%x$"):
        with pytest.raises(InputError, match="formula"):
            render(4, title=formula, tex_math=True).to_bytes("tex")
    with pytest.warns(TilerenderWarning, match="stays text"):
        render(4, title="$ x $", tex_math=True).to_bytes("tex")


def test_tikz_fits_the_line_and_the_page(program):
    cli("render", 4, "--title", r"$\frac{4^n-1}{3}$ tiles", "--tex-math", "-o", "a.tex")
    cli("render", "30x2", "-o", "b.tex")
    body = r"\input{a}\par\input{b}\twocolumn\input{a}"
    Path("doc.tex").write_text(
        rf"\documentclass[a4paper]{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    done = run(program("pdflatex"), "-interaction=nonstopmode", "doc.tex")
    assert done.returncode == 0 and not re.search("Overfull", done.stdout)


def test_tikz_gives_text_the_size_that_is_asked_for(program):
    render(**STEPS, labels=True, width="120mm", text_size="8pt", standalone=True).save("a.tex")
    run(program("pdflatex"), "-interaction=nonstopmode", "a.tex", check=True)
    sizes = set()

    def note(text, matrix, _text_matrix, _font, size):
        if text.strip():
            sizes.add(round(matrix[0] * size, 2))

    PdfReader("a.pdf").pages[0].extract_text(visitor_text=note)
    assert sizes == {8.0}


def test_the_largest_plain_board_fits_the_memory_of_pdflatex(program):
    render(128, standalone=True).save("a.tex")
    assert run(program("pdflatex"), "-interaction=nonstopmode", "a.tex").returncode == 0
