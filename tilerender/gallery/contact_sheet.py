"""All of a gallery's thumbnails on one PNG, or on the A4 pages of a PDF."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

import pydyf
from PIL import Image, ImageOps
from zlib_ng import zlib_ng

from ..model.errors import InputError, warn
from ..renderers.raster.page import Raster
from ..scene.fonts import Typeface, printable
from ..scene.items import Page, Text
from .workers import THUMBNAIL_PIXELS

_A4 = 595.276, 841.89
_COLUMNS, _ROWS = 5, 6  # On a page.
_WIDEST_PNG = 6000


def contact_sheet(title: str, thumbnails: Sequence[Path], as_pdf: bool) -> bytes:
    title = printable(title).replace("\n", " ")
    try:
        Typeface().width(title, bold=True)
    except InputError as error:
        warn(f"the contact sheet has no title: {str(error).partition(';')[0]}")
        title = ""
    stream = io.BytesIO()
    if as_pdf:
        _pages(title, thumbnails).write(stream, identifier=True)
    else:
        columns = math.ceil(math.sqrt(len(thumbnails)))
        side = min(THUMBNAIL_PIXELS, _WIDEST_PNG // columns)
        _sheet(title, thumbnails, columns, side).save(stream, "PNG")
    return stream.getvalue()


def _pages(title: str, thumbnails: Sequence[Path]) -> pydyf.PDF:
    pdf = pydyf.PDF()
    for start in range(0, len(thumbnails), _COLUMNS * _ROWS):
        sheet = _sheet(
            title, thumbnails[start : start + _COLUMNS * _ROWS], _COLUMNS, THUMBNAIL_PIXELS
        )
        form = {"Type": "/XObject", "Subtype": "/Image", "Filter": "/FlateDecode"}
        form |= {"ColorSpace": "/DeviceRGB", "BitsPerComponent": "8"}
        size = {"Width": sheet.width, "Height": sheet.height}
        image = pydyf.Stream([zlib_ng.compress(sheet.tobytes())], {**form, **size})
        height = _A4[0] * sheet.height / sheet.width
        content = pydyf.Stream([f"{_A4[0]} 0 0 {height:.3f} 0 {_A4[1] - height:.3f} cm /Sheet Do"])
        for entry in (image, content):
            pdf.add_object(entry)
        images = pydyf.Dictionary({"Sheet": image.reference})
        page = {"Type": "/Page", "Parent": pdf.pages.reference, "Contents": content.reference}
        page |= {
            "MediaBox": pydyf.Array([0, 0, *_A4]),
            "Resources": pydyf.Dictionary({"XObject": images}),
        }
        pdf.add_page(pydyf.Dictionary(page))
    return pdf


def _sheet(title: str, thumbnails: Sequence[Path], columns: int, side: int) -> Image.Image:
    across, down = round(side * 1.08), round(side * 1.22)
    margin = max(side // 6, columns * across // 20)
    top = 2 * margin
    width = 2 * margin + (columns - 1) * across + side
    height = top + math.ceil(len(thumbnails) / columns) * down + margin
    spots = [
        (margin + n % columns * across, top + n // columns * down) for n in range(len(thumbnails))
    ]
    texts = [_fitted(title, (margin, 1.5 * margin), 0.6 * margin, width - 2 * margin, bold=True)]
    for path, (x, y) in zip(thumbnails, spots, strict=True):
        name = path.stem if len(path.stem) <= 40 else f"{path.stem[:28]}…{path.stem[-11:]}"
        texts.append(_fitted(name, (x, y + 1.09 * side), side / 15, side))
    sheet = Raster(Page(width, height, "#ffffff", tuple(texts))).true_image()
    for path, (x, y) in zip(thumbnails, spots, strict=True):
        with Image.open(path) as file:
            image = file.convert("RGBA")
        if max(image.size) > side:
            image = ImageOps.contain(image, (side, side))
        sheet.paste(image, (x, y + side - image.height), image)
    return sheet


def _fitted(
    text: str, at: tuple[float, float], size: float, room: float, bold: bool = False
) -> Text:
    typeface = Typeface()
    size = min(size, room / (typeface.width(text, bold) or 1))
    return typeface.line(text, at, size, "#222222", bold=bold)
