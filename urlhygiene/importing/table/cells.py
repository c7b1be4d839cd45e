"""Splits a table's text into cells, and tells what a cell looks like."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

QUOTES = "\"'`“”‘’<>"

_LOCATION = re.compile(
    r"""
    (~\*?)?\^?/ | \^ | https?:// | javascript:
    | \S*\.(md|rst|ipynb|html?|php|aspx?)([?\#]\S*)?$
    | (?![\d/]+$|text/html)[\w.-]+/\S*$   # a relative path, but no date or media type
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NO_VALUE = re.compile(r"[-–—?]+|#?n/a|#[a-z]+[!?]|none|null|tb[acd]", re.IGNORECASE)


class TableRow(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def locations(self) -> int:
        """How many of its cells look like a URL or a source file."""
        return sum(map(is_location, self.cells))

    @property
    def is_comment(self) -> bool:
        return re.match(r"#(?!\d+$)", self.cells[0]) is not None


def is_location(cell: str) -> bool:
    return _LOCATION.match(cell) is not None


def split(text: str, delimiter: str) -> Iterator[TableRow]:
    """The records that hold anything. A quote that is left open spoils only its own line."""
    lines, start = text.split("\n"), 0
    while start < len(lines):
        rest = (f"{lines[at]}\n" for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = lines[start].split(delimiter), 1
        if any(values := [_value(cell) for cell in cells]):
            yield TableRow(start + 1, values)
        start += length


def _value(cell: str) -> str:
    """Strip a cell of quotes and semicolons. Return nothing for a filler such as `n/a`."""
    cell = cell.strip().rstrip(";").rstrip()
    if len(cell) > 1 and cell[0] in QUOTES and cell[-1] in QUOTES:
        cell = cell[1:-1].strip()
    return "" if _NO_VALUE.fullmatch(cell) else cell
