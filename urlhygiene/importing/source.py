"""Fetches what the user names, and tells which kind of list it is."""

import re
from collections.abc import Iterator
from pathlib import Path

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.importing import Imported
from urlhygiene.importing.formats import (
    htaccess,
    json_rules,
    netlify_toml,
    nginx_map,
    redirect_maps,
    rule_lines,
    wordpress,
)
from urlhygiene.importing.merging import merge
from urlhygiene.importing.placing import Placer
from urlhygiene.importing.rows import FORMATS, RedirectList, Row, UnknownFormatError
from urlhygiene.importing.table import reading
from urlhygiene.importing.table.cells import is_location
from urlhygiene.output import sitemap_reader
from urlhygiene.support import files
from urlhygiene.support.http import fetch
from urlhygiene.support.text import lines_of

_MOST_SITEMAPS = 1000
GZIP = b"\x1f\x8b"
_XML_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss)\b")
_SERVER_FORMATS = (json_rules, netlify_toml, htaccess, nginx_map)
_FOREIGN = re.compile(r"""\s*(<[?!]|<[\w:]+(\s|/?>)|\{\s*["}]|\[\s*[\[{"\]]|%PDF|PK\x03\x04)""")
"""How XML, HTML, JSON, a PDF and a workbook start."""


def import_from(source: str, site: DryRun) -> Imported:
    found = read_list(data := read(source), source)
    if isinstance(found, bytes):
        return merge(found, source, site)
    is_undecided = b"old,new,confidence" in data  # from `suggest`, with no row that has a target
    if not (found.rows or is_undecided):
        raise UserError(f"{source}: holds no URLs to import. Name the file that does: {FORMATS}.")
    return Placer(site, source, found).run()


def read_list(data: bytes, source: str) -> RedirectList | bytes:
    """Read the rows of a list or a sitemap. Return another site's lock as it is."""
    text = "" if data.startswith(GZIP) else lines_of(data)
    is_xml = text.lstrip().startswith("<")
    if "# urlhygiene history" in text and not is_xml:
        return data
    root = _XML_ROOT.search(text) if is_xml else None
    if data.startswith(GZIP) or (root and root[2] != "rss"):
        return RedirectList(list(_sitemaps(data, source)))
    return read_text(text, source)


def read_text(text: str, name: str) -> RedirectList:
    """Read a list in any format, which its name tells, or else its content."""
    lowered = name.lower()
    is_table = lowered.endswith((".csv", ".tsv"))
    if text.startswith("# Written by urlhygiene"):
        raise UserError(f"{name}: was written by urlhygiene. Import that site's urls.lock instead.")
    if wordpress.recognises(text, lowered):
        return RedirectList(list(wordpress.read(text, name)), from_host_root=True)
    if redirect_maps.recognises(text, lowered):
        return RedirectList(list(redirect_maps.read(text, name)))
    is_named = lowered.endswith("_redirects")
    for kind in _SERVER_FORMATS:
        if not (is_table or is_named) and kind.recognises(text, lowered):
            return RedirectList(list(kind.read(text, name)), from_host_root=True)
    if _FOREIGN.match(text) or text.count("\0") > 10:
        raise UnknownFormatError(name)
    if not is_table and rule_lines.is_rule_list(text, is_named=is_named):
        rows = rule_lines.read(text)
        if not is_named and sum(is_location(row.old) for row in rows) * 4 < len(rows):
            raise UnknownFormatError(name)  # such as prose that quotes a rule
        return RedirectList(rows, from_host_root=True)
    return RedirectList(list(reading.read(text, name))) if is_table else _table(text, name)


def _table(text: str, name: str) -> RedirectList:
    """Read a text of unknown kind as a table. Refuse it if few of its rows hold a URL."""
    rows = list(reading.read(text, name))
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    usable = sum(is_location(row.old) or not row.fault for row in rows)
    if lines and (not usable or usable * 2 < len(rows)):
        raise UnknownFormatError(name)
    return RedirectList(rows)


def read(source: str) -> bytes:
    if not urls.is_external(source):
        return files.read_bytes(Path(source))
    response = fetch(urls.parse_external(source))
    if response.status != 200:
        raise UserError(f"{source}: answered {response.status}. Check the URL.")
    return response.body


def _sitemaps(data: bytes, source: str) -> Iterator[Row]:
    """The pages of a sitemap, or of all that an index leads to."""
    pending, seen = [sitemap_reader.parse(data, source)], {source}
    while pending:
        listing = pending.pop(0)
        name = listing.name
        for line, url in listing.locations:
            if not listing.is_index:
                yield Row(line, url, file=name)
            elif len(seen) > _MOST_SITEMAPS:
                yield Row(line, url, fault="is one sitemap too many; import it alone", file=name)
            elif (part := _beside(source, url)) not in seen:
                seen.add(part)
                try:
                    pending.append(sitemap_reader.parse(read(part), part))
                except UserError as error:
                    yield Row(line, url, fault=f"was left out: {error}".rstrip("."), file=name)


def _beside(index: str, part: str) -> str:
    """Return where to read a part of a sitemap index: beside it, and never on another host."""
    if urls.is_external(index):
        return urls.split_origin(index)[0] + urls.split_origin(part)[1]
    return str(Path(index).parent / part.rpartition("/")[2])
