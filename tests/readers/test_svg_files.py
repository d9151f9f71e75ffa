"""Users' SVG files look as they do in a browser, as logos and as regions."""

import base64
import gzip
import io
import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from skimage import data
from support import page_of
from svg_logos import DISC, EFFECTS, FLAG, FLAT, embed, svg

from tilerender import InputError, LimitError, TilerenderWarning, render, solve
from tilerender.base.errors import collect_warnings
from tilerender.colours.values import parse_colour
from tilerender.draw.items import Bitmap
from tilerender.draw.scene import Page
from tilerender.page import logos, svg_shapes
from tilerender.page.logos import load_logo
from tilerender.plugin import Shape
from tilerender.readers.regions import read_region
from tilerender.readers.svg import drawing
from tilerender.renderers.raster.page import Raster
from tilerender.renderers.raster.pixels import TrueColour


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(drawing, "LONGEST_SIDE", 200)
    logos._open_logo.cache_clear()


def save(content):
    Path("a.svg").write_bytes(content.encode() if isinstance(content, str) else content)
    return Path("a.svg")


def paint(logo):
    """Shapes go through the rasteriser that writes our PNGs."""
    if isinstance(logo.items[0], Bitmap):
        return Image.open(io.BytesIO(logo.items[0].png))
    return Raster(Page(logo.width, logo.height, None, logo.items), TrueColour()).image()


def assert_alike(image, other):
    crops = [
        each.crop(each.split()[3].point(lambda a: a > 20).getbbox()) for each in (image, other)
    ]
    assert crops[0].width / crops[0].height == pytest.approx(crops[1].width / crops[1].height, 0.04)
    first, second = (np.asarray(each.convert("RGBa").resize((12, 12)), int) for each in crops)
    assert abs(first - second).max() < 32 and abs(first - second).mean() < 5


@pytest.fixture(scope="module")
def in_chromium(browser):
    page = browser.new_page()

    def draw(text):
        page.set_content(f'<img src="data:image/svg+xml;base64,{base64.b64encode(text).decode()}">')
        address = page.evaluate("""() => {
            const [image] = document.images, canvas = document.createElement("canvas");
            canvas.width = 500;
            canvas.height = 500 * image.height / image.width;
            canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
            return canvas.toDataURL();
        }""")
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))

    return draw


@pytest.mark.parametrize("name", FLAT)
def test_a_flat_logo_stays_shapes_and_looks_as_in_chromium(name, in_chromium):
    logo = load_logo(save(FLAT[name]))
    assert all(isinstance(item, Shape) for item in logo.items)
    assert_alike(paint(logo), in_chromium(FLAT[name].encode()))


@pytest.mark.parametrize("name", EFFECTS)
def test_any_other_logo_is_pixels_with_a_warning(name, in_chromium):
    with pytest.warns(TilerenderWarning, match="so it is drawn as pixels"):
        logo = load_logo(save(EFFECTS[name]))
    assert_alike(paint(logo), in_chromium(EFFECTS[name].encode()))


@pytest.mark.parametrize(
    "detail",
    ['<circle cx="5" cy="5" r=".8"/>', '<path d="M0 95h90" stroke="red" stroke-width=".4"/>'],
)
def test_shapes_that_lack_a_fine_detail_are_not_trusted(detail, monkeypatch):
    read_shapes = svg_shapes.read_shapes

    def drop_the_last(root):
        shapes, ink = read_shapes(root)
        return shapes[:-1], ink

    monkeypatch.setattr(svg_shapes, "read_shapes", drop_the_last)
    with pytest.warns(TilerenderWarning, match="drawn as pixels"):
        load_logo(save(svg(DISC + detail)))


def test_curves_survive_even_odd_and_a_clip_that_cuts_nothing():
    rings = "".join(
        f"M{50 - r} 50a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 -{2 * r} 0z" for r in (50, 30, 9)
    )
    clip = '<clipPath id="c"><rect width="100" height="100"/></clipPath>'
    (shape,) = load_logo(
        save(svg(f'{clip}<path fill-rule="evenodd" clip-path="url(#c)" d="{rings}"/>'))
    ).items
    assert {step[0] for step in shape.path} == set("MCZ")


def test_a_clip_that_cuts_a_shape_keeps_its_curves():
    clip = '<clipPath id="c"><rect width="50" height="100"/></clipPath>'
    logo = load_logo(save(svg(f'{clip}<g clip-path="url(#c)">{DISC}</g>')))
    assert 2 * logo.width == pytest.approx(logo.height) and len(logo.items[0].path) < 9


def test_1200_even_odd_contours():
    holes = "".join(f"M{2 + n % 40 * 2.4} {2 + n // 40 * 3}h1v2h-1z" for n in range(1200))
    logo = load_logo(save(svg(f'<path fill-rule="evenodd" d="M0 0h100v100H0z{holes}"/>')))
    assert np.asarray(paint(logo))[..., 3].mean() / 255 == pytest.approx(0.76, abs=0.01)


def test_text_in_a_missing_font_is_drawn_with_a_warning():
    text = '<text y="60" font-size="40" font-family="\'Nonesuch-Bold\'">HHH</text>'
    with collect_warnings() as messages:
        logo = load_logo(save(svg(text)))
    assert 2 < logo.width / logo.height < 3.5
    assert "convert them to outlines" in messages[0] and "drawn as pixels" in messages[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<path d="M0 0h9v9z" style="clip-path:circle(40%)"/>', "clip-path is passed over"),
        ('<path d="M0 0h9v9z" style="transform:translate(50%)"/>', "cannot be drawn"),
        ('<path d="M0 0h9v9z" fill="color-mix(in srgb,red,tan)"/>', "cannot be read"),
        ("<foreignObject>Words</foreignObject>", "foreignObject is passed over"),
        ("<flowRoot><flowPara>Words</flowPara></flowRoot>", "flowed text is left out"),
        ('<use href="#none" style="--ink:red"/>', "do not reach its copy"),
    ],
    ids=range(6),
)
def test_what_is_not_drawn_is_named(content, message):
    with pytest.warns(TilerenderWarning, match=message):
        load_logo(save(svg(DISC + content)))


def test_forms_of_the_file():
    text = svg(FLAG)
    forms = [
        gzip.compress(text.encode()),
        text.encode("utf-16"),
        text.encode("utf-8-sig"),
        f'\n<?xml version="1.0"?><!-- {"licence " * 2000} -->{text}',
        f'<svg viewBox="0,0,100,100">{FLAG}</svg>',
        '<s:svg xmlns:s="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        + FLAG.replace("<", "<s:")
        + "</s:svg>",
    ]
    assert {load_logo(save(form)) for form in forms} == {load_logo(save(text))}


def trace(content, side=40):
    return read_region(save(content), (side, side)).mask


def test_a_region_has_all_that_the_page_shows_and_no_more():
    columns = trace(FLAT["wider-than-its-view"], 76).any(axis=0)
    assert np.count_nonzero(np.diff(columns)) == 4
    assert (trace(svg(DISC + '<circle cx="200" r="40"/>')) == trace(svg(DISC))).all()


def test_a_solid_rectangle_is_a_ground_if_it_fills_the_page_or_is_pale():
    disc = trace(svg(DISC), 32)
    card = '<rect width="100" height="100" fill="{}"/>' + DISC
    for colour, view in (("gold", "0 0 100 100"), ("white", "-9 -9 118 118")):
        mask = trace(svg(card.format(colour), f'viewBox="{view}"'))
        assert (mask[4:-4, 4:-4] != disc).sum() <= 16 and not mask[:3].any()
    assert trace(svg(card.format("gold"), 'viewBox="-9 -9 118 118"')).all()


@pytest.mark.parametrize(
    "content", ["<g/>", '<circle cx="300" r="9"/>', '<rect width="9" height="9" fill="none"/>']
)
def test_an_svg_that_shows_nothing_is_an_error(content):
    with pytest.raises(InputError, match="draws nothing"):
        solve(region=save(svg(content)))
    with pytest.raises(InputError, match="draws nothing"):
        render(4, logo="a.svg")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<g>" * 2000 + "</g>" * 2000, "too deep"),
        (
            "<style>#a>*{mask:url('#b')} #b>*{mask:url('#a')}</style>"
            f'<mask id="a">{DISC}</mask><mask id="b">{DISC}</mask>',
            "too deep",
        ),
        (
            "".join(
                f'<g id="g{n}"><use href="#g{n + 1}"/><use href="#g{n + 1}"/></g>'
                for n in range(30)
            ),
            "50,000 elements",
        ),
    ],
    ids=range(3),
)
def test_limits(content, message):
    with pytest.raises(LimitError, match=message):
        load_logo(save(svg(content)))


@pytest.mark.parametrize(
    "form",
    [
        '<image href="{}" width="100" height="100"/>',
        '<image xlink:href="{}" width="100" height="100"/>',
        '<filter id="f"><feImage href="{}"/></filter><path d="M0 0H99V99H0z" filter="url(#f)"/>',
    ],
    ids=range(3),
)
def test_only_embedded_pictures_are_drawn(form):
    def shows_lime(content):
        with collect_warnings():
            image = drawing.open_drawing(svg(DISC + content).encode()).proof
        return (np.asarray(image) == (0, 255, 0, 255)).all(axis=-1).any()

    names = ["near.png", "#near.png", *(["data:near.png"] if os.name == "posix" else [])]
    for name in names:
        Image.new("RGB", (9, 9), "lime").save(name)
    near = Path("near.png").absolute()
    assert shows_lime(form.format(embed("lime")))
    assert not shows_lime("".join(form.format(link) for link in [near.as_uri(), near]))
    assert not any(shows_lime(form.format(link)) for link in names)
    inner = base64.b64encode(svg(form.format(near)).encode()).decode()
    assert not shows_lime(form.format(f"data:image/svg+xml;base64,{inner}"))


def test_a_linked_picture_is_named_and_never_reaches_the_renderer(monkeypatch):
    texts, svg_to_bytes = [], drawing.resvg_py.svg_to_bytes

    def note_text(text, **options):
        texts.append(text)
        return svg_to_bytes(text, **options)

    monkeypatch.setattr(drawing.resvg_py, "svg_to_bytes", note_text)
    links = '<style>@import "near.css";</style><image href="near.png"/><use href="near.svg#a"/>'
    with collect_warnings() as messages:
        load_logo(save(svg(DISC + links)))
    assert texts and not any("near" in text for text in texts)
    assert "imports the style sheet" in messages[0]
    assert "links to 'near.png', which is left out" in messages[1]


@pytest.mark.parametrize(
    "colour",
    [
        "oklch(70.5% 0.213 47.604)",
        "oklab(0.5 -0.3 0.1)",
        "lab(60 110 -90)",
        "lch(85 120 140)",
        "color(display-p3 1 0.2 0)",
        "color(a98-rgb 0.1 0.8 0.9)",
    ],
)
def test_a_colour_beyond_srgb_is_as_in_chromium_for_logos_and_palettes(colour, in_chromium):
    text = svg(f'<rect width="100" height="100" fill="{colour}"/>')
    (shape,) = load_logo(save(text)).items
    assert shape.colour == parse_colour(colour)
    shown = in_chromium(text.encode()).getpixel((250, 250))[:3]
    assert tuple(bytes.fromhex(shape.colour[1:])) == pytest.approx(shown, abs=1)


def test_a_logo_is_remembered_by_its_bytes_with_its_warnings():
    first = load_logo(save(svg(DISC)))
    assert load_logo(save(svg(FLAG))) != first
    assert load_logo(save(svg(DISC))) is first
    for name in ("c.svg", "d.svg"):
        with collect_warnings() as messages:
            load_logo(
                save(EFFECTS["opacity"].replace("<path", '<image href="x"/><path')).rename(name)
            )
        assert "links to 'x'" in messages[0] and name in messages[1]
    for size in range(1, 9):
        load_logo(save(svg(f'<rect width="{60 + size}" height="60"/>')))
    assert load_logo(save(svg(DISC))) is not first


@pytest.mark.parametrize(
    ("mode", "pixels", "density"),
    [("RGB", data.chelsea(), 300), ("CMYK", data.chelsea(), 300), ("1", np.eye(450) < 1, 600)],
    ids=["photograph", "inks", "line art"],
)
def test_a_logo_of_pixels_is_embedded_as_finely_as_print_needs(mode, pixels, density):
    Image.fromarray(pixels).convert(mode).save("a.tif")
    with collect_warnings():
        figure = render(4, paper="A6", logo="a.tif", logo_size="8mm", cmyk=mode == "CMYK")
    (bitmap,) = (item for item in page_of(figure).items if isinstance(item, Bitmap))
    expected = pytest.approx(bitmap.box.width / 300 * density, abs=1)
    (page,) = PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages
    assert page.images[0].image.width == expected
    (address,) = re.findall(rb"base64,([^\"]+)", figure.to_bytes("svg"))
    assert Image.open(io.BytesIO(base64.b64decode(address))).width == expected
