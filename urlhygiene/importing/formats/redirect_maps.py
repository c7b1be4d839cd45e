"""Reads the `redirect_maps` that a `mkdocs.yml` gives to mkdocs-redirects, and their like."""

import re
from collections.abc import Mapping
from typing import Any

from urlhygiene.errors import UserError, located
from urlhygiene.importing.rows import Fault, RedirectList, Row, UnknownFormatError, is_pattern
from urlhygiene.importing.table.cells import is_location
from urlhygiene.site import front_matter


def recognises(text: str, name: str) -> bool:
    has_maps = re.search(r"^(?:[ \t]*redirect_maps|redirects):", text, re.MULTILINE)
    return name.endswith((".yml", ".yaml")) or has_maps is not None


def read(text: str, name: str) -> RedirectList:
    with located(name):
        data = front_matter.load_yaml(text, first_line=1)
    maps = of_mkdocs = _find(data, "redirect_maps")
    if maps is None and isinstance(data, dict):
        maps = data if all(map(is_location, data)) else data.get("redirects")  # as GitBook has it
    if not isinstance(maps, dict):
        if data and not re.search("site_name|INHERIT|redirect_maps", text):
            raise UnknownFormatError(name)
        raise UserError(f"{name}: has no redirect_maps. Name the file that holds them.")
    rows = [
        Row(None, old, str(new), Fault.PATTERN if is_pattern(old, str(new)) else "")
        for old, new in maps.items()
    ]
    return RedirectList(rows, is_of_sources=maps is of_mkdocs)


def _find(data: Any, key: str) -> Any:
    """Return the value of a key at any depth."""
    if isinstance(data, Mapping):
        return data[key] if key in data else _find(list(data.values()), key)
    children = data if isinstance(data, list) else ()
    return next(filter(None, (_find(child, key) for child in children)), None)
