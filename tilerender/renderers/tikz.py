"""TikZ, as a fragment to \\input or as a document of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import BinaryIO, assert_never

from ..base.errors import InputError, LimitError
from ..base.vocabulary import SUPERSCRIPTS, spell_in_letters
from ..colours.values import Colour, channels
from ..draw.board import Board
from ..draw.items import Bitmap, Rules, Shape, Text
from ..draw.scene import Page, Scene
from ..geometry.paths import Box, Path, points, rectangle
from ..text.maths import require_closed, split_at_formulas, typeset
from .registry import Traits
from .vectors import number, runs

_MAX_POINTS = 8000  # TeX's largest length is 16383 pt, and PGF adds lengths together.
_SLIDE = 305, 210  # In bp: what Beamer's default frame leaves under a title.
# Under some languages of babel, such as Czech and Turkish, these signs are commands.
_PLAIN_SIGNS = r"\begingroup" + "".join(rf"\catcode{ord(c)} 12 " for c in "-=:;!?<>,.") + "%"
_MOST_NAMED = 2048  # Cells of a page. Each name costs TeX time and memory.
_STAMPS = (
    r"\ifdefined\tilerenderstamp\else\newsavebox\tilerenderstamp\fi"
    r"\def\tilerenderput#1#2{\rlap{\kern#1bp\lower#2bp\copy\tilerenderstamp}}%"
)

# What pdflatex can set with no package and in any font encoding. Other lines become outlines.
_SETTABLE = re.compile(
    f"[ -~{''.join(SUPERSCRIPTS)}"
    "×–—‘’“”…¡¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĞğİıŞş]*"
)
_ESCAPES = str.maketrans(
    {
        **{char: rf"\{char}" for char in "#$%&_{}"},
        **{char: rf"{char}\kern0pt{{}}" for char in "-!?,"},  # Or -- and !` become ligatures.
        **{char: rf"\textsuperscript{{{plain}}}" for char, plain in SUPERSCRIPTS.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "×": r"\texttimes{}",
    }
)


@Traits(media_type="application/x-tex", sizes=True, max_cells=128**2)
def write_tikz(scene: Scene, stream: BinaryIO) -> None:
    page = _in_points(scene, scene.pages[0])
    lines = _picture(page, _items(page, scene.tex_math))
    if not scene.standalone:
        lines = [r"\noindent", *(lines if scene.physical else _fit_to_text(lines))]
    preamble = [r"\documentclass{standalone}"] if scene.standalone else []
    _write(preamble, lines, stream)


@Traits(media_type="application/x-tex", steps="frames", slides=True, sizes=True, max_cells=256**2)
def write_beamer(scene: Scene, stream: BinaryIO) -> None:
    """Writes an overlay for each page, at a size that fits a slide. The last one stays."""
    pages = [_in_points(scene, page) for page in scene.pages]
    if not scene.physical:
        shrink = min(1, _SLIDE[0] / pages[0].width, _SLIDE[1] / pages[0].height)
        pages = [page.scaled(shrink) for page in pages]
    overlays: list[str] = []
    for slide, page in enumerate(pages, 1):
        onward = "-" if slide == len(pages) else ""
        overlays += rf"\only<{slide}{onward}>{{", *_items(page, scene.tex_math), "}"
    lines = _picture(pages[0], overlays)
    if not scene.physical:
        lines = _fit_to_line(lines)
    if scene.standalone:
        lines = [r"\begin{frame}\centering", *lines, r"\end{frame}"]
    preamble = [r"\documentclass{beamer}", r"\setbeamertemplate{navigation symbols}{}"]
    _write(preamble if scene.standalone else [], lines, stream)


def _fit_to_line(lines: list[str]) -> list[str]:
    return [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%", *lines, "}%"]


def _fit_to_text(lines: list[str]) -> list[str]:
    """Shrinks it to the line, and to the page with room for a caption. It never grows."""
    height = r"\ifdim\height>.9\textheight.9\textheight\else\height\fi"
    return [rf"\resizebox{{!}}{{{height}}}{{%", *_fit_to_line(lines), "}%"]


def _in_points(scene: Scene, page: Page) -> Page:
    page = page.scaled(72 / scene.dpi)
    if max(page.width, page.height) > _MAX_POINTS:
        raise LimitError(f"TeX cannot draw a page of more than {_MAX_POINTS} pt; use smaller cells")
    return page


def _write(preamble: list[str], lines: list[str], stream: BinaryIO) -> None:
    """A document, or with no preamble a fragment."""
    if preamble:  # fix-cm lets LaTeX's default font take any size.
        head = [r"\RequirePackage{fix-cm}", *preamble, r"\usepackage{tikz}", _STAMPS]
        lines = [*head, r"\begin{document}%", *lines, r"\end{document}"]
    else:
        lines = [r"% Needs \usepackage{tikz}", _PLAIN_SIGNS, _STAMPS, *lines, r"\endgroup%"]
    stream.write(("\n".join(lines) + "\n").encode())


def _picture(page: Page, content: Iterable[str]) -> list[str]:
    return [
        r"\begin{tikzpicture}[x=1bp,y=-1bp,line cap=round,line join=round,tilerender/.try]",
        rf"\clip {_path(rectangle(Box(0, 0, page.width, page.height)))};",
        *content,
        *_name_cells(page.boards),
        r"\end{tikzpicture}%",
    ]


def _name_cells(boards: list[Board]) -> Iterator[str]:
    """A cell's centre is (cell-2-5), and on the second board of a page (b-cell-2-5)."""
    if sum(board.window.area for board in boards) > _MOST_NAMED:
        return
    panel = -1
    for board in boards:
        panel += not board.part
        name = f"{spell_in_letters(panel).lower()}-cell" if panel else "cell"
        top, left, rows, cols = board.window
        for row, col in product(range(top, top + rows), range(left, left + cols)):
            if not (board.part and (row, col) in board.vacant):
                x, y = map(number, board.box_of(row, col).centre)
                yield rf"\coordinate ({name}-{row}-{col}) at ({x},{y});"


def _items(page: Page, with_maths: bool) -> Iterator[str]:
    if page.background:
        yield _shape(Shape(rectangle(Box(0, 0, page.width, page.height)), page.background))
    texts = [item for item in page.items if isinstance(item, Text)]
    written = {text.content: _write_text(text.content, with_maths) for text in texts}
    yield from _fit_texts(texts, written)
    for item in page.items:
        match item:
            case Board():
                yield from _board(item)
            case Text() if (content := written[item.content]) is not None:
                yield _node(item, content)
            case Text():
                yield from (_shape(shape) for shape in item.shapes() if shape.path)
            case Shape():
                yield _shape(item)
            case Rules(boxes, colour):
                yield from (_shape(Shape(rectangle(box), colour)) for box in boxes)
            case Bitmap():
                raise InputError("TikZ cannot hold a bitmap; write a PDF and include that")
            case _:
                assert_never(item)


def _board(board: Board) -> Iterator[str]:
    """TeX parses paths slowly, so each stamp is typeset into a box once and then copied.
    Plain kerns place the copies, since PGF's own way would fill pdflatex's memory."""
    yield rf"\begin{{scope}}\clip {_path(rectangle(board.box))};"
    if board.ground:
        yield _shape(Shape(rectangle(board.box), board.ground))
    for outline, fill, spots in runs(board, board.placements()):
        if 2 * outline.scale * board.cell > _MAX_POINTS:
            raise LimitError(
                f"TeX cannot draw a tile of more than {_MAX_POINTS} pt; use smaller cells"
            )
        yield r"\begin{pgfinterruptpicture}\global\setbox\tilerenderstamp\hbox{%"
        yield r"\tikz[x=1bp,y=-1bp,line cap=round,line join=round,overlay]{"
        for layer, shape in enumerate(outline.paint_with(fill).shapes):
            yield _shape(shape.placed(board.cell, 0, 0), board.seamless and not layer)
        yield r"}}\end{pgfinterruptpicture}\pgftext[left,base]{%"
        for x, y in (spots * board.cell + (board.x, board.y)).tolist():
            yield rf"\tilerenderput{{{number(x)}}}{{{number(y)}}}%"
        yield "}"
    yield r"\end{scope}"


def _write_text(line: str, with_maths: bool) -> str | None:
    """Returns the line as LaTeX, or None if it has to be drawn as outlines."""
    parts = split_at_formulas(line) if with_maths else [line]
    plain, formulas = parts[::2], parts[1::2]
    if not all(map(_SETTABLE.fullmatch, plain)):
        for formula in formulas:  # Outlines can hold only those that we can set.
            typeset(formula)
        return None
    parts[::2] = (part.translate(_ESCAPES) for part in plain)
    parts[1::2] = (f"${require_closed(formula)}$" for formula in formulas)
    return "".join(parts)


def _fit_texts(texts: list[Text], written: dict[str, str | None]) -> Iterator[str]:
    """The document's font may be wider than ours. TeX then finds one factor for all the lines of a
    style, at which the widest takes no more room than it did."""
    styles = defaultdict(list)
    for text in texts:
        if (content := written[text.content]) is not None:
            styles[_name_factor(text)].append((text.width, _in_font(text, content)))
    for factor, lines in styles.items():
        room = f"{number(max(width for width, _ in lines))}bp"
        yield r"\begin{pgfinterruptpicture}\setbox0\vbox{\offinterlineskip"
        yield from dict.fromkeys(rf"\hbox{{{line}}}" for _, line in lines)
        yield rf"}}\ifdim\wd0>{room}\pgfmathparse{{{room}/\wd0}}\else\def\pgfmathresult{{1}}\fi"
        yield rf"\expandafter\xdef{factor}{{\pgfmathresult}}\end{{pgfinterruptpicture}}"


def _name_factor(text: Text) -> str:
    """Returns the TeX macro that holds the factor for all text of this size and alignment."""
    return rf"\csname tilerender {number(text.size)} {text.align:g}\endcsname"


def _in_font(text: Text, written: str) -> str:
    weight = r"\bfseries" if text.bold else ""
    return rf"\fontsize{{{number(text.size)}bp}}{{0}}\selectfont{weight}{{}}{written}"


def _node(text: Text, written: str) -> str:
    """Text in the document's font."""
    anchor = {0: "base west", 0.5: "base", 1: "base east"}[text.align]
    at = f"({number(text.x + text.align * text.width)},{number(text.y)})"
    options = f"anchor={anchor},inner sep=0,outer sep=0,text={_colour(text.colour)}"
    return rf"\node[{options},scale={_name_factor(text)}] at {at} {{{_in_font(text, written)}}};"


def _shape(shape: Shape, close_seams: bool = False) -> str:
    colour = _colour(shape.colour)
    options = [] if shape.stroke else [f"fill={colour}"]
    if shape.stroke or close_seams:
        options += [f"draw={colour}", f"line width={number(shape.stroke)}bp"]
    return rf"\path[{','.join(options)}] {_path(shape.path)};"


def _colour(colour: Colour) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*channels(colour))


def _path(path: Path) -> str:
    forms = {"M": " {}", "L": "--{}", "C": "..controls{}and{}..{}", "Z": "--cycle"}
    return "".join(
        forms[step[0]].format(*(f"({number(x)},{number(y)})" for x, y in points(step)))
        for step in path
    ).lstrip()
