"""Puts pictures in place of a Markdown file's fences, in markup that code hosts show.

A fence's source moves into a comment. The comment that ends its picture holds a digest of the
source, the markup and the files, and so tells whether any of them has changed.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import webencodings
from markdown_it import MarkdownIt

from ...base.errors import InputError, OutputError, collect_warnings, locate_errors, warn
from ...base.files import collect_inputs, decode, read_bytes
from ...base.writing import Staging, require_unread
from ..recipes import Recipe, digest
from .fences import TILING, Fence, make_fence, read_body, without_html
from .pictures import WITHOUT_SCRIPTS, draw

_PAIRED = {"theme": "docs-light", "dark_theme": "docs-dark"}
_OWN_COLOURS = {"theme", "palette", "background", "ink", "image"}

_START = re.compile(r" *<!-- tiling *\n(.*?)\s*^\s*-->\s*", re.S | re.M)
_END = re.compile(r"<!-- /tiling (\w+) -->")
_OURS = re.compile(r"$|<(div align|picture>$|source |img |span>|/picture>$|/div>$)")
# A backslash keeps --> from ending the comment, as an empty line in a list would for some parsers.
_TO_ESCAPE = re.compile(r"(?<=--)(?=\\*!?>)|^(?=\\*$)", re.M)
_ESCAPE = re.compile(r"(?<=--)\\(?=\\*!?>)|^\\(?=\\*$)", re.M)
_LINK = re.compile(r' src(?:set)?="([^"]+)"')


class _Block(NamedTuple):
    """A fence, or the picture that was made of one."""

    lines: range
    indent: str  # What stands before it, such as a list's marker.
    body: str
    markup: list[str]
    stamp: str

    def list_files(self) -> list[str]:
        return [Path(unquote(link)).name for line in self.markup for link in _LINK.findall(line)]


def embed(source: Path, target: Path, check: bool) -> list[Path]:
    """Returns the files that were out of date. With `check`, it changes none."""
    data = read_bytes(source, "document", megabytes=50)
    decode(data, str(source))  # It explains a wrong encoding.
    text, encoding = webencodings.decode(data, "utf-8")
    mark = data[: len(data) - len(text.encode(encoding.name))]
    lines, folder = _split_lines(text), target.parent
    with locate_errors(str(source)):
        blocks = earlier = list(_find_blocks(lines))
    if target != source:
        written = decode(target.read_bytes(), str(target)) if target.is_file() else ""
        earlier = list(_find_blocks(_split_lines(written)))
    known = {block.body: block for block in earlier if block.stamp}
    fresh, files = _Block(range(0), "", "", [], ""), dict[str, bytes]()
    with collect_inputs() as inputs:
        pictures = [_update(x, known.get(x.body, fresh), source, target, files) for x in blocks]
    for block, markup in reversed(list(zip(blocks, pictures, strict=True))):
        lines[block.lines.start : block.lines.stop] = _indent(markup, block, lines)

    ours = {name for block in earlier for name in block.list_files()}
    wanted = {folder / name: content for name, content in files.items()}
    wanted[target] = mark + "".join(lines).encode(encoding.name)
    due = [path for path in wanted if not path.is_file() or path.read_bytes() != wanted[path]]
    stale = [folder / name for name in ours - files.keys() if name.startswith(f"{target.stem}-")]
    stale = [path for path in stale if path.exists() and not any(inputs.find_among([path]))]
    if not check:
        require_unread(due, inputs)
        for path in due:
            if path != target and path.exists() and path.name not in ours:
                raise OutputError(f"{str(path)!r} is not one of this document's; move it away")
        with Staging() as staging:
            for path in due:
                with staging.open(path) as stream:
                    stream.write(wanted[path])
            for path in stale:
                staging.remove(path)
    return due + stale


def _mark_links(markup: list[str]) -> str:
    """A stamp starts with this, so that no file is taken for ours unless we named it."""
    return digest(repr(_LINK.findall("".join(markup))).encode())[:6]


def _split_lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def _find_blocks(lines: list[str]) -> Iterator[_Block]:
    for token in MarkdownIt("commonmark").parse("".join(lines)):
        first, end = token.map or (0, 0)
        if token.type == "fence" and TILING.fullmatch(token.info.strip()):
            if len(_split_lines(token.content)) != end - first - 2:
                raise InputError(f"line {first + 1}: the fence is never closed")
            indent = lines[first].partition(token.markup)[0]
            yield _Block(range(first, end), indent, token.content.rstrip(), [], "")
        elif token.type == "fence" and re.match(r"tiling\s|\{.*\.tiling\b", token.info.strip()):
            raise InputError(f"line {first + 1}: put the fence's name and options in its body")
        elif token.type == "html_block" and (start := _START.fullmatch(token.content)):
            rest = (line.lstrip("> \t").rstrip() for line in lines[end:])
            markup = list(takewhile(_OURS.match, rest))
            last = end + len(markup)
            ending = _END.search("".join(lines[last : last + 1]))
            if not (ending and ending[1].startswith(_mark_links(markup))):
                raise InputError(
                    f"line {first + 1}: the picture was edited, or has lost its <!-- /tiling --> "
                    "comment; undo that, and put your own text after the comment"
                )
            indent = lines[first].partition("<!--")[0]
            margin = token.content.partition("<!--")[0]
            body = _ESCAPE.sub("", re.sub(f"(?m)^{margin}", "", start[1]))
            yield _Block(range(first, last + 1), indent, body, markup, ending[1])


def _update(
    block: _Block, earlier: _Block, source: Path, target: Path, files: dict[str, bytes]
) -> list[str]:
    """Returns the block's new lines, and adds its files. What is up to date is not drawn."""
    where = f"{source}, line {block.lines.start + 1}"
    with locate_errors(where), collect_warnings() as warnings:
        fence = make_fence(read_body(block.body), source.parent, {}, source.parent)
        if not fence.recipe.options.keys() & _OWN_COLOURS:
            fence = fence._replace(recipe=Recipe(_PAIRED | fence.recipe.options))
        fingerprint = fence.recipe.fingerprint(with_program=False)

        def make_stamp(markup: list[str], own: dict[str, bytes]) -> str:
            contents = [data.replace(b"\r", b"") for data in own.values()]  # Git may add those.
            rest = digest(repr((block.body, fingerprint, markup, contents)).encode())
            return _mark_links(markup) + rest[:8]

        paths = (target.parent / name for name in earlier.list_files())
        markup, own = earlier.markup, {x.name: x.read_bytes() for x in paths if x.is_file()}
        if make_stamp(markup, own) != earlier.stamp:
            label = re.sub(r"[^\w-]+", "-", fence.name) or digest(block.body.encode())[:8]
            markup, own = _draw(fence, f"{target.stem}-{label}")
        if any(files.setdefault(name, content) != content for name, content in own.items()):
            raise InputError(f"another figure is named '{fence.name}' too")
    for message in warnings:
        warn(f"{where}: {message}")
    body = _TO_ESCAPE.sub(r"\\", block.body)
    ending = f"<!-- /tiling {make_stamp(markup, own)} -->"
    return ["<!-- tiling", *body.split("\n"), "-->", *markup, ending]


def _draw(fence: Fence, stem: str) -> tuple[list[str], dict[str, bytes]]:
    """Each form has its own paper, since a host may show either on any page."""
    if WITHOUT_SCRIPTS.choose_suffix(fence) != fence.format:
        raise InputError(f"a code host shows no {fence.format}; use svg, png, jpg or gif")
    options = dict(fence.recipe.options)
    dark_theme = options.pop("dark_theme", None)
    light = draw(fence._replace(recipe=Recipe(options)), WITHOUT_SCRIPTS, stem)
    width = f"{fence.width[0]:g}%" if fence.width and fence.width[1] == "%" else round(light.width)
    alt, files = escape(" ".join(light.alt.split())), light.files
    markup = [f'<img alt="{alt}" src="{quote(light.name)}" width="{width}">']
    if dark_theme:
        by_night = Recipe(options | {"theme": dark_theme})
        dark = draw(fence._replace(recipe=by_night), WITHOUT_SCRIPTS, f"{stem}-dark")
        source = f'<source media="(prefers-color-scheme: dark)" srcset="{quote(dark.name)}">'
        markup, files = ["<picture>", source, *markup, "</picture>"], dark.files | files
    if fence.caption:
        markup += ["", f"<span>{without_html(fence.caption)}</span>", ""]
    name = fence.name and f' id="{escape(fence.name)}"'
    return [f'<div align="{fence.side}"{name}>', *markup, "</div>", ""], files


def _indent(markup: list[str], block: _Block, lines: list[str]) -> list[str]:
    """Gives them the block's place in any list or quotation, and its line ends."""
    first, last = lines[block.lines[0]], lines[block.lines[-1]]
    line_end, margin = first[len(first.rstrip("\r\n")) :], re.sub(r"[^>\s]", " ", block.indent)
    rest = (margin + line if line else margin.rstrip() for line in markup[1:])
    return [line_end.join([block.indent + markup[0], *rest]) + last[len(last.rstrip("\r\n")) :]]
