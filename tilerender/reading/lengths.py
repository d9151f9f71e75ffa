"""Refuses a row that is far too long, before the readers' patterns spend time on it."""

import re

from ..model.arrangement import MAX_LISTED_CELLS
from ..model.errors import LimitError


def refuse_endless_row(text: str) -> None:
    """A board has two rows or more, so a huge row needs another of about its length."""
    if len(text) <= MAX_LISTED_CELLS:
        return
    ends = r"\n\[\](){}<;'\"" if "[" in text else r"\n(){}<"  # One line may list many rows.
    rows = list(re.finditer(f"(?<![^{ends}])[^{ends}]{{{MAX_LISTED_CELLS // 2},}}", text))
    if len(rows) == 1 and (length := rows[0].end() - rows[0].start()) > MAX_LISTED_CELLS:
        line = text.count("\n", 0, rows[0].start()) + 1
        raise LimitError(
            f"line {line}: a lone row of {length:,} characters is past the limit of "
            f"{MAX_LISTED_CELLS:,}; were the line breaks lost?"
        )
