"""Palette files in the forms that people save, and what a colour's text means."""

import json
import plistlib
import struct
from pathlib import Path

import pytest
from palette_files import BAY, TEXTS, aco, ase, png, swatch
from PIL import Image

from tilerender import InputError, TilerenderWarning
from tilerender.colours.values import channels, parse_colour
from tilerender.readers.palettes import load_palette

RGB = [channels(colour) for colour in BAY]


def read(content):
    Path("palette").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_palette(Path("palette"))


@pytest.mark.parametrize("form", TEXTS)
def test_each_form_gives_its_colours_and_no_others(form):
    assert read(TEXTS[form]) == BAY
    assert read(TEXTS[form].replace("\n", "\r\n").encode("utf-16")) == BAY


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"main": "navy", "second": "#f0b429"}', "#000080 #f0b429"),
        ('{"colors": ["navy", "gold"], "tags": ["red"], "name": "Tan"}', "#000080 #ffd700"),
        (":root { --title: navy } a { color: #f0b429; background: white }", "navy #f0b429 white"),
        (':root { --a: "navy"; --lab: #102a43; --b: gold }', "navy #102a43 gold"),
        ('$all: ("navy" #102a43, "gold" #f0b429);', "#102a43 #f0b429"),
        ('{"a": "fff", "b": "102a43"}', "white #102a43"),
        ("a { color: #102a43; flex: 1 1 0; background-position: 0 50% 50% }", "#102a43"),
        ('<a href="https://coolors.co/102a43-f0b429">Bay</a>', "#102a43 #f0b429"),
        ("$all: navy, gold red;", "navy gold red"),
        ("Evening:\n- navy\n- gold", "navy gold"),
        ("Palette: Evening\nnavy\nNavy blue: #102a43", "navy #102a43"),
        ("red, green, blue\nnavy, gold, tan", "red green blue navy gold tan"),
        ("000 333 666 fff", "#000 #333 #666 #fff"),
        ("#102a43 tomato\n#f0b429\n#d64545", "#102a43 tomato #f0b429 #d64545"),
        ("a: 181818\nb: 282828", "#181818 #282828"),
        ('[{"hex": "fc0"}, {"hex": "123456"}]', "#fc0 #123456"),
        (":root { --a: #102a43 } .dark { --a: #112b44 }", "#102a43 #112b44"),
        (":root { --a: #102a43 } .dark { --a: hsl(0 100% 50%) }", "#102a43 red"),
        ("--a: hsl(209 61% 16%); --a: #102a43;", "#102a43"),
        ("--a: 0 0 0; --b: 16 42 67;", "black #102a43"),
        ("--a: 120 100 50; --b: 300 100 50;", "lime magenta"),
        ("--a: 62.8% 0.2577 29.23;", "red"),
        ('[{"r": 1, "g": 0, "b": 0}, {"r": 0.2, "g": 0.4, "b": 1}]', "red #36f"),
        ("[[1, 1, 1], [255, 0, 0]]", "#010101 red"),
        ('{"a": {"h": 120, "s": 1, "l": 0.5}, "b": {"hsb": [240, 100, 100]}}', "lime blue"),
        ('{"a": {"colorSpace": "hsl", "components": [120, 100, 50]}}', "lime"),
        ("a { background: linear-gradient(90deg, #102a43 0%, #f0b429) }", "#102a43 #f0b429"),
        (".a-hex { color: #102A43 } .a-hsla { color: hsla(209, 61, 16, 1) }", "#102a43"),
        ("@a: hsla(120, 100, 50, 1);", "lime"),
        ("@supports (color: color(display-p3 1 1 1)) { a { color: #102a43 } }", "#102a43"),
        ('[{"name": "a", "value": "102030"}, {"name": "b", "value": "f0b429"}]', "102030 f0b429"),
        ('102030,f0b429\n<color name="a" hex="f0b429"/>', "#102030 #f0b429"),
        ('{"hex": "#102a43", "name": {"value": "Navy"}}', "#102a43"),
        ('[{"color": "navy", "code": {"hex": "#102a43"}}]', "#102a43"),
        ('<svg><g class="tan" fill="#102a43"/></svg>', "#102a43"),
        ('[{"h": 0.5, "s": 1, "l": 0.5}, {"h": 0, "s": 1, "l": 0.5}]', "cyan red"),
        ("*color0: rgb:10/2a/43\n$gold = rgb(f0b429)", "#102a43 #f0b429"),
        ("#define ink #102a43\n*color0: ink", "#102a43"),
        ('{"red": "0x10", "green": "0x2A", "blue": "0x43", "alpha": "1.000"}', "#102a43"),
        ('bay <- c("#102a43", "#f0b429")', "#102a43 #f0b429"),
        ("1.0 0.0 0.0\n0.2 0.4 1.0", "red #36f"),
        ('<script>show("#111111")</script><div style="color: #102a43">', "#102a43"),
        ('[{"en": "navy", "color": "#102a43"}, {"en": "gold", "color": "#fc0"}]', "#102a43 #fc0"),
        ("[a]\nshade=navy\nvalue=#102a43\n[b]\nshade=gold\nvalue=#f0b429", "#102a43 #f0b429"),
        ('{"colour": "navy", "value": "#102a43"}', "#102a43"),
        ("shade,colour\nnavy,#102a43\ngold,#f0b429", "#102a43 #f0b429"),
        ('[{"bg": "white", "text": "#111"}, {"bg": "black", "text": "#eee"}]', "fff 111 000 eee"),
        ('{"colours": {"main": "navy", "second": "#f0b429"}}', "navy #f0b429"),
        ('[{"hex": "#102a43", "shades": ["#203a53", "#304a63"]}]', "#102a43 #203a53 #304a63"),
        ("<table><td><img src=a.png><td>#102a43</table>", "#102a43"),
        (
            plistlib.dumps({"Red Component": 1.0, "Green Component": 0.0, "Blue Component": 0.2}),
            "#f03",
        ),
        ('{"commit": "9f8e7d", "size": 123456, "ink": "#102a43"}', "#102a43"),
        (r'["\u0023102a43", "#f0b429"]', "#102a43 #f0b429"),
        ("a { color: #102a43; animation: decade 2s; content: '#fff'; grid-area: tan }", "#102a43"),
        ("note = '''\nink = '#111111'\n'''\nink = 0x102a43", "#102a43"),
        ('a: &x ["#102a43", *x]\nnote: |\n  was: "#111111"', "#102a43"),
        ('[night]\nall = "#102a43:#f0b429"', "#102a43 #f0b429"),
        ("Bay: #102a43 #f0b429 # calm", "#102a43 #f0b429"),
        ("Bay:\n- Navy #102a43\n- Sun: `#f0b429`", "#102a43 #f0b429"),
        ("Navy (#102a43)\n#was #111111\nHoney (#f0b429)", "#102a43 #f0b429"),
        ('<set><COLOR NAME="Sea" CMYK="#ff000033"/></set>', "#00cccc"),
        ("12-30045,Ink,16,42,67,x\n12-30046,Sun,240,180,41,x", "#102a43 #f0b429"),
        ("Ink,16.0,42.0,67.0\nSun,240.0,180.0,41.0", "#102a43 #f0b429"),
        ('```json\n{"name": "Tan", "hex": "102a43"}\n```\n', "#102a43"),
        ("300451,Ink,16,42,67\n300452,Sun,240,180,41", "#102a43 #f0b429"),
        ("P1,Purple,{,16,42,67,209.4,0.6\nP2,Sun,:,240,180,41,41.9,0.9", "#102a43 #f0b429"),
        ("code,name,r,g,b\nA1B2C3,Navy,16,42,67", "#102a43"),
        ("No.,Red,Green,Blue,RGB code\n7,16,42,67,102A43\n8,0,0,0,0", "#102a43 black"),
        ("[Ink]\nColor=16,42,67\n[Sun]\nColor=240,180,41", "#102a43 #f0b429"),
        ('local c = {\n-- old = "#111111"\nbg = "#102a43", fg = "#f0b429" }', "#102a43 #f0b429"),
        ('{\n// "#111111"\n"a": "#102a43",\n}', "#102a43"),
        ("h,s,l\n120,100,50\n0,100,50", "lime red"),
    ],
)
def test_what_counts_as_a_colour(content, expected):
    assert read(content) == load_palette(expected)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("FF102A43\n80F0B429\n40D64545\n00FFFFFF", "'80F0B429' and 1 more skipped as see-through"),
        ("#102a43\nrgb(0 0 0 / 50%)", "see-through"),
        ("GIMP Palette\nChannels: RGBA\n16 42 67 255\n9 9 9 128", "'9 9 9 128' skipped"),
        ("--a: #102a43; --b: 0 0% 0% / 0.4; --c: transparent", "see-through"),
        ('{"a": "#102a43", "b": {"r": 9, "g": 9, "b": 9, "a": 0.5}}', "see-through"),
        ("<resources><item>#102a43</item><item>#80ff00ff</item></resources>", "see-through"),
        (png([[(16, 42, 67, 255), (1, 2, 3, 128), (0, 0, 0, 0)]]), "see-through"),
        ("$a: #102a43;\n$b: darken(#f0b429, 10%);", r"'darken\(...\)' on line 2 .* formula"),
        ("$a: #102a43; $b: rgba(#f0b429, .5); $c: mix($a, $b);", "and 1 more .* formula"),
        ('{"a": "#102a43", "b": [8, 16, 32]}', "'8 16 32' on line 1 skipped as not clearly"),
        ('{"all": ["#102a43", "gren", "#102a43", "#102a43"]}', "'gren' on line 1"),
        ("name,r,g,b\nink,16,42,67\nsun,240,n/a,41", "'sun 240 n/a 41' on line 3"),
        ('[{"nom": "navy", "teinte": "#102a43"}]', "'navy' on line 1 skipped as a record's second"),
        ("a: {is: navy, ink: '#102a43'}\nb: {is: blue, ink: '#102a43'}", "'navy' .* and 1 more"),
        ('[{"hex": "#102a43", "text": "#ffffff"}]', "'#ffffff' .* a record's second colour"),
        (":root { --a: #102a43;", "may be cut short"),
        ('{"build": "deadbe", "ink": "#102a43"}', "'deadbe' on line 1 skipped as not clearly"),
        ('{"news": "Replaces #111111", "ink": "#102a43"}', "'#111111' .* not clearly"),
        ("Evening bay\n#102a43\n#102a43", "'Evening bay' skipped as a title"),
        ("#102a43 navy\n#102a43 blue", "'navy' and 1 more skipped as the name"),
        (aco([(0, 4112, 10794, 17219, 0), (3, 1, 2, 3, 4)]), "swatch 2 .* unknown colour model"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_skipped_is_told(content, warning):
    with pytest.warns(TilerenderWarning, match=warning):
        assert read(content) == ("#102a43",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("--a: #102a43;\n--b: #f0b42;", "line 2: '#f0b42' is not a colour"),
        ('{"all": ["#102a43", "#f0b42g"]}', "'#f0b42g' is not a colour"),
        ("navy\ngren\nred", "line 2: 'gren' is not a colour"),
        ("16 42 67\n300 0 0", "line 2: .* from 0 to 255"),
        ("#102a4380\n#f0b42980", "no colours .* see-through"),
        ('{"name": "Navy", "sizes": [1, 2, 3]}', "no colours"),
        ("<palette>\n<color hex='102a43'>\n</palette>", "line 3: it is not valid XML"),
        ("name,hex\nink,102a43,f0b429", "line 2 has more cells"),
        ("--a: 16 42 167; --b: 300 100 50;", "neither all RGB nor all HSL"),
        ("name,hex\nink,#102a43\nsun,#f0b42", "line 3: '#f0b42' is not a colour"),
        ('{"r": 4112, "g": 10794, "b": 0}', "RGB channel of 10794"),
        ('{"all": ["#102a43",', "cut short: .* line 1 column 20"),
        ("1,16,42,67\n2,240,180,41", "line 1: the channels .* unclear; write one colour to a line"),
        ("A1B2C3,Ink,16,42,67\nA1B2C4,Sun,240,180,41", "line 1: .* not plainly colours"),
        ("ink face #102a43 edge #111111\nsun face #f0b429 edge #222222", "not plainly colours"),
        ('{"a": "#102a43", "b": "ab12cd", "c": "ab12ce", "d": "ab12cf"}', "'ab12cd' .* write one"),
        ("[" * 5000, "nested too deeply"),
        ("".join(f"--c{n}: #{n:06x};" for n in range(1025)), "1,025 colours; the limit is 1,024"),
        ("".join(f"--c: lab(50 {n / 99} 0);" for n in range(9999)), "over 5,120 colours"),
        (ase([swatch("RGB ", 0, 0, 0)] * 2)[:-9], "cut short"),
        (ase([swatch("RGB ", 0, float("nan"), 0)]), "swatch 'ink': a channel is out of range"),
        (aco([(0, 1, 2, 3, 0)] * 2)[:-3], "swatch 2: .* cut short"),
        (png([RGB], 8)[:60], "cut short"),
        (png([[RGB[0]] * 600 + [(99, 99, 99)] + [RGB[1]] * 600]), "not a strip"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_mistakes_are_named(content, message):
    with pytest.raises(InputError, match=f"palette file 'palette': .*{message}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "Quiet Bay,A. Painter,102a43,f0b429,d64545",
        "Deep sea\n#102a43\nGold\n#f0b429\nBrick\n#d64545",
        "color0 #102a43\ncursor none\ncolor1 #f0b429\ncolor2 #d64545",
        "| Role | Value |\n|---|---|\n| Ink | #102a43 |\n| Sun | #f0b429 |\n| Clay | #d64545 |",
    ],
)
def test_words_round_a_list_are_skipped(content):
    with pytest.warns(TilerenderWarning, match="skipped as"):
        assert read(content) == ("#102a43", "#f0b429", "#d64545")


def test_channels_that_could_all_be_hsl_get_a_warning():
    with pytest.warns(TilerenderWarning, match="read as RGB"):
        assert read("--a: 209 61 16; --b: 42 87 55; --c: 0 64 55; --d: 160 51 49;")[0] == "#d13d10"


def test_ase_with_groups_and_every_model():
    blocks = [
        (0xC001, b"\0\2\0g\0\0"),
        swatch("RGB ", 16 / 255, 42 / 255, 67 / 255),
        swatch("CMYK", 0, 1, 1, 0.2),
        (0xC002, b""),
        swatch("LAB ", 0.29568, 68.287, -112.03),  # CSS's blue, under D50.
        swatch("Gray", 0.8),
    ]
    palette = read(ase(blocks))
    assert palette == ("#102a43", "#cc0000", "#0000ff", "#cccccc")
    assert palette[1].inks == pytest.approx((0, 1, 1, 0.2))


@pytest.mark.parametrize("versions", [(1,), (2,), (1, 2)])
def test_aco_in_every_space(versions):
    swatches = [
        (0, 16 * 257, 42 * 257, 67 * 257, 0),
        (1, 65535 // 3, 65535, 65535, 0),
        (2, 0, 65535, 65535, 65535),
        (7, 2957, 6829, 65536 - 11203, 0),
        (8, 2000, 0, 0, 0),
    ]
    expected = ("#102a43", "#00ff00", "#00ffff", "#0000ff", "#cccccc")
    assert read(aco(swatches, versions)) == expected


@pytest.mark.parametrize("scale", [1, 8, 32])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
@pytest.mark.parametrize("rows", [[RGB], [[each] for each in RGB], [RGB[:2], RGB[2:]]])
def test_png_strips_and_grids(rows, mode, scale):
    assert read(png(rows, scale, mode)) == BAY


def test_a_strip_in_16_bit_grey():
    Image.frombytes("I;16", (2, 1), struct.pack("<2H", 0x3333, 0xCCCC)).save("greys.png")
    assert load_palette("greys.png") == ("#333333", "#cccccc")


@pytest.mark.parametrize("kind", ["JPEG", "GIF", "WebP", "TIFF", "BMP", "PDF"])
def test_another_kind_of_file_is_refused(kind):
    Image.new("RGB", (8, 8), "navy").save("other", kind)
    with pytest.raises(InputError, match=r"it is a binary file.*a palette is text") as caught:
        load_palette("other")
    assert "UTF-8" not in str(caught.value)


@pytest.mark.parametrize(
    "program",
    [
        "module.exports = { colors: { ink: '#102a43' } }",
        "import type { Config } from 'tailwindcss'\nexport default { ink: '#102a43' }",
        "// Colours\nconst ink: string = '#102a43';",
        "export enum Ink { Deep = '#102a43' }",
    ],
)
def test_a_program_is_refused_with_a_way_to_list_its_colours(program):
    with pytest.raises(InputError, match=r"it is a program.*grep"):
        read(program)
    Path("a.JS").write_text("theme({ ink: '#102a43' })")
    with pytest.raises(InputError, match="it is a program"):
        load_palette("a.JS")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_in_any_script_are_kept(encoding):
    colours = read("name,hex\nМох,#34603c\n藍,#102a43\n".encode(encoding))
    assert [colour.name for colour in colours] == ["Мох", "藍"]


@pytest.mark.parametrize(
    ("name", "encoding", "line"),
    [
        ("Мох", "cp1251", 2),
        ("藍色", "gbk", 2),
        ("Crème", "cp1252", 2),
        ("Moss", "utf-16-le", 1),
        ("Moss", "utf-16-be", 1),
        ("Moss", "utf-32", 1),
    ],
)
def test_another_encoding_is_refused_with_the_way_to_save_it(name, encoding, line):
    with pytest.raises(InputError, match=f"as line {line} shows; save it as UTF-8"):
        read(f"name,hex\n{name},#34603c\n".encode(encoding))


def test_only_text_is_told_to_be_saved_as_utf_8():
    for data in (bytes(range(256)) * 3, b"\x01\x02\x03abc"):
        with pytest.raises(InputError, match="a binary file"):
            read(data)


@pytest.mark.parametrize(
    "filler",
    [
        "a { background: url(data:image/png;base64," + "iVBOR/+w" * 100_000 + ") }",
        'a { src: url(\'data:image/svg+xml,<a fill="#123456"/>' + "x:y;" * 200_000 + "') }",
        *(unit * 200_000 for unit in ("a", "\n", " ", '"\\', "/* ", "url(", "1")),
    ],
    ids=lambda filler: repr(filler[:20]),
)
def test_long_runs_do_not_matter(filler):
    """At these lengths, anything quadratic would not end."""
    assert read(TEXTS["css"] + filler) == BAY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hsl(120 150% 50%)", "#00ff00"),
        ("hsl(120 -20% 50%)", "#808080"),
        ("hsl(480 100% 120%)", "#ffffff"),
        ("rgb(300 0 0)", "#ff0000"),
        ("rgb(-20 120% 64 / 2)", "#00ff40"),
        ("rgb(none 0 255)", "#0000ff"),
        ("hwb(0 -50% 0%)", "#ff0000"),
        ("lch(50 -30 90)", "#777777"),
        ("oklch(70.5% 0.213 47.604)", "#ff6900"),
        ("color(display-p3 0 1 0)", "#00ff00"),
    ],
)
def test_channels_clamp_as_in_a_browser(text, expected):
    assert parse_colour(text) == expected


@pytest.mark.parametrize(
    "text",
    ["lab(50 1e200 0)", "oklch(0.5 1e999 0)", "hsl(1e400 5% 5%)", f"rgb({'9' * 5000} 0 0)"],
    ids=lambda text: text[:20],
)
def test_absurd_numbers_are_refused(text):
    with pytest.raises(InputError, match="far too large"):
        load_palette(f"{text},red,blue")


@pytest.mark.parametrize("form", ["{}\n", "--c: {};\n", "- '{}'\n", "<c v='{}'/>"])
def test_a_palette_may_have_1024_colours(form):
    colours = tuple(f"#{16001 * number:06x}" for number in range(1024))
    assert read("".join(map(form.format, colours))) == colours


def test_a_large_family_keeps_every_shade_in_order():
    shades = {f"hue{h}": [f"#{h:02x}80{s:02x}" for s in range(10)] for h in range(13)}
    assert list(read(json.dumps(shades))) == [each for row in shades.values() for each in row]
