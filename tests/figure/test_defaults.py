"""What a palette, a word or a photograph comes to when nothing else is chosen."""

import numpy as np
import pytest
from PIL import Image
from skimage import data
from support import document_of, lab, least_apart, listed, page_of, pixels

from tilerender import TilerenderWarning, render
from tilerender.colours.lab import as_colours, as_rgb, to_lab

pytestmark = pytest.mark.filterwarnings("error")

BRAND = ["#0b3954", "#ff5a5f", "#f4b942", "#087e8b", "#bfd7ea", "#d4e4f2"]  # The last are 6 apart.
BOARDS = [
    {"size": 8},
    {"size": 256},
    {"size": "2^40", "window": "2^39,2^39,24x24"},
    {"size": "31x31"},
    {"paper": "A4"},
    {"region": "disc:24", "trim": True},
    {"repeat": True},
    {"animate": "zoom"},
    {"tiling": [list("aabbc"), list("deffc"), list("deggg")], "pieces": "any"},
]


def colours_shown(figure):
    panel = document_of(figure).panel
    rows = panel.look.paint.colouring.rule(panel.arrangement.laid_within(panel.view.window))
    return set(as_colours(panel.look.paint.rgb[np.unique(rows)]))


def draw(options, **more):
    options = options | more
    return render(options.pop("tiling", None) or options.pop("size", None), **options)


def hue_of(colour):
    return complex(*lab(colour)[1:])


@pytest.mark.parametrize("board", BOARDS, ids=str)
@pytest.mark.parametrize("count", [4, 6])
def test_a_palette_is_used_whole_and_exactly(board, count):
    assert colours_shown(draw(board, palette=BRAND[:count])) == set(BRAND[:count])


@pytest.mark.parametrize("board", BOARDS, ids=str)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_short_palette_gets_only_shades_of_itself(board, count):
    palette = BRAND[:count]
    shown = colours_shown(draw(board, palette=palette))
    assert set(palette) <= shown and len(shown) <= 4
    for shade in shown:
        assert min(abs(np.angle(hue_of(shade) / hue_of(own), deg=True)) for own in palette) < 22


@pytest.mark.parametrize("palette", ["black", "white", "gold", "navy blue", "black white red"])
def test_shades_are_told_apart(palette):
    figure = render(paper="A4", palette=palette)
    assert least_apart(figure.tiling, listed(figure)[1]) >= 12


def test_colours_that_look_alike_still_get_a_warning():
    with pytest.warns(TilerenderWarning, match="hard to tell apart"):
        render(8, palette="red #fe0000 blue")


def test_a_palette_keeps_large_files_small_and_the_page_quiet():
    figure = render(512, palette=BRAND)
    assert len(figure.svg()) < 3 * len(render(128, palette=BRAND).svg())
    assert figure.to_bytes("html")


def count_lines(figure):
    has_ink = (figure.tiling.grid() > 0).any(axis=1)
    return np.count_nonzero(np.diff(has_ink, prepend=False, append=False)) // 2


@pytest.mark.parametrize(
    ("options", "lines", "is_wide"),
    [
        ({"word": "HELLO"}, 1, True),
        ({"word": "A"}, 1, False),
        ({"word": "MAKE GOOD THINGS"}, 3, True),
        ({"word": "GOOD TIME HERE ONCE", "landscape": False}, 4, False),
        ({"word": "HELLO WORLD", "paper": "90x10cm"}, 1, True),
        ({"word": "HELLO WORLD", "paper": "20x30cm"}, 2, False),
        ({"word": "HELLO WORLD\nAGAIN"}, 2, True),
        ({"word": "HELLO WORLD", "size": 120}, 1, False),
        ({"word": "HELLO WORLD", "image": np.zeros((90, 30, 3), "u1")}, 2, True),
    ],
    ids=range(9),
)
def test_a_word_turns_and_wraps_to_fill_its_paper(options, lines, is_wide):
    figure = render(**{"paper": "A2"} | options)
    page = page_of(figure)
    assert (count_lines(figure), page.width > page.height) == (lines, is_wide)


def test_each_letter_has_one_hue_and_a_few_large_tiles():
    figure = render(word="mini")
    grid, fills = figure.tiling.grid(), np.array(listed(figure)[1])
    edges = np.flatnonzero(np.diff((grid > 0).any(axis=0), prepend=False, append=False))
    letters = [np.unique(each[each > 0]) - 1 for each in np.split(grid, edges, axis=1)[1::2]]
    assert len(letters) == 4 and max(map(len, letters)) < 70
    # A dot has the hue of its stem, and no two letters share a shade.
    shades = [set(fills[letter]) for letter in letters]
    assert max(map(len, shades)) <= 4 and sum(map(len, shades)) == len(set(fills))


def test_a_surround_that_fills_the_page_has_no_bare_cell():
    assert not render(
        word="Hello world", surround="navy", paper="A2", fill_page=True
    ).tiling.trimmed


def test_no_letter_vanishes_on_a_dark_ground():
    figure = render(word="Hello", theme="jazz")
    page = lab(page_of(figure).background)
    assert min(np.linalg.norm(lab(fill) - page) for fill in colours_shown(figure)) > 30


def test_a_dark_face_among_bright_leaves_keeps_its_eyes():
    leaves = np.random.default_rng(0).integers(0, 256, (50, 50, 1)) * (0.7, 1, 0.2)
    picture = np.array(Image.fromarray(leaves.astype("u1")).resize((256, 256), Image.BICUBIC))
    down, across = np.ogrid[:256, :256]
    picture[np.hypot((down - 110) / 1.3, across - 128) < 42] = 60, 42, 36
    eyes = np.hypot(2 * (down - 100), abs(across - 128) - 17) < 6
    picture[eyes] = 38, 28, 26
    tiling = render(256, image=picture, tiles=2500).tiling
    scales = np.array([tile.scale for tile in tiling])[tiling.grid()[eyes] - 1]
    assert scales.mean() < 2


@pytest.mark.parametrize("photograph", [data.astronaut, data.chelsea, data.rocket])
def test_a_mosaic_is_as_light_as_its_photograph(photograph):
    picture = photograph()[::2, ::2]
    drawn = pixels(render(image=picture, tiles=1200, cell=8, margin=0).image())[::3, ::3]
    assert to_lab(drawn)[..., 0].mean() == pytest.approx(to_lab(picture)[..., 0].mean(), abs=0.8)


@pytest.mark.parametrize(
    "palette", ["#ff0000 #ffffff", "#0b3954 #087e8b #ff5a5f #f4b942 #bfd7ea", "#ffc0cb #ffd700"]
)
def test_a_word_has_the_whole_palette_in_letters_that_stand_out(palette):
    tiles, fills = listed(render(word="Hill", palette=palette, background="white"))
    lab, own = to_lab(as_rgb(fills)), to_lab(as_rgb(palette.split()))
    assert set(palette.split()) <= set(fills) and (lab[:, 0] < 80).mean() > 0.9
    hues = np.angle((lab[:, 1:] @ (1, 1j))[:, None] / (own[:, 1:] @ (1, 1j) + 1e-9))
    assert abs(hues).min(axis=1).max() < 0.25
    first = lab[[tile.col < 12 for tile in tiles]]
    assert (np.linalg.norm(first - np.median(first, axis=0), axis=1) < 20).mean() > 0.85
