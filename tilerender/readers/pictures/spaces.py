"""An opened picture, and the way from the colour space that it declares to sRGB."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from ...base.errors import warn
from ...tiling.tiles import Array

# Each has the x and y of its white, red, green and blue.
_D65 = (0.3127, 0.329)
_SRGB = (*_D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
_P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_NTSC = (*_D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07)
# These are numbered by ITU-T H.273, in which 2 means that nothing is stated.
_PRIMARIES: dict[int, tuple[float, ...]] = {
    1: _SRGB,
    2: _SRGB,
    5: (*_D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: _NTSC,
    7: _NTSC,
    9: (*_D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *_P3),
    12: (*_D65, *_P3),
}
# None is sRGB's curve, with which browsers also show the curves of ordinary video.
_EXPONENTS = {4: 2.2, 5: 2.8, 8: 1.0} | dict.fromkeys((1, 2, 6, 13, 14, 15))
_PNG_CODES = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.S)
_AVIF_CODES = re.compile(rb"colrnclx\0(.)\0(.)", re.S)
_USUAL_GAMMA = 1 / 2.2


@dataclass(frozen=True)
class Profile:
    """An embedded ICC profile."""

    data: bytes

    def convert(self, image: Image.Image) -> Array:
        """Returns the image's RGB in sRGB."""
        from PIL import ImageCms

        original = np.asarray(image.convert("RGB"))
        try:
            profile = ImageCms.ImageCmsProfile(io.BytesIO(self.data))
            # Pillow reads 16-bit grey with alpha as colour, though its profile is of grey.
            is_grey = profile.profile.xcolor_space == "GRAY" and not np.ptp(original, axis=2).any()
            opaque = image.convert("L" if is_grey else image.mode.removesuffix("A"))
            srgb = ImageCms.createProfile("sRGB")
            rgb = np.asarray(ImageCms.profileToProfile(opaque, profile, srgb, outputMode="RGB"))
        except (ImageCms.PyCMSError, OSError):
            warn("the picture's colour profile cannot be used, so its colours are taken as sRGB")
            return original
        # An sRGB profile changes nothing but the rounding.
        return original if abs(rgb.astype(np.int16) - original).max() <= 1 else rgb


@dataclass(frozen=True)
class Primaries:
    """A space that is given by its primaries and its curve."""

    points: tuple[float, ...]
    exponent: float | None

    def convert(self, image: Image.Image) -> Array:
        """Returns the image's RGB in sRGB. Colours beyond sRGB are clipped, as in a browser."""
        levels = np.linspace(0, 1, 256, dtype=np.float32)
        curve = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        curve = levels**self.exponent if self.exponent else curve
        matrix = np.linalg.solve(_build_cone_matrix(_SRGB), _build_cone_matrix(self.points))
        light = (curve[np.asarray(image.convert("RGB"))] @ matrix.T.astype(np.float32)).clip(0, 1)
        rgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        return np.asarray(np.rint(255 * rgb), np.uint8)


Space = Profile | Primaries


def read_space(image: Image.Image, head: bytes) -> Space | None:
    """Returns None for sRGB. `head` is the start of the file, for what Pillow does not read."""
    info = image.info
    if image.format == "PNG" and (match := _PNG_CODES.search(head)):  # This outranks a profile.
        return _look_up(ord(match[1]), ord(match[2]))
    if profile := info.get("icc_profile"):
        return Profile(profile)
    if codes := info.get("nclx_profile"):
        return _look_up(codes["color_primaries"], codes["transfer_characteristics"])
    if image.format == "AVIF" and (match := _AVIF_CODES.search(head)):
        return _look_up(ord(match[1]), ord(match[2]))
    return None if "srgb" in info else _read_older_chunks(info)


def _look_up(primaries: int, curve: int) -> Primaries | None:
    if primaries not in _PRIMARIES or curve not in _EXPONENTS:
        kind = "HDR" if curve in (16, 18) else f"in the colour space {primaries}/{curve} of H.273"
        warn(f"the picture is {kind}, so its colours will be off; save a copy in sRGB")
    return _choose_space(_PRIMARIES.get(primaries, _SRGB), _EXPONENTS.get(curve))


def _read_older_chunks(info: Mapping[Any, Any]) -> Primaries | None:
    """Reads a PNG's gAMA and cHRM."""
    gamma, points = info.get("gamma"), info.get("chromaticity", _SRGB)
    is_usable = len(points) == 8 and min(points[1::2]) > 0 and len({*points[2::2]}) == 3
    exponent = 1 / gamma if gamma and abs(gamma - _USUAL_GAMMA) > 0.02 else None
    return _choose_space(points if is_usable else _SRGB, exponent)


def _choose_space(points: tuple[float, ...], exponent: float | None) -> Primaries | None:
    is_srgb = not exponent and np.allclose(points, _SRGB, atol=0.002)
    return None if is_srgb else Primaries(points, exponent)


def _build_cone_matrix(points: tuple[float, ...]) -> Array:
    """Returns the matrix from linear RGB to Bradford's cone responses, with white at 1."""
    bradford = [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
    x, y = np.reshape(points, (4, 2)).T
    cones = bradford @ np.array([x, y, 1 - x - y])
    primaries = cones[:, 1:] / cones[:, :1]
    return np.asarray(primaries * np.linalg.solve(primaries, np.ones(3)))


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
