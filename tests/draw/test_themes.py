import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support import THEMES, cli, from_afar, lab, listed, page_of, pixels

from tilerender import InputError, TilerenderWarning, colour, render, solve
from tilerender.apps.samples import draw_theme_sheet
from tilerender.base.vocabulary import SHAPE_NAMES
from tilerender.colours import values
from tilerender.draw.theme import load_theme
from tilerender.plugin import Text
from tilerender.readers.palettes import load_palette
from tilerender.tiling.tiles import distinct_pairs, touching_pairs

COLOURS = ("#102a43", "#f0b429", "#d64545", "#3ebd93")
VISION = {"accessible": (None, "protan", "deutan", "tritan")}
BOARDS = [(side, seed) for side in (4, 8, 16, 32, 64, 128, 256) for seed in range(4)]
BOARDS += [(size, seed) for size in ("7x10", "6x6", "13x13", "22x31", "45x64") for seed in range(3)]


@pytest.fixture(scope="module")
def figures():
    """They are solved once. A new theme only colours them again."""
    figures = [render(size, hole="random", seed=seed) for size, seed in BOARDS]
    for depth in (9, 13, 20, 62):  # Here the hole touches the outermost shells.
        corner = 2 ** (depth - 1) - 1
        window = (corner - 32, corner - 32, 64, 64)
        figures.append(render(2**depth, hole=(corner, corner), window=window))
    return figures + [
        render(size, sizes=sizes)
        for size, sizes in product((64, 2**20, "256x192"), ("focus", "scatter", "fade"))
    ]


@pytest.mark.filterwarnings("ignore:the theme")
@pytest.mark.parametrize("theme", THEMES)
def test_neighbours_are_15_apart_at_any_size(theme, figures):
    pairs = set()
    for board in (page_of(figure.replace(theme=theme)).boards[0] for figure in figures):
        tiles, indices = board.tiles()
        met = distinct_pairs(indices[touching_pairs(tiles)])
        pairs |= {(board.fills[i], board.fills[j]) for i, j in met.tolist()}
    channels = slice(1 if theme == "mono" else 3)  # Greyscale holds it in lightness alone.
    for vision in VISION.get(theme, (None,)):
        apart = {
            (a, b): np.linalg.norm((lab(a, vision) - lab(b, vision))[channels]) for a, b in pairs
        }
        assert min(apart.values()) >= 15, (vision, min(apart, key=apart.get))


@pytest.mark.parametrize("theme", THEMES)
def test_the_printed_starting_file_is_the_same_theme(theme):
    Path("mine.toml").write_text(cli("themes", theme).stdout)
    assert replace(load_theme("mine.toml"), name=theme) == load_theme(theme)


def test_the_list_and_the_sheet():
    assert [theme["name"] for theme in json.loads(cli("themes", "--json").stdout)] == THEMES
    assert len(THEMES) >= 12
    assert "\x1b" not in cli("themes").stdout
    assert "\x1b[48;2;29;53;87m" in cli("themes", env={"FORCE_COLOR": "1"}).stdout
    assert cli("themes", "-o", "all.png").exit_code == 0
    drawn = np.unique(pixels(Path("all.png").read_bytes()) @ (65536, 256, 1))
    assert all(int(load_theme(name).background[1:], 16) in drawn for name in THEMES)


def test_extends_ignores_letter_case():
    assert load_theme({"extends": "MidNight", "name": "midnight"}) == load_theme("midnight")


@pytest.mark.parametrize("key", ["version", "extends", "gap", "ink", "shape", "palette"])
def test_a_number_too_long_to_print_is_still_refused(key):
    with pytest.raises(InputError, match="too large to print"):
        load_theme({key: 16**5000})


def test_a_file_extends_a_built_in_theme():
    Path("mine.toml").write_text('extends = "midnight"\nhole-color = "tomato"', encoding="utf-16")
    expected = replace(load_theme("midnight"), name="mine", hole_colour="#ff6347")
    assert load_theme("mine.toml") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('extends = "bauhaus"\nraduis = 0.1', "unknown key 'raduis'; did you mean 'radius'"),
        ('extends = "bauhuas"', "did you mean 'bauhaus'"),
        ('extends = "mono"\ngap = 3', "gap: expected a number from 0 to 0.5"),
        ('extends = "mono"\nink = "bleu"', "ink: 'bleu' is not a colour"),
        ('extends = "mono"\npalette = [1, 2]', "palette: 1 is not a colour"),
        ("gap = 0.1", "no palette"),
        ("version = 2", "upgrade"),
        ("gap = ", "not valid TOML"),
        ("extends = 3", "extends: expected text"),
        ('palette = "colours.gpl"', "'colours.gpl' is not a colour"),
        (f"gap = {'9' * 5000}", "more than 300 digits"),
        *((f"gap = [0{base}{'1' * 5000}]", "more than 300 digits, under 'gap'") for base in "xob"),
        (f"{'a.' * 100_000}a = 1", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_in_a_theme_file(content, message):
    Path("mine.toml").write_text(content)
    with pytest.raises(InputError, match=message):
        load_theme("mine.toml")


@pytest.mark.parametrize(
    "typed",
    [
        "#102a43,#f0b429,#d64545,#3ebd93",
        "102A43 F0B429; d64545 | 3ebd93",
        "#102a43#f0b429#d64545#3ebd93",
        "rgb(16, 42, 67), rgb(240 180 41), #d64545ff, #3ebd93,",
        "['#102a43', '#f0b429', '#d64545', '#3ebd93']",
        "102a43-f0b429-d64545-3ebd93",
        "https://coolors.co/102a43-f0b429-d64545-3ebd93?ref=x",
        "coolors.co/palette/102a43-f0b429-d64545-3ebd93",
    ],
)
def test_typed_palettes(typed):
    assert load_palette(typed) == COLOURS


def test_css_names_and_functions():
    expected = ("#ff6347", "#00ff00", "#aabbcc", "#ffffff")
    assert load_palette("Tomato, hsl(120, 100%, 50%) #abc oklch(1 0 0)") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        "102a43\r\nf0b429\r\nd64545\r\n3ebd93\r\n",
        "GIMP Palette\nName: Bay\n# 1 2 3\n16\t42\t67\t10 ink\n240 180 41\n214 69 69 x\n62 189 147",
        "GIMP Palette\nChannels: RGBA\n9 9 9 0 Clear\n16 42 67 255\n240 180 41 255\n"
        "214 69 69 255\n62 189 147 255\n",
        "JASC-PAL\n0100\n4\n16 42 67\n240 180 41\n214 69 69\n62 189 147\n",
        "; was FF123456\nFF102A43\nFFF0B429\nFFD64545\nFF3EBD93\n",
        "/* not #000000 */\n:root { --a: #102a43; --gap: 4px;\n--b: rgb(240,180,41);\n"
        "--c:#D64545 !important; --d: #3ebd93 }",
        "$a: #102a43;\n$b: #f0b429;\n$c: #d64545;\n$d: #3ebd93;",
        "https://coolors.co/palette/102a43-f0b429-d64545-3ebd93\n",
        "16,42,67\n240,180,41\n214,69,69\n62,189,147\n",
    ],
)
def test_palette_files(content, encoding):
    Path("colours.txt").write_bytes(content.encode(encoding))
    assert load_palette("colours.txt") == COLOURS


@pytest.mark.parametrize(
    ("palette", "message"),
    [
        ("red, gren, blue", "'gren' is not a colour"),
        ("red #00ff0080 blue", "see-through"),
        ("lost.gpl", "cannot read the palette file"),
        ("https://example.org/colours", "not a Coolors link"),
        (" ", "no colours"),
    ],
)
def test_mistakes_in_a_palette(palette, message):
    with pytest.raises(InputError, match=message):
        render(8, palette=palette)


def test_ink_that_does_not_show_gets_a_warning():
    Path("mine.toml").write_text('extends = "bauhaus"\nbackground = "black"')
    with pytest.warns(TilerenderWarning, match="set ink too"):
        render(8, theme="mine.toml")


def test_close_colours_are_used_with_a_warning():
    with pytest.warns(TilerenderWarning, match="#ff0000 and #f80000 are hard to tell apart"):
        figure = render(solve(8), palette="red #f80000 blue")
    assert set(listed(figure)[1]) == {"#ff0000", "#f80000", "#0000ff"}


def test_most_themes_read_from_afar():
    for hole in ((0, 0), (186, 340)):
        images = (render(512, hole=hole, theme=theme, cell=1).image() for theme in THEMES)
        assert sum(from_afar(image) >= 10 for image in images) >= 12


@pytest.mark.parametrize("size", [256, 1024, "129x129", "130x130", "256x192", "200x302", "1000x30"])
@pytest.mark.parametrize("hole", [None, "random"])
def test_the_default_reads_from_afar_past_side_128(size, hole):
    assert from_afar(render(size, hole=hole, cell=2).image()) >= 20


def test_a_large_window_of_a_huge_board_reads_from_afar():
    assert from_afar(render(2**30, window="5000,5000,512x512", cell=2).image()) >= 20


def test_the_users_palette_stays_exact_on_a_large_board():
    own = {"extends": "bauhaus", "palette": COLOURS}
    for options in ({"theme": "bauhaus", "palette": COLOURS}, {"theme": own}):
        assert set(listed(render(256, **options))[1]) == set(COLOURS[:3])


def test_up_to_side_128_the_default_has_three_colours():
    assert len(set(listed(render(128))[1])) == 3


def test_each_supertile_has_one_hue():
    tiling, large = solve(256, hole=(93, 170)), solve(8, hole=(2, 5))
    hues = (colour(tiling, colouring="supertile") // 3)[tiling.grid() - 1].reshape(8, 32, 8, 32)
    far = [tile for tile in large if all(r > 5 or c < 2 for r, c in tile.cells)]
    assert len(far) > 5
    assert all(np.ptp([hues[r, :, c] for r, c in tile.cells]) == 0 for tile in far)


def test_a_dict_is_a_theme():
    keys = {
        "extends": "midnight",
        "palette": COLOURS,
        "hole-color": "tomato",
        "colouring": "spread",
    }
    Path("mine.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))
    assert render(256, theme=keys).to_bytes("json") == render(256, theme="mine.toml").to_bytes(
        "json"
    )
    assert set(listed(render(256, theme=keys))[1]) == set(COLOURS) and "extends" in keys
    with pytest.raises(InputError, match="theme: unknown key 'gaps'; did you mean 'gap'"):
        render(8, theme={"gaps": 0.1})


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
@pytest.mark.parametrize(
    "options",
    [
        {"theme": "mono"},
        {"theme": "textbook"},
        {"theme": "docs-light", "palette": "white red black"},
    ],
    ids=str,
)
def test_no_tile_and_no_hole_vanishes_into_the_ground(options, shape):
    figure = render(4, hole=(1, 2), shape=shape, cell=80, margin=0, **options)
    image, ground = pixels(figure.image()), values.channels(load_theme(options["theme"]).behind)

    def shows(row, col):
        cell = image[row * 80 + 2 : row * 80 + 78, col * 80 + 2 : col * 80 + 78]
        return np.abs(cell - ground).max() > 40

    assert all(shows(*tile.elbow) for tile in figure.tiling)
    assert shows(1, 2) or shape not in ("arc", "contour")  # Solid tiles frame a plain hole.


@pytest.mark.parametrize("size", [4, "5x8", 64])
def test_the_legend_of_glow_ends_where_the_board_does(size):
    colouring = page_of(render(size, theme="ember")).boards[0].colouring
    far, last_used = colouring.legend[-1][0], colouring.in_order().max()
    assert abs(far - last_used) < 0.12 * colouring.hues


@pytest.mark.parametrize("hole", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_bevel_is_lit_from_the_top_left_whichever_way_its_tile_is_turned(hole):
    theme = {"palette": ["gray"], "shape": "bevelled", "gap": 0, "radius": 0, "weight": 0.2}
    image = pixels(render(2, hole=hole, theme=theme, cell=40, margin=0).image(), "L")
    # The middles of the two sides that have no notch in them, and of the arms' ends opposite.
    col, row = 20 + 40 * (1 - hole[1]), 20 + 40 * (1 - hole[0])
    top, bottom, left, right = image[3, col], image[76, col], image[row, 3], image[row, 76]
    assert top > left > image[row, col] > right > bottom


def test_the_sheet_names_every_theme_and_every_shape():
    names = {item.content for item in draw_theme_sheet().pages[0].items if isinstance(item, Text)}
    assert names >= {*THEMES, *SHAPE_NAMES.built_in}


@pytest.mark.parametrize("size", [256, "192x256"])
def test_the_smallest_tiles_of_ember_are_a_bright_yellow_from_afar(size):
    image = pixels(render(size, sizes="fade", theme="ember", cell=3, margin=0).image())
    lightness, a, b = lab(values.from_channels(image[:30].mean(axis=(0, 1))))
    assert lightness > 80 and np.hypot(a, b) > 55


@pytest.mark.parametrize("theme", ["ember", "pulse", "dawn"])
@pytest.mark.parametrize("sizes", ["focus", "fade", "scatter"])
def test_no_shade_of_a_warm_gradient_is_khaki_or_brown(theme, sizes):
    fills = set(listed(render("192x256", sizes=sizes, theme=theme))[1])
    yellowish = [f for f in fills if 65 < np.degrees(np.arctan2(*lab(f)[:0:-1])) < 110]
    assert len(yellowish) > 3 and min(values.channels(fill)[0] for fill in yellowish) > 225


def test_a_tile_in_the_colour_of_the_page_is_edged_in_one_of_the_palettes():
    def list_colours(first):
        board = page_of(render(4, palette=[first, "navy", "#e9b44c"], background="white")).boards[0]
        return {shape.colour for stamp in board.stamps[:-1] for shape in stamp.shapes}, board

    drawn, board = list_colours("white")
    assert drawn == {"#ffffff", "#000080", "#e9b44c"}
    assert [shape.colour for shape in board.stamps[0].shapes] == ["#e9b44c", "#ffffff"]
    assert len(list_colours("#fff6ec")[1].stamps[0].shapes) == 1  # It is pale, but it shows.


@pytest.mark.parametrize("board", [{"size": 16}, {"size": 128}, {"size": "22x31"}], ids=str)
def test_accents_cover_about_a_third_in_the_palettes_own_colours(board):
    palette = ["#fbfaf5", "#d9261c", "#17449e", "#f9cf16"]
    fills = listed(render(colouring="accent", palette=palette, **board))[1]
    shares = [fills.count(each) / len(fills) for each in palette[1:]]
    assert 0.24 < sum(shares) < 0.36 and min(shares) > 0.05


def test_accents_gather_among_the_small_tiles():
    tiling = solve(256, sizes="scatter")
    scales = np.array([tile.scale for tile in tiling])
    indices = colour(tiling, colouring="accent")
    accented = indices > colour(tiling).max()
    assert accented[scales == scales.min()].mean() > 1.5 * accented[scales >= 16].mean()
