"""Where lines break, and what long or empty text costs."""

import sys
from itertools import accumulate

import pytest
from support import page_of, run

from tilerender import render
from tilerender.draw.typeface import Typeface
from tilerender.page.fitting import shrink_to_fit, wrap
from tilerender.plugin import Text
from tilerender.text.font import Font

THAI = "กระเบื้องที่เรียงกันเป็นรูปตัวแอล"


class Typewriter:
    """Every character is one em wide."""

    def width(self, content, bold=False):
        return len(content)


@pytest.mark.parametrize(
    ("text", "ems", "lines"),
    [
        ("A well-known proof", 11, "A|well-known|proof"),
        ("Side 64 × 64 board", 10, "Side|64 × 64|board"),
        ("Un « pavage » ici !", 11, "Un|« pavage »|ici !"),
        ("divide-and-conquer", 11, "divide-and-|conquer"),
        ("Drei\xadecks\xadzahl", 6, "Drei-|ecks-|zahl"),
        ("abcdefgh", 4, "abcd|efgh"),
        ("スーパーマーケット", 3, "スー|パー|マー|ケット"),
        ("コーヒー", 1, "コー|ヒー"),
        ("棋盘「缺」一格。", 3, "棋盘|「缺」|一格。"),
        ("타일을 깔아 보자", 5, "타일을|깔아 보자"),
        (f"{THAI} {THAI}", 5, f"{THAI}|{THAI}"),
        ("น้ำ\u200bดื่ม", 5, "น้ำ\u200b|ดื่ม"),
        ("क्षत्रिय", 2, "क्ष|त्रि|य"),
        ("ಕನ್ನಡ", 2, "ಕ|ನ್ನ|ಡ"),
    ],
)
def test_breaks(text, ems, lines):
    assert wrap(Typewriter(), text, ems) == lines.split("|")


def test_each_line_is_full_and_none_too_wide_despite_kerning():
    typeface, words = Typeface(), ["AVA", "To", "Wy,", "T.", "Yo", "VAT", "f"] * 12
    for ems in (4, 5.5, 7.25):
        lines = wrap(typeface, " ".join(words), ems)
        assert " ".join(lines).split() == words and max(map(typeface.width, lines)) <= ems
        for line, end in zip(lines[:-1], accumulate(len(n.split()) for n in lines), strict=False):
            assert typeface.width(f"{line} {words[end]}") > ems


@pytest.mark.parametrize("steps", [0, 1, 2, 5, 8, 100])
def test_the_largest_size_that_fits_is_found(steps):
    assert shrink_to_fit(1, 0.5, lambda size: size <= 0.5**steps) == 0.5**steps


@pytest.mark.parametrize(
    "options", [{"title": THAI * 4}, {"steps": True, "step_captions": [f"A: {THAI * 4}"]}]
)
def test_thai_shrinks_and_stays_whole(options):
    page = page_of(render(2, **options))
    lines = [item for item in page.items if isinstance(item, Text) and item.content != "A"]
    assert {line.content for line in lines} == {THAI * 4}
    assert all(line.x + line.width <= page.width for line in lines)


@pytest.mark.parametrize("caption", ["\u200b", "\u200b: \u200b", "\u2060\ufe0f"])
def test_a_step_caption_may_be_invisible(caption):
    page = page_of(render(2, steps=True, step_captions=[caption]))
    assert {item.width for item in page.items if isinstance(item, Text)} == {0}


def test_the_longest_words_are_shaped_few_times(monkeypatch):
    lengths, shape = [], Font.shape
    monkeypatch.setattr(
        Font, "shape", lambda *given: lengths.append(len(given[1])) or shape(*given)
    )
    title = " ".join(chr(ord("a") + n * n % 23) for n in range(1000))
    page_of(render(4, title=title, caption="x\n" * 1000, paper="A4"))
    assert 2000 < sum(lengths) < 150_000


def test_latin_text_loads_no_tables_of_unicode():
    arguments = "render", "4", "--caption", "Voilà « une » well-known proof ! " * 9, "-o", "a.png"
    done = run(sys.executable, "-X", "importtime", "-m", "tilerender", *arguments, check=True)
    assert "uharfbuzz" in done.stderr
    assert "uniseg" not in done.stderr and "fontTools" not in done.stderr
