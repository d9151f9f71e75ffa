"""The subtitle, the sizes of small text and logos, and what keeps them legible."""

import io
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, cli, mismatch, page_of, pdf_pixels, pixels, scene_of, svg_pixels

from tilerender import InputError, TilerenderWarning, build_gallery, render, sheet
from tilerender.draw.items import Bitmap
from tilerender.draw.typeface import Typeface
from tilerender.plugin import Shape, Text

EVENT = {"title": "Night Shift", "subtitle": "12 to 17 May", "caption": "The Old Tram Shed, Leeds"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">{}</svg>'
PAGES = [
    {"size": 16},
    {"size": 4, "cell": 20},
    {"size": 8, "paper": "A5", "dpi": 96},
    {"size": "30x8", "paper": "A5", "dpi": 96, "title_at": "top-right"},
    {"size": 8, "paper": "1200x630px"},
    {"size": 32, "paper": "A4", "dpi": 96, "fill_page": True},
]


def texts(page):
    return [item for item in page.items if isinstance(item, Text)]


def logos(page):
    return [item.box for item in page.items if isinstance(item, Bitmap)]


def save_logo(name="logo.png", size=(60, 60), colour="crimson"):
    Image.new("RGB", size, colour).save(name)
    return name


def measure_ink(text):
    """Returns the area of its outlines in square ems, from their control points."""
    area = 0
    for glyph, *_ in text.glyphs:
        for step in glyph.outline:
            if step[0] == "M":
                ring = []
            ring += zip(step[1::2], step[2::2], strict=True)
            if step[0] == "Z":
                x, y = np.transpose(ring)
                area += (x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    return abs(area)


@pytest.mark.parametrize("title", ["Harbour Lights Festival", "The Annual Festival of Lights " * 2])
@pytest.mark.parametrize("sized", [{"text_size": "30pt"}, {"logo_size": "40mm"}], ids=str)
def test_larger_small_text_or_logos_do_not_enlarge_the_title(title, sized):
    poster = EVENT | {"title": title, "paper": "A2", "logo": save_logo()}
    usual, page = (page_of(render(**poster, **more)) for more in ({}, sized))
    assert texts(page)[0].size == pytest.approx(texts(usual)[0].size, rel=0.08)
    assert page.boards[0].box.width > 0.78 * page.width


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_subtitle_lies_between_title_and_caption_in_place_size_and_weight(page):
    title, subtitle, caption = texts(
        page_of(render(title="Hill", subtitle="Hill", caption="Hill", **page))
    )
    assert title.y < subtitle.y < caption.y
    assert title.size > 1.3 * subtitle.size > 1.3**2 * caption.size
    assert measure_ink(title) > 1.15 * measure_ink(subtitle) > 1.15**2 * measure_ink(caption)


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_a_subtitle_grows_with_the_text_size_though_there_is_no_caption(page):
    small, large = (
        texts(page_of(render(title="Hill", subtitle="Hill", text_size=size, **page)))
        for size in (8, 24)
    )
    assert 1.3 * small[1].size < large[1].size < large[0].size / 1.3


def test_a_text_size_that_a_subtitle_cannot_follow_gets_a_warning():
    with pytest.warns(TilerenderWarning, match="the small text does not fit"):
        page_of(render(8, title="Hill", subtitle="Hill", text_size=400, paper="400x600px"))


def test_medium_letters_are_heavier_and_keep_their_places():
    line, medium = (Typeface(medium=m).line("o", (0, 0), 1, "#000000") for m in (False, True))
    assert measure_ink(medium) > 1.15 * measure_ink(line) and medium.width == line.width


def test_a_subtitle_is_no_heavier_than_a_title_in_a_font_of_one_weight():
    import pymupdf_fonts

    Path("one.ttf").write_bytes(pymupdf_fonts.myfont("figo"))
    title, subtitle = texts(page_of(render(4, title="Hill", subtitle="Hill", font="one.ttf")))
    assert measure_ink(title) == measure_ink(subtitle)


def test_a_subtitle_is_drawn_alike_in_each_picture(cairosvg):
    figure = render(4, subtitle="12 to 17 May")
    png, pdf = pixels(figure.image()), figure.to_bytes("pdf")
    assert mismatch(png, svg_pixels(figure.to_bytes("svg")), 8) < 30
    assert mismatch(png, pdf_pixels(pdf), 8) < 40
    assert PdfReader(io.BytesIO(pdf)).pages[0].extract_text().strip() == "12 to 17 May"
    assert b"12 to 17 May" in figure.to_bytes("tex")


def test_a_figure_on_a_sheet_keeps_its_subtitle():
    page = page_of(sheet([render(4, **EVENT), render(4)], subtitle="Both"))
    assert [text.content for text in texts(page)] == [*EVENT.values(), "Both"]


def test_the_command_line_and_a_manifest_draw_the_same():
    words = {"subtitle": "May", "caption": "Leeds", "text_size": "9pt", "logo_size": "8mm"}
    words["logo"] = save_logo()
    typed = [f"--{key.replace('_', '-')}={value}" for key, value in words.items()]
    assert cli("render", "4", *typed, "-o", "typed.svg").exit_code == 0
    lines = (f'{key} = "{value}"' for key, value in words.items())
    Path("m.toml").write_text("\n".join(['[[item]]\nname = "a"\nsize = 4', *lines]))
    build_gallery("m.toml", "out", jobs=1)
    expected = render(4, **words).to_bytes("svg")
    assert Path("typed.svg").read_bytes() == Path("out/a.svg").read_bytes() == expected


@pytest.mark.parametrize("page", PAGES, ids=str)
@pytest.mark.parametrize(("text", "logo"), [(9, 20), (20, 70)])
def test_sizes_are_as_asked_and_nothing_collides(page, text, logo):
    files = [save_logo("a.png", (120, 40)), save_logo("b.png", (80, 40))]
    figure = render(logo=files, logo_size=logo, text_size=text, legend=True, **EVENT, **page)
    lines, boxes = texts(drawn := page_of(figure)), logos(drawn)
    small = [line.size for line in lines if not (line.bold or line.medium)]
    assert len(small) >= 4 and small == pytest.approx([text] * len(small))
    assert max(box.height for box in boxes) == pytest.approx(logo)
    boxes += [(t.x, t.y - 0.8 * t.size, t.width, t.size) for t in lines]
    boxes += [] if "fill_page" in page else [drawn.boards[0].box]
    for x, y, width, height in boxes:
        assert 0 <= x <= x + width <= drawn.width and 0 <= y <= y + height <= drawn.height
    for (x, y, width, height), (u, v, across, down) in combinations(boxes, 2):
        assert x + width <= u or u + across <= x or y + height <= v or v + down <= y


@pytest.mark.parametrize("page", [{"paper": "170x55mm"}, {"cell": "3mm"}, {"dpi": 300}], ids=str)
@pytest.mark.parametrize("format", ["svg", "pdf", "gif"])
def test_step_captions_have_the_printed_size_on_pages_of_one_size(page, format):
    pages = scene_of(render(8, steps=True, text_size="8pt", **page), format).pages
    lines = [line for each in pages for line in texts(each)]
    assert [line.size * 72 / 300 for line in lines] == pytest.approx([8] * len(lines))
    assert all(t.y < pages[0].height and t.x + t.width <= pages[0].width for t in lines)
    assert len({(each.pixels, each.boards[0].box) for each in pages}) == 1
    assert "4 more tiles leave 16 boards" in " ".join(line.content for line in lines)


def test_the_board_takes_the_room_that_step_captions_leave():
    page = page_of(render(8, steps=True, text_size="8pt", paper="170x55mm", margin=0))
    assert max(line.y for line in texts(page)) - page.boards[0].y > 0.93 * page.height


def test_a_sheet_sets_the_size_of_its_figures_text():
    figures = [render(4, steps=True), render(16, caption="A caption that takes two lines. " * 3)]
    lines = texts(page_of(sheet(figures, paper="A4", dpi=72, text_size="7pt")))
    assert len(lines) >= 8 and [line.size for line in lines] == pytest.approx([7] * len(lines))


@pytest.mark.parametrize(
    ("options", "what"),
    [
        ({"caption": "Some words here", "text_size": "90pt"}, "small text"),
        ({"steps": True, "text_size": "90pt"}, "small text"),
        ({"title": "Up", "logo": "logo.png", "logo_size": "50cm"}, "logo"),
    ],
)
def test_a_size_that_cannot_fit_shrinks_with_one_warning(options, what):
    save_logo()
    with pytest.warns(TilerenderWarning, match=f"the {what} does not fit") as caught:
        page = page_of(render(8, paper="A6", **options))
    assert len(caught) == 1 and all(text.y < page.height for text in texts(page))


@pytest.mark.parametrize("name", ["text_size", "logo_size"])
@pytest.mark.parametrize("value", [0, "-2pt", "large"])
def test_a_bad_size_is_refused(name, value):
    with pytest.raises(InputError, match=name.replace("_", "-")):
        render(4, **{name: value})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": 64},
        {"size": "16x48"},
        {"fill_page": True},
        {"title_at": "top", "subtitle": "12 to 17 May"},
        {"title": "Internationalisation", "legend": True},
        {"title": None},
    ],
    ids=str,
)
def test_a_cards_caption_is_12_pixels_high_at_500_wide(options):
    words = {"title": "One cell short", "caption": "Take any cell, and Ls will cover the rest."}
    page = page_of(render(paper="1200x630px", **words | options))
    assert min(text.size for text in texts(page)) * 500 / 1200 >= 12


def test_a_cards_caption_gives_way_to_the_users_cell():
    assert page_of(render(paper="1200x630px", cell=20, caption="A few words")).boards[0].cell == 20


@pytest.mark.parametrize(
    "options",
    [
        {"paper": "1200x630px", "title": "Up", "caption": "Short."},
        {"paper": "A2", "title": "Up", "logo": "logo.png"},
    ],
)
def test_a_posters_board_has_the_shape_of_the_room_that_its_words_leave(options):
    save_logo()
    page = page_of(render(sizes="one", **options))
    box, margin = page.boards[0].box, 0.075 * min(page.width, page.height)
    assert box.y == pytest.approx(margin, abs=0.02 * page.height)
    assert box.width > 0.45 * page.width


def test_logos_do_not_outweigh_the_words():
    page = page_of(render(paper="A2", logo=save_logo(), **EVENT))
    (title, _, caption), (logo,) = texts(page), logos(page)
    assert logo.height < 0.7 * title.size and logo.y + logo.height == pytest.approx(caption.y)


def test_a_short_title_and_a_logo_keep_to_a_small_board():
    page = page_of(render(4, title="Logo", cell=50, logo=ROOT / "gallery" / "leaf.svg"))
    board = page.boards[0].box
    assert page.width < 250 and board.x == pytest.approx((page.width - board.width) / 2, abs=0.5)
    shapes = [item for item in page.items if isinstance(item, Shape) and item.role == "words"]
    right = max(x for shape in shapes for step in shape.path for x in step[1::2])
    assert right == pytest.approx(board.x + board.width, abs=3)


@pytest.mark.parametrize(
    "page", [{"size": 2, "cell": 20}, {"size": "30x4", "paper": "A5", "title_at": "top"}], ids=str
)
def test_a_board_is_centred_over_words_that_are_wider(page):
    drawn = page_of(render(title="A title that is wide", **page))
    board = drawn.boards[0].box
    assert texts(drawn)[0].width > board.width
    assert board.x == pytest.approx((drawn.width - board.width) / 2, abs=1)


DISC, BAR = '<circle cx="50" cy="50" r="50" fill="{}"/>', '<path d="M110 30h90v40h-90z" fill="{}"/>'


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (DISC.format("black"), {"theme": "jazz"}, "^the logo 'a.svg' hardly shows"),
        (DISC.format("white"), {}, "^the logo"),
        (DISC.format("black"), {"theme": "docs-light", "dark_theme": "docs-dark"}, "#15181e"),
        (DISC.format("red") + BAR.format("#222"), {"theme": "jazz"}, "^part of the logo"),
    ],
)
def test_a_logo_that_vanishes_gets_a_warning(content, options, message):
    Path("a.svg").write_text(SVG.format(content))
    with pytest.warns(TilerenderWarning, match=message):
        render(4, logo="a.svg", **options)


def test_pixels_and_sheets_get_that_warning_too():
    with pytest.warns(TilerenderWarning, match="hardly shows"):
        sheet([render(4, theme="jazz")], logo=save_logo(colour="black"))


def test_a_logo_that_shows_gets_none():
    badge = '<rect width="200" height="100" fill="{}"/>' + BAR.format("{}")
    for content in (
        badge.format("red", "white"),
        badge.format("white", "red"),
        DISC.format("gold"),
    ):
        Path("a.svg").write_text(SVG.format(content))
        render(4, logo="a.svg", background="white")
    render(4, logo=save_logo(colour="white"), transparent=True)
