"""Options of the page that are easily misread."""

import pytest
from support import page_of

from tilerender import InputError, TilerenderWarning, render, sheet
from tilerender.draw.items import Text

POSTER = {"size": 4, "paper": "A2", "title": "Talk", "caption": "Room 4"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (POSTER | {"text_size": 40}, "text-size 40 is in pixels, and prints as 9.6 pt; write 40pt"),
        (POSTER | {"title_size": "90"}, "title-size 90 is in pixels, and prints as 21.6 pt"),
        (POSTER | {"margin": "20mm 15"}, "margin 15 is in pixels, and prints as 1.27 mm"),
        ({"size": 4, "width": 85}, "width 85 is in pixels, and prints as 22.5 mm; write 85mm"),
    ],
)
def test_a_bare_number_that_prints_tiny_gets_a_warning(options, message):
    with pytest.warns(TilerenderWarning, match=message) as warnings:
        render(**options)
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "options",
    [
        POSTER | {"text_size": "40px", "margin": 0},
        POSTER | {"text_size": 40, "dpi": 72},
        POSTER | {"text_size": 40, "paper": "900x1200px"},
    ],
)
def test_pixels_that_are_clearly_meant_get_no_warning(options, recwarn):
    caption = page_of(render(**options)).items[-1]
    assert (caption.size, len(recwarn)) == (pytest.approx(40), 0)


def test_all_words_have_the_ink_that_was_given():
    def list_inks(figure):
        return {item.colour for item in page_of(figure).items if isinstance(item, Text)}

    figure = render(**POSTER, ink="#16324f", coordinates=True, legend=True, step=1)
    assert list_inks(figure) == list_inks(sheet([figure], caption="Both")) == {"#16324f"}
    assert len(list_inks(figure.replace(ink=None))) == 2


def test_a_number_for_sizes_is_taken_for_a_slip():
    with pytest.raises(InputError, match="give its size, not sizes"):
        render(sizes=8)
    with pytest.raises(InputError, match=r"detail$"):
        render(8, sizes="mixed")
