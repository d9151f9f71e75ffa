"""What a format cannot hold is refused before any tile is laid."""

import pytest
from PIL import Image
from support import cli

from tilerender.figure.kinds.rectangle import Rectangle
from tilerender.readers.pictures import opening


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--image a.jpg --tiles 500000 -o a.dxf", "limit for cutting is 50,000 pieces"),
        ("--image a.jpg --tiles 500000 --cut -o a.svg", "limit for cutting"),
        ("--image a.jpg --tiles 9000 --paper A4 --fill-page -o a.tex", "past the limit of 5,461"),
        ("1024 --image a.jpg --sizes one -o a.eps", "past the limit of 512 x 512"),
        ("2048 --image a.jpg --sizes one -o a.png", "a mosaic has at most 500,000 tiles"),
        ("--region disc:2000 -o a.png -o a.tex", "past the limit of 128 x 128"),
        ("--region disc:2000 --trim -o a.dxf", "limit for cutting"),
        ("--region disc:2000 -o a.html", "past the limit of 1024 x 1024"),
        ("999 --labels -o a.png", "more than 100,000 labels"),
        ("999 --shade rows -o a.png", "shade: the limit"),
        ("999 --animate tile -o a.gif", "frames are past the limit"),
        ("1998 --animate split -o a.gif", "animate 'split': the limit"),
        ("999 --cell 1000 -o a.jpg", "pixels are past the limit for jpg"),
        ("999 --paper A0 --dpi 9000 -o a.png", "pixels are past the limit for png"),
        ("2^20 --sizes scatter --tiles 400000 -o a.eps", "400,000 tiles are past the limit"),
        ("999 --logo a.png -o a.tex", "cannot hold a logo of pixels"),
        ("999 -o lost/a.png", "does not exist"),
        ("999 -o a.jpx", "unknown format"),
    ],
)
def test_a_limit_is_checked_before_the_work(arguments, message, monkeypatch):
    for name in ("a.jpg", "a.png"):
        Image.new("RGB", (40, 30), "teal").save(name)
    monkeypatch.setattr(Rectangle, "solve", lambda _: pytest.fail("the board was solved"))
    monkeypatch.setattr(opening.LazyPicture, "decoded", property(lambda _: pytest.fail("decoded")))
    result = cli("render", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "--region disc:200 --window 90,90,20x20 -o a.tex",
        "256 --sizes scatter --tiles 9000 --window 0,0,32x32 -o a.tex",
        "32 --sizes scatter --tiles 300 --cell 0.5 -o a.tex",
        "450 --placed 3 -o a.dxf",
    ],
)
def test_only_what_is_drawn_counts_toward_a_limit(arguments):
    assert cli("render", *arguments.split()).exit_code == 0


@pytest.mark.parametrize("command", ["themes", "palette red,blue"])
@pytest.mark.parametrize("suffix", ["dxf", "html", "json", "txt"])
def test_sheets_of_samples_are_only_pictures(command, suffix):
    result = cli(*command.split(), "-o", f"a.{suffix}")
    assert result.exit_code == 2 and f"is a picture; write it as png, not {suffix}" in result.stderr


@pytest.mark.parametrize("theme", ["cathedral", "mondrian"])
def test_a_theme_of_accents_keeps_the_higher_limit_of_repeating_boards(theme):
    done = cli("render", 2**12, "--theme", theme, "-o", "a.svg")
    assert done.exit_code == 0, done.stderr
