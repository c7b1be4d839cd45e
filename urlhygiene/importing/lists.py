"""Tells the format of a list of redirects, and hands it to the reader of that format."""

import re

from urlhygiene.errors import UserError
from urlhygiene.importing.formats import (
    htaccess,
    json_rules,
    netlify_toml,
    nginx_map,
    redirect_maps,
    rule_lines,
    wordpress,
)
from urlhygiene.importing.rows import RedirectList, UnknownFormatError
from urlhygiene.importing.table import reading
from urlhygiene.importing.table.cells import is_location

_SERVER_FORMATS = (json_rules, netlify_toml, htaccess, nginx_map)
_FOREIGN = re.compile(r"""\s*(<[?!]|<[\w:]+(\s|/?>)|\{\s*["}]|\[\s*[\[{"\]]|%PDF|PK\x03\x04)""")
"""How XML, HTML, JSON, a PDF and a workbook start."""


def read_text(text: str, name: str, status: int = 301) -> RedirectList:
    """Read a list in any format, which its name tells, or else its content.

    `status` is what the site's host answers for a line of `_redirects` that has none.
    """
    lowered = name.lower()
    is_table = lowered.endswith((".csv", ".tsv"))
    if text.startswith("# Written by urlhygiene"):
        raise UserError(f"{name}: was written by urlhygiene. Import that site's urls.lock instead.")
    if wordpress.recognises(text, lowered):
        return RedirectList(list(wordpress.read(text, name)), from_host_root=True)
    if redirect_maps.recognises(text, lowered):
        return redirect_maps.read(text, name)
    is_named = lowered.endswith("_redirects")
    for kind in _SERVER_FORMATS:
        if not (is_table or is_named) and kind.recognises(text, lowered):
            rows = list(kind.read(text, name))
            return RedirectList(rows, from_host_root=True, is_netlifys=kind is netlify_toml)
    if _FOREIGN.match(text) or text.count("\0") > 10:
        raise UnknownFormatError(name)
    if not is_table and rule_lines.is_rule_list(text, is_named=is_named):
        rows = rule_lines.read(text, status if is_named else 301)
        if not is_named and sum(is_location(row.old) for row in rows) * 4 < len(rows):
            raise UnknownFormatError(name)  # such as prose that quotes a rule
        return RedirectList(rows, from_host_root=True, is_netlifys=is_named)
    return RedirectList(list(reading.read(text, name))) if is_table else _table(text, name)


def _table(text: str, name: str) -> RedirectList:
    """Read a text of unknown kind as a table. Refuse it if few of its rows hold a URL."""
    rows = list(reading.read(text, name))
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    usable = sum(is_location(row.old) or not row.fault for row in rows)
    if lines and (not usable or usable * 2 < len(rows)):
        raise UnknownFormatError(name)
    return RedirectList(rows)
