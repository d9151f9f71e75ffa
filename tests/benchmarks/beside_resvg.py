"""Times our PNG beside resvg, which draws our own SVG of the same figure at the same size.

Usage: python tests/benchmarks/beside_resvg.py
Needs the `benchmark` extra.
"""

import io
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import resvg_py
from PIL import Image
from skimage import data

import tilerender

ROUNDS = 3
RESOLUTIONS = 45, 200


class Race(NamedTuple):
    """The CPU seconds and the file's bytes, for us and for resvg."""

    our_time: float
    its_time: float
    our_size: int
    its_size: int


def list_figures() -> dict[str, dict[str, Any]]:
    return {
        "the default": {},
        "`fade` in ember": {"sizes": "fade", "theme": "ember"},
        "neon": {"theme": "neon"},
        "`scatter` in plotter": {"sizes": "scatter", "theme": "plotter"},
        "`scatter` in cathedral": {"sizes": "scatter", "theme": "cathedral"},
        "a mosaic": {"image": Image.fromarray(data.astronaut())},
    }


def clear_caches() -> None:
    """Makes the renderers forget their masks and palettes, since resvg too starts afresh."""
    for name, module in list(sys.modules.items()):
        if name.startswith("tilerender.renderers"):
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()


def time_drawing(draw: Callable[[], bytes]) -> tuple[float, bytes]:
    """Returns the CPU seconds of all threads, and the file."""
    start = time.process_time()
    png = draw()
    return time.process_time() - start, png


def race(options: dict[str, Any]) -> Race:
    """Takes the best of several runs. They alternate, so that a slow spell falls on both."""
    svg = tilerender.render(**options).to_bytes("svg").decode()
    our_times, its_times = [], []
    for _ in range(ROUNDS):
        figure = tilerender.render(**options)
        clear_caches()
        seconds, ours = time_drawing(partial(figure.to_bytes, "png"))
        our_times.append(seconds)
        width, height = Image.open(io.BytesIO(ours)).size
        # The SVG holds no text, so resvg is spared its search for fonts.
        settings = {"width": width, "height": height, "dpi": options["dpi"]}
        draw = partial(resvg_py.svg_to_bytes, svg, skip_system_fonts=True, **settings)
        seconds, theirs = time_drawing(draw)
        its_times.append(seconds)
        its_width, its_height = Image.open(io.BytesIO(theirs)).size
        assert abs(its_width - width) <= 1 and abs(its_height - height) <= 1
    return Race(min(our_times), min(its_times), len(ours), len(theirs))


def compare_with_resvg() -> None:
    """Prints a Markdown table."""
    print("\n| PNG on A2 paper | dpi | tilerender | resvg | Times faster | Our file | Its file |")
    print("| --- " * 7 + "|")
    ratios = []
    for name, options in list_figures().items():
        for dpi in RESOLUTIONS:
            result = race({**options, "paper": "A2", "dpi": dpi})
            ratios.append(result.its_time / result.our_time)
            print(
                f"| {name} | {dpi} | {result.our_time:.3f} s | {result.its_time:.3f} s "
                f"| {ratios[-1]:.1f} | {result.our_size / 1000:,.0f} kB "
                f"| {result.its_size / 1000:,.0f} kB |",
                flush=True,
            )
    print(f"| geometric mean | | | | {statistics.geometric_mean(ratios):.1f} | | |")


if __name__ == "__main__":
    compare_with_resvg()
