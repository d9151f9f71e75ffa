"""The command that makes a figure. For a manifest's item, it is to be run in that folder."""

import re
import shlex
from collections.abc import Collection, Iterator
from typing import Any

from ..options.table import SPECS
from ..options.values import flag


def command(name: str, written: dict[str, Any], formats: Collection[str]) -> list[list[str]]:
    """Returns the command's words, with each option and its value in a group."""
    if "figures" in written:  # A sheet has no command of its own.
        return [["tilerender", "gallery", "MANIFEST"], ["-o", "FOLDER"]]
    start = ["tilerender", "render", *([str(written["size"])] if "size" in written else [])]
    return [start, *_options(written), *(["-o", f"{name}.{suffix}"] for suffix in formats)]


def for_posix(words: list[str]) -> str:
    return shlex.join(words)


def for_powershell(words: list[str]) -> str:
    """It takes typographic quotes for plain ones, and a comma for a list."""
    return " ".join(
        word
        if re.fullmatch(r"[A-Za-z0-9_./-]+", word)
        else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        for word in words
    )


def _options(written: dict[str, Any]) -> Iterator[list[str]]:
    for key, value in written.items():
        switch = key.replace("_", "-")
        if key != "size" and SPECS[key].metavar:
            each = value if isinstance(value, list) else [value]
            yield from (
                [f"--{switch}", str(one).lower() if isinstance(one, bool) else str(one)]
                for one in each
            )
        elif key != "size" and flag(value) != SPECS[key].default:
            yield [f"--{switch}" if flag(value) else f"--no-{switch}"]
