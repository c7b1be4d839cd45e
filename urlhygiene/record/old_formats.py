"""Converts what has no page ids: locks of formats 1 and 2, their evidence, and typed lines.

There, a line names its page by a file, which changes. A page is told by its first URL instead.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

import msgspec

from urlhygiene import urls
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.record import snapshot_format
from urlhygiene.record.facts import Fact, Revision, value_of
from urlhygiene.record.lock_format import Line
from urlhygiene.record.model import Record, join
from urlhygiene.record.spelling import owner_word, parse_owner
from urlhygiene.record.targets import NoTarget, PageId, PageLink, PageTarget, StoredTarget
from urlhygiene.record.values import (
    FORGOTTEN,
    Holder,
    LastFile,
    LastPlace,
    LastSection,
    LastText,
    RecordedPage,
)
from urlhygiene.support import records
from urlhygiene.support.values import replace

DEPLOY_COMMENT = "\n# snapshot "
"""Netlify's cache was a lock, with its evidence as JSON after this."""


class OldPage(NamedTuple):
    """The evidence for the page that a lock has under a name."""

    name: str
    text: LastText
    sections: Sequence[tuple[str, int, bool, Fingerprint]]
    day: str = ""
    url: str = ""
    """Where it was, if the lock may have moved on since."""


class OldEvidence(NamedTuple):
    pages: Sequence[OldPage] = ()
    files: Sequence[tuple[str, str]] = ()


def read_snapshot(lines: Iterable[str]) -> OldEvidence:
    """Read format 1 of `urls.snapshot`, which only `apply` wrote."""
    pages, files = [], []
    for line in lines:
        with suppress(*snapshot_format.BAD_LINE):
            url, name, *words = records.words(line)
            if name.startswith("digest="):
                files.append((urls.parse(url), name.removeprefix("digest=")))
                continue
            notes = dict(word.rpartition("=")[::2] for word in words)
            title, twin = (urls.decode(notes.get(key, "")) for key in ("title", "twin"))
            whole = replace(snapshot_format.unpack(notes["text"])[2], title=title)
            text = LastText(parse_owner(name), whole, "", True, "orphan" in words, twin)
            sections = [
                (urls.decode(key[1:]), *snapshot_format.unpack(packed))
                for key, packed in notes.items()
                if key.startswith("#")
            ]
            pages.append(OldPage(name, text, sections, url=urls.parse(url)))
    return OldEvidence(pages, files)


class _Fingerprint(Fingerprint, frozen=True):
    day: Annotated[str, msgspec.Meta(pattern=r"^(\d{4}-\d\d-\d\d)?$(?!\n)")] = ""
    sections: tuple[
        tuple[str, Annotated[int, msgspec.Meta(ge=0, le=9)], Fingerprint, bool], ...
    ] = ()


class OldDeploy(msgspec.Struct):
    """Format 1 of `urlhygiene.json`."""

    history: list[str]
    pages: dict[str, _Fingerprint] = {}
    files: dict[str, str] = {}

    def evidence(self) -> OldEvidence:
        pages = []
        for name, each in self.pages.items():
            whole = Fingerprint(each.digest, each.size, each.sample, each.title, each.date)
            sections = [
                (key, level, is_parent, part) for key, level, part, is_parent in each.sections
            ]
            pages.append(
                OldPage(name, LastText(parse_owner(name.rstrip("~")), whole), sections, each.day)
            )
        files = [(urls.split(urls.parse(url))[0], digest) for url, digest in self.files.items()]
        return OldEvidence(pages, files)


def converted(
    record: Record,
    lines: Sequence[Line],
    evidence: OldEvidence,
    earlier: Sequence[Line] | None,
) -> Record:
    """Add lines that have no revisions to a record.

    Lines that an `earlier` version of the file lacked are newer than the record, and overrule it.
    With None, the lines are of unknown age, and only add what the record lacks.
    """
    if not (lines or evidence.pages or evidence.files):
        return record
    conversion = _Conversion(record, lines, earlier)
    record = conversion.result()
    return join(record, _evidence(record, evidence, conversion.ids))


class _Conversion:
    def __init__(
        self, record: Record, lines: Sequence[Line], earlier: Sequence[Line] | None
    ) -> None:
        self._record, self._lines, self._is_newer = record, lines, earlier is not None
        self._news = {line.words for line in lines} - {line.words for line in earlier or ()}
        self._dropped = {line.url for line in lines if "forgotten" in line.notes}
        self._groups: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            is_of_page = line.name and "#" not in line.url and not line.site_line
            if is_of_page and line.url not in self._dropped:
                self._groups[line.name].append(line)
        self._by_first = {f.value.first: key for key, f in sorted(record.pages.items())}
        self._taken_firsts = {line.first for line in lines if line.first != line.url} - {""}
        self._pages: dict[PageId, RecordedPage] = {}
        self._holders: dict[str, Holder] = {}
        self.ids = {name: self._id(name, group) for name, group in self._groups.items()}

    def _id(self, name: str, group: Sequence[Line]) -> PageId:
        record, owner = self._record, parse_owner(name.rstrip("~"))
        first = next((line.first for line in group if line.first), "")
        by_name = "" if name.endswith("~") else record.ids.get(owner, "")
        if by_name and (not first or record.page(by_name).first in (first, "")):
            return by_name
        # A page can start at a URL that another page started at, and has since left.
        is_shared = first in self._taken_firsts and any(line.first == line.url for line in group)
        if first and first in self._by_first and not is_shared:
            return self._by_first[first]
        return record.new_id(first or name, is_shared)

    def result(self) -> Record:
        for name, group in self._groups.items():
            if any(line.words in self._news for line in group):
                self._add_page(name, group)
        anchors: dict[str, StoredTarget | NoTarget] = {}
        sites = {}
        for line in (line for line in self._lines if line.words in self._news):
            if site := line.site_line:
                if site.moved_to or site[:2] not in sites:
                    sites[site[:2]] = site
            elif "#" in line.url:
                is_dropped = line.url in self._dropped
                fate = NoTarget.FORGOTTEN if is_dropped else self._target(line) or NoTarget.LOST
                if fate is not NoTarget.LOST or line.url not in anchors:
                    anchors[line.url] = fate
            elif line.url in self._dropped:
                self._hold(line.url, FORGOTTEN)
            elif not line.name and (target := self._target(line)):
                self._hold(line.url, Holder("", "alias" in line.notes, target))
        for line in self._lines:
            if "dated" in line.notes or "slug" in line.notes:
                self._add_notes(line)
        record = self._record
        if not self._is_newer:
            anchors = {url: each for url, each in anchors.items() if url not in record.old_anchors}
            sites = {key: each for key, each in sites.items() if key not in record.site_lines}
        return record.put(
            pages=self._pages, holders=self._holders, old_anchors=anchors, site_lines=sites
        ).pruned()

    def _add_page(self, name: str, group: Sequence[Line]) -> None:
        page_id, record = self.ids[name], self._record
        known = value_of(record.pages, page_id)
        addresses = [line.url for line in group if "alias" not in line.notes]
        fates = list(filter(None, map(self._target, group)))
        posts = [self.ids[p] for line in group for p in line.notes.get("post", ()) if p in self.ids]
        page = replace(
            known or RecordedPage(parse_owner(name)), owner=parse_owner(name.rstrip("~"))
        )
        first = next((line.first for line in group if line.first), page.first)
        page = replace(
            page,
            url=addresses[-1] if addresses else page.url,
            first="".join(addresses[:1]) if first in self._dropped else first,
            has_left=name.endswith("~") or bool(fates and page.has_left),
            fate=fates[-1] if fates else None,
            posts=tuple(posts) or page.posts,
        )
        # A deploy's copy is ahead if it has the page at a URL that the record has never heard of.
        is_ahead = known and not known.fate and page.url and page.url not in record.holders
        # A merge can leave a page under its names from before and after a rename.
        is_rival = page_id in self._pages and not (page.fate or page.url not in self._holders)
        if (self._is_newer or not known or is_ahead) and not is_rival:
            self._pages[page_id] = page
        for line in group:
            own, is_alias = self._target(line), "alias" in line.notes
            if own and own != page.fate:
                self._hold(line.url, Holder("", is_alias, own))
            # A merge can leave a URL to two pages. The first that is still there gets it.
            elif line.words in self._news and not self._is_held_by_a_live_page(line.url):
                self._hold(line.url, Holder(page_id, is_alias))

    def _is_held_by_a_live_page(self, url: str) -> bool:
        page = self._pages.get(self._holders[url].page) if url in self._holders else None
        return page is not None and not (page.fate or page.has_left)

    def _add_notes(self, line: Line) -> None:
        """A date is about each page that began at its URL, and a slug about the one now there."""
        pages = {key: fact.value for key, fact in self._record.pages.items()} | self._pages
        date, slug = line.note("dated"), urls.decode(line.note("slug"))
        for page_id, page in pages.items():
            if date and page.first == line.url:
                self._pages[page_id] = replace(page, first_date=date)
            if slug and page.url == line.url:
                self._pages[page_id] = replace(self._pages.get(page_id, page), unused_slug=slug)

    def _hold(self, url: str, holder: Holder) -> None:
        if self._is_newer or url not in self._record.holders:
            self._holders[url] = holder

    def _target(self, line: Line) -> StoredTarget | None:
        target = line.target
        if not isinstance(target, PageTarget):
            return target
        word = owner_word(target.owner)
        # The tilde of a page that has left its file reads as a part of the name.
        page_id = self.ids.get(word.replace("%7E", "~")) or self._record.ids.get(target.owner)
        if page_id is None:
            page_id = self.ids[word] = self._record.new_id(word)
            self._pages[page_id] = RecordedPage(target.owner)
        return PageLink(page_id, target.fragment)


def _evidence(record: Record, old: OldEvidence, ids: Mapping[str, PageId]) -> Record:
    """Convert evidence at revision 0, below any that a build has written in today's format."""

    def facts(
        page_id: PageId, page: OldPage
    ) -> Iterator[tuple[tuple[PageId, str], Fact[LastSection]]]:
        for at, (name, level, is_parent, part) in enumerate(page.sections):
            yield (page_id, name), Fact(Revision(), LastSection(float(at), level, is_parent, part))

    found = (
        (record.holder(each.url) if each.url else ids.get(each.name, ""), each)
        for each in old.pages
    )
    pages = {
        page_id: each
        for page_id, each in found
        if page_id in record.pages and each.url in ("", record.page(page_id).url)
    }
    return Record(
        texts={page_id: Fact(Revision(), each.text) for page_id, each in pages.items()},
        places={
            page_id: Fact(Revision(), LastPlace("", "", each.day))
            for page_id, each in pages.items()
            if each.day
        },
        sections={key: fact for item in pages.items() for key, fact in facts(*item)},
        files={url: Fact(Revision(), LastFile(digest)) for url, digest in old.files},
    )
