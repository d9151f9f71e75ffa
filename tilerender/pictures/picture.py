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

    def covering(self, rows: int, cols: int, aspect: float, keep: tuple[float, float]) -> Array:
        """RGBA of the largest part with that width to height, as near as can be to centred on
        the point `keep`, which is a share of the height and of the width."""
        whole = self.image
        width, height = (
            min(whole.width, whole.height * aspect),
            min(whole.height, whole.width / aspect),
        )
        top = min(max(keep[0] * whole.height - height / 2, 0), whole.height - height)
        left = min(max(keep[1] * whole.width - width / 2, 0), whole.width - width)
        box = left, top, min(left + width, whole.width), min(top + height, whole.height)
        method = Image.Resampling.BOX if width >= 2 * cols else Image.Resampling.HAMMING
        small = whole.resize((cols, rows), method, box)
        rgba = np.array(small.convert("RGBA"))
        if self.space:
            rgba[..., :3] = self.space.convert(small)
        return rgba
