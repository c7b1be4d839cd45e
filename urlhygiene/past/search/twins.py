"""Whether two recorded pages can be one. Two builds that each meet it first give it two ids."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, combinations

from msgspec import Struct

from urlhygiene.past.memory import Memory
from urlhygiene.past.search.last_texts import LastTexts
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import Owner

_RECENT_STEPS = 20
"""With no lock to tell which pages are new, those added this recently count as new."""


class Twins(Struct, frozen=True):
    record: Record
    memory: Memory

    def may_be_one(self, old: PageId, new: PageId) -> bool:
        """Whether one came later, and no stored copy has had the two as pages of their own."""
        record, born = self.record, self.memory.born
        text = value_of(record.texts, old)
        if self.is_only_named(new) and not record.page(old).fate:
            return True
        if old in born and born.get(new, born[old] + 1) <= born[old]:
            return False
        if text and text.twin and text.twin == record.page(new).url:
            return True

        def has_both(copy: Copy) -> bool:
            one, other = (value_of(copy.numbered.pages, each) for each in (old, new))
            # A merge can leave both in one lock, for one file.
            is_merged = (
                one and other and one.owner == other.owner and not (one.has_left or other.has_left)
            )
            return not is_merged and all(copy.knows(each, record.page(each)) for each in (old, new))

        return not any(map(has_both, self.memory.copies))

    def is_new(self, page_id: PageId) -> bool:
        """Whether one of the copies lacks a page."""
        return not all(e.knows(page_id, self.record.page(page_id)) for e in self.memory.copies)

    def is_only_named(self, page_id: PageId) -> bool:
        """Whether a `move` has named its file unseen, so that it may hold any page."""
        return not (self.record.page(page_id).url or page_id in self.record.texts)

    def age(self, page_id: PageId) -> tuple[bool, bool, int]:
        """Sort twins, oldest first: one that the user moved here, one met in git, a deploy's."""
        revision, page = self.record.pages[page_id]
        locks = sum(copy.knows(page_id, page) for copy in self.memory.copies[:2])
        return not revision.decisions, page_id not in self.memory.seen, locks

    def suspects(
        self, leaving: Collection[PageId], settled: Mapping[Owner, PageId]
    ) -> dict[Owner, PageId]:
        """Pick the settled pages that could yet prove to be one that is leaving its file.

        A copy may be made in one commit and its original deleted in the next. Or a laptop and a
        deploy may each meet a new page, in different files, and give it different ids.
        """
        record, memory = self.record, self.memory
        noted = {e.twin: [k] for k in leaving if (e := value_of(record.texts, k)) and e.twin}
        files = {record.page(each).owner for each in leaving}

        def is_suspect(owner: Owner, page_id: PageId) -> bool:
            url = record.page(page_id).url
            if memory.copies:
                is_new = url in noted or self.is_new(page_id) or self.is_only_named(page_id)
            else:
                is_new = memory.step - memory.born.get(page_id, -_RECENT_STEPS) < _RECENT_STEPS
            others = chain(noted.get(url, ()), leaving)
            return (is_new or owner in files) and any(self.may_be_one(e, page_id) for e in others)

        return {owner: key for owner, key in settled.items() if is_suspect(owner, key)}

    def among_the_gone(self, gone: Iterable[PageId], last: LastTexts) -> dict[PageId, PageId]:
        """Find the pages that left one file with one text, each with the id of its newer self."""
        by_owner, twins = defaultdict(list), dict[PageId, PageId]()
        # The one that the user has decided on counts as the newer, so that its fate stands.
        for page_id in sorted(gone, key=lambda key: (self.record.page(key).fate is not None, key)):
            by_owner[self.record.page(page_id).owner].append(page_id)
        for older, newer in (pair for ids in by_owner.values() for pair in combinations(ids, 2)):
            one, other = last.fingerprint(older), last.fingerprint(newer)
            if one and other and one.may_be_version_of(other) and self.may_be_one(older, newer):
                twins.setdefault(older, newer)
        return twins
