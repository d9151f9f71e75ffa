"""The subtitle and the text's size where the page's layout does not set them."""

import markdown
import pytest
from support import page_of

from tilerender import render, sheet
from tilerender.plugin import Text

WORDS = {"title": "Night Shift", "subtitle": "12 < 17 May", "caption": "Leeds"}


def test_a_subtitle_is_in_text_alt_text_and_live_text():
    figure = render(2, **WORDS)
    assert figure.text() == "Night Shift\n12 < 17 May\n\n. A \nA A \n\nLeeds\n"
    assert sheet([figure]).text().startswith("Night Shift: 12 < 17 May: Leeds\n")
    assert figure.alt.startswith("Night Shift, 12 < 17 May: 2 by 2")
    assert b'id="subtitle" dir="auto">12 &lt; 17 May<' in figure.to_bytes("html")
    assert b'font-weight="500"' in figure.replace(editable=True).to_bytes("svg")


def test_a_markdown_fence_takes_the_subtitle():
    fence = '```tiling\nsize = 4\nsubtitle = "In May"\ntext-size = "8pt"\n```'
    assert 'alt="In May: 4 by 4' in markdown.markdown(fence, extensions=["tilerender"])


@pytest.mark.parametrize("options", [{}, {"explode": True}, {"steps": True}], ids=str)
@pytest.mark.parametrize("page", [{"paper": "84x120mm"}, {"cell": "2mm"}, {"dpi": 300}], ids=str)
def test_the_numbers_round_the_board_have_the_printed_size(options, page):
    drawn = page_of(render(8, coordinates=True, text_size="7pt", **options, **page))
    sizes = [item.size * 72 / 300 for item in drawn.items if isinstance(item, Text)]
    assert len(sizes) >= 4 and sizes == pytest.approx([7] * len(sizes))


def test_a_full_card_keeps_its_caption_legible_on_a_filled_page():
    words = WORDS | {"caption": "Six nights\nof new music\nin Leeds"}
    page = page_of(render(paper="1200x630px", fill_page=True, **words))
    assert min(item.size for item in page.items if isinstance(item, Text)) * 500 / 1200 >= 12
