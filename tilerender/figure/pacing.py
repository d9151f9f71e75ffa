"""Chooses how long an animation's steps last, and how many frames lie between them."""

import math
from typing import NamedTuple

from ..draw.scene import ANIMATION_RATE, LEAST_VIDEO_CELL, VIDEO_RATE, Motion, Page
from ..renderers.registry import Renderer
from .options.table import Options

STEP_MS = {"level": 1100, "split": 700, "zoom": 2000}
_TILE_BY_TILE_MS = 8000  # For the whole animation, as far as the frame rate allows.
_MOVING_SHARE = 0.6  # Of a step. For the rest of it the picture holds still.
_LONGEST_MOVE_MS = {"arrive": 360, "part": 800}
_FEWEST_MOVING = 3  # Frames to a step.
_MOVING_PIXELS = 10**8  # For all steps together. Past this the file is huge, and slow to make.
_MOST_HELD_PIXELS = 2**26  # Each size of a growing tile is drawn once, as a whole page.
_LEAST_CELL = 3  # In pixels. In a smaller one no tile could be seen to grow.
_VIDEO_SIDES = 1080, 1920  # The shorter side, and the most that the longer may be.


class Film(NamedTuple):
    pages: list[Page]
    step_ms: int  # For each page.
    motion: Motion  # What moves between them.


def set_in_motion(pages: list[Page], options: Options, renderer: Renderer) -> Film:
    step_ms = choose_step_ms(options, len(pages))
    return Film(pages, step_ms, _choose_motion(options, renderer, pages, step_ms))


def choose_tick_ms(renderer: Renderer) -> float:
    return 1000 / (VIDEO_RATE if renderer.traits.video else ANIMATION_RATE)


def resize_frames(pages: list[Page], shorter: float, longer: float) -> list[Page]:
    sides = pages[0].width, pages[0].height
    return [page.scaled(min(shorter / min(sides), longer / max(sides))) for page in pages]


def resize_for_video(pages: list[Page]) -> list[Page]:
    """A video has its usual size, or twice that if its tiles of one size would be too small."""
    usual = resize_frames(pages, *_VIDEO_SIDES)
    boards = [board for board in usual[-1].boards if not board.arrangement.mixed]
    if all(board.cell >= LEAST_VIDEO_CELL for board in boards):
        return usual
    return [page.scaled(2) for page in usual]


def choose_step_ms(options: Options, pages: int) -> int:
    by_tile = min(400, max(20, _TILE_BY_TILE_MS // pages // 10 * 10))
    return options.frame_ms or STEP_MS.get(options.animate or "level", by_tile)


def _choose_motion(options: Options, renderer: Renderer, pages: list[Page], step_ms: int) -> Motion:
    traits, cuts = renderer.traits, Motion("cut", choose_tick_ms(renderer))
    if len(pages) == 1 or options.motion == "cuts" or not pages[-1].boards:
        return cuts
    motion = cuts._replace(kind="part" if options.animate == "split" else "arrive")
    area, board = pages[0].width * pages[0].height, pages[-1].boards[0]
    wanted = int(min(_MOVING_SHARE * step_ms, _LONGEST_MOVE_MS[motion.kind]) / motion.tick_ms)
    moving = wanted
    if options.animate != "tile":  # There, a frame holds only what is near one tile.
        affordable = int(_MOVING_PIXELS * (4 if traits.video else 1) / area / len(pages))
        moving = min(wanted, max(affordable, _FEWEST_MOVING))
    if motion.kind == "arrive":
        if board.cell < _LEAST_CELL and not board.arrangement.mixed:
            return cuts
        moving = min(max(moving, _FEWEST_MOVING), int(_MOST_HELD_PIXELS / area))
    # What fits the format's limit as plain cuts is never refused for the frames between them.
    for count in range(moving, 0, -1):
        fewer = Motion(motion.kind, motion.tick_ms * (2 if 2 * count <= wanted else 1), count)
        if len(fewer.list_durations(len(pages), step_ms)) * area <= (traits.max_pixels or math.inf):
            return fewer
    return cuts
