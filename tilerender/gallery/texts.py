"""The text of a text item. From disk a page may not read a file, but it may load a script."""

import json
from itertools import islice
from pathlib import Path

_LONGEST_HELD = 20_000  # In bytes. The page itself holds a text up to this.
_MOST_LINES, _MOST_COLUMNS = 520, 1040  # Enough for side 256 in `box`.


def read_if_short(path: Path) -> str | None:
    is_short = path.stat().st_size <= _LONGEST_HELD
    return path.read_text(encoding="utf-8", errors="replace") if is_short else None


def write_script(name: str, path: Path) -> bytes:
    """Returns a script that hands the page the text, or the top left of a very large one."""
    with path.open(encoding="utf-8", errors="replace") as file:
        lines = [line.rstrip("\n") for line in islice(file, _MOST_LINES + 1)]
    shown = [line[:_MOST_COLUMNS] for line in lines[:_MOST_LINES]]
    if shown != lines:
        shown = [f"This is the top left. All of it is in {path.name}.", "", *shown]
    detail = json.dumps({"name": name, "text": "\n".join(shown) + "\n"})
    return f'dispatchEvent(new CustomEvent("text", {{detail: {detail}}}));\n'.encode()
