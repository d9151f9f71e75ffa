"""Fills a page's template, with its style sheets and its modules inside it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.M)


def fill_template(folder: Path, **values: Any) -> Iterator[str]:
    """`index.html` of that folder, in pieces. It may include the shared `base.css`."""
    templates = Environment(
        loader=FileSystemLoader([folder, Path(__file__).parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = Markup("\n".join(_modules(folder / "main.js", set())))
    return templates.get_template("index.html").generate(script=script, **values)


def _modules(path: Path, seen: set[Path]) -> Iterator[str]:
    """Each after those that it imports. They come to share one scope, so a name that two of them
    declare is a syntax error, and an import cannot be renamed."""
    if path not in seen:
        seen.add(path)
        source = path.read_text(encoding="utf-8")
        for name in _IMPORT.findall(source):
            yield from _modules(path.with_name(name), seen)
        yield re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.M)
