"""The filter for pandoc and Quarto. A code block of the class `tiling` becomes a figure."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...base.errors import InputError, locate_errors, quote
from ...base.reuse import reusing
from ...base.vocabulary import FORMULA
from ..cli.console import reporting
from .fences import Fence, make_fence, read_body
from .pictures import PRINT, STILLS, STYLE, WEB, WITHOUT_SCRIPTS, Picture, draw_once, write_picture

_FOLDER = Path("tilings")
_SLIDES = WEB._replace(text=24, column=960, zoom=1.45, is_wide=True, tallest=560)
_IN_PIXELS = PRINT._replace(suffixes=("png", "jpg"))
_IN_HTML = {
    **dict.fromkeys(("html", "html4", "html5", "chunkedhtml"), WEB),
    **dict.fromkeys(("revealjs", "slidy", "slideous", "dzslides", "s5"), _SLIDES),
}
_MEDIA = _IN_HTML | {
    **dict.fromkeys(("latex", "context", "ms", "pdf"), PRINT),
    **dict.fromkeys(("docx", "odt", "rtf"), _IN_PIXELS),
    "beamer": PRINT._replace(text=10, column=408, zoom=0.66, tallest=250),
    "typst": PRINT._replace(suffixes=STILLS),
    "pptx": _IN_PIXELS._replace(text=16, column=860, zoom=1.3),
}
_ENVIRONMENTS = {"left": "flushleft", "center": "center", "right": "flushright"}
_AS_IN_QUARTO = {"fig-cap": "caption", "fig-alt": "alt", "fig-align": "align"}

Node = dict[str, Any]


def main() -> None:
    """pandoc gives the output's format as the argument, and the document as JSON."""
    output, text = next(iter(sys.argv[1:]), ""), sys.stdin.buffer.read()
    with reporting(), reusing({}):
        document = json.loads(text)
        if document["pandoc-api-version"] < [1, 23]:
            raise InputError("the filter needs pandoc 3 or later")
        site = _read_metadata(document["meta"].get("tilerender", _node("MetaMap", {})))

        def visit(node: Node) -> Node:
            if node.get("t") != "CodeBlock" or not {"tiling", "{tiling}"} & {*node["c"][0][1]}:
                return node
            (name, _, attributes), body = node["c"]
            given = {_AS_IN_QUARTO.get(key, key): value for key, value in attributes}
            with locate_errors(f"tiling fence {quote(' '.join(body.split()))}"):
                fence = make_fence({"name": name} | given | read_body(body), Path(), site, Path())
                picture = draw_once(fence, _MEDIA.get(output, WITHOUT_SCRIPTS), _FOLDER)
            return _make_figure(fence, picture, output)

        drawn = json.loads(text, object_hook=visit)
        if output in _IN_HTML and drawn != document:
            drawn["blocks"].append(_node("RawBlock", ["html", STYLE]))
        json.dump(drawn, sys.stdout)


def _make_figure(fence: Fence, picture: Picture, output: str) -> Node:
    side, caption, attributes = fence.side, list(_parse_caption(fence.caption)), []
    if output in _IN_HTML:
        markup = write_picture(fence, picture, lambda file: f"{_FOLDER}/{file}")
        attributes = [["style", f"margin:1em 0;text-align:{side}"]]
        content = [_node("Plain", [_node("RawInline", ["html", markup])])]
    else:
        amount, unit = fence.width or (0, "")
        size = [["width", f"{amount:g}%" if unit == "%" else f"{picture.width / 96:.3f}in"]]
        source = f"{_FOLDER}/{picture.name}"
        if output == "pptx":  # It takes only a bare image, whose words are the caption.
            return _node("Para", [_node("Image", [["", [], size], caption, [source, picture.alt]])])
        image = [["", [], size], [_node("Str", picture.alt)], [source, ""]]
        content = [_node("Plain", [_node("Image", image)])]
    if caption:
        words = [None, [_node("Plain", caption)]]
        return _node("Figure", [[fence.name, [], attributes], words, content])
    if output in ("latex", "beamer"):
        name = _ENVIRONMENTS[side]
        content = _enclose("latex", f"\\begin{{{name}}}", content, f"\\end{{{name}}}")
    elif output == "typst":
        content = _enclose("typst", f"#block(width: 100%, align({side})[", content, "])")
    return _node("Div", [[fence.name, [], attributes], content])


def _enclose(language: str, start: str, content: list[Node], end: str) -> list[Node]:
    return [_node("RawBlock", [language, start]), *content, _node("RawBlock", [language, end])]


def _parse_caption(caption: str) -> Iterator[Node]:
    """A filter cannot ask pandoc to, so it takes plain Markdown and maths between dollar signs."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    def convert(node: SyntaxTreeNode) -> Iterator[Node]:
        inner = [each for child in node.children for each in convert(child)]
        match node.type:
            case "em" | "strong":
                yield _node("Emph" if node.type == "em" else "Strong", inner)
            case "link":
                yield _node("Link", [["", [], []], inner, [node.attrs["href"], ""]])
            case "code_inline" if formula := FORMULA.fullmatch(node.content):
                yield _node("Math", [{"t": "InlineMath"}, formula[1]])
            case "code_inline":
                yield _node("Code", [["", [], []], node.content])
            case "text":
                words = filter(None, re.split("( )", node.content))
                yield from ({"t": "Space"} if x == " " else _node("Str", x) for x in words)
            case _:
                yield from inner

    tokens = MarkdownIt("commonmark", {"html": False}).parseInline(FORMULA.sub(r"`\g<0>`", caption))
    return convert(SyntaxTreeNode(tokens))


def _read_metadata(node: Any) -> Any:
    """pandoc has read each value as Markdown. This puts its words together again."""
    if isinstance(node, list):
        return "".join(map(_read_metadata, node))
    match node["t"]:
        case "MetaMap":
            return {key: _read_metadata(value) for key, value in node["c"].items()}
        case "MetaList":
            return list(map(_read_metadata, node["c"]))
        case "MetaBool" | "MetaString" | "Str":
            return node["c"]
        case "MetaInlines" | "MetaBlocks" | "Plain" | "Para":
            return _read_metadata(node["c"])
        case "Code":
            return node["c"][1]
        case "Space" | "SoftBreak":
            return " "
    raise InputError("tilerender: put backticks round a value that pandoc would read as Markdown")


def _node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}
