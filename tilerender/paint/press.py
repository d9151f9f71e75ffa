"""From sRGB to a press's four inks, and what those look like on its paper."""

from __future__ import annotations

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..model.errors import InputError, warn
from ..model.textfile import read_bytes
from ..model.tiles import Array
from ..model.vocabulary import list_some
from ..styling.colours import Colour, Inked, channels
from .lab import as_colours, as_rgb, distance, to_lab
from .paint import Paint
from .rule import CLEAR, LEAST, keep_apart, measure_gaps

_UNPRINTABLE = 8  # In CIE76, between a colour and the nearest that the press makes of it.
_PURE = {"#000000": (0.0, 0.0, 0.0, 1.0), "#ffffff": (0.0, 0.0, 0.0, 0.0)}  # Keeps text sharp.


@dataclass(frozen=True, eq=False, repr=False)
class Press:
    """With no ICC `profile`, the plain device formula."""

    profile: bytes | None = None
    exact: Mapping[Colour, tuple[float, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, profile: bytes | None, colours: Iterable[Colour | None]) -> Press:
        """Those of the `colours` that were given as inks keep them."""
        exact = {str(colour): colour.inks for colour in colours if isinstance(colour, Inked)}
        return cls(profile, _PURE | exact if profile else exact)

    @property
    def name(self) -> str:
        return _transforms(self.profile)[0] if self.profile else ""

    def inks(self, rgb: Array) -> Array:
        """Cyan, magenta, yellow and black, from 0 to 1, along the last axis."""
        if self.profile:
            inks = _convert(rgb, "RGB", _transforms(self.profile)[1]) / 255
        else:  # All of the grey goes into black.
            bright = rgb.max(axis=-1, keepdims=True)
            inks = np.concatenate([(bright - rgb) / np.maximum(bright, 1), 1 - bright / 255], -1)
        for colour, exact in self.exact.items():
            inks[(rgb == channels(colour)).all(axis=-1)] = exact
        return inks

    def printed(self, rgb: Array) -> Array:
        """Returns the Lab of each colour once it is printed, as near as sRGB can show it."""
        assert self.profile
        inks = np.rint(255 * self.inks(rgb)).astype(np.uint8)
        return to_lab(_convert(inks, "CMYK", _transforms(self.profile)[2]))

    def fit_paint(self, paint: Paint) -> Paint:
        """Colours beyond the press are drawn to its edge, where they may meet. Those are moved."""
        if not self.profile:
            return paint
        used = np.union1d(paint.pairs, [0])[: len(paint.rgb)]
        off = distance(to_lab(paint.rgb[used]), self.printed(paint.rgb[used]))
        worst = as_colours(
            paint.rgb[used[np.argsort(-off)[: np.count_nonzero(off > _UNPRINTABLE)]]]
        )
        if worst := tuple(colour for colour in worst if colour not in self.exact):
            warn(f"this press cannot print {list_some(worst, 5)}; they will come out duller")
        before = measure_gaps(paint.rgb, paint.pairs).min(initial=CLEAR)
        free = ~np.isin(as_colours(paint.rgb), list(self.exact))
        rgb = keep_apart(paint.rgb, paint.pairs, min(LEAST, before), free, seen=self.printed)
        after = measure_gaps(rgb, paint.pairs, self.printed)
        if after.min(initial=CLEAR) < 0.8 * before:
            first, second = as_colours(paint.rgb[paint.pairs[after.argmin()]])
            warn(
                f"once printed, the colours {first} and {second} are hard to tell apart "
                f"(CIE76 difference {after.min():.1f})"
            )
        return replace(paint, rgb=rgb)

    def inks_of(self, colour: Colour) -> list[float]:
        inks: list[float] = self.inks(as_rgb([colour]))[0].tolist()
        return inks


def load_profile(path: Path) -> bytes:
    data = read_bytes(path, "profile", megabytes=50)
    if data[36:40] != b"acsp":
        raise InputError(f"{str(path)!r} is not an ICC profile")
    if data[12:20] != b"prtrCMYK":
        raise InputError(f"{str(path)!r} is not a CMYK printer's profile; ask the shop for one")
    _transforms(data)
    return data


@lru_cache(maxsize=2)
def _transforms(profile: bytes) -> tuple[str, Any, Any]:
    """Returns the profile's name and its transforms from and to sRGB."""
    from PIL import ImageCms

    try:
        press = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        screen = ImageCms.createProfile("sRGB")
        how = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
        return (
            ImageCms.getProfileDescription(press).strip(),
            ImageCms.buildTransform(screen, press, "RGB", "CMYK", *how),
            ImageCms.buildTransform(press, screen, "CMYK", "RGB", *how),
        )
    except (ImageCms.PyCMSError, OSError):
        raise InputError("the profile is cut short or damaged") from None


def _convert(values: Array, mode: str, transform: Any) -> Array:
    from PIL import Image

    row = Image.frombytes(mode, (values.size // len(mode), 1), values.astype(np.uint8).tobytes())
    return np.asarray(transform.apply(row)).reshape(*values.shape[:-1], 7 - len(mode))
