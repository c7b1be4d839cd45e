"""Reads the lists of old URLs that people have: redirect maps, `_redirects`, sitemaps and CSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.output import sitemap_reader
from urlhygiene.redirects import netlify_rules
from urlhygiene.redirects.netlify_rules import NetlifyRule
from urlhygiene.site import front_matter

_OLD_HEADING = re.compile(r"\b(old|from|source|original|legacy|before)\b", re.IGNORECASE)
_NEW_HEADING = re.compile(r"\b(new|to|target|destination|after|redirect)\b", re.IGNORECASE)
_LOCATION = re.compile(r"(/|https?://|javascript:)|\S*\.(md|rst|html?)(#\S*)?$|[\w.-]+/\S*$", re.I)


class Row(NamedTuple):
    line: int | None
    old: str
    new: str = ""
    """Nothing, if the list only says that `old` was published."""
    fault: str = ""
    """Why it cannot go into a history."""


class RedirectList(NamedTuple):
    rows: list[Row]
    from_host_root: bool = False
    """Its paths include the site's sub-path."""


def read_sitemap(data: bytes, name: str) -> tuple[RedirectList, list[str]]:
    """The pages of a sitemap, or the files of a sitemap index."""
    listing = sitemap_reader.parse(data, name)
    if listing.is_index:
        return RedirectList([]), [location for _, location in listing.locations]
    return RedirectList([Row(line, url) for line, url in listing.locations]), []


def read_text(text: str, name: str) -> RedirectList:
    """By the file's ending where that tells, else by its content."""
    lowered = name.lower()
    if lowered.endswith((".yml", ".yaml")) or re.search(r"^\s*redirect_maps:", text, re.MULTILINE):
        return RedirectList(list(_redirect_maps(text, name)))
    if not lowered.endswith((".csv", ".tsv")):
        parsed = list(netlify_rules.parse(text))
        rules = [rule for rule in parsed if isinstance(rule, NetlifyRule)]
        is_table = "\t" in text or any(rule.source.endswith((",", ";")) for rule in rules)
        if rules and (lowered.endswith("_redirects") or not is_table):
            return RedirectList(list(map(_netlify_row, parsed)), from_host_root=True)
    try:
        return RedirectList(list(_table(text)))
    except csv.Error as error:
        raise UserError(f"{name}: cannot be read as CSV ({error}). Save it again as CSV.") from None


def _redirect_maps(text: str, name: str) -> Iterator[Row]:
    with located(name):
        data = front_matter.load_yaml(text, first_line=1)
    maps = _find(data, "redirect_maps")
    if maps is None and isinstance(data, dict) and all(map(_LOCATION.match, data)):
        maps = data
    if not isinstance(maps, dict):
        raise UserError(f"{name}: has no redirect_maps. Name the file that holds them.")
    return (Row(None, old, str(new)) for old, new in maps.items())


def _find(data: Any, key: str) -> Any:
    if isinstance(data, Mapping) and key in data:
        return data[key]
    children = (
        data.values() if isinstance(data, Mapping) else data if isinstance(data, list) else ()
    )
    return next(filter(None, (_find(child, key) for child in children)), None)


def _netlify_row(rule: NetlifyRule | tuple[int, str]) -> Row:
    if not isinstance(rule, NetlifyRule):
        return Row(rule[0], rule[1], fault="is not a rule")
    old = urls.join(rule.source, "&".join(rule.parameters))
    if rule.is_pattern or "=:" in old:
        fault = "is a pattern; keep it in _redirects, or write a tree in the redirects setting"
    elif rule.conditional or rule.status not in (301, 308, 410):
        fault = "is not a plain permanent redirect; keep it in _redirects"
    else:
        fault = ""
    return Row(rule.line, old, "gone" if rule.status == 410 else rule.target, fault)


def _table(text: str) -> Iterator[Row]:
    """Old and new URLs as a spreadsheet saves them, with any title and heading rows."""
    tables = (_cells(text, delimiter) for delimiter in ",;\t|")
    rows = max(tables, key=lambda rows: sum(len(_locations(cells)[:2]) for _, cells in rows))
    columns: tuple[int, int] | None = None
    has_data = False
    for line, cells in rows:
        found = _locations(cells)
        if not found and not has_data:
            columns = _headings(cells) or columns
        elif not found and not columns:
            yield Row(line, " ".join(filter(None, cells)), fault="holds no URL")
        else:
            has_data = True
            if columns:
                old, new = ((cells[at] if at < len(cells) else "") for at in columns)
            else:
                old, new = [*found, ""][:2]
            is_gone = not new and {"gone", "410"} & {cell.lower() for cell in cells}
            yield Row(line, old, "gone" if is_gone else new, "" if old else "has no old URL")


def _cells(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _locations(cells: list[str]) -> list[str]:
    return [cell for cell in cells if _LOCATION.match(cell) and re.search(r"[^\d/]|^/", cell)]


def _headings(cells: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", cell) for cell in cells]
    old = [at for at, text in enumerate(words) if _OLD_HEADING.search(text)]
    new = [at for at, text in enumerate(words) if _NEW_HEADING.search(text) and at not in old]
    return (old[0], new[0]) if old and new else None
