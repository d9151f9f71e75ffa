"""Reads an SVG file into a tree that is safe to hand to a renderer."""

import re
import zlib
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...model.errors import InputError, LimitError, quote, warn
from .styles import apply_styles

NAMESPACE = "http://www.w3.org/2000/svg"

_MOST_BYTES = 20 * 10**6
_MOST_ELEMENTS = 50_000
_MOST_LEVELS = 100
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_EMBEDDED_PICTURE = re.compile(r"data:[\w/+.;= -]*,")
_REFERENCE = re.compile(r"url\(#(.*?)\)")


def read_svg(data: bytes) -> Element:
    """Returns the root. Its tags have no namespace, its style sheets have been applied to its
    elements, and every link in it stays within the file."""
    root = _parse(data)
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{NAMESPACE}}}")
        if _XLINK_HREF in element.attrib:
            element.attrib.setdefault("href", element.attrib.pop(_XLINK_HREF))
    if root.tag != "svg":
        raise InputError(f"the file is not an SVG: its outermost tag is {quote(root.tag)}")
    _require_moderate_size(root)
    apply_styles(root)
    _require_moderate_size(root)  # A style sheet may have added references.
    _remove_outside_links(root)
    return root


def index_by_id(root: Element) -> dict[str, Element]:
    """Of two elements with one id, a browser takes the first."""
    return {each.attrib["id"]: each for each in reversed(list(root.iter())) if "id" in each.attrib}


def find_target(link: str, by_id: dict[str, Element]) -> Element | None:
    """Returns the element that `#id` or `url(#id)` names, if there is one."""
    if match := _REFERENCE.match(link):
        return by_id.get(match[1])
    return by_id.get(link[1:]) if link.startswith("#") else None


def _parse(data: bytes) -> Element:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(31).decompress(data, _MOST_BYTES + 1)
        if len(data) <= _MOST_BYTES:
            return ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, zlib.error, LookupError, ValueError) as error:
        raise InputError(f"the SVG cannot be read ({error})") from None
    raise LimitError(f"the SVG is larger than the limit of {_MOST_BYTES // 10**6} MB")


def _require_moderate_size(root: Element) -> None:
    """Counts an element each time that it is drawn. One that draws itself is endlessly deep."""
    by_id = index_by_id(root)

    def list_parts(element: Element) -> Iterator[Element]:
        yield from element
        for name, value in element.items():
            target = find_target(value, by_id) if name == "href" or "url(" in value else None
            # A hyperlink draws nothing, and a gradient's stops cost nothing to draw.
            if target is not None and element.tag != "a" and not target.tag.endswith("Gradient"):
                yield target

    @cache
    def count(element: Element, level: int) -> int:
        if level > _MOST_LEVELS:
            raise LimitError(
                f"the SVG is too deep: a part of it draws itself, or lies {_MOST_LEVELS} levels in"
            )
        return 1 + sum(count(part, level + 1) for part in list_parts(element))

    if count(root, 0) > _MOST_ELEMENTS:
        raise LimitError(f"the SVG draws more than the limit of {_MOST_ELEMENTS:,} elements")


def _remove_outside_links(root: Element) -> None:
    """resvg opens any picture's link that it cannot otherwise use as a file, even `#name`."""
    by_id = index_by_id(root)
    for element in root.iter():
        link = element.attrib.pop("href", "").strip()
        is_local = element.tag != "image" and link.startswith("#") and link[1:] in by_id
        if is_local or _EMBEDDED_PICTURE.match(link):
            element.set("href", link)
        elif link and element.tag in ("image", "feImage", "use") and not link.startswith("#"):
            warn(f"the SVG links to {quote(link)}, which is left out; embed it in the file")
