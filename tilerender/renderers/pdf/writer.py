"""A scene's pages as PDF operators."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, BinaryIO, Literal

import numpy as np
import pydyf

from ...model.progress import track
from ...paint.greys import is_near_black
from ...scene import paths
from ...scene.board import Board, Placements
from ...scene.items import Bitmap, Rules, Shape, Text
from ...scene.page import Page, Scene, unknown_item
from ...scene.paths import Box, Path
from ...styling.colours import Colour, channels
from ..blocks import cells_to_a_unit, find_blocks, runs
from ..decimals import number
from ..registry import Traits
from .fonts import Fonts
from .objects import Objects, string

_MAX_POINTS = 14400  # The longest side that Acrobat takes; past it the unit has to grow.
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_ROUND = "1 J 1 j"

_Use = Literal["area", "line", "text"]  # It decides the inks of a grey.


@Traits(
    media_type="application/pdf",
    steps="pages",
    sizes=True,
    bitmaps=True,
    inks=True,
    splits=True,
    max_repeating_cells=4096**2,
)
def write_pdf(scene: Scene, stream: BinaryIO) -> None:
    document = _Document(scene)
    if scene.sheets:
        document.add_sheets()
    else:
        for page in track(scene.pages, len(scene.pages)):
            document.add_page(page)
    document.write(stream)


class _Document:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._version = scene, "1.6" if scene.pdfx or scene.sheets else "1.4"
        self._objects, self._fonts = Objects(), Fonts()
        self._pdf = self._objects.pdf
        self._forms, self._font_names = pydyf.Dictionary(), pydyf.Dictionary()
        self._resources = self._objects.add({"XObject": self._forms, "Font": self._font_names})

    def add_sheets(self) -> None:
        """Each of the scene's pages is stored once, as a form, of which a sheet shows a part."""
        pages, resources = self._scene.pages, []
        for page in track(pages, len(pages)):
            bounds = map(number, (0, 0, page.width, page.height))
            whole = self._form(self._content(page), bounds, self._resources)
            forms = pydyf.Dictionary({"Whole": whole})
            resources.append(self._objects.add({"XObject": forms, "Font": self._font_names}))
        for index, views, marks in self._scene.sheets:
            under = [
                f"q {' '.join(map(number, box))} re W n {number(scale, 9)} 0 0 {number(scale, 9)} "
                f"{number(x, 4)} {number(y, 4)} cm /Whole Do Q"
                for box, scale, x, y in views
            ]
            self.add_page(marks, under, resources[index])
        # Viewers would otherwise offer to shrink the sheets to fit.
        self._pdf.catalog["ViewerPreferences"] = pydyf.Dictionary({"PrintScaling": "/None"})

    def add_page(self, page: Page, under: Sequence[str] = (), resources: Any = None) -> None:
        points = 72 / self._scene.dpi
        unit = math.ceil(max(page.width, page.height) * points / _MAX_POINTS)
        scale = points / unit

        def corners(box: Box) -> Any:
            bottom = page.height - box.y - box.height
            values = box.x, bottom, box.x + box.width, bottom + box.height
            return pydyf.Array(number(value * scale, 4) for value in values)

        media = Box(0, 0, page.width, page.height)
        flip = f"{number(scale, 9)} 0 0 {number(-scale, 9)} 0 {number(page.height * scale, 4)} cm"
        content = "\n".join([flip, _ROUND, *under, *self._content(page)])
        entries = {
            "Type": "/Page",
            "Parent": self._pdf.pages.reference,
            "Resources": resources or self._resources,
            "Contents": self._objects.stream(content),
            "MediaBox": corners(media),
            "BleedBox": corners(page.bleed or media),
            "TrimBox": corners(page.trim or media),
        }
        if self._scene.press:  # Or a viewer would blend a logo's soft edges in RGB.
            entries["Group"] = pydyf.Dictionary({"S": "/Transparency", "CS": "/DeviceCMYK"})
        if unit > 1:
            entries["UserUnit"], self._version = unit, "1.6"
        self._pdf.add_page(pydyf.Dictionary(entries))

    def write(self, stream: BinaryIO) -> None:
        scene, title = self._scene, self._scene.title or self._scene.description
        self._font_names.update(self._fonts.embedded(self._objects))
        for key, text in (("Title", title), ("Subject", scene.caption)):
            if text:
                self._pdf.info[key] = string(text)
        self._pdf.info["Producer"] = pydyf.String("tilerender")
        if scene.pdfx and scene.press:
            from .pdfx import declare_pdfx

            declare_pdfx(self._objects, scene.press, title, scene.caption)
        self._pdf.write(stream, version=self._version, identifier=True)

    def _form(self, content: Iterable[str], bounds: Iterable[object], resources: Any) -> Any:
        form = {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(bounds)}
        return self._objects.stream("\n".join([_ROUND, *content]), form | {"Resources": resources})

    def _content(self, page: Page) -> Iterator[str]:
        if page.background:
            yield self._boxes(
                [Box(0, 0, page.width, page.height).grown(2)], page.background, "area"
            )
        for item in page.items:
            match item:
                case Board():
                    yield from self._board(item, page)
                case Text():
                    yield f"BT {self._ink(item.colour, 'text')} {self._fonts.shown(item)} ET"
                case Shape():
                    pen = self._pen(item.colour, item.stroke, _choose_use(item.colour, page))
                    yield f"{pen} {_outline(item.path)} {'S' if item.stroke else 'f'}"
                case Rules(boxes, colour):
                    yield (self._boxes(boxes, colour, _choose_use(colour, page)) if boxes else "")
                case Bitmap():
                    yield self._bitmap(item)
                case _:
                    unknown_item(item)

    def _board(self, board: Board, page: Page) -> Iterator[str]:
        if board.ground and board.ground != page.background:
            yield self._boxes([board.box], board.ground, _choose_use(board.ground, page))
        cells = cells_to_a_unit(board)
        cell = number(board.cell * cells, 9)
        yield f"q {cell} 0 0 {cell} {number(board.x)} {number(board.y)} cm"
        if board.cropped:
            rows, cols = (number(side / cells) for side in board.window[2:])
            yield f"0 0 {cols} {rows} re W n"
        blocks, loose = find_blocks(board, board.placements())
        for content, uses in blocks:
            name = f"B{len(self._forms)}"
            reach = 2 * board.arrangement.scales[-1] + 1
            ends = ((int(starts.max()) + reach) / cells for starts in (content.col, content.row))
            bounds = -1, -1, *map(math.ceil, ends)
            self._forms[name] = self._form(self._tiles(board, content), bounds, pydyf.Dictionary())
            for row, col in uses:
                yield f"q 1 0 0 1 {number(col / cells)} {number(row / cells)} cm /{name} Do Q"
        yield from self._tiles(board, loose)
        yield "Q"

    def _tiles(self, board: Board, placed: Placements) -> Iterator[str]:
        """PDF has no relative paths, so the origin hops from tile to tile. That packs well."""
        cells = cells_to_a_unit(board)
        hop = "%d %d" if cells == 1 else "%.4f %.4f"
        for outline, fill, spots in runs(board, placed):
            spots = spots if cells == 1 else np.round(spots / cells, 4)
            hops = tuple(np.diff(spots, axis=0, prepend=0).ravel().tolist())
            scale = outline.scale / cells
            for layer in outline.layers:
                # A stroke of width 0 is one device pixel at any zoom: just enough to close a seam.
                seam = board.seamless and layer is outline.layers[0]
                paint = "S" if layer.stroke else "B" if seam else "f"
                copy = f"1 0 0 1 {hop} cm {_outline(layer.path, scale)} {paint}\n"
                use: _Use = "line" if layer.amount == 1 else "area"
                pen = self._pen(layer.colour(fill), layer.stroke * scale, use)
                yield f"q {pen}\n{copy * len(spots) % hops}Q"

    def _bitmap(self, bitmap: Bitmap) -> str:
        from PIL import Image

        with Image.open(io.BytesIO(bitmap.png)) as file:
            image = file.convert("RGBA")
        form = {"Type": "/XObject", "Subtype": "/Image", "BitsPerComponent": 8}
        form |= {"Width": image.width, "Height": image.height}
        opacity = self._objects.stream(
            image.getchannel("A").tobytes(), form | {"ColorSpace": "/DeviceGray"}
        )
        name = f"I{len(self._forms)}"
        colours, press = np.asarray(image.convert("RGB")), self._scene.press
        data = press.separate_picture(colours, bitmap.plates) if press else colours.tobytes()
        form |= {"ColorSpace": "/DeviceCMYK" if press else "/DeviceRGB", "SMask": opacity}
        self._forms[name] = self._objects.stream(data, form)
        x, y, width, height = bitmap.box
        return f"q {' '.join(map(number, (width, 0, 0, -height, x, y + height)))} cm /{name} Do Q"

    def _boxes(self, boxes: Sequence[Box], colour: Colour, use: _Use) -> str:
        outlines = (" ".join(map(number, box)) + " re" for box in boxes)
        return "\n".join([self._ink(colour, use), *outlines, "f"])

    def _pen(self, colour: Colour, stroke: float, use: _Use) -> str:
        ink = self._ink(colour, use)
        return f"{ink} {ink.upper()} {number(stroke, 4)} w"

    def _ink(self, colour: Colour, use: _Use) -> str:
        if press := self._scene.press:
            is_area = use == "area"
            inks = press.inks_of(colour) if is_area else press.inks_of_line(colour, use == "text")
            return " ".join(number(ink, 6) for ink in inks) + " k"
        # Some viewers truncate to 8 bits, so aim a little above the exact value.
        return (
            " ".join(number(min(1, value / 255 + 0.0004), 4) for value in channels(colour)) + " rg"
        )


def _choose_use(colour: Colour, page: Page) -> _Use:
    """Marks and joints are lines. But on a black page, black ink alone would show as paler."""
    if not page.background:
        return "line"
    is_all_black = is_near_black(page.background) and is_near_black(colour)
    return "area" if is_all_black or colour == page.background else "line"


@lru_cache(maxsize=1024)
def _outline(path: Path, scale: float = 1) -> str:
    path = paths.place_path(path, scale, 0, 0)
    return " ".join(" ".join([*map(number, step[1:]), _OPERATORS[step[0]]]) for step in path)
