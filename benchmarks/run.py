"""Times every feature in each family of formats, ranks them, and flags growth beyond linear.

It needs a POSIX system and the `benchmark` extra. All times are CPU seconds.
"""

import argparse
import gc
import io
import math
import multiprocessing
import statistics
import struct
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import tomlkit
from features import list_features, write_inputs
from timing import OURS, Cost, fair_start, print_header, print_row, time_command
from tqdm import tqdm

import tilerender

TINY, SMALL, LARGE = 32, 64, 256  # Sides. The first only warms the process up.
PIXEL_FORMATS = "png", "jpg", "gif", "webp", "apng"
WORK = (LARGE / SMALL) ** 2
MOST_GROWTH = 1.5 * WORK  # Sorting, caches and a busy machine account for that much.


class Warm(NamedTuple):
    """Times in a process that has drawn before."""

    small: float
    large: float
    plain: float  # The plain board with as many pixels, in the same format.
    drawing: float  # The part of `large` that follows solving.
    resvg: float  # For a PNG: writing our SVG, and having resvg draw it at the same size.


class Result(NamedTuple):
    feature: str
    format: str
    warm: Warm
    small_command: Cost | None
    large_command: Cost | None


def time_call(function, *arguments, **keywords):
    gc.collect()
    start = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - start, result


def render(options):
    keywords = dict(options)
    return tilerender.render(keywords.pop("size", None), **keywords)


def time_figure(options, format):
    """Returns the times of solving and of drawing, and the file."""
    solving, figure = time_call(render, options)
    return solving, *time_call(figure.to_bytes, format)


def time_resvg(options, png):
    import resvg_py

    width, height = struct.unpack(">2I", png[16:24])
    _, writing, svg = time_figure(options, "svg")
    # The SVG holds no text, so resvg is spared its search for fonts.
    settings = {"width": width, "height": height, "dpi": 96, "skip_system_fonts": True}
    return writing + time_call(resvg_py.svg_to_bytes, svg.decode(), **settings)[0]


def time_plain_board(file, format):
    """It has as many pixels as all the file's frames together, or else the same side."""
    from PIL import Image

    side = SMALL if format in ("tex", "eps") else LARGE  # The large board is past TikZ's limit.
    cell, copies = "3mm" if format == "dxf" else 8, 1
    if format in PIXEL_FORMATS:
        with Image.open(io.BytesIO(file)) as image:
            pixels = image.width * image.height * getattr(image, "n_frames", 1)
        cell = min(math.ceil(math.sqrt(pixels) / LARGE), 16)
        copies = pixels / (LARGE * cell) ** 2
    plain = {"size": side, "cell": cell, "margin": 0}
    return copies * min(sum(time_figure(plain, format)[:2]) for _ in range(2))


def time_warm(name, format):
    """It runs in a process of its own, so that no earlier round has filled the caches."""
    warnings.simplefilter("ignore", tilerender.TilerenderWarning)
    tiny, small, large = (list_features(side)[name].options for side in (TINY, SMALL, LARGE))
    time_figure(tiny, format)
    gc.freeze()  # Or each collection would go over all that has been imported.
    small_time = sum(time_figure(small, format)[:2])
    solving, drawing, file = time_figure(large, format)
    resvg = time_resvg(large, file) if format == "png" else math.nan
    return Warm(small_time, solving + drawing, time_plain_board(file, format), drawing, resvg)


def spell_command(options, format):
    Path("recipe.toml").write_text(tomlkit.dumps(options), encoding="utf-8")
    return f"{OURS} render --recipe recipe.toml -o a.{format}"


def measure(names, quick):
    """A quick run has one round, and times only the command for the large size's first format."""
    rounds, spawn = 1 if quick else 3, multiprocessing.get_context("spawn")

    def time_best(options, format):
        return min(time_command(spell_command(options, format)) for _ in range(rounds))

    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        pool.submit(write_inputs, (TINY, SMALL, LARGE)).result()
        for name in tqdm(names, leave=False, disable=None):
            small, large = list_features(SMALL)[name], list_features(LARGE)[name]
            formats = large.formats + (() if quick else large.more_formats)
            for format in formats:
                times = [pool.submit(time_warm, name, format).result() for _ in range(rounds)]
                warm = Warm(*map(min, zip(*times, strict=True)))
                small_cost = None if quick else time_best(small.options, format)
                is_timed = format == formats[0] or not quick
                large_cost = time_best(large.options, format) if is_timed else None
                yield Result(name, format, warm, small_cost, large_cost)


def print_ranking(results):
    times = "Warm, small", "Warm, large", "Growth", "Command, small", "Command, large"
    print_header("Feature", "Format", "Times the plain board", *times, "Memory")
    ranked = sorted(results, key=lambda result: result.warm.plain / result.warm.large)
    for name, format, warm, small, large in ranked:
        growth = warm.large / warm.small
        print_row(
            *(name, format, f"{warm.large / warm.plain:.1f}", f"{warm.small:.3f}"),
            *(f"{warm.large:.3f}", f"{growth:.0f}" + " **beyond linear**" * (growth > MOST_GROWTH)),
            *(f"{cost.cpu:.2f}" if cost else "" for cost in (small, large)),
            f"{large.megabytes:.0f} MB" if large else "",
        )


def print_race_with_resvg(results):
    races = [
        (r.warm.resvg / r.warm.drawing, r.feature, r.warm) for r in results if r.format == "png"
    ]
    if not races:
        return
    print_header("PNG", "tilerender", "Our SVG through resvg", "Times as fast")
    for ratio, name, warm in sorted(races):
        verdict = f"{ratio:.1f}" + " **slower**" * (ratio < 1)
        print_row(name, f"{warm.drawing:.3f}", f"{warm.resvg:.3f}", verdict)
    print_row("geometric mean", "", "", f"{statistics.geometric_mean(r[0] for r in races):.1f}")


def main():
    known = list(list_features(SMALL))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help=f"any of: {', '.join(known)}; by default all")
    parser.add_argument("--quick", action="store_true", help="one run of each, in fewer formats")
    arguments = parser.parse_args()
    if unknown := set(arguments.features) - set(known):
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    with fair_start():
        results = list(measure(arguments.features or known, arguments.quick))
    print_ranking(results)
    print_race_with_resvg(results)


if __name__ == "__main__":
    main()
