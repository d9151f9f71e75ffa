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
from ..model.errors import TilerenderError
from ..model.inputs import Inputs
from ..model.vocabulary import count_of
from .expansion import find_files, is_pattern

COLUMNS = "file", "verdict", "doubt", "rows", "cols", "holes", "tiles", "faults", "detail", "notes"
_MOST_NAMED = 20
_TITLE_ENDINGS = "answer with faults", "answers with faults"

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
    """Opens folders, and the patterns that Windows leaves to us. In those, an output that holds
    the marks of an earlier run is no answer."""
    earlier = Inputs(path for path in outputs if _holds_marks(path))
    for name in names:
        pattern = str(Path(glob.escape(name), "**")) if Path(name).is_dir() else name
        if name != "-" and is_pattern(pattern, Path()):
            found = find_files(pattern, Path())
            ours = set(earlier.find_among(found))
            yield from [str(path) for path in found if path not in ours] or [name]
        else:
            yield name


def _holds_marks(path: Path) -> bool:
    """Tells our table by its heading, and our sheet by its title, which PDF spells in UTF-16."""
    data = path.read_bytes() if path.is_file() else b""
    is_table = re.match(rb'(\xef\xbb\xbf)?"?file\W+verdict\W+doubt\W', data)
    titles = (*_TITLE_ENDINGS, *(title.encode("utf-16-be").hex() for title in _TITLE_ENDINGS))
    return bool(is_table) or any(title.encode() in data for title in titles)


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
