"""The command or the Python that makes a figure. For a manifest's item, run it in that folder."""

import json
import os
import re
import shlex
from collections.abc import Collection
from typing import Any

from ..figure.options.table import SPECS
from ..figure.options.values import flag

_NUMERIC = ("N", "K", "MS", "D", "CELLS", "WIDTH", "LENGTH")  # These are metavars.
_LONGEST_NAME = 60  # That a manifest takes.


def command(name: str, written: dict[str, Any], formats: Collection[str]) -> list[list[str]]:
    """Returns the command's words, with each option and its value in a group."""
    groups = [["tilerender", "render"]]
    for key, value in written.items():
        switch = key.replace("_", "-")
        if key == "size":
            groups[0].append(str(value))
        elif key == "mark" and isinstance(value, str):
            groups += (["--mark", line] for line in value.strip().split("\n"))
        elif SPECS[key].metavar:
            texts = (str(x).lower() if isinstance(x, bool) else str(x) for x in list_values(value))
            groups += ([f"--{switch}", text] for text in texts)
        elif flag(value) != SPECS[key].default:
            groups.append([f"--{switch}" if flag(value) else f"--no-{switch}"])
    return groups + [["-o", f"{name}.{suffix}"] for suffix in formats]


def spell_for_shells(
    name: str, written: dict[str, Any], formats: Collection[str]
) -> tuple[list[str], list[str]]:
    """Returns the parts of the command for a POSIX shell, and for PowerShell."""
    if "figures" not in written:
        groups = command(name, written, formats)
        return list(map(shlex.join, groups)), list(map(for_powershell, groups))
    import tomlkit

    # Only a manifest can describe a sheet, so the command writes one and builds it.
    name = name[:_LONGEST_NAME]
    keys = {"name": name, "formats": list(formats)} | written
    lines = list(filter(None, tomlkit.dumps({"item": [keys]}).split("\n")))
    file = f"{name}.sheet.toml"
    build = [f"tilerender gallery {file}", f"-o {name}-sheet"]
    *first, last = (for_powershell([line]) for line in lines)
    return (
        ["printf '%s\\n'", *map(shlex.quote, lines), f"> {file} &&", *build],
        [f"Set-Content {file}", "-Encoding utf8", *(f"{x}," for x in first), f"{last};", *build],
    )


def write_command(name: str, written: dict[str, Any], formats: Collection[str]) -> str:
    """Returns the command as one line, for this system's shell."""
    return for_this_shell([word for group in command(name, written, formats) for word in group])


def write_python(file: str, written: dict[str, Any]) -> str:
    def spell(value: Any) -> str:
        return str(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)

    keywords = "".join(f"    {key}={spell(as_literal(key, v))},\n" for key, v in written.items())
    call = f"figure = tilerender.render(\n{keywords})"
    return f"import tilerender\n\n{call}\nfigure.save({spell(file)})\n"


def as_literal(key: str, value: Any) -> Any:
    """Turns a number that was typed as text into a number, as one would write it in a file."""
    numeric = key == "size" or (key in SPECS and SPECS[key].metavar in _NUMERIC)
    plain = numeric and re.fullmatch(r"(0|[1-9][0-9]{0,17})(\.[0-9]{0,3}[1-9])?", str(value))
    return json.loads(str(value)) if plain else value


def for_this_shell(words: list[str]) -> str:
    return for_powershell(words) if os.name == "nt" else shlex.join(words)


def for_powershell(words: list[str]) -> str:
    """It takes typographic quotes for plain ones, and a comma for a list."""
    return " ".join(
        word
        if re.fullmatch(r"[A-Za-z0-9_./-]+", word)
        else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        for word in words
    )


def list_values(value: Any) -> list[Any]:
    """Returns an option's values, with a table of format options spelled as they are typed."""
    if isinstance(value, dict):
        return [f"{name}={each}" for name, each in value.items()]
    return value if isinstance(value, list) else [value]
