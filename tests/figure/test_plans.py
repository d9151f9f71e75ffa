"""A plan to build from: names, keys, the list of what to buy, and a picture in exact colours."""

import json
import pickle
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from palette_files import TEXTS, aco, ase, swatch
from PIL import Image, ImageFilter
from skimage import data
from support import lab, listed, page_of

from tilerender import InputError, TilerenderWarning, render
from tilerender.colours.values import facts_of
from tilerender.draw.items import Text
from tilerender.readers.palettes import load_palette

STOCK = {
    "#e6c79c": ("A", "Sand", "T-210"),
    "#33415c": ("B", "Slate <&>", "104"),
    "#b5482f": ("C", "Old brick", "T-315"),
    "#6b8f5e": ("D", "Moss", "T-422"),
    "#fdf8ec": ("E", "Chalk", "T-001"),
}
QUILT = "#14213d #2b4570 #7a2e4d #b23a48 #e4572e #f6b042 #f3d9a4 #fdf8ec"


@pytest.fixture
def stock():
    rows = (f"{code},{name},{colour}\n" for colour, (_, name, code) in STOCK.items())
    Path("stock.csv").write_text("Code,Name,Hex\n" + "".join(rows))
    return "stock.csv"


def sort_texts(figure):
    """Returns the texts on the board, and the words beside it."""
    page = page_of(figure)
    texts = [item for item in page.items if isinstance(item, Text)]
    return ([text for text in texts if text.role == role] for role in ("mark", "words"))


def read_list(figure):
    table = figure.replace(style="counts").text().split("\n\n")[0]
    heads, *rows, _ = (re.split(r"  +", line) for line in table.splitlines())
    return [dict(zip([*heads, "key"], row, strict=False)) for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (TEXTS["csv"], "Navy|Gold|Red; dark|Teal"),
        (TEXTS["markdown"], "Navy|Gold|Red|Teal"),
        (TEXTS["json object"], "Navy|Gold|Red|Sea Green"),
        (TEXTS["json pairs"], "Navy|Gold|Red|Teal"),
        (TEXTS["json by colour"], "navy|gold|red|teal"),
        (TEXTS["xml"], "Navy|Gold|Red|"),
        (TEXTS["bare channels"], "ink|sun|clay|sea"),
        (TEXTS["named lines"], "Navy|Honey gold|Red|"),
        (TEXTS["named triples"], "Navy|Honey|Red|"),
        (TEXTS["less"], "|||"),
        (TEXTS["svg"], "|||"),
        ("GIMP Palette\n1 2 3\tDeep sea\n9 99 9 Untitled\n99 9 9 #630909\n", "Deep sea||"),
        ("Deep sea\n#14213d\nOld rose\n#b23a48\n", "Deep sea|Old rose"),
        ("70-11,Moss,52,96,60,shop\n70-12,Sand,222,196,150,shop\n", "Moss 70-11|Sand 70-12"),
        ("Floss#,Description,R,G,B\n310,Black,0,0,0\n321,Red,199,43,59\n", "Black 310|Red 321"),
        ('[{"name": "A\\u001b[2J\\nb", "sku": 7, "hex": "#14213d"}]', "A [2J b 7"),
        ('{"blue": {"500": "#14213d", "700": "#0a1020"}}', "blue 500|blue 700"),
        ("name,hex\nBlue,#14213d\nBlue,#2b4570\nRed,#b23a48\n", "||Red"),
        (ase([swatch("CMYK", 0, 1, 0, 0)]), "ink"),
        (aco([(0, 65535, 0, 0, 0)], versions=(1, 2)), "ink"),
    ],
    ids=lambda value: repr(value)[:20],
)
@pytest.mark.filterwarnings("ignore:palette file")
def test_a_file_names_its_colours(content, expected):
    Path("a.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    named = map(facts_of, load_palette("a.txt"))
    assert "|".join(f"{each.name} {each.code}".strip() for each in named) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"size": 16, "colouring": "spread"},
        {"size": 32, "sizes": "focus", "colouring": "spread", "window": "3,5,20x17"},
        {"size": 8, "colouring": "spread", "highlight": 3, "shape": "tube"},
        {"image": data.chelsea()[::4, ::4], "tiles": 200, "tones": "exact"},
    ],
    ids=["even", "window", "faded", "mosaic"],
)
def test_the_tiles_the_legend_and_the_list_agree(options, stock):
    figure = pickle.loads(pickle.dumps(render(palette=stock, keys=True, legend=True, **options)))
    fills, (keys, words) = listed(figure.replace(highlight=None))[1], sort_texts(figure)
    counts = {colour: fills.count(colour) for colour in STOCK if colour in fills}
    assert Counter(key.content for key in keys) == {STOCK[c][0]: n for c, n in counts.items()}
    said = [(STOCK[c][0], "{1} ({2}) × {0}".format(n, *STOCK[c][1:])) for c, n in counts.items()]
    shown = [word.content for word in words]
    if "highlight" in options:
        assert shown[-1].endswith(", highlighted") and shown[-2] in dict(said)
        shown = shown[:-2]
    assert shown == [text for pair in said for text in pair]
    rows = [(r["colour"], r["key"], r["name"], r["code"], int(r["all"])) for r in read_list(figure)]
    assert rows == [(colour, *STOCK[colour], count) for colour, count in counts.items()]


def test_each_key_stands_on_a_tile_of_its_colour(stock):
    figure = render(32, sizes="focus", palette=stock, colouring="spread", keys=True, cell=20)
    board, (keys, _) = page_of(figure).boards[0], sort_texts(figure)
    fills = dict(zip(*listed(figure), strict=True))
    for key in keys:
        ends = ((key.y - key.size * 0.69, key.x), (key.y, key.x + key.width))
        cells = ((int(y - board.y) // 20, int(x - board.x) // 20) for y, x in ends)
        (tile,) = {figure.tiling.tile_at(*cell) for cell in cells}
        assert STOCK[fills[tile]][0] == key.content


def test_a_legend_without_keys(stock):
    def read_legend(**options):
        return [text.content for text in list(sort_texts(render(8, legend=True, **options)))[1]]

    assert read_legend()[0] == "Level 1, even"
    assert read_legend(palette=stock, theme="bauhaus")[:2] == ["A", "Sand (T-210) · Level 1, even"]
    assert read_legend(colouring="spread")[:4] == ["A", "#1d3557", "B", "#e9b44c"]


def test_new_names_for_the_same_colours_are_not_mistaken_for_the_old(stock):
    figure = render(8, palette=stock)
    Path("other.csv").write_text(Path(stock).read_text().replace("Sand", "Straw"))
    assert read_list(figure.replace(palette="other.csv"))[0]["name"] == "Straw"


@pytest.mark.filterwarnings("ignore:the colours")
def test_shades_and_long_palettes_have_keys_of_their_own(stock):
    names = [row["name"] for row in read_list(render(16, palette=stock, colouring="orientation"))]
    assert names[:2] == ["Sand", "Shade of Sand"]
    palette = [f"#{number * 279_467:06x}" for number in range(60)]
    figure = render(32, palette=palette, colouring="spread", keys=True)
    keys = [row["key"] for row in read_list(figure)]
    assert len(set(keys)) == 60 and keys[25:27] == ["Z", "AA"]
    assert set(figure.text().split()) == {*keys, "."}


@pytest.mark.parametrize(
    ("cell", "unit", "side", "area"),
    [("25mm", "mm", 25, "sq cm"), ("1.5in", "in", 1.5, "sq in"), ("30cm", "cm", 30, "sq m")],
)
def test_a_real_cell_gives_real_sizes(cell, unit, side, area):
    figure = render("24x32", sizes="focus", cell=cell, style="counts")
    tiles, fills = listed(figure)
    square = (side / {"sq cm": 10, "sq in": 1, "sq m": 100}[area]) ** 2
    for row in read_list(figure):
        cells = sum(
            3 * t.scale**2 for t, fill in zip(tiles, fills, strict=True) if fill == row["colour"]
        )
        assert float(row["area"].removesuffix(area)) == pytest.approx(cells * square, rel=0.005)
    lines = [" ".join(line.split()) for line in figure.text().splitlines()]
    assert f"scale 2 {4 * side:g} x {4 * side:g} {unit} {2 * side:g} {unit}" in lines
    assert lines[-1].startswith(f"Finished size: {32 * side:g} x {24 * side:g} {unit}")
    assert "size" not in figure.replace(cell=20).text()


def test_keys_are_legible_or_there_is_a_warning():
    keys, _ = sort_texts(render(64, keys=True))
    assert min(key.size for key in keys) >= 10
    with pytest.warns(TilerenderWarning, match="too small to read") as caught:
        render(64, keys=True, paper="A6").to_bytes("pdf")
    cell = re.search(r"--cell (\S+)", str(caught[0].message))[1]
    keys, _ = sort_texts(render(64, keys=True, cell=cell))
    assert min(key.size for key in keys) / 300 * 72 >= 6


def test_where_keys_make_no_sense():
    for options, message in (
        ({"size": 8, "labels": True}, "give one"),
        ({"size": 8, "blank": True}, "leave keys out"),
        ({"image": np.zeros((9, 9))}, "--tones exact"),
    ):
        with pytest.raises(InputError, match=message):
            render(keys=True, **options)
    with pytest.warns(TilerenderWarning, match="leaves out keys"):
        render(8, keys=True).to_bytes("html")


def test_a_cats_features_stand_out_in_eight_colours():
    cat = Image.fromarray(data.chelsea())
    figure = render(image=cat, tiles=1200, tones="exact", palette=QUILT)
    head = json.loads(figure.to_bytes("json"))
    made = np.zeros((head["rows"], head["cols"]))
    for tile, fill in zip(*listed(figure), strict=True):
        made[tuple(zip(*tile.cells, strict=True))] = lab(fill)[0]
    true = np.asarray(cat.convert("L").resize(made.shape[::-1]).filter(ImageFilter.SMOOTH))
    features, fur = made[true < np.percentile(true, 15)], made[true > np.percentile(true, 50)]
    assert (fur.mean() - features.mean()) / np.hypot(fur.std(), features.std()) > 2.9


@pytest.mark.parametrize("colours", [4, 5, 30])
@pytest.mark.parametrize("picture", ["flat", "clear", "noise"])
def test_exact_colours_keep_the_rule(picture, colours):
    rgba = np.random.default_rng(0).integers(0, 256, (20, 30, 4), np.uint8)
    rgba[:] = {"flat": 255, "clear": 0, "noise": rgba}[picture]
    palette = [f"#{number * 559_003:06x}" for number in range(colours)]
    figure = render(image=rgba, tiles=120, tones="exact", palette=palette)
    fills = listed(figure)[1]
    assert all(fills[first] != fills[second] for first, second in figure.tiling.adjacency())
