"""Regions as people give them, as we draw them, and as we check them."""

import json
from pathlib import Path

import markdown
import numpy as np
import pytest
from PIL import Image, ImageDraw
from support import (
    cli,
    colour_at,
    lab,
    least_apart,
    listed,
    mismatch,
    page_of,
    pdf_pixels,
    pixels,
    shapes,
    svg_pixels,
)

from tilerender import InputError, build_gallery, check, read, render, solve
from tilerender.renderers.registry import formats

ROWS = ["..###", ".####", "###..", "##..."]
MASK = np.array([[mark == "#" for mark in row] for row in ROWS])
TABLE = MASK.astype(int).tolist()


def written(inside="#", outside=".", between="", form="{}\n"):
    marks = ([inside if cell else outside for cell in row] for row in TABLE)
    return "".join(form.format(between.join(row)) for row in marks)


def region_of(source, **options):
    return solve(region=source, trim=True, **options).region


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        written(),
        written(form="{}\r\n"),
        written(form="    {}\n"),
        "\n".join(row.rstrip(".") for row in ROWS),
        "\n".join(row.replace(".", " ").rstrip() for row in ROWS),
        written("#", " ", " "),
        written("#", "", ","),
        written("X", ".", " "),
        "4 5\n" + written(),
        "# My shape\n\n5x4\n" + written() + "\n\n",
        "Shape\n-----\n" + written(),
        "```\n" + written() + "```\n",
        written("1", "0"),
        "4 5\n" + written("1", "0", " "),
        written("1", "0", "\t"),
        written("1", "0", ";", "{};\n"),
        written("1.0", "0.0", ", "),
        written("TRUE", "FALSE", ","),
        written("#", ".", " | ", "| {} |\n"),
        written(form='"{}",\n'),
        json.dumps(TABLE),
        str(MASK.astype(int)),
        repr(MASK),
        "mask = " + json.dumps(TABLE).replace("], ", "],\n"),
        json.dumps(TABLE, indent=2),
        json.dumps(ROWS),
        written(f"{1:.18e}", f"{0:.18e}", " "),
        written(form="{}\xa0\n"),
        "# 1\n" + written(),
        "Shape\n*****\n" + written(),
        "Shape,,,,\n,,,,\n" + written("1", "0", ","),
        written("#", ".", " | ", "| {} |\n").replace("\n", "\n|---|---|---|---|---|\n", 1),
    ],
    ids=range(32),
)
@pytest.mark.filterwarnings("ignore:passed over")
def test_masks_as_people_save_them(text, encoding):
    Path("mask").write_bytes(text.encode(encoding))
    assert np.array_equal(region_of("mask"), MASK)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..###\n.####\n##3..\n", "line 3: '3' is neither inside"),
        ("##.o\n####\n####\n", "line 1: 'o'"),
        ("####\n####\n#oo?\n", "line 3: 'o'"),
        ("1,NaN,1,1\n1,1,1,1\n1,1,1,1\n", "line 1: 'NaN'"),
        ("\t##\n####\n", "a tab"),
    ],
)
def test_a_slip_in_a_mask_is_named(text, message):
    with pytest.raises(InputError, match=message):
        region_of(text)


def test_python_forms_and_inverting():
    cells = [tuple(cell) for cell in np.argwhere(MASK).tolist()]
    for source in (MASK, TABLE, ROWS, set(cells), cells, np.array(cells), written()):
        assert np.array_equal(region_of(source), MASK)
    assert np.array_equal(region_of(MASK, invert=True), ~MASK)


def test_pictures_by_opacity_or_else_by_darkness():
    for name, mode, paper, ink in (
        ("dark.jpg", "RGB", "ivory", "navy"),
        ("coloured.png", "RGB", "white", "gold"),
        ("faint.png", "RGBA", (0, 0, 0, 0), (0, 0, 0, 100)),
        ("clear.png", "RGBA", (0, 0, 0, 0), "white"),
    ):
        image = Image.new(mode, (600, 300), paper)
        ImageDraw.Draw(image).ellipse((0, 0, 599, 299), ink)
        image.save(name)
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 6 3">'
        '<ellipse cx="3" cy="1.5" rx="3" ry="1.5" fill="gold"/></svg>'
    )
    expected = np.hypot(*np.ogrid[-1 + 1 / 30 : 1 : 1 / 15, -1 + 1 / 60 : 1 : 1 / 30]) < 1
    for source in ("dark.jpg", "coloured.png", "faint.png", "clear.png", "a.svg", image):
        assert (solve(60, region=source).region != expected).sum() <= 12
    assert solve("50x60", region="a.svg").region.shape == (50, 60)
    Image.fromarray(~MASK).save("small.png")
    assert np.array_equal(solve(region="small.png").region, MASK)


@pytest.mark.filterwarnings("ignore:the SVG links to")
def test_an_svg_opens_no_other_file():
    Image.new("RGB", (9, 9)).save("black.png")
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 6 6"><circle cx="3" cy="3" r="3"/>'
        f'<image href="{Path("black.png").absolute().as_uri()}" width="6" height="6"/></svg>'
    )
    assert not solve(30, region="a.svg").region[0, 0]


def test_words():
    one, two = solve(word="Hi"), solve(80, word="Hi\nHi")
    assert max(two.rows, two.cols) == 80 and two.rows / two.cols > 2 * one.rows / one.cols
    assert one.region[one.rows // 2 :, 1].all() and len(one.trimmed) == one.least_trimmed
    done = cli("render", "--region", "disc:9", "--trim", "--hole", "4,4", "-o", "a.svg")
    assert "proved to be the fewest" in done.stderr and "not proved" not in done.stderr
    assert render(word="<b>").alt.startswith('The text "<b>", on a')


@pytest.mark.parametrize("theme", ["bauhaus", "cathedral", "textbook"])
@pytest.mark.parametrize("transparent", [False, True])
def test_outside_cells_are_bare_page_and_the_frame_follows_the_outline(
    theme, transparent, cairosvg
):
    figure = render(region="ell:4", theme=theme, cell=40, margin=20, transparent=transparent)
    page, image = page_of(figure), pixels(figure.to_bytes("png"), "RGBA")
    outside = image[:165, 195:]
    assert not outside[..., 3].any() if transparent else (outside == image[0, 0]).all()
    assert theme == "bauhaus" or image[100, 181, :3].max() < 60
    assert len(page.items) == 1 + (theme != "bauhaus")
    if not transparent:
        assert mismatch(image[..., :3], svg_pixels(figure.to_bytes("svg")), 8) < 14
        assert mismatch(image[..., :3], pdf_pixels(figure.to_bytes("pdf")), 8) < 40


@pytest.fixture(
    scope="module", params=[{"animate": "tile"}, {"sizes": "scatter", "animate": "split"}], ids=str
)
def two_discs(request):
    options = {"trim": True, "theme": "ceramic", "cell": 8, **request.param}
    return [render(region="disc:14", hole=hole, **options) for hole in ((6, 6), (5, 7))]


@pytest.mark.parametrize("format", formats())
def test_every_format(format, two_discs, cairosvg):
    first, second = two_discs
    assert first.to_bytes(format) != second.to_bytes(format)


def test_text_shows_the_shape():
    figure = {style: render(region=".#\n##", style=style).text() for style in ("letters", "ascii")}
    assert figure["letters"] == "  A \nA A \n"
    assert [line.rstrip() for line in figure["ascii"].splitlines()] == [
        "    +---+",
        "    |   |",
        "+---+   +",
        "|       |",
        "+---+---+",
    ]


@pytest.mark.parametrize("sizes", ["one", "scatter"])
def test_json_both_ways(sizes):
    tiling = solve(region="disc:31", hole=[(9, 9), (20, 15), (3, 15)], trim=True, sizes=sizes)
    document = json.loads(data := render(tiling).to_bytes("json"))
    assert document["version"] == 2 and document["region"][9][9] == "#" != document["region"][0][0]
    assert document["trimmed"] == list(map(list, tiling.trimmed)) != []
    assert read(data) == tiling and np.array_equal(read(data).region, tiling.region)
    del document["tiles"][-1]
    assert [fault.message for fault in check(json.dumps(document, indent=1)).faults] == [
        "uncovered"
    ]
    assert json.loads(render("4x5", hole="0,0 3,4").to_bytes("json"))["version"] == 1


@pytest.mark.parametrize("surround", ["#16263f", "#102040 #204080 #3060c0 #508090"])
@pytest.mark.parametrize("options", [{}, {"sizes": "scatter"}, {"image": [[0.6, 0.9]]}], ids=str)
def test_a_surround_fills_the_rectangle_in_its_own_colours(surround, options):
    palette = "gold tomato pink white"
    figure = render(64, word="&", surround=surround, palette=palette, cell=10, margin=0, **options)
    assert len(figure.tiling.trimmed) <= 2 and figure.tiling.region.all()
    assert least_apart(figure.tiling, listed(figure)[1]) >= (3 if "image" in options else 5)
    image = pixels(figure.image())[5::10, 5::10]
    light = np.array(
        [
            [lab(colour_at(image, y, x))[0] > 56 for x in range(image.shape[1])]
            for y in range(len(image))
        ]
    )
    assert 0.15 < light.mean() < 0.5 and light[:4].mean() < 0.03


@pytest.mark.parametrize("style", ["letters", "numbers"])
@pytest.mark.parametrize("region", ["aztec:5", "auto"])
def test_our_text_checks_against_its_region(style, region):
    figure = render(region="aztec:5", style=style)
    assert shapes(read(figure.text(), region=region)) == shapes(figure.tiling)


@pytest.mark.parametrize("stripped", [False, True])
def test_blank_rows_and_columns_keep_a_grid_in_its_place(stripped):
    mask = np.pad(solve(region="aztec:5").region, 2)
    text = render(region=mask, style="numbers").text()
    Path("a.txt").write_text(
        "".join(f"{line.rstrip()}\n" for line in text.splitlines()) if stripped else text
    )
    assert render(input="a.txt", region=mask).tiling == solve(region=mask)


def test_a_surround_grows_to_fill_the_page_and_keeps_a_mosaics_contrast():
    figure = render(
        word="Hi",
        surround="white",
        theme="jazz",
        palette="red navy teal gold",
        paper="A6",
        fill_page=True,
    )
    assert page_of(figure).boards[0].window.cols > 0.85 * figure.tiling.cols
    with pytest.raises(InputError, match="would crop the region"):
        render(word="Hi", paper="A6", fill_page=True)
    figure = render(48, word="O", image=[[0.5]], surround="navy", contrast=20)
    assert least_apart(figure.tiling, listed(figure)[1]) >= 20


def test_checking_a_region():
    Path("mask.txt").write_text("..##\n.###\n####\n")
    for name, text in {
        "good": ". . a a\n. b c a\nb b c c\n",
        "zeros": "0 0 1 1\n0 2 3 1\n2 2 3 3\n",
        "triples": "[[(0,2),(0,3),(1,3)], [(1,1),(2,0),(2,1)], [(1,2),(2,2),(2,3)]]",
        "short": ". . a a\n. . c a\n. . c c\n",
        "stray": "d d a a\nd b c a\nb b c c\n",
    }.items():
        Path(name).write_text(text)
    for name in ("good", "zeros", "triples"):
        assert all(check(name, region=region).valid for region in ("mask.txt", "auto"))
    assert not check("triples").valid
    assert str(check("short", region="mask.txt").faults[0]) == "uncovered: 1,1 2,0 2,1"
    assert "outside the region: 0,0 0,1 1,0" in str(check("stray", region="mask.txt"))
    assert cli("check", "short", "--region", "mask.txt", "-o", "a.png").exit_code == 1
    for text in ("..##\n.###\n####\n", "Title\n0 1 1\n1 1 1\n1 1 1\n", "  ##\n####\n##\n"):
        refused = cli("check", "-", input=text)
        assert refused.exit_code == 2 and "--region" in refused.stderr


def test_masks_may_be_written_in_a_manifest_or_a_fence():
    Path("mask.txt").write_text(written())
    Path("m.toml").write_text(
        f'[defaults]\nformats = ["json"]\ntrim = true\n[[item]]\nregion = {json.dumps(ROWS)}\n'
        '[[item]]\nregion = ["mask.txt", "ell:2"]\n[[item]]\nword = "I"\n'
        "[[item]]\nsize = 5\nhole = [[[0, 0], [4, 4]]]"
    )
    result = build_gallery("m.toml", "out", jobs=1)
    made = [read(Path("out", name)) for name in result.made if name.endswith(".json")]
    assert len(made) == 5 and sum(np.array_equal(each.region, MASK) for each in made) == 2
    fence = f'```tiling\ntrim = true\nregion = """\n{written()}"""\n```'
    assert render(region=MASK, trim=True).data_uri() in markdown.markdown(
        fence, extensions=["tilerender"]
    )
