"""Times whole processes side by side, and prints the tables of docs/performance.md.

Usage: python tests/benchmarks/run.py [rivals] [large] [sizes] [mosaics] [regions]
       [growth] [boards] [gallery] [resvg] [studio]
Needs a POSIX system and the `benchmark` extra.
"""

import compileall
import math
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

from region_rivals import MEMORY, OUT_OF_MEMORY

import tilerender

OURS = f"{shlex.quote(sys.executable)} -m tilerender"
RIVAL = shlex.join([sys.executable, str(Path(__file__).absolute().with_name("rivals.py"))])
QUADTREE = RIVAL.replace("rivals.py", "quadtree.py")
PYTHON = f"{shlex.quote(sys.executable)} -c"
PATIENCE = 60


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        if self.megabytes == math.inf:
            return f"over {MEMORY >> 30} GB"
        if self.wall >= PATIENCE:
            return f"over {PATIENCE} s"
        return f"{self.wall:.2f} s ({self.cpu:.2f}), {self.megabytes:.0f} MB"


def once(command):
    start = time.perf_counter()
    process = subprocess.Popen(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    timer = threading.Timer(PATIENCE, process.kill)
    timer.start()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    timer.cancel()
    process.returncode = status
    if os.waitstatus_to_exitcode(status) == OUT_OF_MEMORY:
        return Cost(math.inf, math.inf, math.inf)
    if status and wall < PATIENCE:
        sys.exit(f"failed: {command}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak)


def measure(command, fresh=None):
    """The best of nine runs, or of fewer once they have taken twelve seconds."""
    costs = []
    while len(costs) < 9 and sum(cost.wall for cost in costs) < 12:
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        costs.append(once(command))
    return min(costs)


def in_turn(first, second):
    """Like `measure`, but alternating, so that a slow spell of the machine falls on both."""
    rounds = [[min(runs(command)) for command in (first, second)] for _ in range(3)]
    return map(min, zip(*rounds, strict=True))


def runs(command):
    """One run, or as many as fit in three seconds."""
    start = time.perf_counter()
    while time.perf_counter() - start < 3:
        yield once(command)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def size(name):
    return f"{Path(name).stat().st_size / 1000:,.0f} kB"


def ratio(theirs, ours):
    return f"{theirs.wall / ours.wall:.1f} ({theirs.cpu / ours.cpu:.1f})"


def rivals():
    header("Work", "tilerender", "matplotlib", "Times faster", "Our file", "Its file")
    for side, cell, suffix in ((8, 96, "png"), (1024, 8, "png"), (512, 8, "svg"), (512, 8, "pdf")):
        options = f"--cell {cell} --margin 0 --colouring minimal"
        ours, theirs = in_turn(
            f"{OURS} render {side} {options} -o {side}.{suffix}",
            f"{RIVAL} matplotlib {side} {cell} theirs.{suffix}",
        )
        work = f"side {side}, {cell} px a cell, {suffix.upper()}"
        row(
            work,
            ours,
            theirs,
            ratio(theirs, ours),
            size(f"{side}.{suffix}"),
            size(f"theirs.{suffix}"),
        )

    header("Other work", "Cost")
    plain = f"{OURS} render 1024 -o a.png"
    minimal, default = in_turn(f"{plain} --colouring minimal", plain)
    row("side 1024 as PNG with `--colouring minimal` and no other option", minimal)
    row("the same with no option", f"{default}; {ratio(default, minimal)} times as long")
    unpack = "from PIL import Image; open('pixels', 'wb').write(Image.open('1024.png').tobytes())"
    subprocess.run([sys.executable, "-c", unpack], check=True)
    row("the floor for the PNG of side 1024", measure(f"{RIVAL} floor pixels 1"))
    row("starting Python with NumPy", measure(f"{PYTHON} 'import numpy'"))
    row("`tilerender --help`", measure(f"{OURS} --help"))
    for side, cell in ((8, 96), (16, 64)):  # It fails past 256 tiles.
        row(
            f"pretty-poly, side {side}, {cell} px a cell",
            measure(f"{RIVAL} pretty_poly {side} {cell}"),
        )
    ours, plain = (measure(f"{RIVAL} {name} 4096") for name in ("solve_and_colour", "recursion"))
    row("solve and colour side 4096: plain recursion", plain)
    row("the same in tilerender", f"{ours}; {ratio(plain, ours)} times faster")
    plain, ours = (
        min(
            float(subprocess.check_output(shlex.split(f"{RIVAL} timed {name} 4096")))
            for _ in range(3)
        )
        for name in ("recursion", "solve_and_colour")
    )
    row(
        "those two without start-up",
        f"{plain:.2f} s and {ours:.3f} s; {plain / ours:.0f} times faster",
    )


def large():
    header("`tilerender render ...`", "Cost", "File")
    for arguments in (
        "1024 -o a.svg",
        "1024 -o a.pdf",
        "16 -o a.html",
        "2^30 -o a.html",
        "4 --theme ember --paper A4 -o a.png",
        "4 --theme ember --paper A0 --highlight 1 -o a.png",
        "64 --animate tile -o a.gif",
        "64 --animate tile --theme ceramic -o a.gif",
        "4096 --cell 8 -o a.png",
        "16384 --cell 0.125 -o a.png",
        "2^62 --window 2^61-512,2^61-512,1024x1024 --cell 8 -o a.png",
        *(
            f"1024 --cell 8 --colouring {scheme} -o a.{suffix}"
            for scheme in ("spread", "glow")
            for suffix in ("png", "svg", "pdf")
        ),
    ):
        row(f"`{arguments}`", measure(f"{OURS} render {arguments}"), size(arguments.split()[-1]))
    listing = subprocess.check_output(shlex.split(f"{OURS} themes"), text=True)
    posters = {
        (theme, side): once(
            f"{OURS} render {side} --theme {theme} --paper A0 --title Poster -o a.png"
        )
        for theme in (line.split()[0] for line in listing.splitlines())
        for side in (2, 16, 64)
    }
    for what, field in (("slowest", 0), ("largest", 2)):
        theme, side = max(posters, key=lambda key: posters[key][field])
        row(
            f"A0 PNG with a title, the {what} of all themes: {theme}, side {side}",
            posters[theme, side],
            "",
        )


def sizes():
    header("`tilerender render ...`", "Cost", "File")
    for arguments in (
        *(f"{side} --sizes focus -o a.png" for side in (256, "2^40")),
        "2^40 --sizes focus -o a.svg",
        "256 --sizes focus --animate split -o a.gif",
        *(f"2^20 --sizes scatter --tiles {count} -o a.png" for count in (2000, 20_000, 200_000)),
    ):
        row(f"`{arguments}`", measure(f"{OURS} render {arguments}"), size(arguments.split()[-1]))


def mosaics():
    # In a process of its own, since a child's peak memory counts that of its parent.
    subprocess.run([*shlex.split(QUADTREE), "likeness"], check=True)
    subprocess.run([*shlex.split(QUADTREE), "photograph", "a.jpg"], check=True)
    header("A 12-megapixel JPEG to a PNG of 4000 x 3000", "Cost")
    theirs = measure(f"{QUADTREE} a.jpg 20000 a.png")
    row("the quadtree, 20,000 squares", theirs)
    few, many = (
        measure(f"{OURS} render --image a.jpg --tiles {n} --paper 4000x3000px -o a.png")
        for n in (20_000, 200_000)
    )
    row("20,000 tiles", f"{few}; {ratio(theirs, few)} times faster")
    row("200,000 tiles", f"{many}; {ratio(many, few)} times as long")


def regions():
    # polyomino's solver is built for NumPy 1, so it gets an environment of its own.
    subprocess.run([sys.executable, "-m", "venv", "old"], check=True)
    subprocess.run(["old/bin/pip", "install", "-qq", "numpy<2", "polyomino"], check=True)
    script = RIVAL.replace("rivals.py", "region_rivals.py")
    header("Tiling a disc", "tilerender, shuffled too", "CaDiCaL", "polyomino")
    for diameter in (101, 357):  # Less what we trim, so that all three can tile it exactly.
        code = f't = __import__("tilerender").solve(region="disc:{diameter}", trim=True)'
        ours = measure(f"{PYTHON} '{code}'")
        save = 'print(*("".join(".#"[n > 0] for n in row) for row in t.grid().tolist()), sep="\\n")'
        mask = subprocess.check_output([sys.executable, "-c", f"{code}; {save}"], text=True)
        Path("mask.txt").write_text(mask)
        theirs = (
            f"{script} sat",
            script.replace(shlex.quote(sys.executable), "old/bin/python") + " polyomino",
        )
        row(f"{mask.count('#'):,} cells", ours, *(measure(f"{each} mask.txt") for each in theirs))

    header("Work", "Cost")
    plain, disc = (
        measure(f"{OURS} render {board} -o a.png")
        for board in ("993x999", "--region disc:1129 --trim")
    )
    row("`render 993x999 -o a.png`", plain)
    row("a disc of a million cells, likewise", f"{disc}; {ratio(disc, plain)} times as long")
    mask = "numpy.random.RandomState(0).rand(1000, 1000) > 0.005"
    code = f"import numpy, tilerender; tilerender.solve(region={mask}, trim=True)"
    row("a million cells with 0.5% holes, tiled and shuffled", measure(f"{PYTHON} '{code}'"))
    for side in (15, 18):
        row(f"`count {side}`", measure(f"{OURS} count {side}"))


def growth():
    sides = dict.fromkeys(("png", "svg", "pdf", "txt", "json"), 512)
    sides |= {"gif": 256, "webp": 256, "apng": 256, "eps": 32, "tex": 32}
    header("Time for 16 times the tiles", *(f"{suffix} {side}" for suffix, side in sides.items()))
    for scheme in ("minimal", "spread", "level", "orientation", "shell", "glow", "supertile"):
        command = f"{OURS} render {{}} --cell 4 --colouring {scheme} -o a.{{}}"
        pairs = (
            [once(command.format(k * side, suffix)).wall for k in (1, 4)]
            for suffix, side in sides.items()
        )
        row(scheme, *(f"{big / small:.1f}" for small, big in pairs))


def boards():
    header("Work", "Cost")
    for board in ("1000x1000", "1001x1001"):
        code = f'import tilerender as t; t.colour(t.solve("{board}"))'
        row(f"solve and colour {board}", measure(f"{PYTHON} '{code}'"))
    for side in (256, 1024):
        once(f"{OURS} render {side} --style numbers -o a.txt -o a.json")
        for name in ("a.txt", "a.json"):
            row(f"check side {side}, {name[2:]}", measure(f"{OURS} check {name}"))


def gallery():
    header("Work", "Cost")
    Path("m.toml").write_text('[[item]]\nsize = 16\nhole = "all"')
    command = f"{OURS} gallery m.toml -o out"
    ours, theirs = measure(command, fresh="out"), measure(f"{RIVAL} matplotlib_loop")
    row("256 boards of side 16 as SVG and PNG: a matplotlib loop", theirs)
    row(
        "the same as a gallery, with thumbnails and page",
        f"{ours}; {ratio(theirs, ours)} times faster",
    )
    row("its rerun", measure(command))
    for count in (500, 5000):
        Path("m.toml").write_text(
            f'[[item]]\nsize = 16\nhole = "random"\nseed = {list(range(count))}'
        )
        row(f"a gallery of {count:,}", measure(command, fresh="out"))


def resvg():
    subprocess.run(shlex.split(RIVAL.replace("rivals.py", "beside_resvg.py")), check=True)


def studio():
    subprocess.run(shlex.split(RIVAL.replace("rivals.py", "studio.py")), check=True)


if __name__ == "__main__":
    sections = {
        section.__name__: section
        for section in (
            rivals,
            large,
            sizes,
            mosaics,
            regions,
            growth,
            boards,
            gallery,
            resvg,
            studio,
        )
    }
    # The same start for everyone: compiled modules, and no BLAS threads to spin up.
    compileall.compile_dir(Path(tilerender.__file__).parent, quiet=1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or sections:
            sections[name]()
