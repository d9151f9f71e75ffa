"""Vector PDF, written with pydyf so that it needs no system library."""

from __future__ import annotations

import hashlib
import io
import math
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, assert_never

import numpy as np
import pydyf
from zlib_ng import zlib_ng

from ..base.running import track
from ..colours.lab import as_colours, as_rgb, is_near_black
from ..colours.values import Colour, channels, facts_of
from ..draw.board import Board, Placements
from ..draw.items import Bitmap, Copies, Rules, Shape, Text
from ..draw.scene import Page, Scene
from ..geometry import paths
from ..geometry.paths import Box, Path, points
from .registry import Traits
from .vectors import cells_to_a_unit, find_blocks, group_tiles, number

if TYPE_CHECKING:
    from ..colours.press import Press
    from ..text.font import Glyph

_MAX_POINTS = 14400  # The longest side that Acrobat takes; past it the unit has to grow.
_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_ROUND = "1 J 1 j"
# Some viewers truncate to 8 bits, so these aim a little above the exact value.
_LEVELS = [number(min(1, value / 255 + 0.0004), 4) for value in range(256)]

_Use = Literal["area", "line", "text"]  # It decides the inks of a grey.

_EM = 1000
_FIRST_CODE, _CODES = 33, 222  # Code 32 would take word spacing.

_NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "pdfxid": "http://www.npes.org/pdfx/ns/id/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
}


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
        self._pdf, self._fonts = _File(), _Fonts()
        self._forms, self._font_names = pydyf.Dictionary(), pydyf.Dictionary()
        self._stored: dict[object, str] = {}  # The name of each picture, or shape of a logo.
        self._resources = self._pdf.add({"XObject": self._forms, "Font": self._font_names})

    def add_sheets(self) -> None:
        """Each of the scene's pages is stored once, as a form, of which a sheet shows a part."""
        pages, wholes = self._scene.pages, []
        for page in track(pages, len(pages)):
            bounds = map(number, (0, 0, page.width, page.height))
            wholes.append(self._form(self._content(page), bounds, self._resources))
        for views, marks in self._scene.sheets:
            under = [
                f"q {' '.join(map(number, box))} re W n {number(scale, 9)} 0 0 {number(scale, 9)} "
                f"{number(x, 4)} {number(y, 4)} cm /P{index} Do Q"
                for index, box, scale, x, y in views
            ]
            forms = pydyf.Dictionary({f"P{view.page}": wholes[view.page] for view in views})
            self.add_page(marks, under, self._pdf.add({"XObject": forms, "Font": self._font_names}))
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
            "Contents": self._pdf.stream(content),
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
        self._font_names.update(self._fonts.embedded(self._pdf))
        for key, text in (("Title", title), ("Subject", scene.caption)):
            if text:
                self._pdf.info[key] = pydyf.String(text)
        self._pdf.info["Producer"] = pydyf.String("tilerender")
        if scene.pdfx and scene.press:
            _declare_pdfx(self._pdf, scene.press, title, scene.caption)
        self._pdf.write(stream, version=self._version, identifier=True)

    def _form(self, content: Iterable[str], bounds: Iterable[object], resources: Any = None) -> Any:
        form = {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array(bounds)}
        form["Resources"] = resources or pydyf.Dictionary()
        return self._pdf.stream("\n".join([_ROUND, *content]), form)

    def _content(self, page: Page) -> Iterator[str]:
        if page.background:
            paper = Box(0, 0, page.width, page.height).grown(2)
            yield self._boxes([paper], page.background, "area")
        for item in page.items:
            match item:
                case Board():
                    yield from self._board(item, page)
                case Text():
                    yield f"BT {self._ink(item.colour, 'text')} {self._fonts.shown(item)} ET"
                case Shape():
                    paint, width = "S" if item.stroke else "f", number(item.stroke, 4)
                    pen = _set_colour(self._ink(item.colour, _choose_use(item.colour, page)), paint)
                    if item.role == "words" and isinstance(item, Copies) and not item.parts[1:]:
                        yield pen + self._part_of_logo(item, paint)
                    else:
                        yield f"{pen}{width} w {_outline(item.path)} {paint}"
                case Rules(boxes, colour):
                    yield self._boxes(boxes, colour, _choose_use(colour, page)) if boxes else ""
                case Bitmap():
                    yield self._bitmap(item)
                case _:
                    assert_never(item)

    def _board(self, board: Board, page: Page) -> Iterator[str]:
        if board.ground and board.ground != page.background:
            yield self._boxes([board.box], board.ground, _choose_use(board.ground, page))
        cells = cells_to_a_unit(board)
        cell = number(board.cell * cells, 9)
        yield f"q {cell} 0 0 {cell} {number(board.x)} {number(board.y)} cm"
        if board.cropped:
            rows, cols = (number(side / cells) for side in board.window.shape)
            yield f"0 0 {cols} {rows} re W n"
        blocks, loose = find_blocks(board, board.placements())
        for content, uses in blocks:
            name = f"B{len(self._forms)}"
            reach = 2 * board.arrangement.scales[-1] + 1
            ends = ((int(starts.max()) + reach) / cells for starts in (content.col, content.row))
            bounds = -1, -1, *map(math.ceil, ends)
            self._forms[name] = self._form(self._tiles(board, content), bounds)
            for row, col in uses:
                yield f"q 1 0 0 1 {number(col / cells)} {number(row / cells)} cm /{name} Do Q"
        yield from self._tiles(board, loose)
        yield "Q"

    def _tiles(self, board: Board, placed: Placements) -> Iterator[str]:
        """PDF has no relative paths, so the origin hops from tile to tile. That packs well."""
        cells = cells_to_a_unit(board)
        hop = "%d %d" if cells == 1 else "%.4f %.4f"
        placed = placed.where(np.argsort(placed.paint, kind="stable"))  # Few changes of ink.
        for outline, paints, spots in group_tiles(board, placed, placed.outline):
            spots = spots if cells == 1 else np.round(spots / cells, 4)
            across, down = np.diff(spots, axis=0, prepend=0).T.tolist()
            changes = np.flatnonzero(np.diff(paints.astype(int), prepend=-1))
            fills = [board.fills[paint] for paint in paints[changes].tolist()]
            scale, rgb = outline.scale / cells, board.rgb[paints[changes]].astype(float)
            for layer in outline.layers:
                # A stroke of width 0 is one device pixel at any zoom: just enough to close a seam.
                seam = board.seamless and layer is outline.layers[0]
                paint = "S" if layer.stroke else "B" if seam else "f"
                inks = np.full(len(spots), "", object)
                if layer.amount == 1:  # A line, which is the same on every tile.
                    inks[0] = _set_colour(self._ink(layer.coat, "line"), paint)
                else:
                    coated = np.rint(rgb + (channels(layer.coat) - rgb) * layer.amount)
                    areas = self._list_area_inks(as_colours(coated) if layer.amount else fills)
                    inks[changes] = [_set_colour(ink, paint) for ink in areas]
                copy = f"%s1 0 0 1 {hop} cm {_outline(layer.path, scale)} {paint}\n"
                copies = "".join([copy % each for each in zip(inks, across, down, strict=True)])
                yield f"q {number(layer.stroke * scale, 4)} w\n{copies}Q"

    def _part_of_logo(self, shape: Copies, paint: str) -> str:
        """It is stored once, however many pages show it."""
        ((path, scale, x, y),) = shape.parts
        if (key := (path, paint, round(shape.stroke / scale, 6))) not in self._stored:
            name = self._stored[key] = f"L{len(self._forms)}"
            reach = math.ceil(max((abs(x) for step in path for x in step[1:]), default=0) + key[2])
            content = f"{number(key[2], 4)} w {_outline(path)} {paint}"
            self._forms[name] = self._form([content], (-reach, -reach, reach, reach))
        size = number(scale, 9)
        return f"q {size} 0 0 {size} {number(x)} {number(y)} cm /{self._stored[key]} Do Q"

    def _bitmap(self, bitmap: Bitmap) -> str:
        if (key := (bitmap.png, bitmap.plates)) not in self._stored:
            self._stored[key] = name = f"I{len(self._forms)}"
            self._forms[name] = self._embed_bitmap(bitmap)
        x, y, width, height = bitmap.box
        matrix = " ".join(map(number, (width, 0, 0, -height, x, y + height)))
        return f"q {matrix} cm /{self._stored[key]} Do Q"

    def _embed_bitmap(self, bitmap: Bitmap) -> Any:
        from PIL import Image

        image = Image.open(io.BytesIO(bitmap.png)).convert("RGBA")
        form = {"Type": "/XObject", "Subtype": "/Image", "BitsPerComponent": 8}
        form |= {"Width": image.width, "Height": image.height}
        alpha = image.getchannel("A").tobytes()
        opacity = self._pdf.stream(alpha, form | {"ColorSpace": "/DeviceGray"})
        colours, press = np.asarray(image.convert("RGB")), self._scene.press
        data = press.separate_picture(colours, bitmap.plates) if press else colours.tobytes()
        form |= {"ColorSpace": "/DeviceCMYK" if press else "/DeviceRGB", "SMask": opacity}
        return self._pdf.stream(data, form)

    def _boxes(self, boxes: Sequence[Box], colour: Colour, use: _Use) -> str:
        outlines = (" ".join(map(number, box)) + " re" for box in boxes)
        return "\n".join([self._ink(colour, use), *outlines, "f"])

    def _ink(self, colour: Colour, use: _Use) -> str:
        if use == "area" or not (press := self._scene.press):
            return self._list_area_inks([colour])[0]
        return _write_cmyk(press.inks_of_line(colour, use == "text"))

    def _list_area_inks(self, colours: Sequence[Colour]) -> list[str]:
        """A mosaic has a colour for each tile, and a press separates many as quickly as one."""
        if press := self._scene.press:
            pairs = zip(colours, press.inks(as_rgb(colours)).tolist(), strict=True)
            return [_write_cmyk(facts_of(colour).inks or inks) for colour, inks in pairs]
        return [f"{_LEVELS[r]} {_LEVELS[g]} {_LEVELS[b]} rg" for r, g, b in map(channels, colours)]


def _write_cmyk(inks: Iterable[float]) -> str:
    return " ".join(number(ink, 6) for ink in inks) + " k"


def _set_colour(ink: str, paint: str) -> str:
    """Sets the colours that this operator needs: S strokes, f fills, and B does both."""
    return f"{ink} " * (paint != "S") + f"{ink.upper()} " * (paint != "f")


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


class _File(pydyf.PDF):  # type: ignore[misc]
    def add(self, entry: Any) -> Any:
        """Returns the reference to it."""
        entry = entry if isinstance(entry, pydyf.Object) else pydyf.Dictionary(entry)
        self.add_object(entry)
        return entry.reference

    def stream(self, content: str | bytes, extra: dict[str, Any] | None = None) -> Any:
        packed = zlib_ng.compress(content.encode() if isinstance(content, str) else content, 6)
        return self.add(pydyf.Stream([packed], (extra or {}) | {"Filter": "/FlateDecode"}))


class _Fonts:
    """Subsets in Compact Font Format, built from outlines so that any kind of font works."""

    def __init__(self) -> None:
        self._numbers: dict[str, dict[Glyph, int]] = {}  # For each font, in the order of first use.

    def shown(self, text: Text) -> str:
        """Returns the operators for a line."""
        parts = [f"1 0 0 -1 {number(text.x)} {number(text.y)} Tm"]
        pen = 0.0
        for subset, glyphs in groupby(text.glyphs, lambda each: self._encode(each[0])[0]):
            parts.append(f"/{subset} {number(text.size, 5)} Tf [")
            for glyph, right, _ in glyphs:
                kern = number((pen - right) * _EM, 1)
                parts.append(f"{kern if kern != '0' else ''}<{self._encode(glyph)[1]:02x}>")
                pen = right + round(glyph.advance * _EM) / _EM
            parts.append("] TJ")
        return " ".join(parts)

    def embedded(self, pdf: _File) -> dict[str, Any]:
        fonts = [list(font) for font in self._numbers.values()]
        subsets = (font[at : at + _CODES] for font in fonts for at in range(0, len(font), _CODES))
        return {self._encode(glyphs[0])[0]: _embed_subset(pdf, glyphs) for glyphs in subsets}

    def _encode(self, glyph: Glyph) -> tuple[str, int]:
        """Returns the name of its subset, and its code there."""
        font = self._numbers.setdefault(glyph.font, {})
        part, code = divmod(font.setdefault(glyph, len(font)), _CODES)
        return f"F{list(self._numbers).index(glyph.font)}.{part}", _FIRST_CODE + code


def _embed_subset(pdf: _File, glyphs: list[Glyph]) -> Any:
    digest = hashlib.sha256(repr([glyph.outline for glyph in glyphs]).encode()).digest()
    tag = "".join(chr(ord("A") + byte % 26) for byte in digest[:6])
    name = f"{tag}+{re.sub(r'[^A-Za-z0-9-]', '', glyphs[0].font)[:56] or 'Font'}"
    names = [f"g{code}" for code in range(len(glyphs))]
    program, bounds = _compile(name, dict(zip(names, glyphs, strict=True)))
    descriptor = {"Type": "/FontDescriptor", "FontName": f"/{name}", "Flags": 4, "ItalicAngle": 0}
    descriptor |= {"FontBBox": pydyf.Array(bounds), "Ascent": 935, "Descent": -265}
    descriptor |= {"CapHeight": 690, "StemV": 90}
    descriptor |= {"FontFile3": pdf.stream(program, {"Subtype": "/Type1C"})}
    to_unicode = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange\n<00> <ff>\nendcodespacerange",
        *(
            f"1 beginbfchar\n<{code:02x}> <{glyph.text.encode('utf-16-be').hex()}>\nendbfchar"
            for code, glyph in enumerate(glyphs, _FIRST_CODE)
        ),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    differences = pydyf.Array([_FIRST_CODE, *(f"/{each}" for each in names)])
    font = {
        "Type": "/Font",
        "Subtype": "/Type1",
        "BaseFont": f"/{name}",
        "FontDescriptor": pdf.add(descriptor),
        "Encoding": pydyf.Dictionary({"Type": "/Encoding", "Differences": differences}),
        "FirstChar": _FIRST_CODE,
        "LastChar": _FIRST_CODE + len(glyphs) - 1,
        "Widths": pydyf.Array(round(glyph.advance * _EM) for glyph in glyphs),
        "ToUnicode": pdf.stream("\n".join(to_unicode)),
    }
    return pdf.add(font)


def _compile(name: str, glyphs: dict[str, Glyph]) -> tuple[bytes, list[int]]:
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen

    drawings = {".notdef": T2CharStringPen(0, None).getCharString()}
    for key, glyph in glyphs.items():
        pen = T2CharStringPen(round(glyph.advance * _EM), None, roundTolerance=0.05)
        draw = {"M": pen.moveTo, "L": pen.lineTo, "C": pen.curveTo, "Z": pen.closePath}
        for step in glyph.outline:
            draw[step[0]](*((x * _EM, -y * _EM) for x, y in points(step)))
        drawings[key] = pen.getCharString()
    builder = FontBuilder(_EM, isTTF=False)
    builder.setupGlyphOrder(list(drawings))
    builder.setupCFF(name, {}, drawings, {})
    fonts, stream = builder.font["CFF "].cff, io.BytesIO()
    fonts.compile(stream, builder.font)
    return stream.getvalue(), list(fonts.topDictIndex[0].FontBBox)


def _declare_pdfx(pdf: _File, press: Press, title: str, subject: str) -> None:
    """Adds what PDF/X-4 asks for. It comes last, since the id is a digest of the content."""
    assert press.profile
    stamp = os.environ.get("SOURCE_DATE_EPOCH", "")
    now = datetime.fromtimestamp(int(stamp), UTC) if stamp.isdecimal() else datetime.now(UTC)
    content = hashlib.sha256(b"".join(each.data for each in pdf.objects[1:])).digest()
    document = uuid.UUID(bytes=content[:16], version=4)
    intent = {
        "Type": "/OutputIntent",
        "S": "/GTS_PDFX",
        "OutputConditionIdentifier": pydyf.String("Custom"),
        "Info": pydyf.String(press.name),
        "DestOutputProfile": pdf.stream(press.profile, {"N": 4}),
    }
    dates = dict.fromkeys(("CreationDate", "ModDate"), pydyf.String(f"{now:D:%Y%m%d%H%M%S}+00'00'"))
    pdf.info.update(dates, Trapped="/False", GTS_PDFXVersion=pydyf.String("PDF/X-4"))
    moment = now.isoformat(timespec="seconds")
    in_any_language = '<rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt>'.format
    properties = {
        "dc:format": "application/pdf",
        "dc:title": in_any_language(escape(title, False)),
        "dc:description": subject and in_any_language(escape(subject, False)),
        "pdf:Producer": "tilerender",
        "pdf:Trapped": "False",
        "pdfxid:GTS_PDFXVersion": "PDF/X-4",
        **{f"xmp:{key}Date": moment for key in ("Create", "Modify", "Metadata")},
        "xmpMM:DocumentID": f"uuid:{document}",
        "xmpMM:InstanceID": f"uuid:{uuid.uuid5(document, moment)}",
        "xmpMM:VersionID": "1",
        "xmpMM:RenditionClass": "default",
    }
    namespaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    xmp = [
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>',
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">',
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
        f'<rdf:Description rdf:about="" {namespaces}>',
        *(f"<{key}>{value}</{key}>" for key, value in properties.items() if value),
        '</rdf:Description></rdf:RDF></x:xmpmeta>\n<?xpacket end="w"?>',
    ]
    # Not compressed, so that tools which know nothing of PDF can find it.
    metadata = pydyf.Stream(["\n".join(xmp).encode()], {"Type": "/Metadata", "Subtype": "/XML"})
    pdf.catalog.update(Metadata=pdf.add(metadata), OutputIntents=pydyf.Array([pdf.add(intent)]))
