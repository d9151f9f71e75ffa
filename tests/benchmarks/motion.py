"""Times animations and video, and prints a table of docs/performance.md.

Usage: python tests/benchmarks/motion.py
Needs a POSIX system and the extras `benchmark` and `video`. It fails if a figure is missed.
"""

import contextlib
import math
import sys
import tempfile
from pathlib import Path

import run

SQUARE = "--animate zoom --paper 1080x1080px"

# The most that each command may take: CPU seconds, and megabytes of memory and of file.
GOALS = {
    f"{SQUARE} -o a.mp4": (20, 400, math.inf),
    f"{SQUARE} --frame-ms 20000 -o a.mp4": (math.inf, 400, math.inf),
    f"{SQUARE} -o a.webm": (math.inf, 400, math.inf),
    "--animate zoom -o a.gif": (math.inf, math.inf, 3),
    "--animate zoom -o a.webp": (math.inf, math.inf, 3),
    "64 --animate tile -o a.gif": (2, math.inf, math.inf),
    "64 --animate tile --motion cuts -o a.gif": (2, math.inf, math.inf),
    "256 --sizes focus --animate split -o a.gif": (math.inf, math.inf, math.inf),
    "256 --sizes focus --animate split -o a.mp4": (math.inf, math.inf, math.inf),
}
MOST_GROWTH = 1.15  # Of the memory, at ten times the frames.


def main():
    run.PATIENCE, missed, memory = 600, [], []
    run.header("`tilerender render`", "CPU", "Memory", "File")
    for command, goals in GOALS.items():
        cost, name = run.measure(f"{run.OURS} render {command}"), command.split()[-1]
        run.row(f"`{command}`", f"{cost.cpu:.1f} s", f"{cost.megabytes:.0f} MB", run.size(name))
        figures = cost.cpu, cost.megabytes, Path(name).stat().st_size / 1e6
        memory.append(cost.megabytes)
        if any(figure > goal for figure, goal in zip(figures, goals, strict=True)):
            missed.append(command)
    if memory[1] > MOST_GROWTH * memory[0]:
        missed.append("level memory")
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
