"""Reads the URLs that were asked for in vain, with their counts: from a log, or from any list."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.importing import source
from urlhygiene.importing.rows import RedirectList, Row, Span, UnknownFormatError
from urlhygiene.importing.table import cells
from urlhygiene.record.public import bundle
from urlhygiene.support.files import MAX_BYTES, check_size
from urlhygiene.support.text import lines_of

MOST_URLS = 500_000
_LONGEST_LINE = _START = 2**16
_REQUEST = re.compile(rb'"([A-Z]+) (\S+)(?: HTTP/[\d.]+)?" (\d{3}) ')
"""In the common and the combined format, which nginx and Apache write."""
_JSON_STATUS = re.compile(rb'"status": ?"?(\d{3})')
_JSON_REQUEST = re.compile(rb'"request(?:_uri": ?"|": ?"GET )((?:[^"\\ ]|\\.)*)')
_JSON_URI = re.compile(rb'"uri": ?"((?:[^"\\]|\\.)*)"')
"""What was asked for in Caddy's log. In nginx's it is what was served, such as the 404 page."""
_JSON_METHOD = re.compile(rb'"(?:request_)?method": ?"(?!GET|HEAD)')
_JSON_HOST = re.compile(rb'"(?:http_)?host": ?"([\w.-]+)')
_VIRTUAL_HOST = re.compile(rb"([\w.-]+)(?::\d+ | [\da-f.:]+ \S+ \S+ \[)")
_ESCAPE = re.compile(rb"\\x([0-9A-Fa-f]{2})|\\(.)")
_REFERRER = re.compile(r"\breferr?(?:er|ing|al)")
_LINK_SOURCE = re.compile(r"^(?:source|referring)\b")
_LINK_TEXT = re.compile(r"^(?:anchor(?:[ _]text)?|link[ _]text)$")
_LINK_TARGET = re.compile(r"^(?:target|destination)(?:[ _](?:url|page))?$")
_COUNT = re.compile(
    r"\b(?:hits|(?:page ?)?views|visit(?:or)?s|count|requests|clicks|sessions|events)\b"
)


class DeadLinks(NamedTuple):
    found: RedirectList
    hits: Counter[str]
    """By the URL as it is written there."""


def read(name: str, site: urls.SiteUrl) -> DeadLinks:
    """A log is read as a stream, so it may have any size."""
    if urls.is_external(name):
        return _of_list(source.read(name), name)
    try:
        with open(0 if name == "-" else name, "rb") as raw:  # noqa: PTH123
            file = gzip.open(raw) if raw.peek(2).startswith(source.GZIP) else raw  # noqa: SIM115
            start = file.read(_START) + file.readline(_LONGEST_LINE)
            if b"\n#Fields: " in start:
                raise UserError(
                    f"{name}: is a log in the W3C format, which cannot be read. List the URLs that "
                    "got 404, one on each line."
                )
            is_json = _JSON_STATUS.search(start) and _json_url(start)
            if not (is_json or _REQUEST.search(start)) and start.strip():
                data = start + file.read(MAX_BYTES)
                check_size(len(data), name)
                return _of_list(data, name)
            lines = chain(start.splitlines(), iter(partial(file.readline, _LONGEST_LINE), b""))
            return _of_hits(_count(lines, name, site))
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(
            f"{name}: cannot be read ({error}). Check its name, and that it is whole."
        ) from None


def _count(lines: Iterable[bytes], name: str, site: urls.SiteUrl) -> Counter[str]:
    """If a log has lines that name the site's host, those that name another do not count."""
    own = re.sub(r"^.*//(?:www\.)?|:\d+$", "", site.origin).encode()
    hits, of_others, names_own = Counter[bytes](), Counter[bytes](), False

    def host(line: bytes) -> bytes:
        found = _JSON_HOST.search(line) if line.startswith(b"{") else _VIRTUAL_HOST.match(line)
        return found[1].lower().removeprefix(b"www.") if found else b""

    for line in lines:
        names_own = names_own or bool(own and own in line and host(line) == own)
        if b"404" in line and (url := _not_found(line)):
            (hits if host(line) in (own, b"") else of_others)[url.partition(b"?")[0]] += 1
            if len(hits) + len(of_others) > MOST_URLS:
                raise UserError(f"{name}: has over {MOST_URLS:,} dead URLs. Take a part of it.")
    hits.update(() if names_own else of_others)
    spelled = Counter[str]()
    for url, times in hits.items():
        plain = _ESCAPE.sub(lambda each: b"%" + each[1] if each[1] else each[2], url)
        spelled[plain.decode(errors="surrogateescape")] += times
    return spelled


def _not_found(line: bytes) -> bytes | None:
    if not line.rstrip().endswith(b"}") and (found := _REQUEST.search(line)):
        return found[2] if found[3] == b"404" and found[1] in (b"GET", b"HEAD") else None
    status, found = _JSON_STATUS.search(line), _json_url(line)
    is_dead = status and status[1] == b"404" and not _JSON_METHOD.search(line)
    with suppress(ValueError):
        if found and is_dead:
            return str(json.loads(b'"%s"' % found[1])).encode(errors="replace")
    return None


def _json_url(line: bytes) -> re.Match[bytes] | None:
    return _JSON_REQUEST.search(line) or _JSON_URI.search(line)


def _of_list(data: bytes, name: str) -> DeadLinks:
    if hits := _hits_in_table(lines_of(data)):
        return _of_hits(hits)
    found = source.read_list(data, name)
    if isinstance(found, bytes):
        record = bundle.parse(found, name, "", []).copy.record
        return DeadLinks(RedirectList([Row(None, url) for url in sorted(record.urls)]), Counter())
    if not found.rows:
        raise UnknownFormatError(name)
    rows = [Row(each.line, each.old) for each in found.rows if each.span is not Span.TREE]
    return DeadLinks(found._replace(rows=rows), Counter())


def _of_hits(hits: Counter[str]) -> DeadLinks:
    return DeadLinks(RedirectList([Row(None, url) for url in hits], from_host_root=True), hits)


def _hits_in_table(text: str) -> Counter[str] | None:
    """Count the dead URLs of a table that has a column of counts, or a row for each link."""
    for delimiter in ",;\t":
        rows, hits = cells.split(text, delimiter), Counter[str]()
        for head in takewhile(lambda row: not row.locations, rows):
            counts = _columns(head, _COUNT)
            has_links = _columns(head, _LINK_SOURCE) and _columns(head, _LINK_TEXT)
            targets = _columns(head, _LINK_TARGET) if has_links else []
            if (counts or targets) and head.cells[1:] and not head.is_comment:
                referrers = _columns(head, _REFERRER)
                columns = targets or [at for at in range(len(head.cells)) if at not in referrers]
                for row in rows:
                    if url := next(filter(cells.is_location, map(row.at, columns)), None):
                        hits[url] += _number(row.at(counts[0])) if counts else 1
                return hits
    return None


def _columns(head: cells.TableRow, heading: re.Pattern[str]) -> list[int]:
    return [at for at, cell in enumerate(head.cells) if heading.search(cell.lower())]


def _number(cell: str) -> int:
    """Read a count as dashboards spell it: `1,200`, `1.200,00` or `1.2K`."""
    if short := re.fullmatch(r"(\d{1,9}(?:[.,]\d+)?) ?([km])", cell.lower()):
        return round(float(short[1].replace(",", ".")) * {"k": 10**3, "m": 10**6}[short[2]])
    return int(re.sub(r"\D", "", re.sub(r"[.,]\d\d?$", "", cell))[:15] or 0)
