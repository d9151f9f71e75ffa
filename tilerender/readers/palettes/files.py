"""Tells a palette file's syntax by its content, and parses it for `values.py`."""

import csv
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from html.parser import HTMLParser
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

import tinycss2
import yaml

from ...base.errors import InputError, LimitError, warn
from ...base.files import decode
from ...colours.values import COOLORS, Colour, annotate, facts_of, parse_typed_colours
from .entries import BARE_HEX, CODE, HOW_TO_WRITE, Entry, Skipped, move_alpha_last
from .lists import read_binary, read_channel_table, read_list
from .values import CHANNEL_KEYS, COLOUR_KEY, select_colours, split_key

_READABLE = "a palette is text, Adobe's ASE or ACO, or a PNG strip"
_CONTROL_CODE = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
# The first group matches strings and addresses, in which nothing is a comment.
_COMMENT = re.compile(
    r"""(?s:\"\"\".*?\"\"\")|(url\([^)\n]*+|(?<!\w)(["'])(?:(?!\2).)*+\2?)"""
    r"|(?s:/\*.*?(?:\*/|\Z))|(?<![^\s,;{}])(?://|--[ \t]|#+(?!\S)).*|^[ \t]*+[;!].*",
    re.M,
)
# A plain list has no keys, no nesting and no escapes.
_STRUCTURE = re.compile(r"[={]|<-|\\u|:(?!//)|\[\s*+[\[(]")
_PROGRAM = re.compile(
    r"(?:^|;)[ \t]*+(?:export\s++(?:default|const|let|var|enum|function|\{)|module\.exports\b"
    r"|(?:const|let|var)\s++[\w$]++[^=\n]{0,80}+=|import\s.{0,200}?\bfrom\s*+['\"])",
    re.M,
)
_IS_A_PROGRAM = (
    "it is a program, and a palette comes from a file that declares colours; list them one to a "
    "line, as this does: grep -oE '#[0-9a-fA-F]{6}' FILE > colours.txt"
)
_VARIABLE = re.compile(
    r"(^|[{;])[ \t]*+((--|@|\$(?!value|schema))[\w-]++\s*+:|@define-color)", re.M
)
_RULE = re.compile(r"[\w\])*]\s*+\{\s*+[\w-]++\s*+:")
# YAML takes `ink: #102a43` for an empty value and a comment, but its writer meant a colour.
_UNQUOTED_HEX = re.compile(
    r"(?im)^([^#\n]*[:-][ \t]++)((?:[a-z][a-z ]*+(?=#[0-9a-f]{6}\b))?"
    r"#[0-9a-f]\w{2,7}(?:[ ,]++#[0-9a-f]{6}\b)*+)(?=[ \t]*+(#.*)?$)"
)
_HEADINGS = re.compile(r"(?![#;/] )[\w\"#%*()/. -]*+([,;\t|])[\w\"#%*()/. ,;\t|-]*+\n")
_LATEST_HEADINGS = 10  # A title and notes may come first.
_PROLOGUE = re.compile(r"<\?xml[^<>]*+>|<!DOCTYPE[^<>]*+>", re.I)
_ALPHA_FIRST = re.compile(r"<resources\b|android:|/winfx/|<color\s+name=[^<>=]*+>", re.I)
# In an SVG these hold the swatches' labels and the editor's settings.
_LETTERING = ("text", "desc", "metadata", "namedview", "script")
_KEY = r"""(?<![\w$.*#-])([\w$.*#-]++)["'\]]*+[ \t]*+(?:[:=](?!//)|<-)[ \t]*+"""
_SETTING = re.compile(rf"""{_KEY}([^"'=:]*+)$""")
_LITERAL = re.compile(rf"""(?:{_KEY})?(?:["'](#\w++|\w++(?:\([^()"']*+\))?)["'](?!\]? *[:=]))""")
# X11 and Hyprland have their own ways to write hex.
_OTHER_HEX = re.compile(
    r"\brgb:(\w\w)(?:\w\w)?/(\w\w)(?:\w\w)?/(\w\w)(?:\w\w)?\b|\brgba?\(([0-9a-f]{6,8})\)", re.I
)


def read_file(data: bytes, name: str, is_program: bool = False) -> list[Colour]:
    """Warns of what is left out. `is_program` says that the file is named as one."""
    if is_program:
        raise InputError(_IS_A_PROGRAM)
    colours: list[Colour] = []
    skipped: dict[str, list[str]] = {}
    for entry in _read_entries(data):
        if isinstance(entry, Skipped):
            skipped.setdefault(entry.why, []).append(entry.what)
        else:
            colours.append(entry)
    notes = [
        f"{first}{f' and {len(others):,} more' if others else ''} skipped as {why}"
        for why, (first, *others) in skipped.items()
    ]
    if not colours:
        raise InputError("; ".join(["no colours were found in it", *notes, HOW_TO_WRITE]))
    for note in notes:
        warn(f"{name}: {note}")
    return _drop_shared_names(colours)


def _drop_shared_names(colours: list[Colour]) -> list[Colour]:
    """A name that several colours have, with no code to tell them apart, is only a heading."""
    labels = [(facts_of(each).name, facts_of(each).code) for each in colours]
    uses = Counter(label for label, _ in set(zip(labels, colours, strict=True)))
    return [
        annotate(colour, name="") if name and not code and uses[name, code] > 1 else colour
        for colour, (name, code) in zip(colours, labels, strict=True)
    ]


def _read_entries(data: bytes) -> list[Entry]:
    if (entries := read_binary(data)) is not None:
        return entries
    try:
        text = decode(data, "it")
    except InputError as error:
        raise InputError(f"{error}; {_READABLE}") from None
    if _CONTROL_CODE.search(text):
        raise InputError(f"it is a binary file, not text; {_READABLE}")
    try:
        return _read_text(re.sub(r"(?m)^```\w*$", "", text))  # Markdown may fence the text in.
    except RecursionError:
        raise LimitError("it is nested too deeply") from None
    except InputError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"it is damaged or cut short: {error}") from None


def _read_text(text: str) -> list[Entry]:
    start = text.lstrip().lower()
    if start.startswith(("gimp palette", "jasc-pal")):
        return read_channel_table(text, jasc=start.startswith("jasc"))
    bare = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    link = re.search(COOLORS, bare)
    linked: list[Entry] = [*parse_typed_colours(link[0])] if link else []
    if data := _parse_markup(text) if start.startswith("<") else _parse(text, bare):
        return select_colours(data, text.lower()) or linked
    return linked or read_list(bare)


def _parse(text: str, bare: str) -> Any:
    """Tries the strictest syntaxes first. `bare` is the text without its comments."""
    if re.match(r"\s*+[01]\.\d++[ \t,]++[01]\.", bare):  # These are lines of fractions.
        return bare.split("\n")
    if (data := _parse_table(text)) or not _STRUCTURE.search(bare):
        return data
    # Editors allow comments in JSON, and a comma after the last item.
    strict = re.sub(r",(?=\s*+[\]}])", "", bare)
    if data := _parse_json_or_toml(text) or _parse_json_or_toml(strict):
        return data
    if _PROGRAM.search(bare):
        raise InputError(_IS_A_PROGRAM)
    if not _VARIABLE.search(bare):
        if data := _parse_yaml(text):
            return data
        if re.match(r'\s*+[\[{][\s\[{]*+"', text):
            json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))  # It says why not.
        if not _RULE.search(bare):
            return _parse_settings(bare)
    if bare.count("{") > bare.count("}"):
        warn("the palette may be cut short: a bracket never closes")
    return _parse_stylesheet(bare)


def _parse_json_or_toml(text: str) -> Any:
    with suppress(ValueError):
        return json.loads(text, object_pairs_hook=tuple)
    with suppress(ValueError):  # Without the quotes, `0x102a43` would become a decimal number.
        return tomllib.loads(re.sub(r"(?<=[\s=,\[])0x\w{6,8}", r"'\g<0>'", text))


def _parse_yaml(text: str) -> Any:
    with suppress(yaml.YAMLError, ValueError):
        documents = yaml.compose_all(_UNQUOTED_HEX.sub(r"\1'\2'", text), yaml.BaseLoader)
        roots = [_convert_yaml(document, set()) for document in documents]
        # A line of CSS or of settings can pass for YAML, with much of it in the key.
        keys = "".join(key for root in roots if isinstance(root, tuple) for key, _ in root)
        if not all(isinstance(root, str) for root in roots) and not re.search("[{=]", keys):
            return tuple(("", root) for root in roots) if roots[1:] else roots[0]


def _convert_yaml(node: yaml.Node, seen: set[yaml.Node]) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    items = [] if node in seen else node.value  # An alias adds no colour, and may hold itself.
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        return [_convert_yaml(item, seen) for item in items]
    return tuple((k.value, _convert_yaml(v, seen)) for k, v in items if isinstance(k.value, str))


def _parse_table(text: str) -> list[tuple[tuple[str, str], ...]] | None:
    """Parses CSV, TSV and Markdown tables whose headings say where the colours are."""
    lines = text.splitlines(keepends=True)
    for start, line in enumerate(lines[:_LATEST_HEADINGS]):
        if not (match := _HEADINGS.fullmatch(line)):
            continue
        headings, *rows = csv.reader(lines[start:], delimiter=match[1], skipinitialspace=True)
        if _are_headings(keys := [*map(_simplify, headings)], "".join(lines[start + 1 :][:2])):
            for number, row in enumerate(rows, start + 2):
                if any(cell.strip() for cell in row[len(keys) :]):
                    raise InputError(f"line {number} has more cells than there are headings")
            rows = [[cell.strip(" `*") for cell in row] for row in rows if row != headings]
            return [tuple(zip(keys, row, strict=False)) for row in rows]
    return None


def _simplify(heading: str) -> str:
    """Turns `Hex code` into hex, and both `rgb_r` and `R (0-255)` into r."""
    name, notation = split_key(re.sub(r"\(\d[^()]*\)", "", heading))
    return name if not notation or (notation == "rgb" and len(name) == 1) else notation


def _are_headings(keys: list[str], below: str) -> bool:
    if sum(map(bool, keys)) < 2 or any(key.isdigit() or BARE_HEX.search(key) for key in keys):
        return False
    if keys == ["red", "green", "blue"]:  # These could also be three colours.
        return bool(re.match(r"\W*\d{1,3}\b", below)) and "#" not in below
    has_channels = any(set(names) <= set(keys) for names in CHANNEL_KEYS)
    return has_channels or any(split_key(key)[1] or key in ("color", "colour") for key in keys)


def _parse_stylesheet(text: str) -> Any:
    """Parses CSS, Sass and Less, without their `//` comments, as one mapping."""
    # GTK's keyword precedes a name and a colour, and Python cannot convert an endless number.
    text = re.sub(r"@define-color|\d{99,}", " ", text)
    return tuple(_read_block(tinycss2.parse_component_value_list(text, skip_comments=True)))


def _read_block(tokens: list[Any]) -> Iterator[tuple[str, Any]]:
    statement: list[Any] = []
    for token in [*tokens, *tinycss2.parse_component_value_list(";")]:
        # Sass's indented syntax ends a statement with its line.
        ends_line = token.type == "whitespace" and "\n" in token.value
        if token.type == "{} block":
            yield from _read_block(token.content)
            statement = []  # It was a selector, or a condition such as `@supports (color: red)`.
        elif token == ";" or (ends_line and statement and statement[-1] not in (",", ":")):
            if statement[1:] and statement[0].type != "hash":
                yield _read_declaration(statement, in_map=False)
            statement = []
        elif token.type != "whitespace":
            statement.append(token)


def _read_declaration(tokens: list[Any], in_map: bool) -> tuple[str, Any]:
    start = tokens.index(":") + 1 if ":" in tokens else 0 if in_map else 1
    key = "".join(map(_write_token, tokens[:start])).strip(":")
    value = tokens[start : tokens.index("!") if "!" in tokens else None]
    if value and value[0].type == "() block":
        items = groupby((t for t in value[0].content if t.type != "whitespace"), lambda t: t == ",")
        return key, tuple(_read_declaration([*item], True) for comma, item in items if not comma)
    # In a map, a word in quotes is the name of the colour beside it.
    words = [_write_token(t) for t in value if not in_map or t.type != "string" or "#" in t.value]
    text = " ".join(words).lower().replace("$ ", "$").replace(" . ", ".")
    # Any other property may have a keyword that looks like a colour, as `animation: tomato` does.
    is_variable = in_map or key.startswith(("--", "$", "@"))
    has_code = key != "content" and CODE.search(text)
    return key, text if is_variable or COLOUR_KEY.search(key) or has_code else ""


def _write_token(token: Any) -> str:
    if token.type in ("url", "error") or getattr(token, "lower_name", "") == "url":
        return "url"
    return str(token.value if token.type == "string" else token.serialize())


class _PageParser(HTMLParser, list[ElementTree.Element]):
    """Lists the elements without their nesting, as a web page need not close them."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.append(ElementTree.Element(tag, {name: value or "" for name, value in attrs}))

    def handle_data(self, data: str) -> None:
        self.append(ElementTree.Element(self[-1].tag if self else ""))
        self[-1].text = data


def _parse_markup(text: str) -> Any:
    """Parses XML and HTML. An element's attributes and inner elements alike become its fields."""
    alpha_first, ignored = _ALPHA_FIRST.search(text), _LETTERING if "<svg" in text else ("script",)

    def read_value(name: str, value: str) -> tuple[str, Any]:
        key, value = name.rpartition("}")[2], value.strip().removeprefix("@android:color/")
        if key == "style" and ":" in value:
            return key, _parse_stylesheet(value)
        is_hex = re.fullmatch("#[0-9a-fA-F]+", value)
        return key, move_alpha_last(value[1:]) if alpha_first and is_hex else value

    def read_element(element: ElementTree.Element) -> tuple[str, Any]:
        tag, own = read_value(element.tag, element.text or "")
        fields = [*(read_value(*each) for each in element.items()), *map(read_element, element)]
        if tag == "dict":  # Apple's property lists put each key in an element before its value.
            pairs = zip(fields[::2], fields[1::2], strict=False)
            fields = [(str(key).removesuffix(" Component"), item) for (_, key), (_, item) in pairs]
        return tag, "" if tag in ignored else (*fields, ("", own)) if fields else own

    try:
        # Inside an element of ours, a fragment is well formed, and no entity can be declared.
        return (read_element(ElementTree.fromstring(f"<_>{_PROLOGUE.sub('', text)}</_>")),)
    except ElementTree.ParseError as error:
        if not re.search(r"<(html|style|script|table|div|img|br)\b", text, re.I):
            raise InputError(f"line {error.position[0]}: it is not valid XML: {error}") from None
    (page := _PageParser()).feed(text)
    return tuple(map(read_element, page))


def _parse_settings(text: str) -> Any:
    """Parses INI, X resources and Stylus, if a third of the lines are `key = value`."""
    text = re.sub(r"(?m)^#define\s+(\w+)", r"\1 =", _OTHER_HEX.sub(r"#\1\2\3\4", text))
    lines = [line.strip().rstrip(";,") for line in text.split("\n") if re.search(r"\w", line)]
    if 3 * sum(bool(re.search(rf"{_KEY}|[\"']#|^[\[{{<]", line)) for line in lines) < len(lines):
        return None
    sections: list[tuple[str, list[tuple[str, Any]]]] = [("", [])]
    for line in lines:
        if re.fullmatch(r"\[[^\],]*+\]++", line):
            sections.append((line.strip("[]"), []))
        else:
            sections[-1][1].extend(_read_line(line))
    return (*sections[0][1], *((name, tuple(pairs)) for name, pairs in sections[1:]))


def _read_line(line: str) -> list[tuple[str, Any]]:
    if re.match(r"#(?![0-9a-fA-F]{3,8}\b)|</?\w++>$", line):
        return []  # It is a comment or a bare tag.
    if re.fullmatch(r"<\w.*/>", line):  # Coolors puts exports in several syntaxes in one text.
        return [("", _parse_markup(line))]
    if line[0] in "[{" and (data := _parse_json_or_toml(line)):
        return [("", data)]
    # Without a key, a word in quotes is too likely to be something else.
    literals = [(key, text) for key, text in _LITERAL.findall(line) if key or not text.isalpha()]
    return literals or _SETTING.findall(line) or [("", line)]
