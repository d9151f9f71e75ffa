"""An opened picture, and its pixels in sRGB at any size."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..model.tiles import Array
from .spaces import Space


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image  # In its own colour space: converting is quicker once it is small.
    space: Space | None = None  # None is sRGB.

    @property
    def aspect(self) -> float:
        return self.image.width / self.image.height

    def sample(
        self, rows: int, cols: int, part: tuple[float, float, float, float] = (0, 0, 1, 1)
    ) -> Array:
        """Returns RGBA. The `part` is a top, left, height and width, in shares of the picture's."""
        (top, left, height, width), (across, down) = part, self.image.size
        box = left * across, top * down, min(left + width, 1) * across, min(top + height, 1) * down
        method = Image.Resampling.BOX if width * across >= 2 * cols else Image.Resampling.HAMMING
        small = self.image.resize((cols, rows), method, box)
        rgba = np.array(small.convert("RGBA"))
        if self.space:
            rgba[..., :3] = self.space.convert(small)
        return rgba
