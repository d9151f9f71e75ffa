"""Cleans a printout, cuts its lines into cells, and judges whether a line is a row.

Any character may be a label, brackets and commas too, so no line tells its own dialect. Each
dialect reads the whole text, and `grids.py` keeps the best reading.
"""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from ...base.errors import LimitError, quote
from ...base.vocabulary import list_some
from ...tiling.arrangement import MAX_LISTED_CELLS

OUTSIDE = " "  # This cell stands where a line has none. An empty field is "".

# Blocks that only their colour tells apart go with it: without it they would be one region.
_MARKUP = re.compile(r"\x1b\[[\d;]*m█*|<(?i:/?(?:br|pre|code|p|div))\s*/?>|\u200b|\ufe0f|\ufeff")
_TABLE_TAG = re.compile(r"(?:(?<!\s)\s++)?(</?t(?:r|d|h|able|body|head)\b)[^<>]*+>\s*")
_SHELL_PROMPT = re.compile(r"(?<![a-z])[a-z][\w.-]{0,31}@[\w.-]{1,63}:[~/][^\s$#]{0,200}[$#]")
# These are Markdown's fence, Excel's separator, and a log's time and level.
_LINE_START = re.compile(
    r'```\w*$|"?(?i:sep)=\W+$'
    r"|(?:\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d[.,\d]*+Z?\]?(?: -)? )?"
    r"(?:\[?(?:INFO|DEBUG)\]?(?::| -)? )?"
)
_ESCAPE = re.compile(r"\\u(?!d[89a-f]|00[01])([0-9a-f]{4})")
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_BARS = "|│┃║"
_RULE = re.compile(r"(?=[-=_+|:\s\u2500-\u257f]++$).*(?:([-=_─━═])\1\1|= = = =|[+|] ?:?-+:? ?[+|])")
_TITLE_BEFORE_ROW = re.compile(
    r"(?:(?=[^:=：]{0,80}?[^\W\d]{2})[^:=：]{0,122}+[:=：]){1,3}|\s*\d+:(?=\s)"
    r"|[^>?]{0,80}[^\W\d]{2}[>?]+(?=[-\w])|>>+(?=[-\w])"
)
_PROMPT = re.compile(r"(?:[^\W\d]{2}.*[\s:=>?：]|[$>]\s+)$")
_REMARK = re.compile(r"^\s.*([^\W\d])(?!\1)[^\W\d]")
_BARRED_END = re.compile(rf"\w[{_BARS}]")  # In a line that ends so, bars are no labels.
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_BOXED_CELL = re.compile(r"[\[({<]([^\[\](){}<>,]*)[\])}>][\s,]*")
_DIGITS_AND_HOLES = re.compile(r"[-\d Xx.*#@_]*")
_FIELD = re.compile(r" *-?\d+|\D+")
_STRING = re.compile(r"'[^'\n]*'|\"[^\"\n]*\"")
_LISTS_OF_STRINGS = re.compile(r"""['"]\s*+\][\s,]*+\[\s*+['"]""")  # There a string is one cell.
_KINDS = {"number": r"-?[\d.]+", "big": "[A-Z]", "small": "[a-z]", "sign": ".", "word": ".*"}
_RULE_SIGNS = {"*", "=", "~", "#", "+", "-"}
_REMARK_WORD = re.compile(r"[$%>#]|(?!None|null)(?=.*[^-\d.]).{2,}")
_WORDS = re.compile(r"(?!None|null)[^\W\d]{3,}")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2}")
_SENTENCE = re.compile(r"[A-Z][a-z]{2,20}+:? \w")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|^\s*\d+(/\d+)+\s*$")
_MOST_LINES_NAMED = 5
_CELLS_JUDGED = 128  # So many at the start of a line tell whether it is a row.


class Row(NamedTuple):
    """A line that may be a row. With no cells it is a gap: a blank line or a table's rule."""

    line: int
    cells: list[str]
    text: str = ""  # It is kept where cells stand in columns, so that a blank cell can be found.
    packed: bool = False  # Each character is a cell.
    titled: bool = False  # Words beside it were cut off, so it may be only a part of a sentence.
    further_lines: int = 0  # A row in brackets may run over several.


def clean_text(text: str) -> str:
    """Strips what a web page, a terminal, a log or NumPy wraps round a printout."""
    if "</td>" in text:  # An HTML table gets a line for each row, and a tab after each cell.
        breaks = {"</td": "\t", "</th": "\t", "</tr": "\n", "<table": "\n", "</table": "\n"}
        text = _TABLE_TAG.sub(lambda tag: breaks.get(tag[1], ""), text)
    if "@" in text:  # It lands on the last row, if that has no line end.
        text = _SHELL_PROMPT.sub("", text)
    if '"\\u' in text:  # JSON escapes whatever is not ASCII.
        text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    lines = _SCALAR.sub(r"\1", _MARKUP.sub("", text)).split("\n")
    # A board has two rows or more, so a huge row needs another of about its length.
    row, fellow, *_ = sorted([*lines, ""], key=len, reverse=True)
    if len(row) > max(MAX_LISTED_CELLS, 2 * len(fellow)) and not re.search(r"[\[({]", row):
        raise LimitError(
            f"line {lines.index(row) + 1}: a lone row of {len(row):,} characters is past the "
            f"limit of {MAX_LISTED_CELLS:,}; were the line breaks lost?"
        )
    text = "\n".join(_LINE_START.sub("", line, count=1) for line in lines)
    return text.replace("&nbsp;", " ").replace("\xa0", " ")


def blank_rules(text: str, marks: Collection[str] = ()) -> str:
    """Empties the lines that are rules. A line of nothing but `marks` is a row."""
    signs = "".join(marks) + " "
    lines = text.split("\n")
    return "\n".join("" if _RULE.match(line) and line.strip(signs) else line for line in lines)


def name_unused_lines(text: str, used: Collection[int]) -> tuple[str, ...]:
    """Returns a note of the lines that say something and were not read, if there are any."""
    lines = ((n, line) for n, line in enumerate(text.split("\n"), 1) if n not in used)
    unused = [(n, line) for n, line in lines if blank_rules(line).strip(" \t[](){},;")]
    named = list_some([f"line {n} {quote(line.strip())}" for n, line in unused], _MOST_LINES_NAMED)
    return (f"passed over as no part of the board: {named}",) if named else ()


def list_dialects(is_shaped: bool) -> list[Callable[[str], Iterator[Row]]]:
    """Of two that read a text equally well, the earlier wins."""
    return [
        _read_spaced,
        _read_delimited,
        partial(_read_matches, _GROUP, _read_group),
        _read_characters if is_shaped else _read_packed,
        partial(_read_fixed_width, width=2),
        partial(_read_fixed_width, width=3),
        _read_doubled,
        _read_boxed,
        partial(_read_strings, split=str.split),
        partial(_read_strings, split=list),
    ]


def _read_spaced(text: str) -> Iterator[Row]:
    """Reads cells between white space."""
    for number, whole in enumerate(text.split("\n"), 1):
        line = _cut_title(whole)
        barred = _BARRED_END.search(line.rstrip()[-2:]) and line.lstrip()[0] in _BARS
        cells = [line] if barred else line.split()
        yield Row(number, cells, line.expandtabs(), titled=line != whole)


def _read_delimited(text: str) -> Iterator[Row]:
    """Reads cells between commas, semicolons, tabs, bars or ampersands. A field may be blank."""
    delimiter = max(",;\t&" + _BARS, key=text.count)
    if delimiter not in text:
        return
    for number, whole in enumerate(text.split("\n"), 1):
        line = _cut_title(whole).strip(" ")
        titled = line != whole.strip(" ")
        if delimiter == "&":  # A row of a LaTeX matrix ends in two backslashes.
            line = line.partition("\\\\")[0]
        if delimiter in _BARS:
            line = line.strip().removeprefix(delimiter).removesuffix(delimiter)
        fields = line.split(delimiter)
        if '"' in line:
            with suppress(csv.Error):  # A quote that never closes makes too long a field.
                fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell for field in fields for cell in field.split() or [""]]
        yield Row(number, cells if any(cells) else [], "" if any(cells) else line, titled=titled)


def _read_group(number: int, group: re.Match[str]) -> Iterator[Row]:
    """An innermost pair of brackets is a row. In MATLAB's form, semicolons part several in it."""
    first, semicolon, _ = group[1].partition(";")
    matlab = semicolon and re.search(r"\w[ ,]+\S", first)
    for part in re.split(r";(?!['\"])", group[1]) if matlab else [group[1]]:
        if cells := re.findall(r"'([^']*)'|\"([^\"]*)\"|([^\s,;]+)", part):
            yield Row(number, ["".join(cell).strip() for cell in cells])
        number += part.count("\n")


def _read_boxed(text: str) -> Iterator[Row]:
    """Reads each cell in brackets of its own, as `[%2d]` prints."""
    for number, line in enumerate(text.split("\n"), 1):
        line = _cut_title(line).strip()
        cells = [line] if _BOXED_CELL.sub("", line) else _BOXED_CELL.findall(line)
        yield Row(number, [cell.strip() for cell in cells])


def _read_strings(text: str, split: Callable[[str], list[str]]) -> Iterator[Row]:
    """Reads a list of quoted strings, each a row of words or of characters."""
    if not _LISTS_OF_STRINGS.search(text):
        yield from _read_matches(_STRING, lambda n, row: [Row(n, split(row[0][1:-1]))], text)


def _read_characters(text: str) -> Iterator[Row]:
    """Reads one character to a cell. A space keeps its place."""
    lines = text.expandtabs().split("\n")
    whole = list(lines)
    for index, near in pair_neighbours(len(lines)):
        lines[index] = _extract_row(lines[index], lines[near].strip())
    for index, line in enumerate(lines):
        yield Row(index + 1, list(line.rstrip()), line, packed=True, titled=line != whole[index])


def _read_packed(text: str) -> Iterator[Row]:
    """Reads a rectangle of characters, in which only one row may hold a space: a blank hole."""
    rows = list(_read_characters(text))
    spaces = [0, *(row.text.strip().count(" ") for row in rows), 0]
    for row in rows:
        above, own, below = spaces[row.line - 1 : row.line + 2]
        is_row = own == 0 or (own == 1 and 1 not in (above, below))
        yield row._replace(cells=list(row.text.strip())) if is_row else Row(row.line, [row.text])


def _read_fixed_width(text: str, width: int) -> Iterator[Row]:
    """Reads numbers as `%2d` or `%3d` prints them, so that the longest touch their neighbours."""
    if not re.search(rf"\S[-\d]\d{{{width - 1}}}", text):
        return
    for number, whole in enumerate(text.split("\n"), 1):
        line = _cut_title(whole).strip()
        padded = " " * (-len(line) % width) + line  # Any indent is no part of the first cell.
        fields = re.findall("." * width, padded) if _DIGITS_AND_HOLES.fullmatch(line) else [line]
        is_row = all(map(_FIELD.fullmatch, fields)) and fields.count(" " * width) < 2
        yield Row(number, [field.strip() for field in fields] if is_row else [line])


def _read_doubled(text: str) -> Iterator[Row]:
    """Reads cells that are a character twice. Any row may be so by chance, but not all."""
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    rows = [Row(n, list(map(str.strip, t[::2])) if t[::2] == t[1::2] else [t]) for n, t in lines]
    others = sum(len(row.cells) == 1 for row in rows)
    return iter(rows if sum(len(row.cells) > 1 for row in rows) > 3 * others + 3 else [])


def _read_matches(
    pattern: re.Pattern[str], rows: Callable[[int, re.Match[str]], Iterable[Row]], text: str
) -> Iterator[Row]:
    """Yields the rows in each match, parted where a blank line or other text lies between."""
    number, end = 1, 0
    for match in pattern.finditer(text):
        between = text[end : match.start()]
        number, end = number + between.count("\n"), match.end()
        if between.strip(",; \t\n"):
            yield Row(number, [between])
        elif between.count("\n") > 1:
            yield Row(number, [])
        titled = bool(_TITLE_BEFORE_ROW.fullmatch(between.rpartition("\n")[2].rstrip()))
        last = number + match[0].count("\n")
        for row in rows(number, match):
            yield row._replace(titled=titled, further_lines=last - row.line)
        number = last


def pair_neighbours(count: int) -> Iterator[tuple[int, int]]:
    """Yields each index with the one after it, and then with the one before."""
    yield from pairwise(range(count))
    yield from pairwise(reversed(range(count)))


def _extract_row(line: str, near: str) -> str:
    """With no separators, only the next row can tell a row from a prompt or a remark."""
    text, width = line.strip(), len(near)
    if " " not in near and 1 < width < len(text) < width + 200:
        cuts = (text[-width:], text[:-width], _PROMPT), (text[:width], text[width:], _REMARK)
        for row, rest, form in cuts:
            if " " not in row and sum(map(eq, row, near)) > width // 4 and form.search(rest):
                return row
    return line


def _cut_title(line: str) -> str:
    title = _TITLE_BEFORE_ROW.match(line)
    return line[title.end() :] if title and line[title.end() :].strip() else line


def cut_remark(row: Row, model: Row) -> Row:
    """Cuts a prompt or a remark from the row, if the rest continues the pieces of `model`."""
    width, longest = len(model.cells), max(map(len, model.cells))
    cuts = [(row.cells[:width], row.cells[width])]
    if row.line < model.line:
        cuts.insert(0, (row.cells[-width:], row.cells[-width - 1]))
    for cells, word in cuts:
        # A stray mark may be a cell too many, so it takes a word or the sign of a prompt.
        is_remark = _REMARK_WORD.fullmatch(word) and (
            _find_strangers([word], model.cells) or len(word) > longest + 1
        )
        if is_remark and goes_on(cells, model, max(1, width // 4)):
            return Row(row.line, cells, titled=True)
    return row


def tell_rows_from_text(rows: list[Row], marks: frozenset[str]) -> list[bool]:
    """Where length does not tell rows from titles, this does: a row's cells lie in pieces."""
    rows = [row._replace(cells=row.cells[:_CELLS_JUDGED], text=row.text[:1000]) for row in rows]
    filled = [list(filter(str.strip, row.cells)) for row in rows]
    lone = list_lone_cells(rows, marks)
    labels = {
        left
        for row, cells, alone in zip(rows, filled, lone, strict=True)
        if 3 * len(alone) <= len(cells) and not marks.issuperset(cells)
        for left, right in pairwise(row.cells)
        if left == right and left.strip() and left not in marks
    }
    kinds, digits = set(map(_classify, labels)), set(filter(str.isdigit, labels))

    def is_text(index: int, row: Row) -> bool:
        cells, neighbours = filled[index], _list_neighbours(rows, index)
        lone_share = len(lone[index]) / (len(cells) or 1)
        fits = any(len(near.cells) == len(row.cells) and not near.titled for near in neighbours)
        is_numbered = any(near.titled and near.cells[2:] for near in neighbours)
        is_statement = row.titled and len(cells) < 3 and not (fits or is_numbered)
        is_ruled = is_rule(row, marks) and not any(cells[0] in near.cells for near in neighbours)
        is_sentence = row.packed and _SENTENCE.search(row.text)
        # A count, such as 11, has the only digits among labels that are letters.
        is_count = not fits and "".join(cells).isdigit() and digits <= set(cells) < labels
        if is_statement or is_count or is_ruled or is_sentence or _DATE.search(row.text):
            return True
        strangers = [cell for cell in cells if cell not in marks and _classify(cell) not in kinds]
        if lone_share <= 1 / 3:  # The lines of a log repeat their words, as pieces do.
            return bool(kinds) and 2 * len([*filter(_WORDS.match, strangers)]) >= len(cells) > 0
        is_foreign = 2 * len(strangers) > len(cells) or row.text.startswith("# ")
        is_detached = lone_share >= 2 / 3 or _list_lone(row, [], marks) == lone[index]
        return is_foreign or may_be_prose(row) or (is_detached and not fits)

    return [not is_text(index, row) for index, row in enumerate(rows)]


def _list_neighbours(rows: list[Row], index: int) -> list[Row]:
    return rows[max(0, index - 1) : index] + rows[index + 1 : index + 2]


def list_lone_cells(rows: list[Row], marks: frozenset[str]) -> list[list[str]]:
    """Returns each row's labels that are no marks, and that no cell next to them shares."""
    return [_list_lone(row, _list_neighbours(rows, n), marks) for n, row in enumerate(rows)]


def _list_lone(row: Row, neighbours: list[Row], marks: frozenset[str]) -> list[str]:
    if not (labels := set(row.cells) - marks - {OUTSIDE}):
        return []
    sides = enumerate(zip([None, *row.cells], row.cells, [*row.cells[1:], None], strict=False))
    lone = {n: cell for n, (left, cell, right) in sides if left != cell != right and cell in labels}
    spans = [word.span() for word in re.finditer(r"\S+", row.text if lone else "")]
    for near in neighbours:
        lone = {n: cell for n, cell in lone.items() if near.cells[n : n + 1] != [cell]}
        if len(spans) == len(row.cells) and not row.packed:  # Blanks may have moved them along.
            words = {n: near.text[max(0, spans[n][0] - 1) : spans[n][1] + 1] for n in lone}
            lone = {n: cell for n, cell in lone.items() if words[n].strip() != cell}
    return list(lone.values())


def is_counting(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and (counts_up(cells) or counts_up(cells[::-1]))


def counts_up(cells: Sequence[str]) -> bool:
    plain = [cell.strip("[],:.)") for cell in cells]
    return any(plain == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def may_be_prose(row: Row) -> bool:
    """Whether it has words. One word may be the hole, so then it must have no pair of labels."""
    # It may be the hole, as it was typed in, or a rule that no tiles could fill.
    if (row.titled and len(row.cells) == 2) or (len(row.cells) % 3 and is_rule(row)):
        return True
    words = list(filter(_WORDS.match, row.cells))
    has_pair = any(left == right for left, right in pairwise(row.cells))
    worded = words or row.titled or (row.packed and _CAPITALISED.match(row.text))
    return len(set(words)) == len(words) and (len(words) > 1 or (bool(worded) and not has_pair))


def is_rule(row: Row, marks: frozenset[str] = frozenset()) -> bool:
    signs = set(row.cells) - {OUTSIDE}
    return len(signs) == 1 and signs <= _RULE_SIGNS - marks and row.cells.count(*signs) > 1


def count_matches(row: Row, other: Row) -> int:
    """Counts the cells with the label of the one above or below, aligned at the better end."""
    ours, theirs = row.cells, other.cells
    return max(sum(map(eq, ours, theirs)), sum(map(eq, reversed(ours), reversed(theirs))))


def goes_on(cells: list[str], row: Row, least: int) -> bool:
    """Whether they share so many labels with the row, and none but a hole is of another kind."""
    shared, strangers = sum(map(eq, cells, row.cells)), _find_strangers(cells, row.cells)
    return shared >= least and len(strangers) < 2 and not _WORDS.fullmatch("".join(strangers))


def continues_tiles(near: Row, row: Row) -> bool:
    """Whether a line of another length shares enough labels with a row to be the next one."""
    length, kinds = len(near.cells), map(_classify, _find_strangers(near.cells, row.cells))
    is_alike = 2 * length >= len(row.cells) and "word" not in kinds
    return is_alike and count_matches(near, row) >= max(1, length // 4)


def is_foreign(row: Row, model: Row) -> bool:
    return 2 * len(_find_strangers(row.cells, model.cells)) > len(row.cells)


def _find_strangers(cells: list[str], model: list[str]) -> list[str]:
    """Returns the cells of kinds that the model lacks, such as words among numbers."""
    known = set(map(_classify, model))
    return [cell for cell in cells if _classify(cell) not in known]


@lru_cache(maxsize=4096)
def _classify(cell: str) -> str | None:
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, cell.strip())), None)
