"""`tilerender explore`, and the options that change a theme's keys."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from support import THEMES, cli, document_of, pixels

from tilerender import InputError, TilerenderWarning, build_gallery, render, sheet
from tilerender.apps.exploring import explore
from tilerender.apps.samples import describe_differences
from tilerender.figure.previews import thumbnail


def commands(*arguments, output="a.png"):
    result = cli("explore", *arguments, "-o", output)
    assert result.exit_code == 0, result.stderr
    return result.stdout.splitlines()


def test_values_multiply_and_each_figure_gets_its_command():
    printed = commands(8, "--vary", "shape=arc,solid", "--vary", "seed=1..3", output="a.pdf")
    both = [(shape, seed) for shape in ("arc", "solid") for seed in (1, 2, 3)]
    assert printed == [f"tilerender render 8 --shape {a} --seed {b}" for a, b in both]
    text = PdfReader("a.pdf").pages[0].extract_text().replace(" ", "")
    assert all(f"shape{shape},seed{seed}" in text for shape, seed in both)


def test_a_printed_command_makes_the_figure_that_is_shown():
    Image.new("RGB", (9, 9), "teal").save("my logo.png")
    given = ["--title", "It's $5", "--logo", "my logo.png", "--no-halo", "--highlight", "1"]
    given += ["--highlight", "7,7", "--hole", "2,5", "--cell", "24"]
    printed = commands(
        8, *given, "--vary", "labels", "--vary", "palette=red,gold,navy|#111,tan,teal"
    )
    assert len(printed) == 4 and cli(*shlex.split(printed[3])[1:], "-o", "last.png").exit_code == 0
    options = {"title": "It's $5", "logo": "my logo.png", "halo": False, "highlight": "1 7,7"}
    figure = render(8, hole="2,5", cell=24, labels=True, palette="#111,tan,teal", **options)
    assert Path("last.png").read_bytes() == figure.to_bytes("png")


def test_the_sheet_shows_each_figures_whole_page():
    samples = explore({"paper": "A4", "title": "Words"}, ["title_at=top,bottom"])
    for sample, place in zip(samples, ("top", "bottom"), strict=True):
        figure = render(paper="A4", title="Words", title_at=place)
        assert sample.card == (thumbnail(document_of(figure), 720), f"title-at {place}", None)


def test_an_option_with_no_values_takes_its_usual_ones():
    assert commands(2, "--vary", "theme") == [f"tilerender render 2 --theme {t}" for t in THEMES]
    result = cli("explore", "--vary", "sizes", "-o", "a.png")
    assert result.stdout.count("tilerender render 16 --sizes") == 4
    assert "warning: sizes detail is left out: " in result.stderr
    assert len(commands(2, "--vary", "hole=all")) == 4


@pytest.mark.parametrize(
    "board", ["--paper A6", "8", "--region aztec:6", "--image a.png --tiles 90"]
)
def test_with_nothing_to_vary_it_draws_twelve_that_differ(board):
    noise = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
    Image.fromarray(noise).save("a.png")
    printed = commands(*board.split(), output="b.png")
    assert len(set(printed)) == 12 and sorted(printed[0].split()[2:]) == sorted(board.split())
    assert cli(*shlex.split(printed[-1])[1:]).exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--vary thme", "did you mean 'theme'"),
        ("--vary title", "vary title: there are no usual values"),
        ("--vary shape=arc,blob", "vary shape: unknown shape 'blob'"),
        ("--vary hole=2,5", "part the values by |"),
        ("--vary seed=6..1", "a range runs upward"),
        ("--vary seed=1,,2", "an empty value"),
        ("--vary seed --vary seed=9", "varied twice"),
        ("--vary theme --vary seed", "figures, past the limit of 100"),
        ("--vary size=4,6 --step 1", "size 6: step needs the recursion"),
        ("--vary theme --step 9", "step: this board has the steps 0 to 4"),
        ("8 --step 9", "step: this board has the steps 0 to 3"),
        ("-o a.tex", "write it as png, not tex"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(arguments, message):
    result = cli("explore", "-o", "a.png", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
    assert not list(Path().iterdir())


def test_a_transparent_figure_stands_on_its_own_page():
    commands(4, "--transparent", "--vary", "theme=neon,mono")
    assert (pixels(Path("a.png").read_bytes()) == (7, 5, 15)).all(-1).mean() > 0.1


def test_a_long_value_keeps_the_part_that_differs():
    titles = [{"size": 8, "title": f"{'A very long title ' * 5}number {n}"} for n in (1, 2)]
    assert describe_differences(titles) == ["title … number 1", "title … number 2"]


def test_a_gallerys_contact_sheet_keeps_the_values_that_vary():
    keys = 'size = 4\ncolouring = "spread"\ncoordinates = true\nseed = [11, 22]\nshape = "bevelled"'
    Path("m.toml").write_text(f'[[item]]\n{keys}\nstyle = "numbers"\ntitle = "A long title"')
    build_gallery("m.toml", "out", contact_sheet="pdf", jobs=1)
    text = PdfReader("out/contact-sheet.pdf").pages[0].extract_text().replace(" ", "")
    assert "seed11" in text and "seed22" in text


def test_four_options_set_the_themes_keys():
    keys = {"gap": 0.2, "radius": 0, "weight": 0.3, "ink": "#aa0000", "shape": "arc"}
    expected = render(8, title="T", theme={"extends": "bauhaus"} | keys).to_bytes("svg")
    assert render(8, title="T", **keys).to_bytes("svg") == expected
    assert b'fill="#aa0000"' in sheet([render(2, ink="#aa0000")], title="T").to_bytes("svg")
    with pytest.raises(InputError, match=r"gap: expected a number from 0 to 0\.5"):
        render(8, gap=2)
    with pytest.warns(TilerenderWarning, match="the ink #ffffff hardly shows"):
        render(8, ink="white")
