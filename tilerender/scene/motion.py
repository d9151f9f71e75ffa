"""How the pages of an animation lead into one another, and how long each frame lasts."""

from typing import Literal, NamedTuple

VIDEO_RATE = 30  # Frames a second.
ANIMATION_RATE = 25  # A GIF counts in hundredths of a second, and this divides them evenly.
LEAST_VIDEO_CELL = 4  # In pixels. In a video, the colour rule is kept for squares of this size.
_LAST_PAGE_MS = 2500


class Motion(NamedTuple):
    """New tiles grow into place in "arrive", and draw apart and settle in "part". In "zoom" every
    page is a frame."""

    kind: Literal["cut", "arrive", "part", "zoom"] = "cut"
    tick_ms: float = 1000 / ANIMATION_RATE  # The time of a frame in which something moves.
    moving: int = 0  # The number of frames in which a step's tiles are on their way.

    def count_frames_a_step(self, step_ms: int) -> int:
        """In a step that is too short for them all, tiles still move while the next arrive."""
        return min(self.moving + 1, max(1, int(step_ms / self.tick_ms)))

    def list_durations(self, pages: int, step_ms: int) -> list[float]:
        """Returns the time of each frame. Those of one step add up to `step_ms`."""
        if self.kind == "zoom":
            return [self.tick_ms] * pages
        ticks = self.count_frames_a_step(step_ms) - 1
        step = [self.tick_ms] * ticks + [step_ms - ticks * self.tick_ms]
        moving = [min(self.tick_ms, step_ms)] * self.moving
        last = [*moving, max(step_ms, _LAST_PAGE_MS)]
        returning = moving if self.kind == "part" else []
        return [step_ms] * (pages > 1) + step * (pages - 2) + last + returning
