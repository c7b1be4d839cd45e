"""Joins every copy of the record, and advances it over the commits between them."""

from collections.abc import Mapping

from urlhygiene import urls
from urlhygiene.past.advance import advance
from urlhygiene.past.commits import Commits, Step
from urlhygiene.past.memory import Memory, Seen
from urlhygiene.past.old_anchors import SectionWatch
from urlhygiene.past.state import State, Version
from urlhygiene.past.url_assignment import Surroundings
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import Table, value_of
from urlhygiene.record.model import Record, join
from urlhygiene.record.targets import Anchor, NoTarget, PageId, StoredTarget, UrlTarget
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.progress import Progress, silent
from urlhygiene.support.values import replace

_Anchors = Table[str, StoredTarget | NoTarget]


class Past:
    """All that is known of a site before today's pages are looked at."""

    def __init__(self, *, with_sections: bool) -> None:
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
        is_same, anchors = self.record is self.stored, self.stored.old_anchors
        self.stored = copy.joined_to(self.stored, earlier)
        joined = self.stored if is_same else copy.joined_to(self.record, earlier)
        joined = _with_built_anchors(joined, anchors, self.stored.old_anchors)
        self.record = _with_live_urls_kept(self.record, joined)
        # The pages at both ends of a new anchor have changed on some branch, if not on this one.
        for url, (_, target) in self.stored.old_anchors.items() - anchors.items():
            ends = [url, target.url] if isinstance(target, UrlTarget) else [url]
            self.memory.edited.update(self.record.holder(urls.split(each)[0]) for each in ends)
        for url in self.memory.taken.keys() & copy.urls:
            if self.stored.holder(url) == self.record.holder(url) and self._is_news(
                url, copy, earlier
            ):
                del self.memory.taken[url]

    def _is_news(self, url: str, copy: Copy, earlier: Copy | None) -> bool:
        return earlier is None or copy.record.holders.get(url) != earlier.record.holders.get(url)

    def add_deploy(self, copy: Copy) -> None:
        """Join a deploy's copy. Its word on whose a URL is outranks what commits suggest."""
        known = {
            url: self.stored.holders[url]
            for url in self.memory.taken.keys() & copy.urls & self.stored.holders.keys()
        }
        pages = {
            each.page: self.stored.pages[each.page]
            for _, each in known.values()
            if each.page in self.stored.pages
        }
        self.record = join(
            replace(self.record, holders={**self.record.holders, **known}), Record(pages)
        )
        self.add_copy(copy)


def _with_built_anchors(record: Record, before: _Anchors, after: _Anchors) -> Record:
    """Take a copy's new anchors over those from commits, since a build has seen the real ids.

    Where two branches sent one anchor to two places, the published one stands.
    """
    news = {url: fact for url, fact in after.items() if before.get(url) != fact}
    tied = {
        url: was.value
        for url, fact in news.items()
        if (was := before.get(url))
        and was.revision == fact.revision
        and isinstance(was.value, UrlTarget)
    }
    return (
        replace(record, old_anchors={**record.old_anchors, **news}).put(old_anchors=tied)
        if news
        else record
    )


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


class Replay:
    """Plays a site's commits into a `Past`."""

    def __init__(self, past: Past, commits: Commits, today: State, around: Surroundings) -> None:
        self._past, self._commits, self._today, self._around = past, commits, today, around
        self._reader, self._layout = commits.reader, commits.reader.layout
        in_git = {path for step in commits.steps for path in step.files}
        self._not_in_git = [
            each for each in today.versions.values() if each.owner.name not in in_git
        ]
        self._ids: dict[str, str] = {}
        self._asked: set[PageId] = set()

    def run(
        self, *, is_published: bool, has_states: bool = True, progress: Progress = silent
    ) -> None:
        """With no `has_states`, only the versions of the lock and the snapshot are read."""
        past, previous = self._past, None
        for step in progress(self._commits.steps, "Reading git history"):
            self._read_record(step, previous)
            if has_states and self._layout.suffixes:
                state = self._state(step, previous)
                if previous is None or step.lock is not previous.lock:
                    self.recall_deleted(state)
                counts = is_published and step.is_mainline and self._was_deployed(step, previous)
                state = replace(state, is_published=counts)
                past.record = advance(past.record, state, past.memory, past.sections, self._around)
            previous = step

    def _read_record(self, step: Step, previous: Step | None) -> None:
        past = self._past
        past.add_lock(step.lock)
        # Deleting a line of format 1 was how to forget it, so a branch does not bring that back.
        sides = [each for each in step.merged_locks if each.format not in (None, 1)]
        for side in sides:
            past.add_copy(side)
        if previous is None or step.lock is not previous.lock or sides:
            past.committed.update(past.stored.urls)
            past.committed_anchors = {
                (past.stored.holder(e.page_url), e) for e in past.stored.anchors
            }
        if change := step.files.get(self._layout.snapshot):
            evidence = self._reader.evidence(change)
            is_same, past.stored = past.record is past.stored, join(past.stored, evidence)
            past.record = past.stored if is_same else join(past.record, evidence)

    def _was_deployed(self, step: Step, previous: Step | None) -> bool:
        record = self._past.record
        # At the edge of a shallow clone, only fingerprints can tell a retitle from a swap.
        if previous is None and self._reader.repository.is_shallow and not record.texts:
            return self._layout.before_lock and not record.is_built
        return self._layout.before_lock or (step.lock.format is not None and record.is_built)

    def _state(self, step: Step, previous: Step | None) -> State:
        sources = {p: after for p, (_, after) in step.files.items() if self._layout.is_source(p)}
        self._ids = {p: each for p, each in (self._ids | sources).items() if each}
        has_same_rules = previous is not None and previous.rules is step.rules
        versions = dict(self._past.memory.versions) if has_same_rules else {}
        for path in sources if has_same_rules else self._ids:
            versions.pop(Owner(path), None)
            if path in self._ids:
                versions[Owner(path)] = self._version(path, self._ids[path], step)
        has_same_record = previous and previous.lock is step.lock and not step.merged_locks
        is_partial = has_same_rules and has_same_record and self._layout.snapshot not in step.files
        changed = set(map(Owner, sources)) if is_partial else None
        return State(
            versions,
            [OwnerKind.SOURCE],
            self._unknown(),
            None,
            changed,
            is_plain=step.is_plain and is_partial is True,
        )

    def _unknown(self) -> set[Owner]:
        """Find the recorded pages that are there today, and that git has never held."""
        record = self._past.record
        texts = (
            (each, value_of(record.texts, record.ids.get(each.owner, "")))
            for each in self._not_in_git
        )
        return {each.owner for each, last in texts if last is None or each.fits(last.fingerprint)}

    def _version(self, path: str, text_id: str, step: Step) -> Version:
        """Take today's own version of a file that has not changed since, which is read already."""
        today = self._today.versions.get(Owner(path))
        if today and self._reader.on_disk.get(path) == text_id:
            return (
                today
                if today.rules is step.rules
                else Version(today.owner, lambda: today.text, step.rules)
            )
        text = self._reader.text(text_id)  # now, so that git fails here if it is going to
        return Version(Owner(path), lambda: text, step.rules)

    def recall_deleted(self, state: State) -> None:
        """Read the last text of pages that left before the first step, where it is needed."""
        record, memory = self._past.record, self._past.memory

        def is_needed(page_id: PageId) -> bool:
            page = record.page(page_id)
            is_settled = page.fate is not None or page.has_left
            is_missing = page.owner not in state.versions and page.owner not in self._today.versions
            is_source = page.owner == Owner(page.owner.name) and self._layout.is_source(
                page.owner.name
            )
            return is_source and (page_id not in record.texts if is_settled else is_missing)

        ids = sorted(filter(is_needed, record.pages.keys() - memory.seen.keys() - self._asked))
        self._asked.update(ids)
        for page_id, text_id in self._commits.last_texts(record, ids).items():
            version = self._version(
                record.page(page_id).owner.name, text_id, self._commits.steps[-1]
            )
            evidence = value_of(record.texts, page_id)
            if evidence is None or version.fits(evidence.fingerprint):
                memory.seen[page_id] = Seen(version, evidence)
