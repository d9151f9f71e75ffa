"""Files that users stored with a release still open. The samples must never be edited."""

import shutil
from pathlib import Path

from support import ROOT, listed

from tilerender import Triomino, build_gallery, read, render

VERSION_1 = ROOT / "tests" / "stored" / "1"


def test_tiling():
    tiling = read(VERSION_1 / "tiling.json")
    assert (tiling.rows, tiling.cols, tiling.holes) == (2, 5, ((1, 4),))
    assert list(tiling) == [Triomino(0, 3, "se"), Triomino(0, 0, "ne"), Triomino(0, 1, "sw")]


def test_theme():
    figure = render(4, theme=VERSION_1 / "theme.toml")
    assert set(listed(figure)[1]) == {"#102a43", "#f0b429", "#d64545"}
    assert figure.image().getpixel((0, 0)) == (0xFA, 0xF0, 0xE6)


def test_manifest_and_gallery_state():
    shutil.copytree(VERSION_1 / "gallery", "out")
    result = build_gallery(VERSION_1 / "manifest.toml", "out", prune=True)
    assert result.pruned == ["old.txt"] and not result.failed
    assert Path("out/small-r0c1.txt").read_text() == "A . \nA A \n"
    assert len(result.made) == 2 * 4 + 2 + 1


def test_tiling_of_many_sizes():
    tiling = read(VERSION_1.with_name("2") / "tiling.json")
    assert (tiling.rows, tiling.cols, tiling.holes) == (4, 4, ((1, 2),))
    assert list(tiling) == [Triomino(0, 0, "ne", scale=2), Triomino(0, 2, "sw")]


def test_tiling_of_a_region():
    tiling = read(VERSION_1.with_name("2") / "region.json")
    assert tiling.region.tolist() == [[False, True, True], [True, True, True]]
    assert (tiling.holes, tiling.trimmed) == (((0, 2),), ((1, 2),))
    assert list(tiling) == [Triomino(0, 0, "nw")]
