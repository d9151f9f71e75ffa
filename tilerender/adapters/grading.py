"""Checks a class's answers, and writes the marks as lines, as JSON or as a table."""

import csv
import glob
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..api.tilings import check
from ..checking.report import Report, list_doubts
from ..model.errors import InputError, TilerenderError
from ..model.vocabulary import count_of

COLUMNS = "file", "verdict", "doubt", "rows", "cols", "holes", "tiles", "faults", "detail", "notes"
_MOST_NAMED = 20

# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes say.
_STARTS_A_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])""")


class Mark(NamedTuple):
    file: str
    report: Report | None
    error: str = ""  # It says why there is no report.

    @property
    def verdict(self) -> str:
        return "unread" if not self.report else "valid" if self.report.valid else "faulty"

    @property
    def doubts(self) -> list[str]:
        return list_doubts(self.report) if self.report else []


def find_answers(names: Sequence[str], outputs: Sequence[Path]) -> Iterator[str]:
    """Opens folders, and the patterns that Windows leaves to us. `outputs` are no answers."""
    written = {path.resolve() for path in outputs}
    for name in names:
        if name == "-":
            yield name
        elif Path(name).is_dir() or (not Path(name).exists() and glob.escape(name) != name):
            pattern = str(Path(glob.escape(name), "**")) if Path(name).is_dir() else name
            found = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207
            files = [
                str(path) for path in found if path.is_file() and path.resolve() not in written
            ]
            yield from files or [name]
        elif Path(name).resolve() in written:
            raise InputError(f"{name!r} is both an answer and an output; write to another name")
        else:
            yield name


def mark_answer(file: str, task: dict[str, Any]) -> Mark:
    try:
        return Mark(file, check(file if file == "-" else Path(file), **task))
    except TilerenderError as error:
        return Mark(file, None, str(error).removeprefix(f"{file}: "))


def write_lines(marks: Sequence[Mark]) -> Iterator[str]:
    names = [_spell_out(mark.file) for mark in marks]
    width = min(40, max(map(len, names)))
    for name, mark in zip(names, marks, strict=True):
        faults = mark.report.faults if mark.report else ()
        more = f" (and {count_of(len(faults) - 1, 'more fault')})" if faults[1:] else ""
        remarks = [mark.error, f"{faults[0]}{more}" if faults else ""]
        remarks += [f"in doubt: {doubt}" for doubt in mark.doubts]
        remark = _spell_out("; ".join(filter(None, remarks)))
        yield f"{name:<{width}}  {mark.verdict:<6}  {remark}".rstrip()


def as_dict(mark: Mark) -> dict[str, Any]:
    unread = {"valid": False, "error": mark.error, "faults": [], "notes": [], "doubts": []}
    found = mark.report.as_dict() if mark.report else unread
    return {"file": mark.file, "verdict": mark.verdict} | found


def write_table(marks: Sequence[Mark]) -> str:
    writer = csv.DictWriter(stream := io.StringIO(), COLUMNS)
    writer.writeheader()
    for mark in marks:
        writer.writerow({name: _defuse(str(value)) for name, value in _list_fields(mark).items()})
    return stream.getvalue()


def _list_fields(mark: Mark) -> dict[str, object]:
    fields: dict[str, object] = {"file": mark.file, "verdict": mark.verdict, "detail": mark.error}
    if not (report := mark.report):
        return fields
    tiling, doubts = report.tiling, mark.doubts
    return fields | {
        "doubt": " | ".join(doubts),
        "rows": tiling.rows,
        "cols": tiling.cols,
        # In brackets, since a spreadsheet may take 2,5 for a number.
        "holes": " ".join(f"[{row},{col}]" for row, col in tiling.holes[:_MOST_NAMED]),
        "tiles": tiling.tile_count,
        "faults": len(report.faults),
        "detail": " | ".join(map(str, report.faults[:_MOST_NAMED])),
        "notes": " | ".join(note for note in report.notes if note not in doubts),
    }


def _defuse(text: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the text for a formula."""
    return _STARTS_A_FORMULA.sub(r"\1'", _spell_out(text))


def _spell_out(text: str) -> str:
    """A line break or a terminal's code in a student's text must not forge a line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
