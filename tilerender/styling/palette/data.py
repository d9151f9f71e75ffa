"""Parses JSON, TOML, YAML and scripts. Each parser returns None for text in another syntax.

Every parser of this folder gives plain data. A mapping may be a tuple of pairs of a key and a
value, since files repeat keys.
"""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

import tree_sitter
import tree_sitter_typescript
import yaml

from .notations import CODE, FORMULA

# YAML takes `ink: #102a43` for an empty value and a comment, but its writer meant a colour.
_UNQUOTED_HEX = re.compile(
    r"(?im)^([^#\n]*[:-][ \t]++)((?:[a-z][a-z ]*+(?=#[0-9a-f]{6}\b))?"
    r"#[0-9a-f]\w{2,7}(?:[ ,]++#[0-9a-f]{6}\b)*+)(?=[ \t]*+(#.*)?$)"
)
_ASSIGNMENTS = ("pair", "variable_declarator", "assignment_expression", "enum_assignment")
_IGNORED = ("comment", "import_statement", "subscript_expression", "method_definition")


def parse_json_or_toml(text: str) -> Any:
    with suppress(ValueError):
        return json.loads(text, object_pairs_hook=tuple)
    with suppress(ValueError):  # Without the quotes, `0x102a43` would become a decimal number.
        return tomllib.loads(re.sub(r"(?<=[\s=,\[])0x\w{6,8}", r"'\g<0>'", text))


def parse_yaml(text: str) -> Any:
    with suppress(yaml.YAMLError, ValueError):
        documents = yaml.compose_all(_UNQUOTED_HEX.sub(r"\1'\2'", text), yaml.BaseLoader)
        roots = [_convert_yaml(document, set()) for document in documents]
        # A line of CSS or of settings can pass for YAML, with much of it in the key.
        keys = "".join(key for root in roots if isinstance(root, tuple) for key, _ in root)
        if not all(isinstance(root, str) for root in roots) and not re.search("[{=]", keys):
            return tuple(("", root) for root in roots)


def _convert_yaml(node: yaml.Node, seen: set[yaml.Node]) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    items = [] if node in seen else node.value  # An alias adds no colour, and may hold itself.
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        return [_convert_yaml(item, seen) for item in items]
    return tuple((k.value, _convert_yaml(v, seen)) for k, v in items if isinstance(k.value, str))


def parse_script(text: str) -> Any:
    """Reads JavaScript, TypeScript and JSON with comments, and runs nothing."""
    language = tree_sitter.Language(tree_sitter_typescript.language_typescript())
    root = tree_sitter.Parser(language).parse(text.encode()).root_node
    # YAML's `ink: navy` and INI's `ink=16,42,67` are also statements, which no script would have.
    kinds = {node.type for child in root.children for node in (child, *child.children)}
    if not root.has_error and not kinds & {"labeled_statement", "sequence_expression"}:
        return (_convert_script(root, ""),)


def _convert_script(node: Any, parent: str) -> tuple[str, Any]:
    """Returns a key, which may be empty, and a value."""
    parts = [child for child in node.named_children if child.type not in _IGNORED]
    if node.type in _ASSIGNMENTS and parts[1:]:
        inner, value = _convert_script(parts[-1], "pair")
        return inner or parts[0].text.decode().strip("\"'").rpartition(".")[2], value
    if node.type in ("string", "template_string"):
        text = re.sub(r"\\(u0023|x23)", "#", node.text.decode()[1:-1])
        # In a call or a comparison, a word such as "red" is a key and not a colour.
        return "", text if parent in ("pair", "array") or CODE.match(text) else ""
    if node.type in ("number", "unary_expression", "call_expression", "new_expression"):
        text = node.text[:200].decode(errors="ignore")
        if FORMULA.match(text) or re.fullmatch(r"-?[\d.]\w*+\.?\d*|[\w. ]++\([\d\s.,]++\)", text):
            return "", int(text) if text.isdecimal() else text
    pairs = tuple(_convert_script(part, node.type) for part in parts)
    return "", [value for _, value in pairs] if node.type == "array" else pairs
