"""Vector PDF, written with pydyf so that it needs no system library."""

import io
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np
import pydyf
from zlib_ng import zlib_ng

from ..model.progress import track
from ..scene import paths
from ..scene.board import Board, Placements
from ..scene.items import Bitmap, Glyph, Rules, Shape, Text
from ..scene.page import Page, Scene, unknown_item
from ..scene.paths import Box, Path
from ..styling.colours import Colour, channels
from .blocks import cells_to_a_unit, find_blocks, runs
from .decimals import number
from .registry import Traits

_MAX_POINTS = 14400  # The longest side that Acrobat takes; past it the unit has to grow.
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_ROUND = "1 J 1 j"
_EM = 1000
_GLYPHS_PER_FONT = 256  # All that a Type 3 font can hold.


@Traits(media_type="application/pdf", steps="pages", sizes=True, max_repeating_cells=4096**2)
def write_pdf(scene: Scene, stream: BinaryIO) -> None:
    document = _Document(scene)
    for page in track(scene.pages, len(scene.pages)):
        document.add_page(page)
    document.write(stream)


class _Document:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._pdf = pydyf.PDF()
        self._forms = pydyf.Dictionary()
        self._fonts = pydyf.Dictionary()
        self._resources = self._add(pydyf.Dictionary({"XObject": self._forms, "Font": self._fonts}))
        self._glyphs: dict[Glyph, int] = {}

    def add_page(self, page: Page) -> None:
        points = 72 / self._scene.dpi
        unit = math.ceil(max(page.width, page.height) * points / _MAX_POINTS)
        scale = points / unit

        def corners(box: Box) -> Any:
            bottom = page.height - box.y - box.height
            values = box.x, bottom, box.x + box.width, bottom + box.height
            return pydyf.Array(number(value * scale, 4) for value in values)

        media = Box(0, 0, page.width, page.height)
        flip = f"{number(scale, 9)} 0 0 {number(-scale, 9)} 0 {number(page.height * scale, 4)} cm"
        entries = {
            "Type": "/Page",
            "Parent": self._pdf.pages.reference,
            "Resources": self._resources,
            "Contents": self._stream("\n".join([flip, _ROUND, *self._content(page)])),
            "MediaBox": corners(media),
            "BleedBox": corners(page.bleed or media),
            "TrimBox": corners(page.trim or media),
        }
        self._pdf.add_page(pydyf.Dictionary(entries | ({"UserUnit": unit} if unit > 1 else {})))

    def write(self, stream: BinaryIO) -> None:
        glyphs = list(self._glyphs)
        for start in range(0, len(glyphs), _GLYPHS_PER_FONT):
            self._fonts[f"F{start // _GLYPHS_PER_FONT}"] = self._font(
                glyphs[start : start + _GLYPHS_PER_FONT]
            )
        scene = self._scene
        for key, text in (("Title", scene.title or scene.description), ("Subject", scene.caption)):
            if text:
                self._pdf.info[key] = f"<feff{text.encode('utf-16-be').hex()}>"
        self._pdf.info["Producer"] = pydyf.String("tilerender")
        self._pdf.write(stream, version="1.6" if self._has_large_page() else "1.4", identifier=True)

    def _has_large_page(self) -> bool:
        return any(isinstance(entry, dict) and "UserUnit" in entry for entry in self._pdf.objects)

    def _content(self, page: Page) -> Iterator[str]:
        if page.background:
            yield self._boxes([Box(0, 0, page.width, page.height).grown(2)], page.background)
        for item in page.items:
            match item:
                case Board():
                    yield from self._board(item, page)
                case Text():
                    yield self._text(item)
                case Shape():
                    pen = self._pen(item.colour, item.stroke)
                    yield f"{pen} {_outline(item.path)} {'S' if item.stroke else 'f'}"
                case Rules(boxes, colour):
                    yield self._boxes(list(boxes), colour) if boxes else ""
                case Bitmap():
                    yield self._bitmap(item)
                case _:
                    unknown_item(item)

    def _board(self, board: Board, page: Page) -> Iterator[str]:
        if board.ground and board.ground != page.background:
            yield self._boxes([board.box], board.ground)
        cells = cells_to_a_unit(board)
        cell = number(board.cell * cells, 9)
        yield f"q {cell} 0 0 {cell} {number(board.x)} {number(board.y)} cm"
        if board.cropped:
            rows, cols = (number(side / cells) for side in board.window[2:])
            yield f"0 0 {cols} {rows} re W n"
        blocks, loose = find_blocks(board)
        for content, uses in blocks:
            name = f"B{len(self._forms)}"
            bounds = pydyf.Array([-1, -1, int(content.col.max()) + 3, int(content.row.max()) + 3])
            form = {"Type": "/XObject", "Subtype": "/Form", "BBox": bounds}
            drawing = "\n".join([_ROUND, *self._tiles(board, content)])
            self._forms[name] = self._stream(drawing, form | {"Resources": pydyf.Dictionary()})
            yield from (f"q 1 0 0 1 {col} {row} cm /{name} Do Q" for row, col in uses)
        yield from self._tiles(board, loose)
        yield "Q"

    def _tiles(self, board: Board, placed: Placements) -> Iterator[str]:
        """PDF has no relative paths, so the origin hops from tile to tile. That packs well."""
        cells = cells_to_a_unit(board)
        hop = "%d %d" if cells == 1 else "%.4f %.4f"
        for outline, fill, spots in runs(board, placed):
            spots = spots if cells == 1 else np.round(spots / cells, 4)
            hops, scale = (
                tuple(np.diff(spots, axis=0, prepend=0).ravel().tolist()),
                outline.scale / cells,
            )
            for layer in outline.layers:
                # A stroke of width 0 is one device pixel at any zoom: just enough to close a seam.
                seam = board.seamless and layer is outline.layers[0]
                paint = "S" if layer.stroke else "B" if seam else "f"
                copy = f"1 0 0 1 {hop} cm {_outline(layer.path, scale)} {paint}\n"
                pen = self._pen(layer.colour(fill), layer.stroke * scale)
                yield f"q {pen}\n{copy * len(spots) % hops}Q"

    def _bitmap(self, bitmap: Bitmap) -> str:
        from PIL import Image

        with Image.open(io.BytesIO(bitmap.png)) as file:
            image = file.convert("RGBA")
        form = {"Type": "/XObject", "Subtype": "/Image", "BitsPerComponent": 8}
        form |= {"Width": image.width, "Height": image.height}
        opacity = self._stream(
            image.getchannel("A").tobytes(), form | {"ColorSpace": "/DeviceGray"}
        )
        name = f"I{len(self._forms)}"
        form |= {"ColorSpace": "/DeviceRGB", "SMask": opacity}
        self._forms[name] = self._stream(image.convert("RGB").tobytes(), form)
        x, y, width, height = bitmap.box
        return f"q {' '.join(map(number, (width, 0, 0, -height, x, y + height)))} cm /{name} Do Q"

    def _text(self, text: Text) -> str:
        shown = [f"BT {self._ink(text.colour)}"]
        size = number(text.size, 5)
        for glyph, right, down in text.glyphs:
            font, code = divmod(self._glyphs.setdefault(glyph, len(self._glyphs)), _GLYPHS_PER_FONT)
            x, y = number(text.x + right * text.size), number(text.y + down * text.size)
            shown.append(f"/F{font} {size} Tf 1 0 0 -1 {x} {y} Tm <{code:02x}> Tj")
        return "\n".join([*shown, "ET"])

    def _font(self, glyphs: list[Glyph]) -> Any:
        """A Type 3 font of the scene's own outlines: any font works, and text can be copied."""
        drawings, meanings, extents = pydyf.Dictionary(), [], []
        for code, glyph in enumerate(glyphs):
            outline = tuple(
                (step[0], *(value * (-_EM if i % 2 else _EM) for i, value in enumerate(step[1:])))
                for step in glyph.outline
            )
            spots = np.array([0, 0, *(v for step in outline for v in step[1:])]).reshape(-1, 2)
            extents += [np.floor(spots.min(axis=0)), np.ceil(spots.max(axis=0))]
            bounds = " ".join(number(value) for corner in extents[-2:] for value in corner)
            drawing = f"{_outline(outline)} f" if outline else ""
            drawings[f"g{code}"] = self._stream(
                f"{number(glyph.advance * _EM)} 0 {bounds} d1 {drawing}"
            )
            characters = (glyph.text or "\u200b").encode("utf-16-be").hex()
            meanings.append(f"1 beginbfchar <{code:02x}> <{characters}> endbfchar")
        to_unicode = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <00> <ff> endcodespacerange",
            *meanings,
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
        names = pydyf.Array([0, *(f"/{name}" for name in drawings)])
        font = {
            "Type": "/Font",
            "Subtype": "/Type3",
            "FontBBox": pydyf.Array(map(number, [*np.min(extents, 0), *np.max(extents, 0)])),
            "FontMatrix": pydyf.Array([1 / _EM, 0, 0, 1 / _EM, 0, 0]),
            "CharProcs": drawings,
            "Encoding": pydyf.Dictionary({"Differences": names}),
            "FirstChar": 0,
            "LastChar": len(glyphs) - 1,
            "Widths": pydyf.Array(number(glyph.advance * _EM) for glyph in glyphs),
            "ToUnicode": self._stream("\n".join(to_unicode)),
        }
        return self._add(pydyf.Dictionary(font))

    def _boxes(self, boxes: list[Box], colour: Colour) -> str:
        outlines = (" ".join(map(number, box)) + " re" for box in boxes)
        return "\n".join([self._ink(colour), *outlines, "f"])

    def _pen(self, colour: Colour, stroke: float) -> str:
        ink = self._ink(colour)
        return f"{ink} {ink.upper()} {number(stroke, 4)} w"

    def _ink(self, colour: Colour) -> str:
        values = [value / 255 for value in channels(colour)]
        if not self._scene.cmyk:
            # Some viewers truncate to 8 bits, so aim a little above the exact value.
            return " ".join(number(min(1, value + 0.0004), 4) for value in values) + " rg"
        bright = max(values)  # The plain device formula, with all of the grey moved into black.
        inks = [*((bright - value) / (bright or 1) for value in values), 1 - bright]
        return " ".join(number(ink, 4) for ink in inks) + " k"

    def _stream(self, content: str | bytes, extra: dict[str, Any] | None = None) -> Any:
        packed = zlib_ng.compress(
            content.encode("ascii") if isinstance(content, str) else content, 6
        )
        return self._add(pydyf.Stream([packed], (extra or {}) | {"Filter": "/FlateDecode"}))

    def _add(self, entry: Any) -> Any:
        self._pdf.add_object(entry)
        return entry.reference


@lru_cache(maxsize=1024)
def _outline(path: Path, scale: float = 1) -> str:
    path = paths.placed(path, scale, 0, 0)
    return " ".join(" ".join([*map(number, step[1:]), _OPERATORS[step[0]]]) for step in path)
