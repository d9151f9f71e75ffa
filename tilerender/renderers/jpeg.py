"""JPEG, through Pillow. Where its loss could break the colour rule, the file is checked."""

import io
from typing import BinaryIO

from PIL import Image, ImageCms

from ..model.errors import InputError
from ..scene.page import Scene
from .raster.jpeg_loss import mend
from .raster.neighbours import SAFE_GAP, has_close_colours, repaint, separate_colours, tint_greys
from .raster.page import Raster, add_matte
from .registry import Traits

# Each is a quality, and a gap in CIE76 to which neighbours that are closer are first moved apart.
_ATTEMPTS = ((92, SAFE_GAP), (100, SAFE_GAP), (100, 4))
_PROFILE_DATE = slice(24, 36)


@Traits(
    media_type="image/jpeg",
    sizes=True,
    bitmaps=True,
    max_cells=2**30,
    max_pixels=2**28,
    max_side=65_500,
)
def write_jpeg(scene: Scene, stream: BinaryIO) -> None:
    page = scene.pages[0] if scene.pages[0].background else add_matte(scene.pages[0], scene.matte)
    page = tint_greys(page)
    for quality, gap in _ATTEMPTS:
        attempt = repaint(page, [separate_colours(board, gap) for board in page.boards])
        image = Raster(attempt).image()
        if not any(map(has_close_colours, page.boards)) or mend(attempt, image, quality):
            stream.write(_encode(image, scene, quality).getbuffer())
            return
    raise InputError(
        "JPEG's loss would give some neighbouring tiles the same colour; "
        "raise --cell, use colours further apart, or write png"
    )


def _encode(image: Image.Image, scene: Scene, quality: int) -> io.BytesIO:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    # The profile holds the time, so it is set to 2000-01-01 for the same bytes on every run.
    profile[_PROFILE_DATE] = bytes([7, 208, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0])
    # Given a real file, Pillow writes to it directly, and overlooks a short write on a full disk.
    encoded = io.BytesIO()
    image.save(
        encoded,
        "JPEG",
        quality=quality,
        subsampling=0,  # Halving the colour's resolution would smear small tiles.
        dpi=(scene.dpi, scene.dpi),
        icc_profile=bytes(profile),
        comment=scene.description,
    )
    return encoded
