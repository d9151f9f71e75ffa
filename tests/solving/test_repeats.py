"""Seamless repeats: their tilings, colours, pictures and files."""

import io
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support import ROOT, THEMES, cli, document_of, lab, listed, mismatch, pdf_pixels, pixels

from tilerender import (
    InputError,
    LimitError,
    NoTilingError,
    TilerenderWarning,
    Triomino,
    check,
    colour,
    read,
    render,
    sheet,
    solve,
)
from tilerender.base.errors import collect_warnings
from tilerender.base.vocabulary import SCHEME_NAMES, SHAPE_NAMES
from tilerender.figure.options.table import parse_options
from tilerender.figure.resolve import resolve

SMALL = 24, "scatter"
BOARDS = [(24, "one"), ("9x20", "one"), (48, "scatter"), ("18x40", "scatter")]


@cache
def repeat_of(size, sizes=None):
    """A figure for tests to share. `replace` keeps its solved board."""
    return render(size, sizes=sizes, repeat=True)


def lay(tiles, rows, cols):
    """The index of the tile on each cell, which must be covered just once."""
    cells = [((r % rows, c % cols), n) for n, tile in enumerate(tiles) for r, c in tile.cells]
    owner = dict(cells)
    assert len(cells) == len(owner) == rows * cols
    return np.array([[owner[row, col] for col in range(cols)] for row in range(rows)])


def touching(grid):
    pairs = (zip(grid.flat, np.roll(grid, 1, axis).flat, strict=True) for axis in (0, 1))
    return {(min(a, b), max(a, b)) for each in pairs for a, b in each if a != b}


def least_apart(figure):
    tiles, fills = listed(figure)
    grid = lay(tiles, figure.tiling.rows, figure.tiling.cols)
    pairs = {(fills[a], fills[b]) for a, b in touching(grid)}
    return min(np.linalg.norm(lab(a) - lab(b)) for a, b in pairs)


def write(rows, cols, tiles, **more):
    keys = "row", "col", "notch", "scale"
    head = {"format": "tilerender/tiling", "version": 3, "rows": rows, "cols": cols, "holes": []}
    tiles = [dict(zip(keys, tile, strict=False)) for tile in tiles]
    return json.dumps(head | {"repeats": True, "tiles": tiles} | more) + "\n"


@pytest.mark.parametrize(("size", "sizes"), BOARDS)
def test_the_unit_is_covered_and_no_joint_runs_through_it(size, sizes):
    for seed in range(3):
        tiling = solve(size, sizes=sizes, seed=seed, repeat=True)
        grid = lay(tiling, tiling.rows, tiling.cols)
        assert tiling.repeats and not tiling.holes
        assert all(0 <= t.row < tiling.rows and 0 <= t.col < tiling.cols for t in tiling)
        assert (grid == np.roll(grid, 1, 0)).any(axis=1).all()
        assert (grid == np.roll(grid, 1, 1)).any(axis=0).all()
        assert np.array_equal(tiling.grid(), grid + 1)
        assert set(map(tuple, tiling.adjacency().tolist())) == touching(grid)
    assert all(tiling.tile_at(0, col) == tiling[grid[0, col]] for col in range(tiling.cols))
    assert all(tile in tiling for tile in tiling)
    assert tiling == solve(size, sizes=sizes, seed=2, repeat=True)
    assert tiling != solve(size, sizes=sizes, seed=3, repeat=True)


def test_every_small_size_repeats_or_names_one_that_does():
    for rows, cols in np.ndindex(8, 8):
        rows, cols = rows + 1, cols + 1
        for sizes in ("one", "scatter"):
            can = min(rows, cols) >= 3 and rows * cols % 3 == 0
            if can and (sizes == "one" or (rows % 2 == cols % 2 == 0 and min(rows, cols) >= 6)):
                tiling = solve((rows, cols), sizes=sizes, repeat=True)
                indices = colour(tiling, colours=5)
                assert all(indices[a] != indices[b] for a, b in touching(lay(tiling, rows, cols)))
                assert indices.max() < 4 or rows * cols == 15  # Its five tiles all touch.
                continue
            with pytest.raises(NoTilingError, match="cannot repeat") as refusal:
                solve((rows, cols), sizes=sizes, repeat=True)
            for size in str(refusal.value).rpartition("use ")[2].split(" or "):
                assert resolve(parse_options({"size": size, "sizes": sizes, "repeat": True}))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("16", "its area, 256, is not a multiple of 3, and a repeat has no hole; use 15"),
        ("20x32", "use 20x33 or 21x32"),
        ("2x9", "touch its own copy; use 3x9"),
        ("45 --sizes scatter", "even sides of at least 6; use 42 or 48"),
        ("3000", "past the limit"),
        ("--hole 1,1", "leave hole out"),
        ("--word A", "leave word out"),
        ("--sizes fade", "use scatter or one"),
        ("24 --tiles 100", "add --sizes scatter"),
        ("--margin 4", "a repeat has none"),
        ("--animate tile", "leave animate out"),
        ("--shade chessboard", "leave shade out"),
        ("--paper A0 --cell 0.05mm -o a.png", "use a larger --cell"),
        ("3x5 --palette red,blue,gold,teal --colouring spread", "needs 5 different colours"),
    ],
)
def test_refusals(arguments, words):
    done = cli("render", "--repeat", *arguments.split())
    assert done.exit_code and words in done.stderr


def test_with_no_size_it_chooses_one():
    tiling = render(repeat=True).tiling
    assert (tiling.rows, tiling.cols, {tile.scale for tile in tiling}) == (48, 48, {1, 2, 4})
    assert {tile.scale for tile in render(repeat=True, sizes="one").tiling} == {1}
    for tiles in (20, 150, 700, 3000):
        assert abs(len(render(repeat=True, tiles=tiles).tiling) - tiles) <= 2


def test_the_largest_tiles_lie_apart():
    """Chosen at random, about 11 pairs of them would touch."""
    for seed in range(4):
        tiling = solve(48, sizes="scatter", seed=seed, repeat=True)
        assert sum(tiling[a].scale == tiling[b].scale == 4 for a, b in tiling.adjacency()) <= 5


@pytest.mark.parametrize("theme", THEMES)
def test_the_colour_rule_holds_across_the_edges_in_every_theme(theme):
    for figure in (repeat_of(*SMALL), repeat_of("12x15")):
        with collect_warnings():  # A theme that colours by level gives way.
            assert least_apart(figure.replace(theme=theme)) >= 14.9


@pytest.mark.parametrize("colouring", [name for name in SCHEME_NAMES.built_in if name != "level"])
def test_and_in_every_colouring(colouring):
    for size, sizes in BOARDS:
        tiling = repeat_of(size, sizes).tiling
        indices = colour(tiling, colouring=colouring, colours=5)
        assert all(indices[a] != indices[b] for a, b in tiling.adjacency())


@pytest.mark.parametrize("colouring", ["glow", "shell", "supertile", "size"])
def test_broad_patterns_of_colour_do_not_break_at_the_edges(colouring):
    tiling = repeat_of(96).tiling
    hues = colour(tiling, colouring=colouring, colours=5).astype(int)[tiling.grid() - 1] // 4
    for axis in (0, 1):
        changes = abs(hues - np.roll(hues, 1, axis)).sum(axis=1 - axis)
        assert changes[[-1, 0, 1]].sum() <= 1.25 * np.convolve(changes[2:-1], [1, 1, 1]).max()


def test_a_users_own_rules_work_across_the_edges():
    def is_on_the_left(tile):
        assert 0 <= tile.row < 24 and 0 <= tile.col < 24
        return tile.col < 12

    figure = render(24, repeat=True, sizes=is_on_the_left, colouring=lambda tile: "teal")
    assert least_apart(figure) >= 4.9
    tiling = figure.tiling
    fills = [f"#{n:06x}" for n in range(len(tiling))]
    assert listed(render(tiling, fills=fills, paper="300x200px"))[1] == fills
    grid = tiling.grid() - 1
    top, bottom = next(pair for pair in zip(grid[0], grid[-1], strict=True) if len({*pair}) == 2)
    fills[top] = fills[bottom]
    with pytest.raises(InputError, match="share an edge"):
        render(tiling, fills=fills)


def test_a_tiling_in_which_all_have_six_neighbours_is_coloured():
    stairs = [(r, c, "se") for r in range(21) for c in range(21) if (r - c) % 3 == 0]
    assert least_apart(render(read(write(21, 21, stairs)))) > 15


@pytest.mark.parametrize("shape", SHAPE_NAMES.built_in)
def test_copies_of_the_png_are_the_pattern_itself(shape):
    for plain in (repeat_of(*SMALL), repeat_of("9x12")):
        figure = plain.replace(shape=shape, cell=8, theme="leadlight")
        unit = pixels(figure.image())
        assert unit.shape[:2] == (8 * figure.tiling.rows, 8 * figure.tiling.cols)
        page = pixels(figure.replace(paper="430x410px").image())
        assert np.array_equal(page, np.tile(unit, (6, 6, 1))[:410, :430])


def test_a_unit_is_a_whole_number_of_pixels():
    figure = render("12x18", repeat=True, cell=20.3)
    assert figure.image().size == (366, 244)
    assert 'width="366"' in figure.svg() and 'viewBox="0 0 366 244"' in figure.svg()
    with pytest.warns(TilerenderWarning, match="its cell is 3 and not 2.7"):
        assert render("20x21", repeat=True, cell=2.7).image().size == (63, 60)


@pytest.mark.parametrize("format", ["svg", "png"])
def test_copies_join_without_a_line_in_a_browser(tab, format):
    """Where a tile crosses an edge, its colour goes straight on."""
    figure = render("12x21", repeat=True, cell=20, theme="relief", shape="solid", background="red")
    figure.save(f"unit.{format}")
    grid = figure.tiling.grid()
    for cell in (20, 14.27):
        style = f"margin:0;background:#0f0 url(unit.{format}) 0 0/{21 * cell}px auto"
        Path("page.html").write_text(f'<body style="{style}"><img hidden src="unit.{format}">')
        tab.open("page.html")
        shot = tab.picture()
        for seen, owners in ((shot, grid), (shot.swapaxes(0, 1), grid.T)):
            crossing = np.flatnonzero(owners[0] == owners[-1])
            side = len(owners) * cell
            assert len(crossing)
            for seam in (round(side), round(2 * side)):
                across = seen[seam - 4 : seam + 4, ((crossing + 0.5) * cell).astype(int)]
                assert np.ptp(across, axis=0).max() <= 2


@pytest.mark.parametrize("words", [{}, {"title": "Gift", "transparent": True}])
def test_vector_files_hold_the_unit_once_and_show_what_the_png_does(words, cairosvg):
    figure = repeat_of(*SMALL).replace(cell=8, paper="700x500px", **words)
    larger = figure.replace(paper="2800x2000px")
    subpaths = [
        sum(path.get("d").count("z") for path in tree.iter() if path.get("d", "M")[0] == "m")
        for tree in (ElementTree.fromstring(each.svg()) for each in (figure, larger))
    ]
    assert subpaths == [len(figure.tiling)] * 2
    assert len(larger.to_bytes("pdf")) < 2.5 * len(figure.to_bytes("pdf"))
    image = Image.new("RGBA", (700, 500), "white")
    expected = pixels(Image.alpha_composite(image, figure.image().convert("RGBA")))
    drawn = cairosvg.svg2png(figure.to_bytes("svg"), background_color="white")
    assert mismatch(expected, pixels(drawn)) < 24
    assert mismatch(expected, pdf_pixels(figure.to_bytes("pdf"))) < 40


def test_the_pattern_runs_into_the_bleed():
    figure = repeat_of(*SMALL).replace(cell=8)
    unit, bled = pixels(figure.image()), pixels(figure.replace(bleed="12px").image())
    assert np.array_equal(bled, np.pad(unit, ((12, 12), (12, 12), (0, 0)), "wrap"))


def test_words_need_paper_or_a_sheet():
    figure = repeat_of(*SMALL).replace(cell=4, title="Spring")
    with pytest.warns(TilerenderWarning, match="add --paper"):
        assert figure.to_bytes("png") and figure.image().size == (96, 96)
    assert 'aria-label="Spring"' in sheet([figure, figure]).svg()
    assert figure.alt.startswith("Spring: A seamless pattern that repeats a 24 by 24 board")


def test_an_editable_svg_names_each_copy_and_a_count_has_each_tile_once():
    figure = repeat_of(*SMALL).replace(editable=True, style="counts")
    names = Counter(re.findall(r' id="(tile-[\d-]+)"', figure.svg()))
    assert set(names.values()) == {1} and len(names) > len(figure.tiling)
    assert figure.text().split()[-1] == str(len(figure.tiling))


@pytest.mark.parametrize(("size", "sizes"), [*BOARDS, (3 * 2**30, "scatter")])
def test_json_is_read_back(size, sizes):
    figure = render(size, sizes=sizes, repeat=True, theme="jazz")
    data = figure.to_bytes("json")
    head = json.loads(data)
    assert (head["version"], head["repeats"], "window" in head) == (3, True, False)
    assert figure.replace(paper="A5").to_bytes("json") == data
    assert read(io.BytesIO(data)) == figure.tiling
    Path("a.json").write_bytes(data)
    assert render(input="a.json", repeat=True, theme="jazz").svg().count("<path") > 4
    assert render(input="a.json", theme="jazz").to_bytes("svg") == figure.to_bytes("svg")
    assert cli("check", "a.json").stdout.endswith(" tiles, a repeat\n")


def test_the_stored_sample_opens():
    tiling = read(ROOT / "tests" / "stored" / "3" / "repeat.json")
    assert tiling.repeats and (tiling.rows, tiling.cols, len(tiling)) == (6, 6, 6)
    assert tiling[0] == Triomino(row=0, col=2, notch="nw", level=None, scale=2)
    lay(tiling, 6, 6)


def test_check_finds_faults_across_the_edges():
    sound = [(0, 0, "se"), (1, 1, "se"), (2, 2, "se")]
    assert check(write(3, 3, sound)).as_dict()["repeats"] is True
    assert read(write(3, 3, [(-3, 6, "se"), *sound[1:]])) == read(write(3, 3, sound))
    assert not check(write(3, 3, sound, repeats=False)).valid
    turned = check(write(3, 3, [*sound[:2], (2, 2, "nw")]))
    assert list(map(str, turned.faults)) == ["tiles overlap: 0,0", "uncovered: 2,2"]
    assert list(turned.tiling) == [Triomino(1, 1, "se")]
    narrow = check(write(2, 3, [(0, 0, "se"), (0, 1, "nw")]))
    assert str(narrow.faults[0]) == "a tile touches its own copy: 0,0"
    for text in (write(3, 3, []), write(3, 3, sound[:2]), write(9, 9, [(8, 8, "se", 2**62)])):
        Path("bad.json").write_text(text)
        assert cli("check", "bad.json", "-o", "faults.png").exit_code == 1
    for odd in ({"repeats": "yes"}, {"holes": [[0, 0]]}, {"region": ["###"] * 3}):
        with pytest.raises(InputError, match="repeat"):
            check(write(3, 3, sound, **odd))
    with pytest.raises(LimitError):
        check(write(2**62, 2**62, [(0, 0, "se", 2)]))
    with pytest.raises(InputError, match="this tiling is not one"):
        render(solve(4), repeat=True)


def test_manifests_and_markdown_need_no_size():
    import markdown

    Path("m.toml").write_text('[[item]]\nformats = ["json"]\nrepeat = true\nseed = [1, 2]\n')
    assert cli("gallery", "m.toml", "-o", "out", "-j", 1).exit_code == 0
    assert [read(path).repeats for path in Path("out").glob("*.json")] == [True, True]
    page = markdown.markdown("```tiling\nrepeat = true\n```", extensions=["tilerender"])
    assert "A seamless pattern" in page


@pytest.mark.parametrize("cell", ["0,0", "0,11", "11,0", "14,25"])
def test_a_mark_goes_to_the_copy_that_holds_its_cell(cell):
    row, col = map(int, cell.split(","))
    window = row // 12 * 12, col // 12 * 12, 12, 12
    figure = render(12, repeat=True, window=window, mark=[f"outline tile {cell}", "outline tile 1"])
    by_cell, by_number = (mark.places[0] for mark in document_of(figure).panel.marks)
    assert any(square.holds(row, col) for square in by_cell) and by_number
