"""The figures from which one can start."""

from pathlib import Path

import numpy as np
from PIL import Image

from ..adapters.variations import Written
from ..output.files import atomic_write

_LANDSCAPE = "sample-evening.png"

STARTS: dict[str, Written] = {
    "Poster": {
        "paper": "A2",
        "theme": "pulse",
        "title": "Your title",
        "subtitle": "The date",
        "caption": "The place, and anything else",
    },
    "Photograph": {"image": _LANDSCAPE},
    "Word": {"word": "MAKE\nGOOD", "edge": "smooth", "theme": "ember"},
    "Repeat": {"repeat": True, "sizes": "scatter"},
    "Endless zoom": {"animate": "zoom", "theme": "ember"},
    "Teaching figure": {"size": "8", "hole": "30%,70%", "theme": "textbook", "steps": True},
}


def provide_sample_picture(folder: Path) -> None:
    if not (folder / _LANDSCAPE).exists():
        with atomic_write(folder / _LANDSCAPE) as stream:
            _paint_landscape().save(stream, "PNG")


def _paint_landscape(rows: int = 600, cols: int = 800) -> Image.Image:
    """It is a sun behind hills, which stands in until the user has dropped a photograph."""
    down, across = np.mgrid[:rows, :cols] / rows
    sky = np.array([(38, 44, 102), (140, 72, 128), (238, 118, 96), (255, 206, 130)])
    from_sun = np.hypot(down - 0.47, across - 0.86)
    height = down + 0.22 * np.exp(-5 * from_sun)
    rgb = np.dstack([np.interp(height, (0, 0.27, 0.48, 0.68), channel) for channel in sky.T])
    rgb[from_sun < 0.13] = 255, 240, 196
    for n, colour in enumerate(((178, 88, 110), (112, 58, 104), (58, 42, 88), (24, 26, 56))):
        ridge = 0.59 + 0.1 * n + 0.06 * np.sin((4.4 - 0.5 * n) * across + 2.3 * n + 4.2)
        ridge += 0.015 * np.sin(13 * across + 5 * n)
        mist = 1 + 1.5 * (down - ridge)[down > ridge, None]
        rgb[down > ridge] = mist * colour
    return Image.fromarray(rgb.clip(0, 255).astype(np.uint8))
