"""Joins every copy of the record, in the order in which they were stored."""

from collections.abc import Container, Mapping

from urlhygiene.past import local_marks
from urlhygiene.past.memory import Memory
from urlhygiene.past.sections.watch import SectionWatch
from urlhygiene.past.state import State
from urlhygiene.record.anchor_editing import with_merged_sections
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record, join
from urlhygiene.record.targets import (
    Anchor,
    PageId,
    PageLink,
)
from urlhygiene.support.values import replace


class Past:
    """All that is known of a site before today's pages are looked at."""

    def __init__(self, latest: Record, *, with_sections: bool) -> None:
        """`latest` is what the files on disk and the last deploy say."""
        self.latest = latest
        self.record = Record()
        self.stored = Record()
        """The copies alone, without what only the commits show."""
        self.memory = Memory()
        self.sections = SectionWatch(self.memory) if with_sections else None
        self.committed: set[str] = set()
        """The URLs that a lock in git has had."""
        self.committed_anchors: set[tuple[PageId, Anchor]] = set()
        """The anchors that the locks in git have, each with its page."""
        self.files: Mapping[str, str | None] = {}
        """Where git shows each download and image to have gone. None if it was deleted."""
        self.committed_marks: set[str] = set()
        """The marks of a laptop's work that a commit has had."""
        self.committed_heads: dict[str, str] = {}
        """For each mark of a post that is held back, how the last commit had that post."""
        self._lock = Copy()

    def with_least_revisions(self, record: Record) -> Record:
        """Give each fact that ends where it began its earlier revision, so that its line stays.

        A URL that went to and fro in git keeps its count, or a replay would outrank the lock.
        """
        start = replace(
            self.stored, holders=self.record.holders, old_anchors=self.record.old_anchors
        )
        return record.at_revisions_of(start)

    def add_lock(self, lock: Copy) -> None:
        """Join the next version of this checkout's lock."""
        self.memory.copies = [each for each in (self._lock, lock) if each.format]
        if lock is not self._lock:
            self._join(lock, self._lock)
        self._lock = lock

    def add_copy(self, copy: Copy) -> None:
        """Join a copy from elsewhere, such as a deploy or another branch."""
        self.memory.copies = [*self.memory.copies, copy]
        self._join(copy, None)

    def _join(self, copy: Copy, earlier: Copy | None) -> None:
        anchors, holders = self.stored.old_anchors, self.stored.holders
        self.stored = copy.joined_to(self.stored, earlier)
        joined = copy.joined_to(_yielding_ties(self.record, copy.numbered, holders), earlier)
        # A build has seen the real ids, so its anchors stand over those that commits suggest.
        news = dict(self.stored.old_anchors.items() - anchors.items())
        if news:
            joined = replace(joined, old_anchors={**joined.old_anchors, **news})
        joined = with_merged_sections(self.record, _with_live_urls_kept(self.record, joined))
        self.record = _with_arrivals(joined, copy.numbered, earlier.numbered) if earlier else joined
        # The pages at both ends of a new anchor have changed on some branch, if not on this one.
        for url, (_, target) in news.items():
            self.memory.edited.add(self.record.holder(url.partition("#")[0]))
            self.memory.edited.update([target.page] if isinstance(target, PageLink) else ())
        # The build that saved this copy has told of the takeovers in it.
        for url in self.memory.taken.keys() & copy.urls:
            is_news = not earlier or copy.record.holders.get(url) != earlier.record.holders.get(url)
            if is_news and self.stored.holder(url) == self.record.holder(url):
                del self.memory.taken[url]

    def add_evidence(self, evidence: Record, *, is_old: bool = False) -> None:
        """Join a commit's snapshot.

        Where the latest lacks a section of an old one, or of uncommitted work, a build has seen
        to it. That is not so if it lacks the whole page, as after a revert. An id that is used
        again starts its revisions anew, so a later commit's section replaces an earlier one's.
        """
        sections = {
            key: fact
            for key, fact in evidence.sections.items()
            if not (is_old or local_marks.key_of(key) in evidence.local)
            or key in self.latest.sections
            or key[0] not in self.latest.pages
            or self.record.is_lost(key)
        }
        evidence = replace(evidence, sections={}, local={})
        self.stored, self.record = (
            replace(join(each, evidence), sections={**each.sections, **sections})
            for each in (self.stored, self.record)
        )

    def note_committed(self) -> None:
        """Mark all that has been joined so far as committed."""
        self.committed.update(self.stored.urls)
        self.committed_anchors = {(self.stored.holder(e.page_url), e) for e in self.stored.anchors}

    def note_commit(self, state: State) -> None:
        self.committed_marks.update(
            key
            for key in self.latest.local.keys() - self.committed_marks
            if (key in self.record.holders and key not in self.stored.holders)
            or local_marks.in_state(key, self.latest, state, self.memory)
        )
        held = (key for key, (_, mark) in self.latest.local.items() if mark.held)
        self.committed_heads = {k: local_marks.heads_of(k, self.latest, self.memory) for k in held}

    def note_commit_by_its_lock(self, lock: Copy) -> None:
        """With no sources to read, take a commit to have had each page where its lock says."""
        leftovers = {key for key, (_, text) in self.latest.texts.items() if text.is_orphan}
        pages = (page for key, (_, page) in lock.record.pages.items() if key not in leftovers)
        live = {page.url for page in pages if not page.has_left}
        self.committed_marks.update(live & self.latest.local.keys())

    def add_deploy(self, copy: Copy) -> None:
        """Join a deploy's copy. Its word on whose a URL is outranks what commits suggest.

        It also wins a tie with the lock, as a laptop cannot know which commits were deployed.
        """
        doubted = self.memory.taken.keys() & copy.urls
        holders = {url: fact for url, fact in self.record.holders.items() if url not in doubted}
        stored = self.stored.with_only(doubted & self.stored.holders.keys())
        record = join(replace(self.record, holders=holders), stored)
        self.record, self.stored = (_without_ties(e, copy.numbered) for e in (record, self.stored))
        self.add_copy(copy)


def _yielding_ties(record: Record, copy: Record, stored: Container[str]) -> Record:
    """Where only commits suggest whose a URL is, let a copy win a tie."""
    tied = {
        url: fact
        for url, fact in copy.holders.items()
        if url not in stored and (ours := record.holders.get(url))
        if ours.revision == fact.revision and ours != fact
    }
    return replace(record, holders={**record.holders, **tied}) if tied else record


def _without_ties(record: Record, deployed: Record) -> Record:
    """Drop each URL that a deploy gives to another page at the same revision."""
    tied = {
        url
        for url, (revision, holder) in deployed.holders.items()
        if (ours := record.holders.get(url))
        and ours.revision == revision
        and not revision.decisions
        if holder.page in deployed.texts and ours.value.page not in ("", holder.page)
        if ours.value.page in record.pages and not record.pages[ours.value.page].revision.decisions
    }
    holders = {url: fact for url, fact in record.holders.items() if url not in tied}
    return replace(record, holders=holders) if tied else record


def _with_arrivals(record: Record, lock: Record, earlier: Record) -> Record:
    """Keep the pages that a lock has just gained, even if others outvote them for every URL.

    A revert may have brought one back, or the commits may have shown it under another id. Only
    the sources can tell, so it stays until it has been looked for.
    """
    arrived = lock.pages.keys() - earlier.pages.keys() - record.pages.keys()
    pages = {key: lock.pages[key] for key in arrived}
    texts = {key: lock.texts[key] for key in arrived & lock.texts.keys()}
    return join(record, Record(pages, texts=texts)) if arrived else record


def _with_live_urls_kept(before: Record, after: Record) -> Record:
    """Where two branches gave one URL to two pages, leave it to the one that is published."""
    kept = {
        page.url: was.value
        for page_id, (_, page) in before.pages.items()
        if page.owner.has_text and not (page.has_left or page.fate)
        if (was := before.holders.get(page.url)) and was.value.page == page_id
        if (now := after.holders.get(page.url)) and now.revision == was.revision and now != was
        if (rival := value_of(after.pages, now.value.page)) and rival.owner != page.owner
        if value_of(after.pages, page_id) in (None, page)
    }
    if not kept:
        return after
    pages = {each.page: before.pages[each.page] for each in kept.values()}
    texts = {key: before.texts[key] for key in pages if key in before.texts}
    return join(after, Record(pages, texts=texts)).put(holders=kept).pruned()
