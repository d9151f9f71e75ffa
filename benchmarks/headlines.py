"""Times whole processes beside other tools, and the largest outputs. It takes about four minutes.

Usage: python benchmarks/headlines.py [matplotlib] [large] [mosaic] [region] [gallery]
Needs a POSIX system and the `benchmark` extra.
"""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from timing import OURS, PYTHON, fair_start, print_header, print_row, time_command

RIVAL, QUADTREE = (
    f"{PYTHON} {shlex.quote(str(Path(__file__).absolute().with_name(name)))}"
    for name in ("rivals.py", "quadtree.py")
)


def time_best(command):
    """Returns the best of five runs, or of fewer once they have taken five seconds."""
    costs = []
    while len(costs) < 5 and sum(cost.wall for cost in costs) < 5:
        shutil.rmtree("out", ignore_errors=True)  # A gallery would skip what it finds there.
        costs.append(time_command(command))
    return min(costs)


def race(work, our_command, their_command):
    ours, theirs = time_best(our_command), time_best(their_command)
    print_row(work, ours, theirs, f"{theirs.wall / ours.wall:.1f} ({theirs.cpu / ours.cpu:.1f})")


def matplotlib():
    print_header("Work", "tilerender", "matplotlib", "Times as fast")
    for side, cell, suffix in ((8, 96, "png"), (1024, 8, "png"), (512, 8, "svg"), (512, 8, "pdf")):
        race(
            f"side {side}, {cell} px a cell, {suffix.upper()}",
            f"{OURS} render {side} --cell {cell} --margin 0 --colouring minimal -o a.{suffix}",
            f"{RIVAL} matplotlib {side} {cell} a.{suffix}",
        )


def large():
    print_header("`tilerender render ...`", "Cost", "File")
    for arguments in (
        "4096 --cell 8 -o a.png",
        "4 --theme ember --paper A0 --title Poster -o a.png",
        "2^40 --sizes focus -o a.png",
        "256 --cell 10mm --labels -o a.dxf",
        "64 --animate tile -o a.gif",
        "256 --sizes focus --animate split -o a.webp",
        "--animate zoom --paper 1080x1080px -o a.mp4",
    ):
        cost, file = time_best(f"{OURS} render {arguments}"), Path(arguments.split()[-1])
        print_row(f"`{arguments}`", cost, f"{file.stat().st_size / 1000:,.0f} kB")


def mosaic():
    # In a process of its own, since a child's peak memory counts that of its parent.
    subprocess.run(shlex.split(f"{QUADTREE} likeness"), check=True)
    subprocess.run(shlex.split(f"{QUADTREE} photograph a.jpg"), check=True)
    print_header("Mosaic", "tilerender", "A quadtree script", "Times as fast")
    race(
        "12 megapixels in 20,000 parts",
        f"{OURS} render --image a.jpg --tiles 20000 --paper 4000x3000px -o a.png",
        f"{QUADTREE} a.jpg 20000 a.png",
    )


def region():
    print_header("Region", "tilerender", "CaDiCaL", "Times as fast")
    ours = f"{RIVAL} tile_disc 357 mask.txt"  # The rival gets it less the cells that we trim.
    race("a disc of 100,000 cells", ours, f"{RIVAL} sat mask.txt")


def gallery():
    print_header("Gallery", "tilerender", "matplotlib", "Times as fast")
    Path("m.toml").write_text('[[item]]\nsize = 16\nhole = "all"')
    race("256 boards as SVG and PNG", f"{OURS} gallery m.toml -o out", f"{RIVAL} matplotlib_loop")


if __name__ == "__main__":
    sections = {each.__name__: each for each in (matplotlib, large, mosaic, region, gallery)}
    with fair_start():
        for name in sys.argv[1:] or sections:
            sections[name]()
