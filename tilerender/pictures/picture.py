"""An opened picture, and its pixels in sRGB at any size."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..model.errors import warn
from ..model.tiles import Array

_USUAL_GAMMA = 1 / 2.2


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image.Image  # In its own colour space: converting is quicker once it is small.
    profile: bytes | None = None
    gamma: float | None = None  # As a PNG may declare in place of a profile.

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
        if self.profile:
            rgba[..., :3] = _in_srgb(small, self.profile, rgba[..., :3])
        elif self.gamma and abs(self.gamma - _USUAL_GAMMA) > 0.02:
            rgba[..., :3] = np.rint(255 * (rgba[..., :3] / 255) ** (_USUAL_GAMMA / self.gamma))
        return rgba


def _in_srgb(image: Image.Image, profile: bytes, as_it_is: Array) -> Array:
    from PIL import ImageCms

    opaque = image.convert(image.mode.removesuffix("A"))
    try:
        converted = ImageCms.profileToProfile(
            opaque,
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            outputMode="RGB",
        )
    except (ImageCms.PyCMSError, OSError):
        warn("the picture's colour profile cannot be used, so its colours are taken as sRGB")
        return as_it_is
    rgb = np.asarray(converted)
    # An sRGB profile changes nothing but the rounding.
    return as_it_is if abs(rgb.astype(np.int16) - as_it_is).max() <= 1 else rgb
