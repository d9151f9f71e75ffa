"""Reads an SVG file into a tree that is safe to hand to a renderer, with its CSS applied.

resvg knows only simple selectors, and the older forms of colours and transforms.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from cssselect2 import ElementWrapper

from ...base.errors import InputError, LimitError, quote, warn
from ...colours.values import read_css_colour

NAMESPACE = "http://www.w3.org/2000/svg"
FALLBACK_FONT = "FiraGO"

_MOST_BYTES = 20 * 10**6
_MOST_ELEMENTS = 50_000
_MOST_LEVELS = 100
_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_EMBEDDED_PICTURE = re.compile(r"data:[\w/+.;= -]*,")
_REFERENCE = re.compile(r"url\(#(.*?)\)")
# These become attributes. The rest stay in `style`, the only place where resvg reads some of them.
_ATTRIBUTES = re.compile(
    r"(fill|stroke|stop|flood|clip|transform)(-[a-z]+)?|lighting-color|color|background-color"
    r"|opacity|display|visibility|overflow|filter|mask|mask-type|marker-(start|mid|end)"
    r"|paint-order|vector-effect|d|x|y|width|height|r|rx|ry|cx|cy"
)
_GEOMETRY = ("d", "x", "y", "width", "height", "r", "rx", "ry", "cx", "cy", "transform")
# A logo is drawn as a browser draws it by default: on a screen, and in light mode.
_TRUE_QUERY = re.compile(r"(only|all|screen|and|\(prefers-color-scheme:light\))*")
_VARIABLE = re.compile(r"var\(\s*(--[^\s,()]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)")
_MOST_SUBSTITUTIONS, _LONGEST_VALUE = 32, 100_000
_COLOUR_PROPERTIES = re.compile(r"fill|stroke|background|((stop|flood|lighting|background)-)?color")
_KEYWORDS = {"currentcolor": "currentColor"}
_KEYWORDS |= {word: word for word in ("none", "inherit", "context-fill", "context-stroke")}
# svgelements would pass over anything else in silence, such as a percentage or a turn in depth.
_FLAT_TRANSFORM = re.compile(
    r"[a-z]+|(?:(?:matrix|rotate|(?:translate|scale)[xy]?|skew[xy])"
    r"\((?:[-+\d.e\s,]|px|deg|g?rad|turn)++\)\s*+)++"
)

Values = dict[str, str]
Declaration = tuple[bool, str, str]  # Whether it is important, its name, and its value.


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
    _apply_styles(root)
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


def _apply_styles(root: Element) -> None:
    """Leaves each element with the values that win the cascade, and the tree with no sheets."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _media_applies(sheet.get("media", "")):
            _add_rules(matcher, tinycss2.parse_stylesheet("".join(sheet.itertext()), True, True))
        sheet.clear()
    # Nothing is written until all is matched, since selectors may look at attributes.
    for element, values in list(_cascade(ElementWrapper.from_xml_root(root), matcher, {})):
        for name in _list_paint_attributes(element):
            del element.attrib[name]
        style = [f"{n}:{value}" for n, value in values.items() if not _ATTRIBUTES.fullmatch(n)]
        element.attrib |= {n: value for n, value in values.items() if _ATTRIBUTES.fullmatch(n)}
        element.set("style", ";".join(style))


def _media_applies(queries: str) -> bool:
    return any(map(_TRUE_QUERY.fullmatch, "".join(queries.lower().split()).split(",")))


def _add_rules(matcher: Any, rules: list[Any]) -> None:
    for rule in (rule for rule in rules if rule.type != "error"):
        keyword = getattr(rule, "lower_at_keyword", "")
        prelude = tinycss2.serialize(rule.prelude).strip()
        is_true = keyword in ("layer", "supports") and not prelude.startswith("not")
        if not keyword:
            declarations = _parse_declarations(tinycss2.serialize(rule.content))
            # A browser too passes over a rule whose selector it cannot read.
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if not selector.pseudo_element:
                        matcher.add_selector(selector, declarations)
        elif keyword == "import":
            warn(f"the SVG imports the style sheet {quote(prelude)}, which is left out")
        elif rule.content and (is_true or (keyword == "media" and _media_applies(prelude))):
            _add_rules(matcher, tinycss2.parse_rule_list(rule.content, True, True))


@lru_cache(maxsize=256)
def _parse_declarations(text: str) -> tuple[Declaration, ...]:
    return tuple(
        (
            each.important,
            each.name if each.name.startswith("--") else each.lower_name,
            tinycss2.serialize(token for token in each.value if token.type != "comment").strip(),
        )
        for each in tinycss2.parse_declaration_list(text)
        if each.type == "declaration"
    )


def _cascade(node: Any, matcher: Any, variables: Values) -> Iterator[tuple[Element, Values]]:
    """Yields this element and each within it, with the values that win."""
    element = node.etree_element
    styles = [each for *_, block in matcher.match(node) for each in block]
    styles += _parse_declarations(element.get("style", ""))
    # These run from the weakest to the strongest.
    declarations = [(name, element.get(name).strip()) for name in _list_paint_attributes(element)]
    declarations += [(name, value) for _, name, value in sorted(styles, key=lambda each: each[0])]
    own_variables = {name: value for name, value in declarations if name.startswith("--")}
    if own_variables and node.local_name == "use":
        warn("the SVG sets CSS variables on a <use>, and they do not reach its copy here")
    variables = variables | own_variables
    values = {}
    for name, text in declarations:
        if (value := _normalise_value(name, _substitute(text, variables))) is not None:
            values["background-color" if name == "background" else name] = value
    yield element, values
    for child in node.iter_children():
        yield from _cascade(child, matcher, variables)


def _list_paint_attributes(element: Element) -> list[str]:
    """Geometry is left out, since it has one syntax as an attribute and another in CSS."""
    names = (name for name in element.attrib if name not in _GEOMETRY)
    return [name for name in names if name == "font-family" or _ATTRIBUTES.fullmatch(name)]


def _substitute(value: str, variables: Values) -> str:
    """Replaces each `var()`. One with no value makes the property inherit."""
    for _ in range(_MOST_SUBSTITUTIONS):
        if not (match := _VARIABLE.search(value)):
            return value
        if (replacement := variables.get(match[1], match[2])) is None:
            return "inherit"
        value = value[: match.start()] + replacement.strip() + value[match.end() :]
        if len(value) > _LONGEST_VALUE:
            raise LimitError(f"the SVG's {match[1]} has over {_LONGEST_VALUE:,} characters")
    return "inherit"  # The variables refer to each other in a circle.


def _normalise_value(name: str, value: str) -> str | None:
    """Returns None for a value that is to be passed over, so that a weaker one applies."""
    if name.startswith("-") or not value:
        return None
    value = re.sub(r"""url\(\s*["']?(#.*?)["']?\s*\)""", r"url(\1)", value)
    if _COLOUR_PROPERTIES.fullmatch(name):
        return _normalise_paint(value)
    if name == "transform":
        return _normalise_transform(value)
    if name == "d":
        return value.removeprefix("path(").strip("\"') ")
    if name in ("font", "font-family") and value != "inherit":
        return f"{value}, {FALLBACK_FONT}"  # Without a font, resvg would leave the text out.
    return value


@lru_cache(maxsize=1024)
def _normalise_paint(value: str) -> str | None:
    """Colours become `#rrggbb`, or `#rrggbbaa` if they are see-through."""
    if value.startswith("url("):
        link, _, fallback = value.partition(")")
        return f"{link}) {_normalise_paint(fallback.strip()) or 'none'}"
    # An editor may follow a colour with its value in another space, which browsers do not use.
    value = re.split(r"\s+(?:icc-color|device-cmyk)\(", value.lower())[0]
    if match := re.fullmatch(r"light-dark\(\s*([^(),]+(?:\([^()]*\))?)\s*,.*\)", value):
        value = match[1].strip()
    if value in _KEYWORDS:
        return _KEYWORDS[value]
    try:
        colour, opacity = read_css_colour(value)
        return colour if opacity == 1 else f"{colour}{round(255 * opacity):02x}"
    except InputError:
        if "(" in value:
            warn(f"the SVG's colour {quote(value)} cannot be read, and is passed over")
        return None


def _normalise_transform(value: str) -> str | None:
    """As an attribute, a transform has no units."""
    from svgelements import Matrix

    if _FLAT_TRANSFORM.fullmatch(steps := value.lower().replace("rotatez", "rotate")):
        with suppress(ValueError, TypeError, IndexError):  # A step has the wrong arguments.
            return "matrix({0.a} {0.b} {0.c} {0.d} {0.e} {0.f})".format(Matrix(steps))
    warn(f"the SVG's transform {quote(value)} cannot be drawn, and is passed over")
    return None
