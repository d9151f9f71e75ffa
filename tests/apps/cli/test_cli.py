import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from support import ROOT, cli, install_plugin, run

import tilerender
from tilerender.apps.cli import console
from tilerender.apps.cli.main import main
from tilerender.base.running import track


def listing():
    return sorted(path.name for path in Path().iterdir())


def test_several_outputs_equal_the_librarys():
    result = cli("render", "2^4", "--hole", "9,4", "-o", "a.svg", "-o", "a.PNG", "-o", "a.pdf")
    assert (result.exit_code, result.output) == (0, "")
    figure = tilerender.render(tilerender.solve(16, hole=(9, 4)))
    for name in ("a.svg", "a.PNG", "a.pdf"):
        assert Path(name).read_bytes() == figure.to_bytes(name[2:])
    assert cli("render", 16, "--hole", "9,4", "--format", "png").stdout_bytes == figure.to_bytes(
        "png"
    )


def test_american_spellings():
    british = cli("render", 8, "--colouring", "level", "--order", "centre-last", "--format", "json")
    american = cli("render", 8, "--coloring", "level", "--order", "center-last", "--format", "json")
    assert json.loads(british.stdout) == json.loads(american.stdout)
    assert (
        tilerender.render(8, coloring="level", order="center-last").to_bytes("json")
        == british.stdout_bytes
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eight", "is not a size"),
        ("0", "is not a size"),
        ("2^63", "limit of 2^62"),
        ("9^999", "limit of 2^62"),
        ("3000x3000", "4,200,000 cells"),
        ("", "give a size"),
        ("8 --hole 8,0", "rows run from 0 to 7"),
        ("8 --hole 3", "give ROW,COL"),
        ("8 --theme bauhuas", "did you mean 'bauhaus'"),
        ("8 --theme lost.toml", "cannot read the theme file"),
        ("8 --palette red,gren,blue", "'gren' is not a colour"),
        ("8 --tilte x", "--title"),
        ("8 --cell nan", "expected a number"),
        ("8 --paper A9", "unknown paper"),
        ("8 --paper 50x70", "with a unit"),
        ("8 --paper A4 --bleed 3", "give a unit"),
        ("8 --paper A4 --margin 20cm -o a.png", "no room"),
        ("8 --paper A4 --cell 900 -o a.png", "do not fit"),
        ("8 --window 4,4,5x5", "reaches outside"),
        ("8 --step 4", "steps 0 to 3"),
        ("6 --steps", "needs the recursion"),
        ("8 --highlight 0,0", "is the hole"),
        ("8 --highlight 2,5,9", "by spaces"),
        ("8 --font lost.ttf", "cannot read the font"),
        (f"8 --font {__file__}", "is not a font"),
        (f"--image {ROOT / 'gallery' / 'leaf.svg'}", "is an SVG, which has no pixels"),
        ("8 --engine kairo -o a.pdf", "did you mean 'cairo'"),
        ("8 -o a.svg -o a.pgn", "did you mean 'png'"),
        ("8 -o a.svg -o lost/a.png", "does not exist"),
        ("8 --format pdf -o a.png", "contradicts"),
        ("8 -o board", "give a suffix"),
        ("2^30 -o a.png", "--window"),
        ("64 --cell 9000 -o a.svg -o a.png", "--cell"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, message):
    result = cli("render", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr
    assert result.stderr.count("\n") == 1 and not list(Path().iterdir())


def test_on_windows_a_star_stays_a_star(monkeypatch, capsys):
    Path("some.file").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["tilerender", "render", "2", "--title", "*"])
    main(standalone_mode=False)
    assert capsys.readouterr().out == tilerender.render(2, title="*").text()


def test_python_callers_get_one_family():
    for call in (
        lambda: tilerender.render(8, titel="x"),
        lambda: tilerender.solve(8.5),
        lambda: tilerender.colour(8),
        lambda: tilerender.render(size=8).save(sys.stdout.fileno(), format="svg"),
        lambda: tilerender.render(8).to_bytes(5),
        lambda: tilerender.build_gallery({}, "out"),
        lambda: tilerender.solve(8, hole=(1, 2, 3)),
        lambda: tilerender.solve("3x3"),
        lambda: tilerender.render(8).save("lost/a.svg"),
        lambda: tilerender.render(tilerender.solve(8), hole=(1, 1)),
    ):
        with pytest.raises(tilerender.TilerenderError):
            call()


def test_a_plugin_is_found_and_its_failure_harms_no_file(tmp_path):
    source = """
def write(scene, stream):
    stream.write(b"%d tiles" % len(scene.pages[0].boards[0].tiles()[0]))
    if scene.title:
        raise RuntimeError(scene.title)
"""
    env = install_plugin(tmp_path, "count", source)
    assert run("tilerender", "render", 8, "-o", "a.count", env=env).returncode == 0
    assert run("tilerender", "render", 4, "--title", "Oh", "-o", "a.count", env=env).returncode
    assert Path("a.count").read_text() == "21 tiles"
    assert listing() == ["a.count", "site"]


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_a_bar_only_on_a_terminal(terminal, monkeypatch, capsys):
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with console.progress_bar("Working"):
        for _ in track(range(2), 2):
            time.sleep(0.15)
    assert ("Working" in capsys.readouterr().err) == terminal


def test_version_and_completion():
    assert tilerender.__version__ in cli("--version").stdout
    env = {
        "_TILERENDER_COMPLETE": "bash_complete",
        "COMP_WORDS": "tilerender render --theme mo",
        "COMP_CWORD": "3",
    }
    assert run("tilerender", env=env).stdout.split() == [
        "plain,mondrian",
        "plain,mono",
        "plain,mosaic",
    ]
