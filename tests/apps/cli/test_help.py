"""The help, and the replies to common slips."""

import re
import shlex
from pathlib import Path

import pytest
from PIL import Image
from support import cli

from tilerender.apps.cli.main import main
from tilerender.figure.options.table import SPECS

FLAGS = {"--" + name.replace("_", "-") for name in SPECS}


def list_explained(text):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)


def test_help_opens_with_examples_and_a_dozen_options_and_names_the_rest():
    text = cli("render", "--help").stdout
    assert text.index("Examples:") < text.index("Common options") and text.count("\n") < 66
    assert len(list_explained(text)) == 12 and set(re.findall(r"--[\w-]+", text)) >= FLAGS
    assert cli("render", "8", "-h").stdout == cli("render", "--help", "8").stdout == text


def test_the_topics_explain_every_option_once():
    topics = re.findall(r"^  ([a-z]+) +--", cli("render", "--help").stdout, re.M)
    explained = [x for topic in topics for x in list_explained(cli("render", "-h", topic).stdout)]
    assert sorted(explained) == sorted(
        {*FLAGS, "--output", "--format", "--recipe", "--data", "--jobs", "--scheduler"}
    )
    assert list_explained(cli("render", "--help", "all").stdout) == explained
    assert cli("render", "--help", "dpi").stdout == cli("render", "--help", "page").stdout
    assert "page" in cli("render", "--help", "pages").stderr


@pytest.mark.parametrize("name", [*main.commands, ""])
def test_examples_in_the_help_use_options_that_exist(name):
    text = cli(*name.split(), "--help").stdout
    examples = re.findall(r"^ +tilerender (\w+)(.*)", text, re.M)
    assert examples or name == "studio"
    for command, rest in examples:
        known = {flag for each in main.commands[command].params for flag in each.opts}
        assert {word for word in shlex.split(rest) if re.match("--?[a-z]", word)} <= known


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("8", "render 8"),
        ("8 --hole 2 5 a.png", "render 8 --hole 2,5 -o a.png"),
        ("--word Hi -o a.png", "render --word Hi -o a.png"),
        ("rendr 8", "render 8"),
        ("draw 8", "render 8"),
        ("render 8 a.png", "render 8 -o a.png"),
        ("render 8 a.png a.svg", "render 8 -o a.png -o a.svg"),
        ("render 8 --hole 2 5", "render 8 --hole 2,5"),
        ("render --hole 2, 5 8", "render --hole 2,5 8"),
        ("count 4 --hole 1 1", "count 4 --hole 1,1"),
        ("render 6 9", "render 6x9"),
        ("render 6 x 9", "render 6x9"),
        ("render 8 --title One cell short", "render 8 --title 'One cell short'"),
        (
            "render 8 --palette red blue gold -o a.png",
            "render 8 --palette 'red blue gold' -o a.png",
        ),
        ("render --size 8", "render 8"),
        ("render 8 --out a.png", "render 8 -o a.png"),
        ("render 8 --colors red,blue,gold", "render 8 --palette red,blue,gold"),
        (
            "render 8 --palette red --palette tan --palette teal",
            "render 8 --palette 'red tan teal'",
        ),
        ("render --image me.jpg --zoom 2", "render --image me.jpg --crop 2"),
        ("render --zoom -o a.png", "render --animate zoom -o a.png"),
        ("render --image my old cat.jpg a.png", "render --image 'my old cat.jpg' -o a.png"),
        ("render 8 -o my board.svg", "render 8 -o 'my board.svg'"),
        ("render me.jpg", "render --image me.jpg -o me-tiles.png"),
        ("me.jpg a.png", "render --image me.jpg -o a.png"),
        ("render grid.txt -o a.png", "render --input grid.txt -o a.png"),
        (
            "render 8 me.jpg",
            "render 8 -o me.jpg   or: tilerender render 8 --image me.jpg -o me-tiles.png",
        ),
    ],
)
def test_a_slip_gets_the_command_that_was_meant(typed, meant):
    Image.effect_noise((8, 8), 50).resize((64, 64)).save("me.jpg")
    Path("grid.txt").write_text("0 1\n1 1\n")
    done = cli(*typed.split())
    assert done.exit_code == 2 and done.stderr.endswith(f". Try: tilerender {meant}\n")
    assert done.stderr.count("\n") == 1 and not Path("a.png").exists()
    assert "Did you mean" not in done.stderr
    if "image" not in meant:
        assert cli(*shlex.split(meant)).exit_code == 0


@pytest.mark.parametrize("typed", ["render 8 --theme nope", "render 8 --hole 9,9", "frobnicate"])
def test_other_mistakes_get_no_guess(typed):
    done = cli(*typed.split())
    assert done.exit_code == 2 and "Try:" not in done.stderr


def test_picture_options_without_a_file_print_text_and_the_command():
    done = cli("render", "8", "--theme", "ember", "--paper", "A4", "--title", "A b")
    assert (
        done.exit_code == 0
        and done.stdout
        == cli("render", "8", "--title", "A b", "--theme", "ember", "--style", "letters").stdout
    )
    assert done.stderr == (
        "note: --style letters cannot show --theme, --paper. For a picture: "
        "tilerender render 8 --theme ember --paper A4 --title 'A b' -o tiles.pdf\n"
    )
    for quiet in "--hole 2,5 --steps", "--labels --style box", "--theme ember -o - -o a.svg":
        assert cli("render", "8", *quiet.split()).stderr == ""
