"""Times a repeat beside a shuffle of the same board. It should cost at most twice as much.

Usage: python tests/benchmarks/repeats.py
Needs a POSIX system.
"""

import os
import tempfile

from run import OURS, once

CASES = (
    "24 -o a.png",
    "9x300 -o a.png",
    "96 -o a.svg",
    "126 --theme confetti -o a.png",
    "384 -o a.png",
    "384 --theme ember -o a.png",
    "384 --colouring spread -o a.png",
    "1536 -o a.png",
    "1536 --colouring spread -o a.json",
)
RUNS = 3


def measure(case):
    """Both get one theme and one size in pixels. Each figure is the least of a few runs."""
    cell = max(2, min(16, 3072 // int(case.split()[0].split("x")[-1])))
    command = f"{OURS} render --theme bauhaus --cell {cell} --margin 0 {case}"
    runs = [[once(f"{command} {way}") for way in ("--shuffle", "--repeat")] for _ in range(RUNS)]
    return [min(costs, key=lambda cost: cost.cpu) for costs in zip(*runs, strict=True)]


if __name__ == "__main__":
    print("| `render` | `--shuffle` | `--repeat` | CPU time | Memory |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for case in CASES:
            shuffle, repeat = costs = measure(case)
            each = " | ".join(f"{cost.cpu:.2f} s, {cost.megabytes:.0f} MB" for cost in costs)
            times, memory = repeat.cpu / shuffle.cpu, repeat.megabytes / shuffle.megabytes
            print(f"| `{case}` | {each} | {times:.2f} × | {memory:.2f} × |", flush=True)
