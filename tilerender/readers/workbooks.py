"""Reads an XLSX workbook's cells as a spreadsheet shows them. The file holds only their formats."""

import io
import re
import warnings
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl

from ..base.errors import InputError

# These follow the reader's country, which the file does not name.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_DATE_PART = r"AM/PM|y+|m+|d+|h+|s+"


def read_sheets(data: bytes) -> list[list[list[str]]]:
    """Returns the rows of each visible sheet. The one that was open comes first."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Of parts that it does not read.
            shown, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=not is_shown, data_only=is_shown)
                for is_shown in (True, False)
            )
            sheets = sorted(shown.worksheets, key=lambda sheet: sheet is not shown.active)
            visible = (sheet for sheet in sheets if sheet.sheet_state == "visible")
            return [_read_sheet(sheet, typed[sheet.title]) for sheet in visible] or [[]]
    except InputError:
        raise
    except Exception:  # A damaged file fails in zipfile, in XML or in openpyxl.
        raise InputError("it cannot be read as a workbook; save it as XLSX or CSV UTF-8") from None


def _read_sheet(shown: Any, typed: Any) -> list[list[str]]:
    typed.reset_dimensions()  # Some programs state too few rows.
    grid: dict[int, dict[int, str]] = defaultdict(dict)
    for given in (cell for row in typed.iter_rows() for cell in row if cell.value is not None):
        cell = shown.cell(given.row, given.column)
        if given.data_type == "f" and cell.value is None and cell.data_type == "n":
            raise InputError(
                f"the formula in {cell.coordinate} has no result; open the workbook in a "
                "spreadsheet, and save it"
            )
        grid[cell.row][cell.column] = show_value(cell.value, cell.number_format)
    for merged in shown.merged_cells.ranges:  # One that spans several rows serves them all.
        for row in grid.keys() & range(merged.min_row + 1, merged.max_row + 1):
            grid[row][merged.min_col] = grid[merged.min_row].get(merged.min_col, "")
    columns = sorted({column for row in grid.values() for column in row})
    rows = (grid.get(number) for number in range(1, max(grid, default=0) + 1))
    return [[row.get(column, "") for column in columns] if row else [] for row in rows]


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
    if limit := re.match(r"\[<=(\d+)\]", format):  # As for telephone numbers of two lengths.
        chosen = 0 if value <= int(limit[1]) else -1
    parts = re.findall(f"{_LITERAL}|General|.", sections[chosen], re.I)
    bare = "".join(part for part in parts if len(part) == 1)
    if re.search(r"E[+-]|/", bare):  # A power of ten or a fraction.
        return f"{value:.15g}"
    number = abs(Decimal(f"{value:.15g}")) * (100 if "%" in bare else 1)
    number /= 1000 ** sum(map(len, re.findall(r"(?<=[#0?]),+(?![,#0?])", bare)))
    point = parts.index(".") if "." in parts else len(parts)
    whole = [at for at, part in enumerate(parts[:point]) if part in "#0?"]
    places = [at for at, part in enumerate(parts) if part in "#0?" and at > point]
    rounded = number.quantize(Decimal(1).scaleb(-len(places)), ROUND_HALF_UP, Context(prec=400))
    digits, _, decimals = f"{rounded:f}".partition(".")
    digits, decimals = digits.lstrip("0"), decimals.rstrip("0")
    if re.search(r"[#0?],[#0?]", bare) and digits[3:]:
        digits = f"{int(digits):,}"
    shown = [_show_literal(part) if part[1:] else part.strip("#?,") for part in parts]
    # Digits fill their places outward from the point. The first place takes any that are left.
    for count, at in enumerate(reversed(whole), 1):
        start = 0 if at == whole[0] else max(0, len(digits) - count)
        shown[at] = digits[start : max(0, len(digits) - count + 1)] or shown[at]
    for at, digit in zip(places, decimals, strict=False):
        shown[at] = digit
    pairs = zip(parts, shown, strict=True)
    text = "".join(f"{number:f}" if x.lower() in ("general", "@") else own for x, own in pairs)
    return "-" * (value < 0 and not chosen) + text.rstrip(".")


def _show_moment(value: date | time, format: str) -> str:
    moment = datetime.combine(date.min, value) if isinstance(value, time) else value
    hour = "%I" if "AM/PM" in format.upper() else "%H"

    def show(found: re.Match[str]) -> str:
        if not (part := (found["part"] or "").lower()):
            return _show_literal(found[0])
        before, after = format[: found.start()].lower(), format[found.end() :].lower()
        is_minute = re.search(r"h\W*$", before) or re.match(r"\W*s", after)
        month = ["%M"] if is_minute else ["%m", "%m", "%b", "%B"]
        day, year = ["%d", "%d", "%a", "%A"], ["%y", "%y", "%Y"]
        codes = {"a": ["%p"], "y": year, "m": month, "d": day, "h": [hour], "s": ["%S"]}[part[0]]
        text = moment.strftime(codes[min(len(part), len(codes)) - 1])
        return text if part[1:] else text.removeprefix("0")

    return re.sub(f"{_LITERAL}|(?P<part>{_DATE_PART})", show, format, flags=re.I)
