"""All the frames of a scene, each with its time, for any format that moves."""

from collections.abc import Iterator
from dataclasses import replace

from ...model.progress import track
from ...scene.page import Scene
from .arriving import draw_arrivals
from .frames import Frame, draw_frames
from .neighbours import keep_blends_apart
from .page import pixel_format_for
from .parting import draw_partings
from .pixels import TrueColour
from .zooming import draw_zoom

_MOVING_MIXTURES = 4  # More do not show at an edge that moves, and make the file far larger.


class Film:
    """Frames are drawn as they are asked for, so memory does not grow with their number."""

    def __init__(self, scene: Scene, indexed: bool = True) -> None:
        self._scene = scene = replace(scene, pages=keep_blends_apart(scene.pages))
        self.durations = scene.motion.list_durations(len(scene.pages), scene.frame_ms)
        # There is one format for all frames, as APNG has only one palette. Fades need every colour.
        if not indexed or scene.motion.kind == "part":
            self.pixels = TrueColour()
        elif scene.motion.kind == "zoom":
            self.pixels = pixel_format_for(scene.pages[:1], _MOVING_MIXTURES)
        else:
            self.pixels = pixel_format_for(scene.pages)

    def __len__(self) -> int:
        return len(self.durations)

    def __iter__(self) -> Iterator[tuple[Frame, float]]:
        return zip(track(self._draw(), len(self)), self.durations, strict=True)

    def _draw(self) -> Iterator[Frame]:
        pages, motion = self._scene.pages, self._scene.motion
        if motion.kind == "cut":
            return draw_frames(pages, self.pixels)
        if motion.kind == "zoom":
            return draw_zoom(pages, self.pixels)
        if motion.kind == "part":
            return draw_partings(pages, motion.moving)
        frames_a_step = motion.count_frames_a_step(self._scene.frame_ms)
        return draw_arrivals(pages, self.pixels, motion.moving, frames_a_step)
