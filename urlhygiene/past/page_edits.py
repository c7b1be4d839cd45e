"""Which pages have changed since they were last published, and the sections that they had."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene.matching.sections import Section
from urlhygiene.past.evidence import outline_of, recorded_sections
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    PageId,
    PageLink,
    SectionKey,
)
from urlhygiene.record.values import LastSection

SectionPrints = Mapping[str, LastSection]


class PageEdit(NamedTuple):
    read: Sequence[Section]
    """The sections that a page had, from its old text."""
    recorded: SectionPrints
    """More that it had, of which only fingerprints are left."""
    now: Sequence[Section]


class EditFinder:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.published: dict[PageId, Version] = {}
        self.has_begun = False
        self._away: set[PageId] = set()
        """The pages that were gone when they were last looked at."""
        self._sorted: tuple[object, Mapping[PageId, SectionPrints]] = None, {}

    def ids(self, record: Record, page_id: PageId) -> set[str]:
        """Return those that a page has, and those that it was last published with."""
        seen = self._memory.seen.get(page_id)
        read = [*_sections(self.published.get(page_id)), *_sections(seen and seen.version)]
        return {*(each.id for each in read), *self._recorded(record).get(page_id, ())} - {""}

    def _recorded(self, record: Record) -> Mapping[PageId, SectionPrints]:
        if self._sorted[0] is not record.sections:
            self._sorted = record.sections, recorded_sections(record)
        return self._sorted[1]

    def edits(self, record: Record) -> Iterator[tuple[PageId, PageEdit]]:
        memory = self._memory
        # Where two ids have proved to be one page, the one that is left takes over.
        for dropped in self.published.keys() - record.pages.keys():
            version = self.published.pop(dropped)
            if (heir := record.ids.get(version.owner)) and heir not in memory.born:
                self.published.setdefault(heir, version)
        # A command may have saved a deletion that no state has shown.
        known = {*self.published, *self._recorded(record)}.intersection(record.pages) - self._away
        memory.edited.update(key for key in known if record.page(key).has_left)
        for page_id in sorted(memory.edited & record.pages.keys()):
            page, seen = record.page(page_id), memory.seen.get(page_id)
            now = (
                seen.version
                if seen and seen.version.owner == page.owner and not page.has_left
                else None
            )
            if now and now.given and not now.page:  # a draft's sections are not public
                continue
            if now is None and (page_id in self._away or not page.has_left):
                continue
            if now is None and seen and page_id not in self._recorded(record):
                self.published.setdefault(page_id, seen.version)
            if edit := self._edit(record, page_id, now):
                yield page_id, edit
            if now:
                self.published[page_id] = now
                self._away.discard(page_id)
            else:
                self._away.add(page_id)
        memory.edited, self.has_begun = set(), True

    def _edit(self, record: Record, page_id: PageId, now: Version | None) -> PageEdit | None:
        """Say how a page has changed, if it has."""
        was, text = self.published.get(page_id), value_of(record.texts, page_id)

        def is_on_page(name: str) -> bool:
            section = page_id, name
            if page_id not in record.urls_of:  # no line can say that it has left
                return section in record.heirs
            is_cut = record.is_lost(section) and page_id not in self._away
            return not (is_cut or record.heir(section))

        recorded = {
            name: each
            for name, each in self._recorded(record).get(page_id, {}).items()
            if is_on_page(name)
        }
        if was is None and now and self._is_new(record, page_id):
            return PageEdit((), {}, now.sections())
        if was is None:
            is_same = (
                now
                and text
                and (now.digest, outline_of(recorded)) == (text.fingerprint.digest, text.outline)
            )
            is_known = text or recorded
            return (
                PageEdit((), recorded, _sections(now))
                if is_known and (not is_same or page_id in self._away)
                else None
            )
        # A section that only a build on a branch has had counts too, if an anchor leads to it.
        built = {name: each for name, each in recorded.items() if (page_id, name) in record.heirs}
        read = [e for e in was.sections() if not _went_on(record, (page_id, e.id))]
        is_whole = len(read) == len(was.sections()) and page_id not in self._away
        if now and was.digest == now.digest and is_whole and not built:
            return None
        names = {each.id for each in read}
        return PageEdit(
            read, {k: each for k, each in built.items() if k not in names}, _sections(now)
        )

    def _is_new(self, record: Record, page_id: PageId) -> bool:
        memory, page = self._memory, record.page(page_id)
        if page_id in memory.born:
            return self.has_begun or bool(memory.copies)
        return self.has_begun and not any(copy.knows(page_id, page) for copy in memory.copies[:1])


def _sections(version: Version | None) -> Sequence[Section]:
    return version.sections() if version else ()


def _went_on(record: Record, section: SectionKey) -> bool:
    """Whether the record has followed a section already, to one that it can describe."""
    heir = record.heir(section)
    return isinstance(heir, PageLink) and heir.section in record.sections
