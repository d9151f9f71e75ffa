"""From sRGB to a press's four inks, and what those look like on its paper."""

import io
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, warn
from ..base.files import read_bytes
from ..base.vocabulary import list_some
from ..tiling.tiles import Array
from .lab import as_colours, as_rgb, distance, is_grey, is_near_black, to_lab
from .paint import Paint
from .rule import CLEAR, LEAST, keep_apart, measure_gaps
from .values import Colour, facts_of

_UNPRINTABLE = 8  # In CIE76, between a colour and the nearest that the press makes of it.
_HEADER_BYTES = 128  # Programs rewrite parts of a profile's header when they embed it.
_PIXELS_AT_ONCE = 2**18
_TINTED_PIXEL = 4, 14  # Between these chromas a picture passes from black ink to all four.


class Plates(NamedTuple):
    """A picture's own four inks."""

    inks: bytes  # A byte for each ink of each pixel, row by row.
    profile: bytes | None  # The digest of the profile that they are meant for, if it names one.


@dataclass(frozen=True, eq=False, repr=False)
class Press:
    """With no ICC `profile`, the plain device formula."""

    profile: bytes | None = None
    _line_inks: dict[tuple[object, ...], float | None] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return _transforms(self.profile)[0] if self.profile else ""

    def inks(self, rgb: Array) -> Array:
        """Cyan, magenta, yellow and black, from 0 to 1, along the last axis."""
        inks = self._separate(rgb)
        inks[(rgb == 0).all(axis=-1)] = 0, 0, 0, 1
        inks[(rgb == 255).all(axis=-1)] = 0
        return inks

    def inks_of(self, colour: Colour) -> list[float]:
        """Returns the inks for an area, such as a tile or the page."""
        return list(facts_of(colour).inks or self.inks(as_rgb([colour]))[0].tolist())

    def inks_of_line(self, colour: Colour, is_text: bool = False) -> list[float]:
        """Four plates never quite meet, which blurs text and lines. So a grey one is only black."""
        facts = facts_of(colour)
        ink = facts.muted_from or colour
        if facts_of(ink).inks or facts.of_a_tile:
            return self.inks_of(ink)
        if (key := (colour, ink, is_text)) not in self._line_inks:
            lightness = to_lab(as_rgb([colour]))[0, 0]
            # The darkest are solid, since a screened line is ragged.
            black = 1.0 if is_near_black(colour) else float(self._match_in_black(lightness))
            is_black = is_grey(colour, is_text) or is_grey(ink, is_text)
            self._line_inks[key] = black if is_black else None
        found = self._line_inks[key]
        return self.inks_of(colour) if found is None else [0, 0, 0, found]

    def separate_picture(self, rgb: Array, plates: Plates | None) -> bytes:
        """Returns a byte for each ink of each pixel. Its own `plates` serve, unless they were made
        for another press. Its greys are black ink alone, as they may well be lettering."""
        if plates and (not self.profile or plates.profile in (None, digest_profile(self.profile))):
            return plates.inks
        parts = []
        for pixels in np.array_split(rgb.reshape(-1, 3), 1 + rgb.size // 3 // _PIXELS_AT_ONCE):
            lab = to_lab(pixels)
            # It has no step, so that noise makes no speckles.
            greyness = np.interp(np.hypot(lab[:, 1], lab[:, 2]), _TINTED_PIXEL, (1, 0))
            inks = self._separate(pixels) * (1 - greyness[:, None])
            inks[:, 3] += greyness * self._match_in_black(lab[:, 0])
            parts.append(np.rint(255 * inks).astype(np.uint8).tobytes())
        return b"".join(parts)

    def fit_paint(self, paint: Paint) -> Paint:
        """Colours beyond the press are drawn to its edge, where they may meet. Those are moved."""
        if not self.profile:
            return paint
        exact = {str(c): inks for c in paint.given.values() if (inks := facts_of(c).inks)}
        reverse, fixed = _transforms(self.profile)[2], {*exact, "#000000", "#ffffff"}

        def print_out(rgb: Array) -> Array:
            """Returns the Lab of each colour once it is printed, as near as sRGB can show it."""
            inks = self.inks(rgb)
            for colour, own in zip(as_rgb(exact), exact.values(), strict=True):
                inks[(rgb == colour).all(axis=-1)] = own
            return to_lab(_convert(np.rint(255 * inks), "CMYK", reverse))

        used = np.unique(paint.rgb[np.union1d(paint.pairs, [0])[: len(paint.rgb)]], axis=0)
        off = distance(to_lab(used), print_out(used))
        worst = as_colours(used[np.argsort(-off)[: np.count_nonzero(off > _UNPRINTABLE)]])
        if worst := tuple(colour for colour in worst if colour not in fixed):
            warn(f"this press cannot print {list_some(worst, 5)}; they will come out duller")
        before = measure_gaps(paint.rgb, paint.pairs).min(initial=CLEAR)
        free = ~np.isin(as_colours(paint.rgb), list(fixed))
        rgb = keep_apart(paint.rgb, paint.pairs, min(LEAST, before), free, seen=print_out)
        after = measure_gaps(rgb, paint.pairs, print_out)
        if after.min(initial=CLEAR) < 0.8 * before:
            first, second = as_colours(paint.rgb[paint.pairs[after.argmin()]])
            warn(
                f"once printed, the colours {first} and {second} are hard to tell apart "
                f"(CIE76 difference {after.min():.1f})"
            )
        return replace(paint, rgb=rgb)

    def _separate(self, rgb: Array) -> Array:
        if self.profile:
            return _convert(rgb, "RGB", _transforms(self.profile)[1]) / 255
        bright = rgb.max(axis=-1, keepdims=True)  # All of the grey goes into black.
        return np.concatenate([(bright - rgb) / np.maximum(bright, 1), 1 - bright / 255], -1)

    def _match_in_black(self, lightness: Array) -> Array:
        """Returns how much black ink alone prints as light as that."""
        amounts = np.arange(255, -1, -1)
        greys = (255 - amounts)[:, None].repeat(3, axis=1)
        if self.profile:
            greys = _convert(amounts[:, None] * (0, 0, 0, 1), "CMYK", _transforms(self.profile)[2])
        # A profile may show several amounts as one grey. The most is taken, but white takes none.
        steps, firsts = np.unique(np.maximum.accumulate(to_lab(greys)[:, 0]), return_index=True)
        return np.asarray(np.interp(lightness, steps, np.append(amounts[firsts[:-1]], 0)) / 255)


def digest_profile(profile: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(profile[_HEADER_BYTES:]).digest()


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
        there = ImageCms.buildTransform(screen, press, "RGB", "CMYK", *how)
        back = ImageCms.buildTransform(press, screen, "CMYK", "RGB", *how)
        # Pillow tags each result with this profile. We need no tag, and it cannot write some.
        there.output_profile = back.output_profile
        return ImageCms.getProfileDescription(press).strip(), there, back
    except (ImageCms.PyCMSError, OSError):
        raise InputError("the profile is cut short or damaged") from None


def _convert(values: Array, mode: str, transform: Any) -> Array:
    from PIL import Image

    row = Image.frombytes(mode, (values.size // len(mode), 1), values.astype(np.uint8).tobytes())
    return np.asarray(transform.apply(row)).reshape(*values.shape[:-1], 7 - len(mode))
