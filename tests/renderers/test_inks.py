"""Which inks text, lines, tiles and logos get in a CMYK PDF."""

import io
import re
import warnings

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw
from pypdf import PdfReader
from support import THEMES

from tilerender import render

pytestmark = pytest.mark.filterwarnings("ignore:this press", "ignore:once printed")

RICH, BLACK = (0.6, 0.4, 0.4, 1), (0, 0, 0, 1)


def read_page(figure):
    return PdfReader(io.BytesIO(figure.to_bytes("pdf"))).pages[0]


def list_inks(figure, *operators):
    """Returns the inks that are set at each of these operators, in order."""
    found = []
    for values, operator in read_page(figure).get_contents().operations:
        if operator == b"k":
            inks = tuple(map(float, values))
        elif operator.decode() in operators:
            found.append(inks)
    return found


def read_logo(figure):
    (image,) = (each.get_object() for each in read_page(figure)["/Resources"]["/XObject"].values())
    assert image["/ColorSpace"] == "/DeviceCMYK"
    return np.frombuffer(image.get_data(), np.uint8).reshape(image["/Height"], -1, 4).astype(int)


@pytest.mark.parametrize("theme", sorted({*THEMES} - {"ceramic"}))
def test_small_text_is_black_ink_alone(theme, press_profile):
    words = {"title": "Title", "caption": "Small", "coordinates": True}
    *small, title, caption = list_inks(render(2, theme=theme, icc=press_profile, **words), "TJ")
    assert all(inks[:3] == (0, 0, 0) for inks in (*small, caption))
    assert title[:3] == (0, 0, 0) or sum(title) < 0.3  # A cream title stays cream.


def test_grey_text_is_as_light_as_on_screen(press_profile):
    (inks,) = list_inks(render(2, title="T", ink="#777777", icc=press_profile), "TJ")
    dot = Image.new("CMYK", (1, 1), tuple(round(255 * ink) for ink in inks))
    how = {"renderingIntent": 1, "flags": ImageCms.Flags.BLACKPOINTCOMPENSATION}
    screen = ImageCms.createProfile("sRGB")
    seen = ImageCms.profileToProfile(dot, str(press_profile), screen, outputMode="RGB", **how)
    assert inks[:3] == (0, 0, 0) and abs(seen.getpixel((0, 0))[1] - 0x77) < 4
    assert list_inks(render(2, title="T", icc=press_profile), "TJ") == [BLACK]


@pytest.mark.parametrize("ink", ["#1b4332", "#1d3557", "#6b0f1a"])
def test_coloured_text_keeps_its_colour(ink, press_profile):
    figure = render(2, title="T", caption="c", ink=ink, icc=press_profile)
    assert all(max(inks[:3]) > 0.4 for inks in list_inks(figure, "TJ"))


@pytest.mark.parametrize("theme", ["textbook", "mondrian", "mono"])
def test_lines_are_black_ink_alone(theme, press_profile):
    figure = render(
        8, theme=theme, palette="#c84 #8c4 #48c #cc8", quadrants=True, icc=press_profile
    )
    dark = [inks for inks in list_inks(figure, "f", "S") if inks[3] > 0.5]
    assert dark and set(dark) == {BLACK}


def test_black_joints_on_a_black_page_are_as_rich_as_the_page(press_profile):
    page, frame, joints, *_ = list_inks(render(4, theme="cathedral", icc=press_profile), "f")
    assert frame == joints and sum(joints) > sum(page) > 2


def test_a_dark_tile_has_the_same_inks_in_the_legend(press_profile):
    figure = render(8, palette="#16181d #c84 #8c4", legend=True, icc=press_profile)
    dark = [inks for inks in list_inks(figure, "f") if inks[3] > 0.5 and inks != BLACK]
    assert len(dark) == 8 + 1 and len(set(dark)) == 1


@pytest.mark.parametrize("profiled", [False, True])
def test_each_black_keeps_its_own_inks(profiled, press_profile):
    figure = render(
        8,
        background="device-cmyk(0.6 0.4 0.4 1)",
        palette="device-cmyk(0 0 0 1), gold, tomato",
        crop_marks=True,
        icc=press_profile if profiled else None,
    )
    page, *others, marks = list_inks(figure, "f")
    assert (page, marks) == (RICH, BLACK) and others.count(BLACK) == 8 and RICH not in others


def test_inks_do_not_pass_from_one_figure_to_the_next():
    def choose(black):
        theme = {"outline": 0.1, "outline_colour": black}
        return {"palette": f"{black}, gold, tomato", "theme": theme, "transparent": True}

    first = render(8, **choose("device-cmyk(0.6 0.4 0.4 1)"))
    second = first.replace(**choose("device-cmyk(0.5 0 0 1)"))
    for figure, inks in ((first, RICH), (second, (0.5, 0, 0, 1))):
        blacks = [each for each in list_inks(figure, "f", "S") if each[3] == 1 and each != BLACK]
        assert set(blacks) == {inks} and len(blacks) >= 8 + 21


@pytest.mark.parametrize(
    "options",
    [
        {"size": 2, "fills": ["device-cmyk(1 0.5 0 0.1)"]},
        {"region": "aztec:3", "surround": "device-cmyk(1 0.5 0 0.1), gold, pink, white"},
        {"size": 8, "ink": "device-cmyk(1 0.5 0 0.1)", "caption": "Small"},
    ],
    ids=["fills", "surround", "caption"],
)
def test_inks_count_wherever_they_are_given(options):
    operator = "TJ" if "ink" in options else "f"
    assert (1, 0.5, 0, 0.1) in list_inks(render(**options), operator)


@pytest.mark.parametrize("profiled", [False, True])
def test_a_black_jpeg_is_not_speckled(profiled, press_profile):
    logo = Image.new("RGB", (64, 64), "white")
    ImageDraw.Draw(logo).ellipse((4, 4, 60, 60), "black")
    noise = np.random.default_rng(0).integers(-3, 4, (64, 64, 3))
    Image.fromarray((np.asarray(logo) + noise).clip(0, 255).astype("u1")).save("a.jpg", quality=95)
    profile = press_profile if profiled else None
    inks = read_logo(render(2, logo="a.jpg", background="device-cmyk(.6 .4 .4 1)", icc=profile))
    assert inks[..., :3].max() == 0 and inks[20:44, 20:44, 3].min() > 240


@pytest.mark.parametrize("tag", ["own", "none", "other"])
def test_a_cmyk_logo_passes_through_unless_it_is_for_another_press(tag, press_profile):
    other = press_profile.read_bytes().replace(b"Artifex", b"Another")
    tags = {"own": press_profile.read_bytes(), "none": None, "other": other}
    Image.new("CMYK", (16, 8), (255, 0, 0, 0)).save("cyan.tif", icc_profile=tags[tag])
    inks = read_logo(render(2, logo="cyan.tif", icc=press_profile))
    assert (inks == (255, 0, 0, 0)).all() == (tag != "other")


def test_a_profile_that_pillow_cannot_write_is_used(press_profile):
    figure = render(4, title="T", caption="c", icc=press_profile.with_name("ps_cmyk.icc"))
    title, caption = list_inks(figure, "TJ")
    assert title == BLACK and caption[:3] == (0, 0, 0) and caption[3] > 0.5


def test_an_unprintable_colour_is_named_once(press_profile):
    halves = np.zeros((40, 60, 3), np.uint8)
    halves[..., 1], halves[:, 30:] = 255, (0, 0, 255)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        render(image=halves, tiles=300, icc=press_profile).to_bytes("pdf")
    (message,) = {str(each.message) for each in caught if "cannot print" in str(each.message)}
    named = re.findall(r"#\w{6}", message)
    assert len(named) == len(set(named)) == 5
