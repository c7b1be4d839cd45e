"""Reads old and new URLs as a spreadsheet saves them, with any title and heading rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from urlhygiene.errors import located
from urlhygiene.importing.rows import GONE, Fault, Row, is_pattern
from urlhygiene.importing.table import cells
from urlhygiene.importing.table.cells import TableRow, is_location
from urlhygiene.importing.table.columns import Column, choose
from urlhygiene.importing.table.headings import Role, heading_likeness
from urlhygiene.importing.table.terms import TermColumn

_MOST_TITLE_ROWS = 30
_SOURCE_END = r"(?:\.(?:rst|md|ipynb)|\w/)"
_SOURCES = re.compile(rf"""^[^#\n,;]+{_SOURCE_END}["']? +[^\n,;]+{_SOURCE_END}""", re.MULTILINE)
_LAYOUTS = {
    r"\d*(,(true|false)?){2,3},(true|false)": ["code", "query", "subdomains", "subpath", "suffix"],
    r"[01],[34]\d\d(,.*)?": ["regex", "code"],
}
"""Cloudflare's bulk redirects and WordPress's Redirection, which may come with no headings."""


def read(text: str, name: str) -> Iterator[Row]:
    delimiters = [each for each in ",;\t|" if each in text]
    if _SOURCES.search(text):  # Sphinx's rediraffe has a space between two sources or folders
        delimiters.append(" ")
    tables = {each: list(cells.split(text, each)) for each in delimiters or ","}
    delimiter = max(tables, key=lambda each: _fitness(tables[each]))
    head = _heading_row(tables[delimiter])
    records = [record for record in tables[delimiter] if not record.is_comment]
    if head:
        above = (record for record in records if record.line < head.line and record.locations)
        yield from (_whole(record, "stands above the headings; move it down") for record in above)
        records = [each for each in records if each.line > head.line and each.cells != head.cells]
    else:
        records = records[len(_titles(records)) :]
        if delimiter == "\t":  # tabs may only line the URLs up
            records = [TableRow(line, list(filter(None, values))) for line, values in records]
    if not records:
        return
    names = [cell.lower() for cell in head.cells] if head else []
    if {"old", "new", "confidence"}.issubset(names):
        # What `suggest` wrote. A row that was left with no target is undecided.
        rows = (Row(e.line, e.at(names.index("old")), e.at(names.index("new"))) for e in records)
        yield from (row for row in rows if row.new)
        return
    columns = _columns(head or _implied_headings(records), records)
    with located(f"{name}:{(head or records[0]).line}"):
        chosen = choose(columns)
    if chosen:
        old, new = chosen
        others = [each for each in columns if each not in chosen]
        is_of_rules = bool(new) or any(each.role is Role.NEW for each in columns)
        terms = [TermColumn(each, old, new, is_of_rules) for each in others]
        unnamed = [each.at for each in others if not each.heading]
        for record in records:
            row = Row(record.line, record.at(old.at), record.at(new.at if new else None))
            yield _judged(row, record, terms, unnamed, len(names))


def _fitness(records: Sequence[TableRow]) -> tuple[object, ...]:
    """How well a delimiter has split the text."""
    head = _heading_row(records)
    return (
        sum(min(record.locations, 2) for record in records),
        heading_likeness(head.cells if head else []),
        sum(len(record.cells) > 1 for record in records),
    )


def _titles(records: Sequence[TableRow]) -> list[TableRow]:
    """The rows before the first that holds a URL."""
    return list(takewhile(lambda record: not record.locations, records))


def _heading_row(records: Sequence[TableRow]) -> TableRow | None:
    """The row that reads most like headings. A title has one cell, and may hold a URL."""
    top = records[:_MOST_TITLE_ROWS]
    is_narrow = all(len(record.cells) == 1 for record in top)
    titles = [record for record in _titles(top) if not record.is_comment]
    possible = [each for each in titles if is_narrow or sum(map(bool, each.cells)) > 1]
    plain = [
        record
        for record in takewhile(lambda record: record.locations < 2, top)
        if not record.locations and heading_likeness(record.cells)[0] > 1
    ]
    # In a language that we lack, all are alike, and the last stands nearest to the data.
    return max(plain or possible[::-1], key=lambda row: heading_likeness(row.cells), default=None)


def _implied_headings(records: Sequence[TableRow]) -> TableRow:
    """Return the headings of a known layout, if most rows fit it after their two URLs."""
    tails = [",".join(record.cells[2:]).lower() for record in records]
    for tail, names in _LAYOUTS.items():
        if sum(bool(re.fullmatch(tail, each)) for each in tails) * 2 > len(tails):
            return TableRow(0, ["source", "target", *names])
    return TableRow(0, [])


def _columns(head: TableRow, records: Sequence[TableRow]) -> list[Column]:
    values: dict[int, list[str]] = {at: [] for at in range(len(head.cells))}
    for record in records:
        for at, cell in enumerate(record.cells):
            if cell:
                values.setdefault(at, []).append(cell)
    return [Column(at, head.at(at), values[at]) for at in sorted(values)]


def _judged(
    row: Row, record: TableRow, terms: list[TermColumn], unnamed: list[int], width: int
) -> Row:
    if not row.old:
        return _whole(record, Fault.NO_OLD_URL)
    verdicts = [each for column in terms for each in column.verdicts(record, bool(row.new))]
    faults = [verdict for verdict in verdicts if verdict != GONE]
    if is_pattern(row.old, row.new):
        faults.append(Fault.PATTERN)
    if not is_location(row.old) and row.old.strip(cells.QUOTES).split() != [row.old]:
        faults.append(Fault.NOT_A_URL)
    if any(url.endswith(('"', "”")) or "\n" in url for url in (row.old, row.new)):
        faults.append("has a stray quote or line break; remove it")
    if any(is_location(record.at(at)) for at in unnamed):
        faults.append("has a URL in a column with no heading; remove it, or quote a URL's commas")
    has_strays = record.locations > is_location(row.old) + is_location(row.new)
    if width and (any(record.cells[width:]) or (len(record.cells) < width and has_strays)):
        faults.append("has cells that do not fit the headings; add one, or quote a cell's commas")
    return row._replace(new=GONE if GONE in verdicts else row.new, fault=next(iter(faults), ""))


def _whole(record: TableRow, fault: str) -> Row:
    return Row(record.line, " ".join(filter(None, record.cells)), fault=fault)
