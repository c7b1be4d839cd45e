"""Describes recorded pages and a state's files for the comparison, and is its only caller."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial

from urlhygiene.matching.candidates import find_candidates
from urlhygiene.matching.changes import Candidate, Evidence, Lost, Trace
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.fingerprint import Restorer
from urlhygiene.matching.text import PageState, Text
from urlhygiene.past.memory import Memory
from urlhygiene.past.search.bystanders import Bystanders
from urlhygiene.past.search.last_texts import LastTexts
from urlhygiene.past.state import State, Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import Anchor, PageId, PageLink
from urlhygiene.site.owner import Owner

Matches = dict[PageId, tuple[Owner, Evidence]]


class Comparer:
    def __init__(self, record: Record, state: State, memory: Memory) -> None:
        self._record, self._state, self._memory = record, state, memory
        self._last = LastTexts(record, state, memory)

    def match(
        self,
        ids: Sequence[PageId],
        after: Sequence[Version],
        is_claimed: Callable[[Owner], bool],
        put_back: Collection[PageId] = (),
    ) -> Matches:
        """Find pages among some files. `is_claimed` tells the files whose pages are known."""
        if not (ids and after):
            return {}
        record, offered = self._record, {each.owner for each in after}
        prints = (text.fingerprint for k in ids if (text := value_of(record.texts, k)))
        # The page that the user sent one to may hold its text, which makes that no template.
        hosts = (value_of(record.pages, record.page(each).sent_to) for each in ids)
        involved = offered.union(each.owner for each in hosts if each)
        bystanders = Bystanders(
            record,
            self._state,
            lambda o: o.family == after[0].owner.family and o not in involved and is_claimed(o),
            {each for fingerprint in prints for each in fingerprint.hashes},
        )
        # Before a page goes to another file, unchanged ones show which of its text is a template.
        may_move = any(
            record.page(k).owner not in offered or self._last.is_retitled(k) for k in ids
        )
        old = self._old_states(
            ids, after, lambda: bystanders.likeliest if may_move else (), put_back
        )
        ids_of = {each: page_id for page_id, each in old.items()}
        matches = compare(
            ids_of, map(self._new_state, after), lambda: bystanders.states(self._new_state)
        )
        return {ids_of[was]: (now.owner, evidence) for was, now, evidence in matches}

    def explain(self, lost: Iterable[PageId], new: Collection[Owner]) -> dict[PageId, Lost]:
        """Say what may have become of pages that were not found. `new` have no past."""
        explained: dict[PageId, Lost] = {}
        for family, ids in by_family(self._record, lost).items():
            kin = (each for each in self._state.versions.values() if each.owner.family == family)
            pages = [each for each in kin if each.given and each.page]
            before = self._old_states(ids, pages).values()
            added = [self._new_state(each) for each in pages if each.owner in new]
            others = [self._new_state(each) for each in pages if each.owner not in new]
            explained |= zip(ids, find_candidates(before, added, others), strict=True)
        for page_id, host in self._hosts_of_sections():
            if (was := explained.get(page_id)) and was.trace is Trace.NONE:
                explained[page_id] = Lost(Trace.MERGED, (Candidate(host, share=1),), was.text)
        return explained

    def _hosts_of_sections(self) -> Iterator[tuple[PageId, Owner]]:
        """Find where most of a page's sections went. A generated page leaves no other trace."""
        record, ends = self._record, defaultdict[PageId, list[PageId]](list)
        for url, (_, fate) in record.old_anchors.items():
            end = fate.page if isinstance(fate, PageLink) else ""
            ends[record.holder(Anchor(url).page_url)].append(end)
        for page_id, some in ends.items():
            [(end, number)] = Counter(some).most_common(1)
            host = value_of(record.pages, end) if number > max(1, len(some) / 2) else None
            now = self._state.versions.get(host.owner) if host and not host.has_left else None
            if now and now.given and now.page:
                yield page_id, now.owner

    def put_back(self, ids: Iterable[PageId], free: Sequence[Version]) -> list[PageId]:
        """Pick the pages that had gone and are in their old file again, under their old title."""
        at, back = {each.owner: each for each in free}, {}
        for page_id in ids:
            page = self._record.page(page_id)
            if not ((now := at.get(page.owner)) and (page.has_left or page.fate)):
                continue
            old = self._old_states([page_id], ())[page_id]
            if old.text:
                is_back = not old.titles.isdisjoint(self._new_state(now).titles)
            else:
                options = now.rules.slugs.options(now.page) if now.page else ()
                is_back = any(e.url == page.url and (e.slug or e.meta.slug) for e in options)
            if is_back:
                back[page.owner] = page_id
        return list(back.values())

    def _old_states(
        self,
        ids: Iterable[PageId],
        after: Iterable[Version],
        others: Callable[[], Iterable[Version]] = tuple,
        put_back: Collection[PageId] = (),
    ) -> dict[PageId, PageState]:
        """Describe pages by their last text, or by what can be restored from its fingerprint."""
        record = self._record
        exact = {each: self._memory.last_version(record, each, self._state) for each in ids}
        prints = {
            page_id: evidence.fingerprint
            for page_id, version in exact.items()
            if version is None and (evidence := value_of(record.texts, page_id))
        }
        later = (each.text for each in ((*after, *others()) if prints else ()))
        restorer = Restorer(filter(None, later), prints.values())

        def describe(page_id: PageId, version: Version | None) -> PageState:
            page = record.page(page_id)

            def read() -> Text | None:
                if page_id in prints:
                    return restorer.restore(prints[page_id])
                return version.text if version else None

            has_left = (page.has_left or bool(page.fate)) and page_id not in put_back
            own_urls = record.addresses(page_id)[::-1]
            return PageState(page.owner, read, own_urls.copy, has_left, set(page.posts))

        return {page_id: describe(page_id, version) for page_id, version in exact.items()}

    def _new_state(self, version: Version) -> PageState:
        page, record = version.given, self._record
        locate = partial(version.urls, record.named(version.owner))
        if page is None:
            return PageState(version.owner, lambda: version.text, locate)
        # New posts say nothing of where an old listing went.
        posts = {record.ids[post] for post in page.members if post in record.ids}
        title = page.title if page.title or not version.owner.has_text else None
        return PageState(
            page.owner, lambda: version.text, locate, False, posts, title, page.language
        )


def by_family(record: Record, ids: Iterable[PageId]) -> dict[Owner, list[PageId]]:
    """Group pages by kind and language, as a tag can only become a tag."""
    families = defaultdict(list)
    for page_id in ids:
        families[record.page(page_id).owner.family].append(page_id)
    return families
