"""Text in any direction, script and font, on the page and copied out of a PDF."""

import io
import unicodedata
from pathlib import Path

import pypdfium2
import pytest
from fontTools.designspaceLib import AxisDescriptor, DesignSpaceDocument, SourceDescriptor
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.varLib import build
from pypdf import PdfReader
from support import mismatch, page_of, pdf_pixels, pixels, run

from tilerender import InputError, render
from tilerender.plugin import Text


def font_with_a_stem(width):
    """It has only the letter I."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in ((100, 700), (100 + width, 700), (100 + width, 0)):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "I"])
    builder.setupCharacterMap({ord("I"): "I"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "I": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (400, 0), "I": (400, 100)})
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Stem", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    return builder.font


def lines(**options):
    return [item for item in page_of(render(4, **options)).items if isinstance(item, Text)]


def glyphs(title, **options):
    return [glyph for glyph, *_ in lines(title=title, **options)[0].glyphs]


def stem(line):
    xs = [step[1] for step in line.glyphs[0][0].outline if step[1:]]
    return max(xs) - min(xs)


@pytest.mark.parametrize("own_font", [False, True])
@pytest.mark.parametrize(
    ("title", "from_the_left"),
    [
        ("לוח 64", "64 חול"),
        ("אב גד", "דג בא"),
        ("I אב גד, I", "I דג בא, I"),
        ("אב ab (cd)", "ab (cd) בא"),
        ("باب 12.5 دار", "راد 12.5 باب"),
        ("\u2067אב\u2069 I", "בא I"),
        ("I \u2068אב!\u2069 64", "I !בא 64"),
        ("I \u202eab\u202c I", "I ba I"),
        # A glyph keeps its own character, so a mirrored bracket seems to face away here.
        ("ריצוף (Golomb) 1954", "1954 )Golomb( ףוציר"),
        ("אב [ab (גד)] 5%", "5% ])דג( ab[ בא"),
        ("I אב (גד) I", "I )דג( בא I"),
        ("אב ab «cd»", "ab «cd» בא"),
    ],
)
def test_direction(title, from_the_left, own_font):
    font_with_a_stem(80).save("latin.ttf")
    shown = "".join(glyph.text for glyph in glyphs(title, font="latin.ttf" if own_font else None))
    assert "".join(filter(str.isprintable, shown)) == from_the_left


@pytest.mark.parametrize("word", ["مرحبا", "किताब", "น้ำที่"])
def test_a_word_is_shaped_alike_after_latin(word):
    alone = [glyph.outline for glyph in glyphs(word)]
    assert [glyph.outline for glyph in glyphs(f"Tiles: {word}")][7:] == alone
    assert alone != [glyph.outline for letter in word for glyph in glyphs(letter)]


def test_a_backward_paragraph_stands_at_the_right_and_keeps_its_direction():
    title, caption = lines(title="לוח", caption="שלום\nעולם", paper="A5")[:2]
    assert title.x + title.width == pytest.approx(caption.x + caption.width) and title.x > 900


def test_a_variable_font_is_set_in_bold_and_regular():
    space = DesignSpaceDocument()
    space.addAxis(AxisDescriptor(tag="wght", name="Weight", minimum=100, default=100, maximum=900))
    for weight in (100, 900):
        master = font_with_a_stem(weight // 5)
        space.addSource(SourceDescriptor(font=master, location={"Weight": weight}))
    build(space)[0].save("variable.ttf")
    stems = map(stem, lines(title="I", caption="I", font="variable.ttf"))
    assert list(stems) == pytest.approx([0.14, 0.08], abs=0.002)


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts_and_a_font_for_the_title_alone(flavor):
    font = font_with_a_stem(250)
    font.flavor = flavor
    font.save(path := Path(f"web.{flavor}"))
    title, caption = lines(title="I", caption="I", title_font=path)
    assert stem(title) == pytest.approx(0.25) != stem(caption)
    path.write_bytes(path.read_bytes()[:90])
    with pytest.raises(InputError, match="not a font that can be read"):
        render(4, title="I", font=path)


def test_installed_fonts_by_name_and_as_a_fallback(chinese_font):
    assert glyphs("A", font="wenquanyi micro hei")[0].family == "WenQuanYi Micro Hei"
    latin, chinese = glyphs("A盘")
    assert latin.family == "FiraGO" != chinese.family and chinese.outline
    with pytest.raises(InputError, match="did you mean 'WenQuanYi Micro Hei'"):
        render(4, font="WenQuanYi Micro Hey")


@pytest.mark.parametrize(
    "text",
    ["Wave, AVATAR 2ⁿ", "น้ำที่ดื่มได้", "किताब हिन्दी कार्य", "Ωραία плитка", "שלום עולם", "مرحبا بكم"],
)
def test_pdf_text_is_in_real_fonts_and_copies_out(text, program):
    figure = render(4, title=text, paper="A5", dpi=96)
    figure.save("a.pdf")
    data = Path("a.pdf").read_bytes()
    (font,) = run(program("pdffonts"), "a.pdf").stdout.splitlines()[2:]
    assert "+FiraGO-Bold" in font and "Type 1C" in font and "yes yes yes" in font
    copies = [run(program("pdftotext"), "a.pdf", "-").stdout]
    copies += [PdfReader(io.BytesIO(data)).pages[0].extract_text()]
    copies += [pypdfium2.PdfDocument(data)[0].get_textpage().get_text_range()]
    for copy in copies:
        words = "".join(c for c in copy if unicodedata.category(c) != "Cf").split()
        assert sorted(words) == sorted(text.split())
    assert mismatch(pixels(figure.image()), pdf_pixels(data), 16) < 36


def test_more_glyphs_than_one_pdf_font_holds(chinese_font):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 500)))
    figure = render(4, caption=text, font=chinese_font, cell=200)
    data = figure.to_bytes("pdf")
    assert "".join(PdfReader(io.BytesIO(data)).pages[0].extract_text().split()) == text
    assert mismatch(pixels(figure.image()), pdf_pixels(data), 16) < 36
