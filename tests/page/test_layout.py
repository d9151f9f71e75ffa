"""The page as a designer finishes it: the words' place, margins, logos and sheets."""

import io
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support import (
    colour_at,
    has_colour,
    mismatch,
    page_of,
    pdf_pixels,
    pixels,
    run,
    svg_pixels,
)

from tilerender import InputError, TilerenderWarning, build_gallery, render, sheet, solve
from tilerender.base.vocabulary import WORD_PLACES
from tilerender.plugin import Shape, Text

WORDS = {"title": "One cell short", "caption": "Induction, drawn."}
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'viewBox="0 0 100 100">{}</svg>'
)


def texts(page):
    return [item for item in page.items if isinstance(item, Text)]


def test_no_dead_band_and_no_tiny_caption():
    poster = page_of(render(64, paper="A1", **WORDS))
    board, (title, caption) = poster.boards[0].box, texts(poster)
    gaps = board.y, title.y - 0.7 * title.size - board.y - board.height, poster.height - caption.y
    assert max(gaps) < 0.12 * poster.height and gaps[1] == min(gaps)
    card = page_of(render(64, paper="1200x630px", **WORDS))
    assert texts(card)[-1].size > 24 and max(t.x + t.width for t in texts(card)) > 950


@pytest.mark.parametrize("paper", ["A3", "A5", "30x60cm", "900x500px"])
@pytest.mark.parametrize("theme", ["midnight", "confetti"])
def test_a_legend_strands_no_entry(paper, theme):
    entries = texts(page_of(render(64, theme=theme, paper=paper, legend=True)))
    rows = list(Counter(entry.y for entry in entries).values())
    assert len(entries) > 5 and (rows[-1] > 1 or rows[0] <= 2)


def test_the_title_of_steps_stands_over_them():
    page = page_of(render(8, steps=True, paper="1920x1080px", title="Proof"))
    title, first = texts(page)[-1], page.boards[0]
    assert title.y < first.y and title.x == pytest.approx(first.x, abs=1)


@pytest.mark.parametrize("options", [{}, {"sizes": "one"}, {"cell": "11mm"}], ids=str)
@pytest.mark.parametrize("paper", ["A2", "60x20cm", "20x60cm"])
def test_with_no_size_the_board_fills_the_paper(paper, options):
    page = page_of(render(paper=paper, **WORDS, **options))
    box = page.boards[0].box
    assert box.width * box.height > 0.45 * page.width * page.height
    assert max(box.width / page.width, box.height / page.height) > 0.75


@pytest.mark.parametrize(
    "options", [{"theme": "quilt"}, {"theme": "ceramic", "sizes": "scatter"}], ids=str
)
@pytest.mark.parametrize("at", [None, "top-right"])
def test_the_words_stand_on_a_plain_plate(options, at):
    figure = render(
        "96x72", paper="720x960px", cell=10, fill_page=True, title_at=at, **WORDS, **options
    )
    page, image = page_of(figure), pixels(figure.image())
    (box,) = next(item.boxes for item in page.items if item.role == "words")
    assert box.x + box.width > 720 and (box.y < 0 < box.x if at else box.x < 0 < box.y)
    edge = int(box.y + box.height) - 2 if at else int(box.y) + 2
    assert not np.ptp(image[edge, max(0, int(box.x) + 2) :], axis=0).any()
    title = texts(page)[0]
    assert colour_at(image, title.y + 3, title.x - 8) == page.background


@pytest.mark.parametrize("paper", [None, "A4"])
@pytest.mark.parametrize("at", WORD_PLACES)
def test_the_words_stand_where_they_are_told(at, paper):
    page = page_of(render(16, paper=paper, title="Up", title_at=at))
    (title,), (x, y, width, height) = texts(page), page.boards[0].box
    sides = {
        "top": title.y < y,
        "bottom": title.y > y + height,
        "left": title.x < x - 1,
        "right": title.x > x + width,
    }
    assert [side for side, there in sides.items() if there] == [at.split("-")[0]]
    assert at not in ("top-right", "bottom-right") or title.x + title.width == pytest.approx(
        x + width, abs=2
    )


def test_title_size_background_and_margins():
    assert texts(page_of(render(8, paper="A3", title="Up", title_size="72pt")))[0].size == 300
    with pytest.warns(TilerenderWarning, match="does not fit at that size"):
        page_of(render(8, paper="A6", title="Tremendous", title_size="200pt"))
    dark = page_of(render(8, title="Up", background="#101820"))
    assert (dark.background, texts(dark)[0].colour) == ("#101820", "#ffffff")
    for margin, corner, size in (("1 2 3 4", (4, 1), (86, 84)), ((5, "1in"), (96, 5), (272, 90))):
        page = page_of(render(8, cell=10, margin=margin))
        assert (page.boards[0].box[:2], page.pixels) == (corner, size)
    assert page_of(render(8, cell=10, margin="1 in")).pixels == (272, 272)


@pytest.mark.parametrize(
    "content",
    [
        '<style>.a{fill:teal}</style><path class="a" fill-rule="evenodd" '
        'd="M0 0h100v100h-100zM20 20h60v60h-60zM40 40q30 0 20 20z"/>',
        '<path d="M0 0h100v100h-100z" fill="gold"/>'
        '<path d="M20 80L50 25L80 80" fill="none" stroke="navy" stroke-width="14"/>',
        '<rect width="100" height="100" rx="30" fill="red"/>'
        '<g transform="rotate(20 50 50)" stroke="#fff" stroke-width="9">'
        '<ellipse id="e" cx="50" cy="50" rx="30" ry="12" fill="none"/><use xlink:href="#e" y="22"/>'
        '<path d="M30 20h40" stroke-linecap="square"/></g><circle r="40" display="none"/>',
    ],
    ids=["even-odd", "mitre", "transforms"],
)
def test_an_svg_logo_stays_vector_and_looks_as_it_should(content, program):
    Path("logo.svg").write_text(SVG.format(content))
    figure = render(
        2, logo="logo.svg", background="white", margin=0, title_size=200, logo_size=270, cell=200
    )
    assert not PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0].images and figure.to_bytes(
        "tex"
    )
    drawn = pixels(figure.image())[560:830, 130:400]
    run(program("rsvg-convert"), "-w", 270, "-b", "white", "-o", "a.png", "logo.svg", check=True)
    assert mismatch(drawn, pixels(Path("a.png").read_bytes()), 10) < 30


def test_logos_of_pixels_reach_each_picture_without_their_metadata(cairosvg):
    Image.new("RGB", (60, 40), "lime").save("a.jpg", comment="Secret")
    Path("b.svg").write_text(SVG.format('<circle cx="50" cy="50" r="50" opacity="0.5"/>'))
    with pytest.warns(TilerenderWarning, match="opacity.* so it is drawn as pixels"):
        figure = render(8, logo=["a.jpg", "b.svg"], title="Up", cell=60, logo_size=48)
    png, svg = pixels(figure.image()), figure.to_bytes("svg")
    assert (np.abs(png - (0, 255, 0)).max(axis=-1) < 4).sum() > 1000
    assert mismatch(png, svg_pixels(svg), 8) < 30
    assert mismatch(png, pdf_pixels(figure.to_bytes("pdf")), 8) < 40
    assert not any(b"Secret" in item.png for item in page_of(figure).items[-2:])
    with pytest.raises(InputError, match="cannot hold a logo of pixels"):
        figure.to_bytes("tex")


@pytest.mark.filterwarnings("ignore:the SVG links to")
def test_an_svg_logo_runs_nothing_and_reads_nothing():
    Image.new("RGB", (9, 9), "lime").save("near.png")
    Path("near.svg").write_text(SVG.format('<rect id="r" width="99" height="99" fill="lime"/>'))
    for extra in (
        '<image href="near.png" width="99" height="99"/>',
        '<use href="near.svg#r"/>',
        "<script>alert(1)</script>",
    ):
        Path("logo.svg").write_text(
            SVG.format(f'<circle cx="50" cy="50" r="9" onclick="alert(2)"/>{extra}')
        )
        figure = render(4, logo="logo.svg")
        assert b"alert" not in figure.to_bytes("svg")
        assert not has_colour(pixels(figure.image()), (0, 255, 0)).any()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Just words", "is not JPEG, PNG"),
        (SVG.format("<path"), "cannot be read"),
        (SVG.format(""), "draws nothing"),
        (SVG.format('<g id="a"><use href="#a"/></g>'), "too deep"),
        (
            '<!DOCTYPE svg [<!ENTITY e SYSTEM "near.txt">]>' + SVG.format("<desc>&e;</desc>"),
            "cannot be read",
        ),
    ],
    ids=range(5),
)
def test_bad_logos(content, message):
    Path("logo.svg").write_text(content)
    with pytest.raises(InputError, match=message):
        render(4, logo="logo.svg")


def test_a_sheet_holds_figures_with_a_caption_each(cairosvg):
    figures = [
        render(8, title="Small", caption="Side 8"),
        render(2**30, sizes="focus", theme="jazz", caption="Huge"),
    ]
    both = sheet(figures, title="Two", paper="900x600px")
    page = page_of(both)
    assert [text.content for text in texts(page)] == ["Small", "Side 8", "Huge", "Two"]
    assert [board.tiling for board in page.boards] == [figure.tiling for figure in figures]
    assert mismatch(pixels(both.image()), pdf_pixels(both.to_bytes("pdf")), 8) < 40
    assert both.alt.startswith("Two: A sheet of 2 figures. 1. Small: 8 by 8")
    assert "image/png" in both._repr_mimebundle_() or "image/svg+xml" in both._repr_mimebundle_()
    assert sheet([render(2, caption="One"), render(2)]).text() == "One\n. A \nA A \n\n. A \nA A \n"
    assert all(isinstance(item, Shape) for item in page_of(sheet(figures[:1] * 2, cut=True)).items)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: render([solve(8), solve(8)]), r"tilerender\.sheet"),
        (lambda: sheet([solve(8)]), "each from render"),
        (lambda: sheet([render(8)], labels=True), "belongs to a figure"),
        (lambda: sheet([render(8)]).to_bytes("json"), "one tiling"),
        (lambda: render(8, margin="1 2 3 4 5"), "one to four"),
    ],
)
def test_mistakes(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_manifest_makes_a_sheet_and_sends_its_files_along():
    Path("logo.svg").write_text(SVG.format('<circle cx="50" cy="50" r="49"/>'))
    Path("mask.txt").write_text("#.\n##\n")
    shared = {
        "name": "two",
        "title": "Two",
        "logo": ["logo.svg", "logo.svg"],
        "theme": "mono",
        "labels": True,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in shared.items()]
    lines += ['figures = [{size = 4, caption = "A"}, {region = "mask.txt", theme = "jazz"}]']
    Path("m.toml").write_text("\n".join(["[[item]]", *lines]))
    with ThreadPoolExecutor(1) as elsewhere:
        assert not build_gallery("m.toml", "out", executor=elsewhere).failed
    figures = [
        render(4, caption="A", theme="mono", labels=True),
        render(region="mask.txt", theme="jazz", labels=True),
    ]
    expected = sheet(figures, title="Two", logo=shared["logo"])
    assert Path("out/two.svg").read_bytes() == expected.to_bytes("svg")
    Path("mask.txt").write_text(".#\n##\n")
    assert "two.svg" in build_gallery("m.toml", "out", jobs=1).made
