"""Applies an SVG's CSS to its elements, since resvg knows only simple selectors and colours."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ...model.errors import LimitError, quote, warn
from .css_values import normalise_value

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

Values = dict[str, str]
Declaration = tuple[bool, str, str]  # Whether it is important, its name, and its value.


def apply_styles(root: Element) -> None:
    """Leaves each element with the values that win the cascade, and the tree with no sheets."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _media_applies(sheet.get("media", "")):
            _add_rules(matcher, tinycss2.parse_stylesheet("".join(sheet.itertext()), True, True))
        sheet.clear()
    # Nothing is written until all is matched, since selectors may look at attributes.
    for element, values in list(
        _cascade(cssselect2.ElementWrapper.from_xml_root(root), matcher, {})
    ):
        _write_values(element, values)


def _media_applies(queries: str) -> bool:
    return any(map(_TRUE_QUERY.fullmatch, "".join(queries.lower().split()).split(",")))


def _add_rules(matcher: Any, rules: list[Any]) -> None:
    for rule in rules:
        if rule.type == "qualified-rule":
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # A browser too passes over a rule whose selector it cannot read.
            declarations = _parse_declarations(tinycss2.serialize(rule.content))
            for selector in selectors:
                if not selector.pseudo_element:
                    matcher.add_selector(selector, declarations)
        elif rule.type == "at-rule" and rule.lower_at_keyword == "import":
            link = tinycss2.serialize(rule.prelude).strip()
            warn(f"the SVG imports the style sheet {quote(link)}, which is left out")
        elif rule.type == "at-rule" and rule.content and _block_applies(rule):
            _add_rules(matcher, tinycss2.parse_rule_list(rule.content, True, True))


def _block_applies(rule: Any) -> bool:
    condition = tinycss2.serialize(rule.prelude).strip()
    if rule.lower_at_keyword == "media":
        return _media_applies(condition)
    return rule.lower_at_keyword in ("layer", "supports") and not condition.startswith("not")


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
    declarations = list(_list_declarations(node, matcher))
    own_variables = {name: value for name, value in declarations if name.startswith("--")}
    if own_variables and node.local_name == "use":
        warn("the SVG sets CSS variables on a <use>, and they do not reach its copy here")
    variables = variables | own_variables
    values = {}
    for name, text in declarations:
        if (value := normalise_value(name, _substitute(text, variables))) is not None:
            values["background-color" if name == "background" else name] = value
    yield node.etree_element, values
    for child in node.iter_children():
        yield from _cascade(child, matcher, variables)


def _write_values(element: Element, values: Values) -> None:
    for name in _list_paint_attributes(element):
        del element.attrib[name]
    style = []
    for name, value in values.items():
        if _ATTRIBUTES.fullmatch(name):
            element.set(name, value)
        else:
            style.append(f"{name}:{value}")
    element.set("style", ";".join(style))


def _list_paint_attributes(element: Element) -> list[str]:
    """Geometry is left out, since it has one syntax as an attribute and another in CSS."""
    names = (name for name in element.attrib if name not in _GEOMETRY)
    return [name for name in names if name == "font-family" or _ATTRIBUTES.fullmatch(name)]


def _list_declarations(node: Any, matcher: Any) -> Iterator[tuple[str, str]]:
    """Yields names and values, from the weakest to the strongest."""
    element = node.etree_element
    yield from ((name, element.get(name).strip()) for name in _list_paint_attributes(element))
    declarations = [each for *_, block in matcher.match(node) for each in block]
    declarations += _parse_declarations(element.get("style", ""))
    yield from ((name, value) for _, name, value in sorted(declarations, key=lambda each: each[0]))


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
