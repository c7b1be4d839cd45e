"""Keeps what only a laptop has had out of what is published, and out of what counts as lost.

A laptop's build marks each new URL and section of uncommitted work. A mark counts until a commit
or a deploy is seen to have had what it marks. A build for the public leaves out what never was.
Any other may yet be deployed by hand, so it keeps its redirects.
"""

from collections.abc import Collection, Iterator, Mapping
from datetime import date
from functools import cached_property

from msgspec import Struct

from urlhygiene.build.git_history import CaughtUp
from urlhygiene.past import local_marks
from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.past.local_marks import sources_of
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import Anchor, NoTarget
from urlhygiene.record.values import Holder
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.values import replace


class LocalWork(Struct, frozen=True, dict=True):
    lock: Record
    """The files on disk, with their marks."""
    caught_up: CaughtUp
    deployed: Deployed
    tree: SourceTree
    is_public: bool
    """Whether this is a build for the public. A command in CI leaves the lock as a laptop would."""
    pages: Collection[Page]
    early: Mapping[str, str]
    """The sources of those that the config to publish with holds back until a day."""

    @cached_property
    def unpublished(self) -> set[str]:
        """The marks of what is known never to have been published."""
        is_sure = self.caught_up.has_every_commit or bool(self.deployed.copies)
        return {
            key
            for key, (_, mark) in self.lock.local.items()
            if key not in self.shown and not self._is_decided(key)
            if self.deployed.copies or not mark.is_lifted
            if mark.has_left or ((is_sure or self._is_early(key)) and self._is_current(key))
        }

    @cached_property
    def shown(self) -> set[str]:
        """The marks of what a commit or a deploy has had."""
        marks, copies = self.lock.local, self.deployed.copies
        tokens = self.deployed.notes.local_work
        shown = {key for copy in copies for key in local_marks.in_record(self.lock, copy.record)}
        shown |= {key for key, (_, mark) in marks.items() if mark.token in tokens}
        return shown | {
            key
            for key in self.caught_up.past.committed_marks & marks.keys()
            if not (self._is_early(key) or (copies and marks[key].value.has_left))
        }

    def _is_early(self, key: str) -> bool:
        """Whether it has been held back so far, which git cannot show."""
        mark, sources = self.lock.local[key].value, sources_of(key, self.lock)
        if mark.has_left:
            return bool(mark.until)
        if sources and all(each in self.early for each in sources):
            return True
        committed = self.caught_up.past.committed_heads.get(key) or mark.held
        return mark.until > str(date.today()) and committed == mark.held

    @cached_property
    def held(self) -> set[str]:
        """The sources that only the config for development shows so far."""
        built = {page.source for page in self.pages if page.tracked}
        waiting = (key for key in self.unpublished if not self.lock.local[key].value.has_left)
        sources = (sources_of(key, self.lock) for key in waiting if self._is_early(key))
        return {each for some in sources for each in some if self.tree.find(each)} - built

    def waits(self, key: str) -> bool:
        return not self.held.isdisjoint(sources_of(key, self.lock))

    def _is_decided(self, key: str) -> bool:
        if section := local_marks.section_of(key):
            return any(
                self.lock.old_anchors[u].revision.decisions for u in self.lock.anchor_lines(section)
            )
        entry = self.lock.entries.get(key)
        return bool(entry and (entry.target or entry.is_alias))

    def _is_current(self, key: str) -> bool:
        """Whether no build has seen it leave. If one has, that build has judged its mark."""
        if section := local_marks.section_of(key):
            has_left = self.lock.heir(section) or self.lock.is_lost(section)
            return section in self.lock.sections and not has_left
        entry = self.lock.entries.get(key)
        return bool(entry and entry.owner and entry.page and entry.page.url == key)

    def with_public_firsts(self, record: Record) -> Record:
        """Let each page begin at its first published URL, which its feed id shows."""
        changed = {}
        for page in (each for each in self.pages if each.tracked) if self.unpublished else ():
            known, page_id = record.named(page.owner), record.ids.get(page.owner, "")
            if not known or known.first == page.url:
                continue
            marked = next(
                (e for e in _may_be_marked(known.first, page) if e in self.unpublished), ""
            )
            if marked and (self.is_public or self.lock.local[marked].value.taken_from):
                told = value_of(self.deployed.told.pages, page_id)
                later = self._next_public(marked, known.first, record.addresses(page_id))
                first, ids = (told.first, told.feed_ids) if told else ("", ())
                changed[page_id] = replace(known, first=first or later or page.url, feed_ids=ids)
        return record.put(pages=changed)

    def _next_public(self, url: str, first: str, own: Collection[str]) -> str:
        """Two posts may start from one stub, so a trail has to end at an `own` URL."""
        trail, language = set(), first.removesuffix(url)
        while url in self.unpublished and url not in trail:
            trail.add(url)
            url = self.lock.local[url].value.next_url
        return language + url if language + url in own and url not in trail else ""

    def given_back(self, record: Record, catalog: Catalog) -> Record:
        """Return each old URL to its page, if the page that took it has left it unpublished."""
        left = self.unpublished - catalog.file_at.keys()
        former = {url: self.lock.local[url].value.taken_from for url in left}
        holders = {url: Holder(key) for url, key in former.items() if key in record.pages}
        return record.put(holders=holders).pruned() if holders else record

    def dropped_urls(self, record: Record, catalog: Catalog) -> set[str]:
        """Return the URLs that this build neither redirects nor loses."""
        dropped = set()
        for url in self.unpublished.intersection(record.entries) - catalog.file_at.keys():
            entry, mark = record.entries[url], self.lock.local[url].value
            is_missing = entry.owner not in catalog.by_owner
            is_missing = is_missing and self.unpublished >= {*record.addresses(entry.page_id)}
            is_dropped = self.is_public or is_missing or url not in self.lock.urls
            if is_dropped and not (self.waits(url) or mark.taken_from):
                dropped.add(url)
        if not dropped:
            return dropped
        beside = record.urls.intersection(self._files_in(dropped))
        return {*dropped, *_urls_that_go_along(dropped, record, catalog), *beside}

    def _files_in(self, dropped: Collection[str]) -> Iterator[str]:
        """Yield the old URLs of the files beside those pages, if the live site never had them."""
        folders, told = tuple(url for url in dropped if url.endswith("/")), self.deployed.told
        for url, entry in self.lock.entries.items() if self.deployed.copies else ():
            is_beside = entry.is_moved_file and url.startswith(folders)
            if is_beside and url not in told.urls and url not in told.files:
                yield url

    def without_anchors(self, record: Record, dropped: Collection[str] = ()) -> Record:
        """Drop the anchors of unpublished sections, and let no other name a dropped URL."""
        if not self.unpublished:
            return record
        kept = {}
        for url, fact in record.old_anchors.items():
            page_id = record.holder(path := Anchor(url).page_url)
            is_local = local_marks.key_of((page_id, Anchor(url).id)) in self.unpublished
            if is_local and (self.is_public or fact.value is NoTarget.LOST):
                continue
            if path not in dropped:
                kept[url] = fact
            elif others := [each for each in record.addresses(page_id) if each not in dropped]:
                kept.setdefault(others[-1] + url.removeprefix(path), fact)
        return replace(record, old_anchors=kept)

    def tokens(self, record: Record) -> set[str]:
        """Return those of the marks that this build publishes."""
        marks = (fact.value for key, fact in record.local.items() if not self.waits(key))
        return {mark.token for mark in marks if not (mark.has_left and self.is_public)}

    def newly_left(self, record: Record, dropped: Collection[str]) -> list[str]:
        """Return the URLs that this build is the first to find gone before any commit."""
        left = {key for key, (_, mark) in record.local.items() if mark.has_left}.union(dropped)
        new = (key for key in left & self.unpublished if not self.lock.local[key].value.has_left)
        return sorted(key for key in new if not local_marks.section_of(key))


def _may_be_marked(url: str, page: Page) -> list[str]:
    """A copy in another language has no mark. Its original has, at the URL less that folder."""
    return [url, "/" + url[1:].partition("/")[2]] if page.is_copy else [url]


def _urls_that_go_along(
    dropped: Collection[str], record: Record, catalog: Catalog
) -> Iterator[str]:
    """Yield those of the same pages in other languages, and of listings with no other post."""
    pages = {record.holder(url) for url in dropped}
    gone = {key for key in pages if all(url in dropped for url in record.addresses(key))}
    gone = {key for key in gone if record.page(key).owner not in catalog.by_owner}
    for url in dropped:
        page = record.page(record.holder(url))
        for copy in record.copies_of.get((page.owner, page.has_left), {}).values():
            yield from (each for each in record.addresses(copy) if each.endswith(url))
    for page_id, (_, page) in record.pages.items():
        is_empty = page.posts and gone.issuperset(page.posts) and page.owner not in catalog.by_owner
        if page_id in gone or is_empty:
            yield from record.urls_of.get(page_id, ())
