"""Chooses how long an animation's steps last, and how many frames lie between them."""

from ..scene.motion import ANIMATION_RATE, VIDEO_RATE, Motion
from ..scene.page import Page
from .request import Sequence
from .states import Target

STEP_MS = {"level": 1100, "split": 700, "zoom": 2000}
_TILE_BY_TILE_MS = 8000  # For the whole animation, as far as the frame rate allows.
_MOVING_SHARE = 0.6  # Of a step. For the rest of it the picture holds still.
_LONGEST_MOVE_MS = {"arrive": 360, "part": 800}
_FEWEST_TO_ARRIVE = 3  # Frames.
_MOST_HELD_PIXELS = 2**26  # Each size of a growing tile is drawn once, as a whole page.
_MOST_MOVING_TILES = 2**20


def choose_step_ms(sequence: Sequence, pages: int) -> int:
    by_tile = min(400, max(20, _TILE_BY_TILE_MS // pages // 10 * 10))
    return sequence.frame_ms or STEP_MS.get(sequence.in_frames or "level", by_tile)


def choose_motion(sequence: Sequence, target: Target, pages: list[Page], step_ms: int) -> Motion:
    """Frames between the steps are left out as far as they would pass the format's limits."""
    traits = target.renderer.traits
    cuts = Motion("cut", 1000 / (VIDEO_RATE if traits.video else ANIMATION_RATE))
    if target.steps != "frames" or traits.kind != "picture" or not pages[-1].boards:
        return cuts
    if sequence.in_frames == "zoom":
        return cuts if traits.slides else cuts._replace(kind="zoom")
    if len(pages) == 1 or not sequence.smooth:
        return cuts
    motion = cuts._replace(kind="part" if sequence.in_frames == "split" else "arrive")
    moving = int(min(_MOVING_SHARE * step_ms, _LONGEST_MOVE_MS[motion.kind]) / motion.tick_ms)
    area, board = pages[0].width * pages[0].height, pages[-1].boards[0]
    if motion.kind == "arrive":
        is_fine = board.cell < 2 or board.window.area > 3 * _MOST_MOVING_TILES
        if is_fine and not board.arrangement.mixed:
            return cuts  # No tile could be seen to grow.
        moving = min(max(moving, _FEWEST_TO_ARRIVE), int(_MOST_HELD_PIXELS / area))
    for fewer in (motion._replace(moving=count) for count in range(moving, 0, -1)):
        if len(fewer.list_durations(len(pages), step_ms)) * area <= (traits.max_pixels or area):
            return fewer
    return cuts
