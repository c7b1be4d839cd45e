"""Tells which kind of list a text is, and reads the redirect maps of a `mkdocs.yml`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from urlhygiene.commands.importing import rule_lines, table
from urlhygiene.commands.importing.cells import is_location
from urlhygiene.commands.importing.rows import PATTERN, RedirectList, Row, is_pattern
from urlhygiene.errors import UserError, located
from urlhygiene.site import front_matter


def read_text(text: str, name: str) -> RedirectList:
    """By the file's ending where that tells, else by its content."""
    lowered = name.lower()
    if lowered.endswith((".yml", ".yaml")) or re.search(r"^\s*redirect_maps:", text, re.MULTILINE):
        return RedirectList(list(_redirect_maps(text, name)))
    is_named = lowered.endswith("_redirects")
    if not lowered.endswith((".csv", ".tsv")) and rule_lines.is_rule_list(text, is_named=is_named):
        return RedirectList(rule_lines.read(text), from_host_root=True)
    return RedirectList(list(table.read(text, name)))


def _redirect_maps(text: str, name: str) -> Iterator[Row]:
    with located(name):
        data = front_matter.load_yaml(text, first_line=1)
    maps = _find(data, "redirect_maps")
    if maps is None and isinstance(data, dict) and all(map(is_location, data)):
        maps = data
    if not isinstance(maps, dict):
        raise UserError(f"{name}: has no redirect_maps. Name the file that holds them.")
    for old, new in maps.items():
        yield Row(None, old, str(new), PATTERN if is_pattern(old, str(new)) else "")


def _find(data: Any, key: str) -> Any:
    if isinstance(data, Mapping) and key in data:
        return data[key]
    children = (
        data.values() if isinstance(data, Mapping) else data if isinstance(data, list) else ()
    )
    return next(filter(None, (_find(child, key) for child in children)), None)
