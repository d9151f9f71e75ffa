"""Reads an XLSX workbook's cells as a spreadsheet shows them. The file holds only their formats."""

import io
import re
import warnings
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from typing import Any

import openpyxl

from ..base.errors import InputError, LimitError

_MOST_COLUMNS = 500
# These follow the reader's country, which the file does not name.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_DIGITS = r"[#0?][#0?,.\\ -]*(?<=[#0?])|[#0?]|General|@"
_DATE_PART = r"AM/PM|y+|m+|d+|h+|s+"


def read_sheets(data: bytes, most_rows: int) -> list[list[list[str]]]:
    """Returns the rows of each visible sheet. The one that was open comes first."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Of parts that it does not read.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=is_shown)
                for is_shown in (True, False)
            )
            sheets = sorted(shown.worksheets, key=lambda sheet: sheet is not shown.active)
            visible = (sheet for sheet in sheets if sheet.sheet_state == "visible")
            return [_read_sheet(sheet, typed[sheet.title], most_rows) for sheet in visible] or [[]]
    except InputError:
        raise
    except Exception:  # A damaged file fails in zipfile, in XML or in openpyxl.
        raise InputError("it cannot be read as a workbook; save it as XLSX or CSV UTF-8") from None


def _read_sheet(shown: Any, typed: Any, most_rows: int) -> list[list[str]]:
    grid: list[list[str]] = []
    for sheet in shown, typed:
        sheet.reset_dimensions()  # Some programs state too few rows.
    for cells, formulas in zip(shown.iter_rows(), typed.iter_rows(), strict=True):
        for cell, formula in zip(cells, formulas, strict=True):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise InputError(
                    f"the formula in {formula.coordinate} has no result; open the workbook in a "
                    "spreadsheet, and save it"
                )
        grid.append([show_value(x.value, x.number_format) for x in islice(cells, _MOST_COLUMNS)])
        if len(grid) > 2 * most_rows and any(grid[-1]):
            raise LimitError(f"the limit is {most_rows:,} rows; split the table")
    width = max(map(len, grid), default=0)
    return [row + [""] * (width - len(row)) if any(row) else [] for row in grid]


def show_value(value: Any, format: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in format)
    if isinstance(value, date | time):
        return _show_moment(value, _LOCAL_DATES.get(format, format).partition(";")[0])
    if isinstance(value, bool):
        return str(value).upper()
    return _show_number(value, format) if isinstance(value, int | float) else str(value or "")


def _show_literal(part: str) -> str:
    if part[0] == "[":  # A currency's sign, or else a colour or a condition.
        return part[2:-1].partition("-")[0] if part[1] == "$" else ""
    return {'"': part[1:-1], "\\": part[1:]}.get(part[0], "")


def _show_number(value: float, format: str) -> str:
    sections = format.split(";")  # For numbers above, below and at zero.
    chosen = 1 if value < 0 and sections[1:] else 2 if value == 0 and sections[2:] else 0
    bare = re.sub(_LITERAL, "", section := sections[chosen])
    if re.search(r"E[+-]|/", bare):  # A power of ten or a fraction.
        return f"{value:.15g}"
    number = abs(Decimal(f"{value:.15g}")) * (100 if "%" in bare else 1)

    def show(found: re.Match[str]) -> str:
        if not found["digits"]:
            return _show_literal(found[0])
        if found[0].lower() in ("general", "@"):
            return f"{number:f}"
        whole, _, places = found[0].replace("\\", "").partition(".")
        rounded = number.quantize(Decimal(1).scaleb(-len(places)), ROUND_HALF_UP)
        digits, _, decimals = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
        decimals = decimals.rstrip("0").ljust(places.count("0"), "0")
        digits = digits.zfill(whole.count("0"))
        for place, sign in enumerate(reversed(whole)):  # As in a telephone number.
            if sign in " -":
                digits = f"{digits[:-place]}{sign}{digits[-place:]}"
        return f"{digits}.{decimals}".rstrip(".")

    shown = re.sub(f"{_LITERAL}|(?P<digits>{_DIGITS})", show, section, flags=re.I)
    return "-" * (value < 0 and not chosen) + shown


def _show_moment(value: date | time, format: str) -> str:
    moment = datetime.combine(date.min, value) if isinstance(value, time) else value
    hour = "%I" if "AM/PM" in format.upper() else "%H"

    def show(found: re.Match[str]) -> str:
        if not (part := (found["part"] or "").lower()):
            return _show_literal(found[0])
        is_minute = re.search(r"h\W*$|^\W*s", format[: found.start()] or "-", re.I) or re.match(
            r"\W*s", format[found.end() :], re.I
        )
        month = ["%M"] if is_minute else ["%m", "%m", "%b", "%B"]
        day, year = ["%d", "%d", "%a", "%A"], ["%y", "%y", "%Y"]
        codes = {"a": ["%p"], "y": year, "m": month, "d": day, "h": [hour], "s": ["%S"]}[part[0]]
        text = moment.strftime(codes[min(len(part), len(codes)) - 1])
        return text if part[1:] else text.removeprefix("0")

    return re.sub(f"{_LITERAL}|(?P<part>{_DATE_PART})", show, format, flags=re.I)
