"""What editors and type checkers know of the options."""

import pydoc
import re
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from support import ROOT, run

from tilerender import InputError, Tiling, Triomino, read, render, sheet, solve
from tilerender.figure.options.keywords import FigureOptions, SheetOptions
from tilerender.figure.options.table import SHEET_OPTIONS, SPECS

PROGRAM = """
from pathlib import Path
import numpy as np
from PIL import Image
import tilerender as t
from tilerender.plugin import BoardFacts, Form, Layer, Layout, TileShape

def shape(form: Form) -> list[Layer]:
    return [Layer(form.edge())]

def hue(tile: t.Triomino, board: BoardFacts) -> str:
    return "red"

figure = t.render(8, hole=(2, 5), theme="mono", labels=True, cell="20mm", margin=[1, "2mm"])
t.render(t.solve(8, sizes="focus"), shape=shape, colouring=hue, highlight=[1, (2, 3)])
t.render("2^6", sizes=lambda tile: tile.col < 16, shape=TileShape(shape), theme={"gap": 0.2})
t.render(64, sizes=Layout(lambda tiles, board: tiles.scales), toward="top", title=None)
t.render(image=Image.new("L", (9, 9)), region=np.ones((6, 6), bool), logo=[Path("a.svg")])
t.sheet([figure.replace(size=16, animate="split")], title_at="top-left").save("a.png")
figure.tiling[0].split()[0].scale
t.render(8, titel="A")  # wrong
t.render(8, labels="yes")  # wrong
t.render(8, seed="one")  # wrong
t.render(8, shape="blob")  # wrong
t.render(8, sizes="focsu")  # wrong
t.render(8, colouring="sprad")  # wrong
t.render(8, title_at="middle")  # wrong
t.render(8.5)  # wrong
t.render(np.int64(8), seed=np.int64(1))
t.render(8, sizes=lambda tile: None)  # wrong
t.sheet([figure], labels=True)  # wrong
t.sheet([figure], style="fancy")  # wrong
figure.replace(tilte="A")  # wrong
figure.replace(animate="spin")  # wrong
figure.replace(theme=3)  # wrong
t.solve(8, order="last")  # wrong
"""


def literals(annotation):
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return {name for part in get_args(annotation) for name in literals(part)}


def test_the_keywords_are_those_of_the_table():
    assert set(FigureOptions.__annotations__) == {
        *SPECS,
        "size",
        "fills",
        "coloring",
        "recipe",
        "figures",
    }
    assert set(SheetOptions.__annotations__) == {*SHEET_OPTIONS, "recipe"}
    for name, spec in SPECS.items():
        annotation = FigureOptions.__annotations__[name]
        if choices := getattr(spec.choices, "built_in", spec.choices):
            assert literals(annotation) == set(choices) and str not in get_args(annotation), name
        assert (set(get_args(annotation)) == {bool, type(None)}) == (not spec.metavar), name


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_a_type_checker_finds_each_mistake_and_nothing_else(checker, program):
    Path("program.py").write_text(PROGRAM)
    if checker == "mypy":
        # With the project's own settings, it can use what `mypy` has cached.
        flags = ["--config-file", ROOT / "pyproject.toml", "--cache-dir", ROOT / ".mypy_cache"]
        env = {}
    else:
        program("node")
        flags, env = ["--pythonpath", sys.executable], {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    done = run(sys.executable, "-m", checker, *flags, "program.py", env=env)
    found = {int(line) for line in re.findall(r"program.py:(\d+):.* error: ", done.stdout)}
    wrong = {n for n, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert found == wrong, done.stdout + done.stderr


@pytest.mark.parametrize(("function", "names"), [(render, SPECS), (sheet, SHEET_OPTIONS)])
def test_help_lists_the_options(function, names):
    text = pydoc.render_doc(function)
    assert {name for name in SPECS if f" {name}: {SPECS[name].help}" in text} == set(names)


@pytest.mark.parametrize("notch", ["nw", "ne", "sw", "se"])
@pytest.mark.parametrize("scale", [2, 6])
def test_a_tile_splits_into_four_that_cover_it(notch, scale):
    tile = Triomino(3, 5, notch, scale=scale)
    parts = tile.split()
    assert [part.scale for part in parts] == [scale // 2] * 4
    assert sorted(cell for part in parts for cell in part.cells) == sorted(tile.cells)


def test_a_tile_of_odd_scale_does_not_split():
    with pytest.raises(InputError, match="scale 1 cannot be split"):
        Triomino(0, 0, "ne").split()


def test_a_tiling_is_made_by_read_and_not_from_a_list():
    tiles = list(solve(4))
    with pytest.raises(InputError, match=r"tilerender\.read\(\[\.\.\.\]\)"):
        Tiling(tiles)
    assert read(tiles) == solve(4)
