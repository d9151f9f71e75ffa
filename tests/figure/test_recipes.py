"""One reader of recipes serves the command line, Python, manifests and documents."""

import sys
from pathlib import Path

import markdown
import pytest
from support import cli, page_of, run

from tilerender import InputError, LimitError, OutputError, build_gallery, render

PANELS = """letters = true
theme = "textbook"
figures = [{size = 4, mark = ["outline ne", "note hole: gone"]}, {size = 8}]
"""


@pytest.fixture
def brand():
    Path("brand").mkdir()
    Path("brand/colours.txt").write_text("#0b3954\n#087e8b\n#ff5a5f\n#f4b942\n")
    Path("brand/brand.toml").write_text('palette = "colours.txt"\ngap = 0.2\ntitle = "Brand"\n')
    return "brand/brand.toml"


def test_paths_lead_from_the_recipe_and_later_options_win(brand):
    Path("later.toml").write_text('title = "Later"\ngap = 0.3\n')
    cli("render", 8, "--recipe", brand, "--recipe", "later.toml", "--gap", 0.1, "-o", "a.svg")
    meant = render(8, palette="brand/colours.txt", title="Later", gap=0.1).to_bytes("svg")
    assert Path("a.svg").read_bytes() == meant
    assert render(8, recipe=[brand, "later.toml"], gap=0.1).to_bytes("svg") == meant


def test_every_front_end_makes_the_same_panels():
    Path("panels.toml").write_text(PANELS)
    assert len(page_of(figure := render(recipe="panels.toml")).boards) == 2
    cli("render", "--recipe", "panels.toml", "-o", "a.svg")
    Path("m.toml").write_text('[[item]]\nname = "a"\nrecipe = "panels.toml"\nformats = "svg"')
    build_gallery("m.toml", "site", jobs=1)
    assert Path("a.svg").read_bytes() == Path("site/a.svg").read_bytes() == figure.to_bytes("svg")
    html = markdown.markdown('```tiling\nrecipe = "panels.toml"\n```', extensions=["tilerender"])
    assert "(b) 8 by 8 board" in html


def test_a_gallery_redraws_when_its_recipe_changes(brand):
    Path("m.toml").write_text(f'[[item]]\nname = "a"\nsize = 4\nrecipe = "{brand}"')
    build_gallery("m.toml", "site", jobs=1)
    assert not build_gallery("m.toml", "site", jobs=1).made
    Path("brand/colours.txt").write_text("red\ngreen\nblue\ngold\n")
    assert "a.svg" in build_gallery("m.toml", "site", jobs=1).made


@pytest.mark.parametrize(
    ("text", "error", "said"),
    [
        ('titel = "A"', InputError, "the recipe 'r.toml': unknown option 'titel'; did you mean"),
        ("size = ", InputError, "not valid TOML"),
        ('recipe = "r.toml"', LimitError, "does a recipe name itself"),
        ("figures = [8]", InputError, "a list of tables"),
    ],
)
def test_a_bad_recipe_is_explained(text, error, said):
    Path("r.toml").write_text(text)
    with pytest.raises(error, match=said):
        render(8, recipe="r.toml")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/stdin")
def test_a_recipe_may_come_through_a_pipe():
    words = "render", 4, "--recipe", "/dev/stdin"
    done = run(sys.executable, "-m", "tilerender", *words, input='hole = "3,2"')
    assert done.stdout == cli("render", 4, "--hole", "3,2").stdout


def test_no_output_replaces_its_recipe(brand):
    with pytest.raises(OutputError, match="both an input and an output"):
        render(8, recipe=brand).save(brand, format="svg")
