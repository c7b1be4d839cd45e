"""Which sources have changed since they were last published, and the sections that they show."""

from collections.abc import Container, Iterator, Mapping, Sequence

from urlhygiene.matching.sections.model import Section
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, PageLink, SectionKey
from urlhygiene.site.owner import Owner

Edit = tuple[Sequence[Section], Sequence[Section]]
"""A page's sections before and after."""


class SourceEdits:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.published: dict[PageId, Version] = {}
        self.has_begun = False
        self.shown: set[SectionKey] = set()
        """The ids that the sources of changed pages have had."""
        self.drafts: set[SectionKey] = set()
        """The ids that only the commits of a branch have had."""
        self._recorded: Container[SectionKey] = ()
        """The sections that the record had when the sources were last compared."""
        self._versions: Mapping[Owner, Version] = {}
        """The sources of that time, with those that the record had no page for yet."""
        self._away: set[PageId] = set()
        """The pages that were gone when they were last looked at."""

    def ids(self, page_id: PageId) -> set[str]:
        """Return those that a page's source shows, and those that it was last published with."""
        seen = self._memory.seen.get(page_id)
        both = self.published.get(page_id), seen and seen.version
        return {each.id for version in both for each in _sections(version)}

    def known_pages(self, record: Record) -> Container[PageId]:
        """Return those that were there when the sources were last compared."""
        had_a_file = (key for owner, key in record.ids.items() if owner in self._versions)
        return {*self.published, *had_a_file} if self.has_begun else record.pages

    def note_drafts(self) -> None:
        """Call it after a commit that is not on the main line."""
        for page_id in self._memory.touched if self.has_begun else ():
            public = {each.id for each in _sections(self.published.get(page_id))}
            new = ((page_id, name) for name in self.ids(page_id) - public)
            self.drafts.update(each for each in new if each not in self._recorded)

    def edits(self, record: Record) -> Iterator[tuple[PageId, Edit]]:
        memory = self._memory
        # Where two ids have proved to be one page, the one that is left takes over.
        for dropped in self.published.keys() - record.pages.keys():
            version = self.published.pop(dropped)
            if (heir := record.ids.get(version.owner)) and heir not in memory.born:
                self.published.setdefault(heir, version)
        # A command may have saved a deletion that no state has shown.
        known = self.published.keys() & record.pages.keys() - self._away
        memory.edited.update(key for key in known if record.page(key).has_left)
        for page_id in sorted(memory.edited & record.pages.keys()):
            page, seen = record.page(page_id), memory.seen.get(page_id)
            is_there = seen and seen.version.owner == page.owner and not page.has_left
            now = seen.version if seen and is_there else None
            # A draft's sections wait for it. Finding the drafts of the first state would be slow.
            if now and (now.given or self.has_begun) and not now.page:
                continue
            if now is None and (page_id in self._away or not page.has_left):
                continue
            if now is None and seen:
                self.published.setdefault(page_id, seen.version)
            if edit := self._edit(record, page_id, now):
                self.shown.update((page_id, each.id) for some in edit for each in some)
                yield page_id, edit
            if now:
                self.published[page_id] = now
                self._away.discard(page_id)
            else:
                self._away.add(page_id)
        memory.edited, self.has_begun = set(), True
        self._recorded, self._versions = record.sections, memory.versions

    def _edit(self, record: Record, page_id: PageId, now: Version | None) -> Edit | None:
        if (was := self.published.get(page_id)) is None:
            before = self._versions.get(now.owner) if now else None
            if not (now and self.has_begun) or (before and before.has_text_of(now)):
                return None
            old = () if self._is_new(record, page_id) else self._recorded
            return (), [each for each in now.sections() if (page_id, each.id) not in old]
        is_away = page_id in self._away
        if now and was.has_text_of(now) and not is_away:
            return None
        return [e for e in was.sections() if not _went_on(record, (page_id, e.id))], _sections(now)

    def _is_new(self, record: Record, page_id: PageId) -> bool:
        memory, page = self._memory, record.page(page_id)
        is_known = any(copy.knows(page_id, page) for copy in memory.copies[:1])
        return page_id in memory.born or not is_known


def _sections(version: Version | None) -> Sequence[Section]:
    return version.sections() if version else ()


def _went_on(record: Record, section: SectionKey) -> bool:
    """Whether a build has followed a section already, to one that is on record."""
    heir = record.heir(section)
    return isinstance(heir, PageLink) and heir.section in record.sections
