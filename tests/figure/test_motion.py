"""The frames between an animation's steps."""

import numpy as np
import pytest
from films import measure_changes, read_frames
from support import has_colour, listed, pixels, scene_of

from tilerender import render

PLAIN = {"cell": 12, "margin": 0, "step_captions": "none"}


def measure_areas(frames, tile, fill):
    """Returns how many pixels of the tile's cells have its colour, in each frame."""
    cells = [frames[:, 12 * r : 12 * r + 12, 12 * c : 12 * c + 12] for r, c in tile.cells]
    return has_colour(np.hstack(cells), bytes.fromhex(fill[1:])).sum(axis=(1, 2))


@pytest.mark.parametrize("format", ["gif", "webp", "apng"])
@pytest.mark.parametrize(("animate", "ms"), [("level", 500), ("tile", 300), ("tile", 20)])
def test_a_tile_grows_into_place_and_stays(animate, ms, format):
    figure = render(8, animate=animate, frame_ms=ms, **PLAIN)
    frames = np.array(read_frames(figure, format)[0])
    for tile, fill in zip(*listed(figure), strict=True):
        areas = measure_areas(frames, tile, fill)
        growing = areas[: np.argmax(areas > 0.8 * areas[-1]) + 1]  # At rest it may get dots.
        assert areas[0] == 0 and (np.diff(growing) >= 0).all() and len(set(growing)) >= 3
        assert areas[len(growing) :].min(initial=areas[-1]) > 0.7 * areas[-1]
    assert np.array_equal(frames[-1], read_frames(figure.replace(motion="cuts"), format)[0][-1])


@pytest.mark.parametrize(
    "options",
    [
        {"animate": "level"},
        {"steps": True, "explode": True, "labels": True, "theme": "textbook", "cell": 24},
        {"animate": "level", "size": 2**20, "window": "5,9,6x7", "theme": "blueprint"},
        {"animate": "tile", "size": 4, "cell": 9.5, "transparent": True, "highlight": 2},
        {"animate": "tile", "size": 16, "sizes": "scatter", "tiles": 12, "theme": "neon"},
        {"animate": "split", "steps": True, "theme": "ceramic", "transparent": True},
        {"animate": "split", "size": None, "region": "ell:4", "labels": True, "cell": 24},
    ],
    ids=lambda options: "-".join(options),
)
def test_each_step_comes_to_rest_as_its_cut_and_takes_as_long(options):
    figure = render(**{"size": 8, "cell": 8, "frame_ms": 430} | options)
    frames, times = read_frames(figure, "apng", "RGBA")
    cuts, _ = read_frames(figure.replace(motion="cuts"), "apng", "RGBA")
    rests = [n for n, time in enumerate(times) if time > 40]
    assert len(rests) == len(cuts) < len(frames) / 3
    assert all(abs(frames[n] - cut).mean() < 0.05 for n, cut in zip(rests, cuts, strict=True))
    assert np.cumsum(times)[rests[:-1]].tolist() == [430 * n for n in range(1, len(cuts))]


@pytest.mark.parametrize("format", ["gif", "webp"])
def test_a_split_has_no_idle_steps_and_returns_gently(format):
    figure = render(128, sizes="focus", animate="split", cell=2, margin=0)
    frames, times = read_frames(figure, format)
    cuts, _ = read_frames(figure.replace(motion="cuts"), format)
    rests = [frame for frame, time in zip(frames, times, strict=True) if time > 40]
    assert measure_changes(cuts).min() < 1 and measure_changes(rests).min() > 5
    assert measure_changes(frames).max() < measure_changes(cuts)[0] / 2
    assert measure_changes(frames)[0] < measure_changes(cuts)[0] / 5
    assert abs(rests[-1] - pixels(figure.image())).mean() < 0.5


def test_tiles_part_before_they_settle():
    frames, times = read_frames(render(4, animate="split", cell=40, margin=0), "apng")
    bare = [has_colour(frame, frames[0][0, 0]).sum() for frame in frames]
    rest = times.index(2500)
    assert max(bare[:rest]) > 1.5 * bare[rest]


def test_a_huge_picture_moves_in_fewer_frames_and_is_not_refused():
    small, large, huge = (render(8, steps=True, cell=cell) for cell in (20, 400, 1200))
    counts = [scene_of(figure, "gif").motion.moving for figure in (small, large, huge)]
    assert counts == [9, 3, 0]
