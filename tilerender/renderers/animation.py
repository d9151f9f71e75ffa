"""GIF, WebP and APNG, through Pillow: one frame for each page."""

from typing import Any, BinaryIO

from ..model.progress import track
from ..scene.items import Scene
from .raster.page import Raster, pixel_format_for
from .registry import Traits

_LAST_FRAME_MS = 2500


def _traits(media_type: str) -> Traits:
    # Pillow holds every frame in memory, and WebP stops at 16383 pixels a side.
    return Traits(
        media_type=media_type, steps="frames", max_cells=2**27, max_pixels=6 * 10**8, max_side=16383
    )


@_traits("image/gif")
def write_gif(scene: Scene, stream: BinaryIO) -> None:
    # Without a background, a frame must be cleared, or its caption shows through the next.
    _save(
        scene, stream, format="GIF", disposal=0 if scene.pages[0].background else 2, optimize=False
    )


@_traits("image/webp")
def write_webp(scene: Scene, stream: BinaryIO) -> None:
    _save(scene, stream, format="WEBP", lossless=True, method=2)


@_traits("image/apng")
def write_apng(scene: Scene, stream: BinaryIO) -> None:
    _save(scene, stream, format="PNG")


def _save(scene: Scene, stream: BinaryIO, **options: Any) -> None:
    pixels = pixel_format_for(scene.pages)  # APNG has one palette for all frames.
    rasters = (Raster(page, pixels) for page in track(scene.pages, len(scene.pages)))
    # A list: given a generator, the APNG writer silently keeps only one frame.
    first, *rest = [each.true_image() if each.transparent else each.image() for each in rasters]
    if rest:
        durations = [scene.frame_ms] * len(rest) + [max(scene.frame_ms, _LAST_FRAME_MS)]
        options |= {"save_all": True, "append_images": rest, "duration": durations, "loop": 0}
    first.save(stream, **options)
