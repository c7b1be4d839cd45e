"""The entries of an RSS, Atom or JSON feed, each with the place of its id."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate
from typing import NamedTuple
from xml.parsers import expat

SUFFIXES = (".xml", ".atom", ".rss", ".json")
_START = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]|jsonfeed\.org\\?/version")
_ROOM_FOR_THE_START = 2000
_JSON_ID = re.compile(rb'"id"\s*:\s*("(?:[^"\\]|\\.)*")')
_TAG = re.compile(rb"""(?:[^>"']|"[^"]*"|'[^']*')*+>""")


class FeedEntry(NamedTuple):
    link: str
    id: str
    day: str
    """When it was published."""
    start: int
    end: int
    """The bytes that spell its id."""

    @property
    def is_dated(self) -> bool:
        """Hugo gives a page with no date, such as an archive, the year 1. RSS reads it as 2001."""
        return self.day not in ("0001-01-01", "2001-01-01")


def is_feed(data: bytes) -> bool:
    return _START.search(data, 0, _ROOM_FOR_THE_START) is not None


def entries(data: bytes) -> list[FeedEntry]:
    """Return those before the first fault, if the feed has one."""
    found: list[FeedEntry] = []
    with suppress(expat.ExpatError, ValueError, LookupError, TypeError, AttributeError):
        if _is_json(data):
            found += _of_json(data)
        else:
            _XmlReader(data, found).read()
    return found


def with_ids(data: bytes, ids: dict[FeedEntry, str]) -> bytes:
    """Change the ids of some entries, and no other byte."""
    pieces, at = list[bytes](), 0
    for entry in sorted(ids, key=lambda each: each.start):
        text = json.dumps(ids[entry]) if _is_json(data) else html.escape(ids[entry], quote=False)
        pieces += data[at : entry.start], text.encode("ascii", "xmlcharrefreplace")
        at = entry.end
    return b"".join([*pieces, data[at:]])


def _is_json(data: bytes) -> bool:
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def _of_json(data: bytes) -> Iterator[FeedEntry]:
    spans = {json.loads(each[1]): each.span(1) for each in _JSON_ID.finditer(data)}
    for item in json.loads(data)["items"]:
        name = item.get("id") if item.get("id") in spans else ""
        day = str(item.get("date_published", ""))[:10]
        yield FeedEntry(str(item.get("url", name)), name, day, *spans.get(name, (0, 0)))


class _XmlReader:
    def __init__(self, data: bytes, found: list[FeedEntry]) -> None:
        self._data, self._found, self._parser = data, found, expat.ParserCreate()
        self._open: list[str] = []
        self._fields: dict[str, str] = {}
        self._span = (0, 0)

    def read(self) -> None:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.Parse(self._data, True)

    @property
    def _field(self) -> str:
        """The name of the element that is open, if that is a child of an entry."""
        return self._open[-1] if self._open[-2:-1] in (["item"], ["entry"]) else ""

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name)
        if self._field == "link" and attributes.get("rel", "alternate") == "alternate":
            self._fields.setdefault("link", attributes.get("href", ""))
        elif self._field in ("guid", "id") and (
            tag := _TAG.match(self._data, self._parser.CurrentByteIndex)
        ):
            self._span = tag.end(), tag.end()

    def _text(self, text: str) -> None:
        if self._field in ("link", "guid", "id", "published", "pubDate"):
            self._fields[self._field] = self._fields.get(self._field, "") + text

    def _end(self, name: str) -> None:
        if self._field in ("guid", "id"):
            self._span = self._span[0], self._parser.CurrentByteIndex
        elif name in ("item", "entry"):
            fields = {key: text.strip() for key, text in self._fields.items()}
            name = fields.get("guid") or fields.get("id", "")
            parts = parsedate(fields.get("pubDate"))
            day = "{}-{:02}-{:02}".format(*parts) if parts else fields.get("published", "")[:10]
            self._found.append(FeedEntry(fields.get("link") or name, name, day, *self._span))
            self._fields = {}
        self._open.pop()
