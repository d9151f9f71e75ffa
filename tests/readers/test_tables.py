"""Spreadsheets as people save them."""

from datetime import date, datetime, time
from pathlib import Path

import openpyxl
import pytest

from tilerender import InputError, LimitError
from tilerender.readers import tables
from tilerender.readers.workbooks import show_value

WANTED = "full_name", "team"


def read(data):
    Path("t.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    rows = tables.read_rows(Path("t.csv"), WANTED)
    return [(row.number, row.cells["fullname"], row.cells["team"]) for row in rows]


@pytest.mark.parametrize(
    ("data", "numbers"),
    [
        ('full name,team\n"Lee, Zoë",A\nBo,\n', (2, 3)),
        ("\ufeffFull Name;TEAM;;\r\nLee, Zoë;A;;\r\nBo;;;\r\n;;;\r\n", (2, 3)),
        ("sep=;\nGuests, 2027\n\n Full-Name ; Team\n Lee, Zoë ; A\n\nBo\n", (5, 7)),
        ("FullName\tTeam\nLee, Zoë\tA\nBo\t\n".encode("utf-16"), (2, 3)),
        ('Team\nid, full_name, team\n1, "Lee, Zoë", A\n2, Bo,', (3, 4)),
        ("full\xa0name|team\nLee,\xa0Zoë|A\nBo\xa0|", (2, 3)),
    ],
)
def test_every_dialect_gives_the_same_rows(data, numbers):
    assert read(data) == [(numbers[0], "Lee, Zoë", "A"), (numbers[1], "Bo", "")]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("Name,Team\nBo,A", "no column 'full_name'; the columns are Name, Team"),
        ("full name,team,Team\nBo,A,B", "more than one column 'team'"),
        ('full name,team\n"Bo,A\nAl,B', "row 2 has a stray quotation mark"),
        ("full name,team\n\n", "no rows"),
        ("full name,team\nZoë,A".encode("cp1252"), "CSV UTF-8"),
        (b"\xd0\xcf\x11\xe0 old", "save it as XLSX"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
    ],
)
def test_what_cannot_be_read_is_explained(data, said):
    with pytest.raises(InputError, match=said):
        read(data)


@pytest.mark.parametrize("row", ["Lee, Al,A", "Al,#N/A"])
def test_a_row_may_be_faulty(row):
    Path("t.csv").write_text(f"full name,team\n{row}\nBo,B\n")
    assert [bool(row.fault) for row in tables.read_rows(Path("t.csv"), WANTED)] == [True, False]


def test_there_is_a_limit_to_rows(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(LimitError, match="2 rows"):
        read("full name,team\n" + "a,b\n" * 3)


def test_a_workbook_is_read_from_the_sheet_with_the_columns():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in ["Guests"], [], ["Full name", "Team"], [7, date(2027, 3, 9)], [], [0.5, True, "x"]:
        sheet.append(row)
    sheet["A4"].number_format, sheet["B4"].number_format = "000", "d mmmm yyyy"
    book.save("t.xlsx")
    assert read(Path("t.xlsx").read_bytes()) == [(4, "007", "9 March 2027"), (6, "0.5", "TRUE")]
    sheet["A5"] = "Bo"
    sheet.merge_cells("B4:B5")
    book.save("t.xlsx")
    assert read(Path("t.xlsx").read_bytes())[1] == (5, "Bo", "9 March 2027")
    sheet["A6"] = "=A4+1"
    book.save("t.xlsx")
    with pytest.raises(InputError, match="formula in A6 has no result"):
        read(Path("t.xlsx").read_bytes())


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [
        (42, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (0.125, "0%", "13%"),
        (-1234.5, '"£"#,##0.00', "-£1,234.50"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (3, '"No. "00', "No. 03"),
        (5551234, "000\\-0000", "555-1234"),
        (2.5, "0.##", "2.5"),
        (5551234567, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 123-4567"),
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_)', "-"),
        (1500000, '0.0,,"M"', "1.5M"),
        (datetime(2027, 3, 9), "mm-dd-yy", "2027-03-09"),
        (datetime(2027, 3, 9, 7, 5), "dd/mm/yyyy hh:mm", "09/03/2027 07:05"),
        (datetime(2027, 3, 9), "[$-F800]dddd\\,\\ mmmm\\ d\\,\\ yy", "Tuesday, March 9, 27"),
        (time(14, 30), "h:mm AM/PM", "2:30 PM"),
    ],
)
def test_numbers_and_dates_are_as_they_were_shown(value, format, shown):
    assert show_value(value, format) == shown
