"""Whatever is fed to the parsers of colours, palettes and themes, only our own errors come out."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from palette_files import TEXTS, aco, ase, png, swatch

from tilerender import TilerenderError
from tilerender.colours.values import parse_colour
from tilerender.draw.theme import KEYS, load_theme, starting_file
from tilerender.readers.palettes import load_palette

pytestmark = pytest.mark.filterwarnings("ignore::tilerender.TilerenderWarning")
THOROUGH = settings(derandomize=True, max_examples=200)

NUMBERS = ["0", "-1", ".5", "300", "99999", "1e200", "1e999", "1e-320", "nan", "inf", "none", "٣"]
NUMBERS += ["9" * 5000, "0x" + "f" * 5000, "50%", "-9deg"]
MARKS = [*"\"'`#$@%&-.,:;=/\\|()[]{}<> \t\n\0é²", "/*", "\n- ", "rgb(", "hex", "red", "\n[a]\n"]
SCRAPS = st.sampled_from([each.encode() for each in NUMBERS + MARKS]) | st.binary(max_size=4)
FUNCTIONS = ["rgb(", "hsl(", "hwb(", "lab(", "lch(", "oklab(", "oklch(", "device-cmyk(0 "]
FUNCTIONS += [f"color({space} " for space in ("srgb", "display-p3", "xyz", "rec2100-pq", "--hsv")]
BINARY = [
    ase([(0xC001, b"\0\0"), swatch("RGB ", 0, 1, 0), swatch("LAB ", 0.5, 9, 9), (0xC002, b"")]),
    ase([swatch("CMYK", 0, 1, 0, 0), swatch("Gray", 0.5)]),
    *(aco([(space, 900, 800, 700, 600) for space in (0, 1, 2, 7, 8)], [v]) for v in (1, 2)),
    *(png([[(1, 2, 3), (4, 5, 6)]], 2, mode) for mode in ("RGB", "P")),
]


@st.composite
def mangled(draw, samples):
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        start, scrap = draw(st.integers(0, len(data))), draw(SCRAPS)
        cut = draw(st.sampled_from([0, len(scrap), 1, 9, len(data)]))
        data = data[:start] + scrap + data[start + cut :]
    return data


def assert_colours(colours):
    assert colours and all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in colours)


@THOROUGH
@given(st.sampled_from(FUNCTIONS), st.lists(st.sampled_from(NUMBERS), min_size=3, max_size=3))
def test_colour_functions(function, numbers):
    with suppress(TilerenderError):
        assert_colours([parse_colour(f"{function}{' '.join(numbers)})")])


@THOROUGH
@given(mangled([b"navy, #f0b429 hsl(0 64% 55% / 1)", b"https://coolors.co/102a43-f0b429"]))
def test_typed_palettes(data):
    with suppress(TilerenderError):
        assert_colours(load_palette(data.decode(errors="surrogateescape")))


@pytest.mark.parametrize(
    "samples", [[text.encode() for text in TEXTS.values()], BINARY], ids=["text", "binary"]
)
@THOROUGH
@given(data=st.data())
def test_palette_files(samples, data):
    Path("palette").write_bytes(data.draw(mangled(samples)))
    with suppress(TilerenderError):
        assert_colours(load_palette(Path("palette")))


@THOROUGH
@given(mangled([re.sub(r"(?m)^(# .*)?\n", "", starting_file(load_theme("neon"))).encode()]))
def test_theme_files(data):
    Path("theme.toml").write_bytes(data)
    with suppress(TilerenderError):
        assert_colours(load_theme("theme.toml").palette)


VALUES = st.none() | st.booleans() | st.floats() | st.text(max_size=8) | st.integers()


@THOROUGH
@given(st.sampled_from([*KEYS, "version", "extends", "name"]), VALUES | st.lists(VALUES))
def test_theme_values(key, value):
    with suppress(TilerenderError):
        assert_colours(load_theme({key: value}).palette)
