"""Keeps what only a laptop has had out of what CI publishes, and out of what counts as lost.

A laptop's build marks each new URL and section of uncommitted work. A mark counts until a commit
or a deploy is seen to have had what it marks. The laptop itself may deploy, so it keeps its
redirects.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from urlhygiene.build.git_history import CaughtUp
from urlhygiene.past import local_marks
from urlhygiene.past.deploys.last_deploy import Deployed
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.record.targets import Anchor, NoTarget
from urlhygiene.record.values import LocalMark
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace


class LocalWork(Struct, frozen=True, dict=True):
    lock: Record
    """The files on disk, with their marks."""
    caught_up: CaughtUp
    deployed: Deployed
    is_ci: bool
    """False for a command in CI, which must leave the lock as a laptop would."""
    early: Collection[str] = ()
    """The sources of scheduled posts, which no commit has published yet."""

    @cached_property
    def unpublished(self) -> set[str]:
        """The marks of what is known never to have been published."""
        is_sure = self.caught_up.has_every_commit or bool(self.deployed.copies)
        return {
            key
            for key, (_, mark) in self.lock.local.items()
            if key not in self._shown and not self._is_decided(key)
            if mark.has_left or (is_sure and self._is_current(key))
        }

    @cached_property
    def _shown(self) -> set[str]:
        """The marks of what a commit or a deploy has had."""
        marks, copies = self.lock.local, self.deployed.copies
        shown = {key for copy in copies for key in local_marks.in_record(self.lock, copy.record)}
        shown |= {k for k, (_, m) in marks.items() if m.token in self.deployed.notes.local_work}
        # Git cannot show that a post was still held back. Its author's build and a deploy can.
        return shown | {
            key
            for key in self.caught_up.past.committed_marks
            if self._source(key) not in self.early and not (copies and marks[key].value.has_left)
        }

    def _source(self, key: str) -> str:
        section = local_marks.section_of(key)
        page = self.lock.pages.get(section[0] if section else self.lock.holder(key))
        return page.value.owner.source if page else ""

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

    def with_public_firsts(self, record: Record, pages: Iterable[Page]) -> Record:
        """In CI, let each page begin at its first published URL, which its feed id shows."""
        changed = {}
        for page in pages if self.is_ci and self.unpublished else ():
            known, page_id = record.named(page.owner), record.ids.get(page.owner, "")
            if known and known.first in self.unpublished and known.first != page.url:
                told = self.deployed.told.pages.get(page_id)
                first = (told and told.value.first) or self._next_public(known.first) or page.url
                changed[page_id] = replace(known, first=first)
        return record.put(pages=changed)

    def _next_public(self, url: str) -> str:
        trail = set()
        while url in self.unpublished and url not in trail:
            trail.add(url)
            url = self.lock.local[url].value.next_url
        return "" if url in trail else url

    def dropped_urls(self, record: Record, catalog: Catalog) -> set[str]:
        """Return the URLs that this build neither redirects nor loses."""
        dropped = set()
        for url in self.unpublished.intersection(record.entries) - catalog.file_at.keys():
            entry = record.entries[url]
            is_missing = entry.owner not in catalog.by_owner
            if self.is_ci or (
                is_missing and self.unpublished >= {*record.addresses(entry.page_id)}
            ):
                dropped.add(url)
        return dropped | set(_urls_that_go_along(dropped, record, catalog)) if dropped else dropped

    def without_anchors(self, record: Record, dropped: Collection[str] = ()) -> Record:
        """Drop the anchors of unpublished sections, and let no other name a dropped URL."""
        if not self.unpublished:
            return record
        kept = {}
        for url, fact in record.old_anchors.items():
            page_id = record.holder(path := Anchor(url).page_url)
            is_local = local_marks.key_of((page_id, Anchor(url).id)) in self.unpublished
            if is_local and (self.is_ci or fact.value is NoTarget.LOST):
                continue
            if path not in dropped:
                kept[url] = fact
            elif others := [each for each in record.addresses(page_id) if each not in dropped]:
                kept.setdefault(others[-1] + url.removeprefix(path), fact)
        return replace(record, old_anchors=kept)

    def marked(self, record: Record, catalog: Catalog, new: Iterable[tuple[str, str]]) -> Record:
        """Bring the marks up to date. `new` has a key and its page's digest for each new one."""
        marks = {}
        for key in self.lock.local.keys() - self._shown:
            mark, section = self.lock.local[key].value, local_marks.section_of(key)
            if self._is_live(key, record, catalog):
                marks[key] = LocalMark(mark.token)
            elif key in self.unpublished and (
                key in record.urls
                or key in self.caught_up.committed_urls
                or (section and record.anchor_lines(section))
            ):
                went = "".join(record.addresses(record.holder(key))[-1:])
                marks[key] = LocalMark(mark.token, True, mark.next_url or went)
        marks = {key: LocalMark(token(key, digest)) for key, digest in new} | marks
        table = replace(record, local=self.lock.local).put(local=marks).local
        return replace(record, local={key: table[key] for key in marks})

    def _is_live(self, key: str, record: Record, catalog: Catalog) -> bool:
        if section := local_marks.section_of(key):
            seen = self.caught_up.past.memory.seen.get(section[0])
            is_built = section[0] in record.pages and not record.page(section[0]).has_left
            return bool(is_built and seen and section[1] in {e.id for e in seen.version.sections()})
        return key in catalog.file_at

    def new_marks(
        self, record: Record, catalog: Catalog, config_files: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """Yield the URLs and sections that today's uncommitted work adds."""
        past, uncommitted = self.caught_up.past, {*self.caught_up.uncommitted, *self.early}
        has_new_config = not uncommitted.isdisjoint(config_files)
        for owner, page in catalog.by_owner.items() if uncommitted else ():
            seen = past.memory.seen.get(page_id := record.ids.get(owner, ""))
            is_theirs = page.members and all(post.source in uncommitted for post in page.members)
            if is_theirs and _lists_by_name(owner) and page.url not in past.record.urls:
                post = past.memory.seen.get(record.ids.get(min(page.members), ""))
                yield page.url, post.version.digest if post else ""
            if not (owner.has_text and seen):
                continue
            is_edited = owner.source in uncommitted
            is_new = page.url not in past.record.urls or owner.source in self.early
            is_moved = has_new_config and page.url != page.native.url
            if is_new and page.url not in past.stored.urls and (is_edited or is_moved):
                yield page.url, seen.version.digest
            sections = seen.version.sections() if is_edited and past.sections else ()
            for section in ((page_id, each.id) for each in sections if each.id):
                if section not in past.stored.sections and not record.anchor_lines(section):
                    yield local_marks.key_of(section), seen.version.digest

    def tokens(self, record: Record) -> set[str]:
        """Return those of the marks that this build publishes."""
        marks = (fact.value for fact in record.local.values())
        return {mark.token for mark in marks if not (mark.has_left and self.is_ci)}

    def newly_left(self, record: Record, dropped: Collection[str]) -> list[str]:
        """Return the URLs that this build is the first to find gone before any commit."""
        left = {key for key, (_, mark) in record.local.items() if mark.has_left}.union(dropped)
        new = (key for key in left & self.unpublished if not self.lock.local[key].value.has_left)
        return sorted(key for key in new if not local_marks.section_of(key))


def _lists_by_name(owner: Owner) -> bool:
    """Whether it is a tag, a category, an author or an archive, or the feed of one."""
    return owner.kind is not OwnerKind.TEMPLATE and not owner.is_main_feed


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
