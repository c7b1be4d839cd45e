"""The text of `urls.lock`: a URL, its page's name and any notes on each line."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.record.facts import FIRST, Fact, Revision, newest
from urlhygiene.record.model import Record
from urlhygiene.record.site_addresses import SiteLine
from urlhygiene.record.spelling import owner_word, parse_owner, spell_target, spread
from urlhygiene.record.targets import (
    GONE,
    NoTarget,
    PageId,
    PageLink,
    PageTarget,
    StoredTarget,
    Target,
    target_at,
)
from urlhygiene.record.values import FORGOTTEN, Holder, RecordedPage
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support import records

FORMAT = 3
_NONE = "-"
_ADVICE = "# Commit this file. Blank lines keep branches apart. In a conflict, keep both sides."
_SHELVES = 64
_FLAGS = ("first", "alias", "gone", "left", "lost", "back", "forgotten")
_VALUED = (
    *("first", "last", "to", "post", "had", "dated", "guid", "slug"),
    *("id", "was", "page", "rev", "version"),
)
_LINK = re.compile(r".*@([0-9a-f]{10})")


class Line(NamedTuple):
    """A line of any format, with its words checked."""

    url: str
    name: str
    """Its page, as it is spelled. Nothing if it has none."""
    notes: Mapping[str, Sequence[str]]
    target: Target | PageLink | None
    version: str
    words: tuple[str, ...]

    def note(self, key: str) -> str:
        return self.notes[key][0] if key in self.notes else ""

    @property
    def is_numbered(self) -> bool:
        """False for a line of format 1 or 2, or one that was typed by hand."""
        return "id" in self.notes or "rev" in self.notes

    @property
    def first(self) -> str:
        return (self.note("first") or self.url) if "first" in self.notes else ""

    @property
    def site_line(self) -> SiteLine | None:
        if not self.name.startswith("site:"):
            return None
        return SiteLine(self.url, parse_owner(self.name).name, bool(self.first), self.note("to"))

    @property
    def no_target(self) -> NoTarget:
        return next((each for each in NoTarget if each.value in self.notes), NoTarget.LOST)


def format_of(text: str) -> int | None:
    return records.format_of(text, "history")


def read(text: str, name: object, faults: list[str] | None = None) -> Iterator[Line]:
    """Read each line. A bad one is an error, unless there is a list to put its fault in."""
    is_format_1 = format_of(text) == 1
    for number, words in records.read(text, name, "history", FORMAT):
        try:
            yield parse_line(words, is_format_1)
        except UserError as error:
            if faults is None:
                advice = "Mend the line, or restore it from git."
                raise UserError(f"{name}:{number}: {error} {advice}") from None
            faults.append(f"{name}:{number}: {error}")


def readable_lines(text: str) -> list[Line]:
    is_format_1 = format_of(text) == 1
    return list(filter(None, (_readable(row, is_format_1) for row in text.split("\n") if row)))


@lru_cache(maxsize=2**16)  # most lines are the same in each version of a lock
def _readable(row: str, is_format_1: bool) -> Line | None:
    try:
        return parse_line(words, is_format_1) if (words := records.words(row)) else None
    except UserError:
        return None


@lru_cache(maxsize=2**16)  # most lines are read from the disk, and again from git
def parse_line(words: tuple[str, ...], is_format_1: bool) -> Line:
    if len(words) < 2:
        raise UserError("a line needs a URL, then the page that owns it.")
    name, notes = "" if words[1] == _NONE else words[1], _parse_notes(words[2:])
    version = urls.decode(notes["version"][0]) if "version" in notes else ""
    if name and parse_owner(name).kind is OwnerKind.SITE:
        if "to" in notes:
            notes["to"] = [_parse_address(notes["to"][0])]
        return Line(_parse_address(words[0]), name, notes, None, version, words)
    url = "" if words[0] == _NONE and "page" in notes else urls.parse(words[0])
    url = url.partition("#")[0] if is_format_1 else url
    target = GONE if "gone" in notes else _parse_target(notes["to"][0]) if "to" in notes else None
    if not (name or target or "#" in url or notes.keys() & {"forgotten", "dated", "slug"}):
        raise UserError("a URL with no owner needs the note 'gone', 'to=TARGET' or 'forgotten'.")
    if "page" in notes and not (name and "id" in notes):
        raise UserError("a line with 'page=' needs its page's name and 'id='.")
    return Line(url, name, notes, target, version, words)


def _parse_notes(words: Sequence[str]) -> dict[str, list[str]]:
    notes: dict[str, list[str]] = {}
    for word in words:
        note, equals, value = word.partition("=")
        if note not in (_VALUED if equals else _FLAGS) or (equals and not value):
            raise UserError(f"{word[:80]!r} is not a note. A space in a name is written %20.")
        notes.setdefault(note, []).append(_parse_value(note, value) if value else "")
    return notes


def _parse_value(note: str, value: str) -> str:
    if note in ("first", "last", "had") and value != _NONE:
        return urls.parse(value)
    if note == "post":
        parse_owner(value)
    if note == "dated" and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise UserError(f"{value[:80]!r} is not a date such as 2025-01-31.")
    if note in ("rev", "page") and not re.fullmatch(r"([0-9]{1,9}\.)?[0-9]{1,9}", value):
        raise UserError(f"{value[:80]!r} is not a revision such as 2 or 1.0.")
    return value


def _parse_address(word: str) -> str:
    return str(urls.SiteUrl.parse(urls.parse_external(word)))


def _parse_target(word: str) -> Target | PageLink:
    if word.lower().startswith(("/", "http://", "https://", "javascript:", "data:")):
        return target_at(urls.SiteUrl().parse_target(word))
    path, _, fragment = urls.split(word)
    if link := _LINK.fullmatch(path):
        return PageLink(link[1], urls.respell(fragment))
    return PageTarget(parse_owner(path), urls.respell(fragment))


def by_name(line: Line) -> Line:
    """Drop the id from a line's target, which leaves the page's name."""
    return line._replace(target=_parse_target(re.sub("@[0-9a-f]{10}", "", line.note("to"))))


def record_of(lines: Iterable[Line]) -> Record:
    """Collect the facts of numbered lines, of which a merge may have left several for one key."""
    pages: list[tuple[PageId, Fact[RecordedPage]]] = []
    holders, sites = [], []
    anchors: list[tuple[str, Fact[StoredTarget | NoTarget]]] = []
    lines = list(lines)
    ids = {e.name: e.note("id") for e in lines if "page" in e.notes and "left" not in e.notes}
    for line in lines:
        revision, page_id = Revision.parse(line.note("rev") or "1"), line.note("id")
        target = line.target
        if isinstance(target, PageTarget):  # typed by hand
            named = ids.get(owner_word(target.owner)) or Record().new_id(*target.owner)
            pages.append((named, Fact(Revision(), RecordedPage(target.owner))))
            target = PageLink(named, target.fragment)
        if site := line.site_line:
            sites.append((site[:2], Fact(revision, site)))
            continue
        if "#" in line.url:
            anchors.append((line.url, Fact(revision, target or line.no_target)))
            continue
        if "page" in line.notes:
            pages.append((page_id, Fact(Revision.parse(line.note("page")), _page(line, target))))
            target = None
        elif page_id and line.name:  # this stands in if the page's own line has been deleted
            stand_in = RecordedPage(parse_owner(line.name), line.url, line.url)
            pages.append((page_id, Fact(Revision(), stand_in)))
        holder = Holder("" if target else page_id, "alias" in line.notes, target, line.note("was"))
        if line.url:
            holder = FORGOTTEN if "forgotten" in line.notes else holder
            holders.append((line.url, Fact(revision, holder)))
    return Record(newest(pages), newest(holders), newest(anchors), newest(sites))


def _page(line: Line, fate: StoredTarget | None) -> RecordedPage:
    last = line.note("last") or line.url
    return RecordedPage(
        parse_owner(line.name),
        "" if last == _NONE else last,
        line.first,
        "left" in line.notes,
        fate,
        tuple(line.notes.get("post", ())),
        line.note("dated"),
        urls.decode(line.note("slug")),
        tuple(line.notes.get("had", ())),
        tuple(map(urls.decode, line.notes.get("guid", ()))),
    )


def dump(versions: Mapping[str, Record]) -> str:
    rows = [
        (version + key, f"{line}\tversion={urls.escape(version)}" if version else line)
        for version, record in versions.items()
        for key, line in keyed_lines(record)
    ]
    return "\n".join([records.header("history", FORMAT), _ADVICE, *spread(rows, _SHELVES), ""])


def keyed_lines(record: Record) -> Iterator[tuple[str, str]]:
    """Spell each line, with a key that is the same for all the lines of a page."""
    for page_id, (revision, page) in record.pages.items():
        *earlier, last = record.urls_of.get(page_id, [""])
        for url in earlier:
            yield page_id, _url_line(record, url, page_id)
        notes = [*_page_notes(record, page, last)]
        yield page_id, _url_line(record, last, page_id, notes) + f"\tpage={revision}"
    for url, (revision, holder) in record.holders.items():
        if not holder.page:
            fate = _spell_fate(record, holder.target or NoTarget.FORGOTTEN)
            yield url, "\t".join([url, _NONE, *_holder_notes(holder), fate, f"rev={revision}"])
    for url, (revision, target) in record.old_anchors.items():
        yield url, f"{url}\t{_NONE}\t{_spell_fate(record, target)}\trev={revision}"
    for revision, site in record.site_lines.values():
        words = [site.url, owner_word(Owner(site.config, OwnerKind.SITE))]
        words += filter(None, ["first" if site.is_first else "", _note("to", site.moved_to)])
        yield site.config + site.url, "\t".join([*words, f"rev={revision}"])


def _url_line(record: Record, url: str, page_id: PageId, notes: Sequence[str] = ()) -> str:
    revision, holder = record.holders.get(url, Fact(FIRST, Holder(page_id)))
    words = [url or _NONE, owner_word(record.page(page_id).owner)]
    words += [*_holder_notes(holder), *filter(None, notes), f"id={page_id}"]
    return "\t".join(words if revision == FIRST else [*words, f"rev={revision}"])


def _holder_notes(holder: Holder) -> Iterator[str]:
    return filter(None, ["alias" if holder.is_alias else "", _note("was", holder.was)])


def _page_notes(record: Record, page: RecordedPage, url: str) -> Iterator[str]:
    """Spell all that the record says of a page, for the line of one of its URLs."""
    yield "first" if url and page.first == url else _note("first", page.first)
    if page.url != url:
        yield f"last={page.url or _NONE}"
    if page.fate:
        yield _spell_fate(record, page.fate)
    if page.has_left:
        yield "left"
    yield _note("dated", page.first_date)
    yield _note("slug", urls.escape(page.unused_slug))
    yield from (f"post={post}" for post in page.posts)
    yield from (f"had={url}" for url in page.inherited)
    yield from (f"guid={urls.escape(each)}" for each in page.feed_ids)


def _note(key: str, value: str) -> str:
    return f"{key}={value}" if value else ""


def _spell_fate(record: Record, fate: StoredTarget | NoTarget) -> str:
    if isinstance(fate, NoTarget):
        return fate.value
    if isinstance(fate, PageLink):
        name = owner_word(record.page(fate.page).owner) if fate.page in record.pages else ""
        return "to=" + urls.join(f"{name}@{fate.page}", fragment=fate.fragment)
    return "gone" if fate == GONE else f"to={spell_target(fate)}"
