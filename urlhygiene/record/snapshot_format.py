"""The text of `urls.snapshot`.

It holds evidence, never a decision, so a line that cannot be read is passed over.
"""

import binascii
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.html.passages import Mark
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.record.facts import Fact, Revision, newest
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import owner_word, parse_owner, spread
from urlhygiene.record.values import LastFile, LastPlace, LastSection, LastText, LocalMark
from urlhygiene.support import records

FILE = "urls.snapshot"
FORMAT = 2
BAD_LINE = (UserError, ValueError, KeyError, struct.error)
_ADVICE = "# Commit this file. In a merge conflict, keep both sides or either."
_SHELVES = 1024
_HEAD = struct.Struct(">8sHB?")
"""A digest, a size, and for a section its level and whether it is a parent. The sample follows."""
_MOST_PHRASES = 2**16 - 1
_MARK_NOTES = {"next": "next_url", "until": "until", "held": "held", "from": "taken_from"}


def format_of(text: str) -> int:
    return records.format_of(text, "snapshot") or 0


def parse(lines: Iterable[str]) -> dict[str, Record]:
    """Return the evidence for each version of a site."""
    found: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for version, table, item in filter(None, map(_parse_line, lines)):
        found[version][table].append(item)
    return {
        version: Record(**{name: newest(facts) for name, facts in tables.items()})
        for version, tables in found.items()
    }


@lru_cache(maxsize=2**14)  # most lines are read from the disk, and again from git
def _parse_line(line: str) -> tuple[str, str, tuple[object, Fact[object]]] | None:
    """Return the version of the site, the table, and the key with its fact."""
    try:
        kind, key, revision, *rest = records.words(line)
        notes = dict([note.partition("=")[::2] for note in rest])
        table, parsed_key, value = _parse_fact(kind, key, notes)
        fact = Fact(Revision.parse(revision), value)
    except BAD_LINE:
        return None
    return urls.decode(notes.get("version", "")), table, (parsed_key, fact)


def _parse_fact(kind: str, key: str, notes: Mapping[str, str]) -> tuple[str, object, object]:
    if kind == "section":
        page_id, _, name = key.partition("#")
        rest = int(notes.get("among", 0)), Mark(notes.get("of", "")), "linked" in notes
        section = LastSection(float(notes["at"]), *unpack(notes["text"]), *rest)
        return "sections", (page_id, urls.decode(name)), section
    if kind == "file":
        file = LastFile(notes["digest"], "linked" in notes, "copied" in notes)
        return "files", urls.split(urls.parse(key))[0], file
    if kind == "local":
        words = {field: notes.get(note, "") for note, field in _MARK_NOTES.items()}
        has_left, is_lifted = "left" in notes, "lifted" in notes
        return "local", key, LocalMark(notes["token"], has_left, is_lifted, **words)
    if kind == "place":
        day = notes.get("day", "")
        if day.strip("-0123456789"):
            raise ValueError(day)
        return "places", key, LastPlace(notes.get("url", ""), notes.get("basis", ""), day)
    if kind != "page":
        raise ValueError(kind)
    title, date, twin = (urls.decode(notes.get(each, "")) for each in ("title", "date", "twin"))
    *_, plain = unpack(notes["text"])
    tally = _from_base64(notes.get("words", ""))
    whole = Fingerprint(plain.digest, plain.size, plain.sample, title, date, tally)
    flags = "html" in notes, "orphan" in notes
    return (
        "texts",
        key,
        LastText(parse_owner(notes["in"]), whole, notes.get("ids", ""), *flags, twin),
    )


def dump(versions: Mapping[str, Record]) -> str:
    """A changed line moves, so two branches that change one page's line do not conflict."""
    lines = (
        f"{line}\tversion={urls.escape(version)}" if version else line
        for version, record in versions.items()
        for line in lines_of(record)
    )
    rows = ((line, line) for line in lines)
    return "\n".join([records.header("snapshot", FORMAT), _ADVICE, *spread(rows, _SHELVES), ""])


def lines_of(record: Record) -> Iterator[str]:
    def row(key: str, revision: Revision, *words: str) -> str:
        return "\t".join([key, str(revision), *filter(None, words)])

    for page_id, (revision, text) in record.texts.items():
        yield row(f"page\t{page_id}", revision, *_text_notes(text))
    for page_id, (revision, place) in record.places.items():
        words = f"url={place.url}", _note("basis", place.basis), _note("day", place.date)
        yield row(f"place\t{page_id}", revision, *words)
    for (page_id, name), (revision, each) in record.sections.items():
        packed = _pack(each.fingerprint, each.level, each.is_parent)
        key = f"section\t{page_id}#{urls.escape(name)}"
        among = f"among={each.lost_among}" if each.lost_among else ""
        notes = among, _note("of", each.mark.value), "linked" if each.is_linked else ""
        yield row(key, revision, f"at={each.position!r}", *notes, f"text={packed}")
    for url, (revision, file) in record.files.items():
        flags = "linked" if file.is_linked else "", "copied" if file.has_copies else ""
        yield row(f"file\t{url}", revision, f"digest={file.digest}", *flags)
    for key, (revision, mark) in record.local.items():
        flags = "left" if mark.has_left else "", "lifted" if mark.is_lifted else ""
        more = (f"{k}={word}" for k, name in _MARK_NOTES.items() if (word := getattr(mark, name)))
        yield row(f"local\t{key}", revision, f"token={mark.token}", *more, *flags)


def _text_notes(text: LastText) -> Iterator[str]:
    yield f"in={owner_word(text.owner)}"
    yield _note("title", text.fingerprint.title)
    yield _note("date", text.fingerprint.date)
    yield _note("ids", text.outline)
    yield "html" if text.is_of_html else ""
    yield "orphan" if text.is_orphan else ""
    yield _note("twin", text.twin)
    yield f"words={_base64(text.fingerprint.tally)}" if text.fingerprint.tally else ""
    yield f"text={_pack(text.fingerprint)}"


def _note(key: str, text: str) -> str:
    return f"{key}={urls.escape(text)}" if text else ""


def _pack(each: Fingerprint, level: int = 0, is_parent: bool = False) -> str:
    head = _HEAD.pack(bytes.fromhex(each.digest), min(each.size, _MOST_PHRASES), level, is_parent)
    return _base64(head + each.sample)


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode().rstrip("=")


def _from_base64(word: str) -> bytes:
    return binascii.a2b_base64(f"{word}==")


def unpack(word: str) -> tuple[int, bool, Fingerprint]:
    """Return a section's level, whether it is a parent, and the fingerprint."""
    data = _from_base64(word)
    digest, size, level, is_parent = _HEAD.unpack_from(data)
    return level, is_parent, Fingerprint(digest.hex(), size, data[_HEAD.size :])
