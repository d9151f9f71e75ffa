"""Which face a name, a file or a language leads to. The fonts are built here."""

from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from support import page_of

from tilerender import InputError, TilerenderWarning, render
from tilerender.draw.typeface import Typeface
from tilerender.plugin import Text
from tilerender.text import font as fonts
from tilerender.text import lines
from tilerender.text.lines import find_fallback

ASSETS = "System/Library/AssetsV2/com_apple_MobileAsset_Font7/0a1b.asset/AssetData"
CHARACTERS = "I直盘盤駅の한"


def draw_stem(width):
    pen = TTGlyphPen(None)
    if width:
        pen.moveTo((0, 0))
        for corner in ((0, 700), (width, 700), (width, 0)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def build_font(family, style="Regular", stem=100, local_name=None, **metrics):
    """Every character is one stem. With U+E0100 after it, 直 is twice as wide."""
    builder = FontBuilder(1000)
    drawings = {".notdef": draw_stem(0), "stem": draw_stem(stem), "wide": draw_stem(2 * stem)}
    builder.setupGlyphOrder(list(drawings))
    codes = dict.fromkeys(map(ord, CHARACTERS), "stem")
    builder.setupCharacterMap(codes, uvs=[(ord("直"), 0xE0100, "wide")])
    builder.setupGlyf(drawings)
    builder.setupHorizontalMetrics(dict.fromkeys(drawings, (1000, 0)))
    builder.setupHorizontalHeader()
    builder.setupNameTable(
        {
            "familyName": {"en": family, "zh": local_name} if local_name else family,
            "styleName": style,
            "psName": f"{family.replace(' ', '')}PS-{style}",
        },
        mac=False,
    )
    builder.setupOS2(**{"fsType": 0} | metrics)
    builder.setupPost(italicAngle=-12 if "Oblique" in style else 0)
    return builder


def save_collection(path, builders):
    collection = TTCollection()
    collection.fonts = [builder.font for builder in builders]
    collection.save(path)


def save_regional_faces(path):
    tags = enumerate(("JP", "KR", "SC", "TC"), 1)
    save_collection(path, [build_font(f"Han {tag}", stem=100 * n) for n, tag in tags])


def list_glyphs(**options):
    lines = (item for item in page_of(render(4, **options)).items if isinstance(item, Text))
    return [line.glyphs[0][0] for line in lines]


def list_fonts(**options):
    return [glyph.font for glyph in list_glyphs(**options)]


def forget_fonts():
    for function in (fonts.list_installed_faces, find_fallback, lines._shape):
        function.cache_clear()


@pytest.fixture
def folder(monkeypatch):
    """This is where macOS keeps downloaded fonts, on a machine that has no others."""
    roots = tuple(f"{Path.cwd()}{each}" for each in fonts.FOLDERS if each.startswith("/"))
    monkeypatch.setattr(fonts, "FOLDERS", roots)
    Path(ASSETS).mkdir(parents=True)
    forget_fonts()
    yield Path(ASSETS)
    forget_fonts()


@pytest.mark.parametrize(
    ("name", "styles"),
    [
        ("Slim Sans", ["Bold", "Regular"]),
        ("细黑", ["Bold", "Regular"]),
        ("SlimSansPS-Oblique", ["Oblique", "Oblique"]),
    ],
)
def test_a_narrow_family_is_upright_by_any_of_its_names(folder, name, styles):
    for style in ("BoldOblique", "Oblique", "Bold", "Regular"):
        weight = 700 if "Bold" in style else 400
        font = build_font("Slim Sans", style, 100, "细黑", usWidthClass=3, usWeightClass=weight)
        font.save(folder / f"{9 - len(style) // 2}{style}.ttf")
    assert list_fonts(title="I", caption="I", font=name) == [f"SlimSansPS-{s}" for s in styles]


def test_a_collection_gives_the_bold_and_the_regular_of_its_first_family():
    faces = [("One", "Oblique", 400), ("One", "Regular", 400), ("Two", "Bold", 700)]
    faces.append(("One", "Bold", 600))
    save_collection("a.ttc", [build_font(*names, usWeightClass=w) for *names, w in faces])
    assert list_fonts(title="I", caption="I", font="a.ttc") == ["OnePS-Bold", "OnePS-Regular"]
    assert list_fonts(title="I", font="a.ttc#two") == ["TwoPS-Bold"]
    with pytest.raises(InputError, match="no font named 'Three'; it holds One, Two"):
        render(4, font="a.ttc#Three")


@pytest.mark.parametrize(
    ("caption", "tag"), [("盘", "SC"), ("盤說", "TC"), ("の", "JP"), ("駅", "JP"), ("한", "KR")]
)
def test_all_the_words_decide_the_language_of_a_collection(caption, tag):
    save_regional_faces("han.ttc")
    han = Typeface.load("han.ttc").adapt_to(caption)
    assert han.line("直", (0, 0), 1, "#000000").glyphs[0][0].family == f"Han {tag}"


def test_a_fallback_suits_the_language_and_is_no_last_resort(folder):
    build_font("LastResort", ulCodePageRange1=1 << 18).save(folder / "a.ttf")
    build_font("Any Han", ulCodePageRange1=0xF << 17).save(folder / "b.ttf")
    save_regional_faces(folder / "han.ttc")
    assert list_fonts(title="直", caption="直盘") == ["HanSCPS-Regular"] * 2
    assert list_fonts(title="直", caption="直の") == ["HanJPPS-Regular"] * 2


def test_a_language_in_doubt_is_told_only_if_it_matters():
    save_regional_faces("han.ttc")
    with pytest.warns(TilerenderWarning, match="is set as Simplified Chinese"):
        assert list_fonts(title="直", font="han.ttc") == ["HanSCPS-Regular"]
    assert list_fonts(title="直", font="han.ttc#Han TC") == ["HanTCPS-Regular"]


def test_a_named_style_of_a_variable_font():
    builder = build_font("Flex")
    styles = [{"location": {"wght": 900}, "stylename": "Black", "postscriptfontname": "FlexPS-Blk"}]
    builder.setupFvar([("wght", 100, 400, 900, "Weight")], styles)
    builder.save("flex.ttf")
    for name in ("Flex Black", "FlexPS-Blk"):
        assert list_fonts(title="I", caption="I", font=f"flex.ttf#{name}") == ["FlexPS-Blk"] * 2
    assert list_fonts(title="I", font="flex.ttf") == ["FlexPS-Regular-700"]


@pytest.mark.parametrize(("selector", "width"), [("\U000e0100", 0.2), ("\U000e0101", 0.1)])
def test_a_variation_selector_picks_a_form_if_the_font_has_it(selector, width):
    build_font("Han").save("han.ttf")
    (glyph,) = list_glyphs(title=f"直{selector}", font="han.ttf")
    assert glyph.text == f"直{selector}"
    assert max(step[1] for step in glyph.outline if step[1:]) == pytest.approx(width)


@pytest.mark.parametrize("has_tables", [True, False])
def test_a_font_without_outlines_is_refused(has_tables):
    font = build_font("Dots", stem=0).font
    if not has_tables:
        font.recalcBBoxes = False
        del font["glyf"], font["loca"]
    font.save("dots.otb")
    with pytest.raises(InputError, match=r"'dots\.otb' has no outlines"):
        render(4, title="I", font="dots.otb")


@pytest.mark.parametrize(("rights", "warnings"), [(2, 1), (0x200, 1), (0x108, 1), (4, 0), (6, 0)])
def test_a_font_that_forbids_embedding_is_told(rights, warnings, recwarn):
    build_font("Locked", fsType=rights).save("locked.ttf")
    render(4, title="I", font="locked.ttf").to_bytes("pdf")
    told = {str(each.message) for each in recwarn if each.category is TilerenderWarning}
    assert sum("'Locked' forbids embedding" in message for message in told) == warnings
