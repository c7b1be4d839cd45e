"""Finds each recorded page among the pages of a state, whatever it is called there."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain, combinations

from urlhygiene.matching.candidates import find_candidates
from urlhygiene.matching.changes import Clue, Evidence, Lost
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.fingerprint import Fingerprint, Restorer
from urlhygiene.matching.text import FEWEST_PHRASES, PageState, Text
from urlhygiene.past.bystanders import Bystanders
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import State, Version
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import Owner

_RECENT_STEPS = 20
"""With no lock to tell which pages are new, those added this recently count as new."""
_TWINS = 0.7
"""With less of their text in common, two recorded pages are not taken for one."""

Matches = dict[PageId, tuple[Owner, Evidence]]


class Search:
    """One look for the record's pages in a state. It changes nothing."""

    def __init__(self, record: Record, state: State, memory: Memory) -> None:
        self._record, self._state, self._memory = record, state, memory
        self.found: Matches = {}
        """The pages that had to be looked for, and where they are."""
        self._found_at: dict[Owner, PageId] = {}
        self.unchanged: dict[Owner, PageId] = {}
        self.missing: list[PageId] = []
        self.twins: dict[PageId, PageId] = {}
        """The pages that the record has twice, each with the id of its other, newer self."""

    def run(self) -> "Search":
        changed = self._sort_out()
        texts = [each for each in changed if self._owner(each).has_text]
        # Two copies may each have met a page first. The likelier of them is looked for first.
        ranked = (
            sorted(texts, key=self._likeness)
            if len(set(map(self._owner, texts))) < len(texts)
            else texts
        )
        firsts = set({self._owner(each): each for each in ranked}.values())
        self._find_texts([each for each in texts if each in firsts])
        if len(firsts) < len(texts):
            self._find_texts(
                [each for each in texts if each not in firsts and each not in self.found]
            )
        others = (each for each in changed if not self._owner(each).has_text)
        self._find_listings([each for each in others if not self._owner(each).is_copy])
        self.missing = [each for each in texts if each not in self.found and each not in self.twins]
        if self._state.changed is None:
            self._find_twins_that_left()
            self._find_twins_that_returned()
        return self

    def explain(self, lost: Iterable[PageId], new: Collection[Owner]) -> dict[PageId, Lost]:
        """Say what may have become of pages that were not found. `new` have no past."""
        explained: dict[PageId, Lost] = {}
        for family, ids in self._by_family(lost).items():
            pages = [
                v
                for o, v in self._state.versions.items()
                if o.family == family and v.given and v.page
            ]
            before = self._old_states(ids, pages).values()
            added = [self._new_state(each) for each in pages if each.owner in new]
            others = [self._new_state(each) for each in pages if each.owner not in new]
            explained |= zip(ids, find_candidates(before, added, others), strict=True)
        return explained

    def _owner(self, page_id: PageId) -> Owner:
        return self._record.page(page_id).owner

    def _find_twins_that_left(self) -> None:
        """Two copies may each have met a page first that is gone by now."""
        record, by_owner = self._record, defaultdict(list)
        for page_id, (_, page) in sorted(record.pages.items()):
            is_gone = page.has_left or page_id in self.missing
            if is_gone and page.owner.has_text and page_id not in self.found:
                by_owner[page.owner].append(page_id)
        for ids in (some for some in by_owner.values() if some[1:]):
            # The one that the user has decided on counts as the newer, so that its fate stands.
            ids.sort(key=lambda each: record.page(each).fate is not None)
            for older, newer in combinations(ids, 2):
                one, other = self._last_fingerprint(older), self._last_fingerprint(newer)
                is_alike = (
                    one and other and one.size >= FEWEST_PHRASES and one.likeness(other) > 1 / 2
                )
                if is_alike and older not in self.twins and self._are_strangers(older, newer):
                    self.twins[older] = newer

    def _find_twins_that_returned(self) -> None:
        """One copy may have met as new a page that another has the last text of."""
        record, taken = self._record, {*self.found, *self.twins}
        gone = [
            k
            for k in sorted(record.texts.keys() & record.pages.keys() - taken)
            if record.page(k).has_left
        ]
        newcomers = self._newcomers(gone) if self._memory.copies[1:] else {}
        versions = [self._state.versions[owner] for owner in newcomers]
        for page_id, (owner, evidence) in self._match(gone, versions).items():
            if self._are_strangers(page_id, newcomers[owner]):
                self.twins[page_id], self.found[page_id] = newcomers[owner], (owner, evidence)

    def _last_fingerprint(self, page_id: PageId) -> Fingerprint | None:
        seen, last = self._memory.seen.get(page_id), value_of(self._record.texts, page_id)
        return last.fingerprint if last else seen.version.fingerprint if seen else None

    def _last_title(self, page_id: PageId) -> str:
        seen, last = self._memory.seen.get(page_id), value_of(self._record.texts, page_id)
        return last.fingerprint.title if last else seen.version.title if seen else ""

    def _is_retitled(self, page_id: PageId) -> bool:
        last, now = (
            value_of(self._record.texts, page_id),
            self._state.versions[self._owner(page_id)],
        )
        return bool(last and now.text and last.fingerprint.title != now.text.title)

    def _likeness(self, page_id: PageId) -> float:
        now, last = (
            self._state.versions.get(self._owner(page_id)),
            value_of(self._record.texts, page_id),
        )
        return last.fingerprint.likeness(now.fingerprint) if last and now and now.fingerprint else 0

    def _sort_out(self) -> list[PageId]:
        """Note the pages that are plainly where they were, and return the rest."""
        record, state, changed = self._record, self._state, []
        if state.changed is None:
            ids = sorted(key for key, fact in record.pages.items() if not fact.value.has_left)
        else:
            ids = sorted(record.ids[owner] for owner in state.changed if owner in record.ids)
        for page_id in sorted(ids, key=lambda each: record.page(each).fate is not None):
            page = record.page(page_id)
            if page.owner.kind not in state.kinds or page.owner in state.unknown:
                continue
            if not self._is_unchanged(page_id):
                changed.append(page_id)
            elif (rival := self.unchanged.setdefault(page.owner, page_id)) != page_id:
                if page.fate and page.owner.has_text:
                    changed.append(page_id)
                else:
                    older, newer = sorted((rival, page_id), key=self._age)
                    self.twins[older], self.unchanged[page.owner] = newer, newer
        return changed

    def _age(self, page_id: PageId) -> tuple[bool, bool, int]:
        """Sort twins, oldest first: one that the user moved here, one met in git, a deploy's."""
        (revision, page), memory = self._record.pages[page_id], self._memory
        locks = sum(copy.knows(page_id, page) for copy in memory.copies[:2])
        return not revision.decisions, page_id not in memory.seen, locks

    def _is_unchanged(self, page_id: PageId) -> bool:
        page = self._record.page(page_id)
        now = self._state.versions.get(page.owner)
        if now is None or not page.owner.has_text or self._state.is_plain:
            return now is not None
        seen, evidence = self._memory.seen.get(page_id), value_of(self._record.texts, page_id)
        if seen and evidence in (None, seen.evidence):
            is_same = seen.version is now or seen.version.has_text_of(now)
            return is_same or self._is_given(page_id, seen.version.owner)
        if evidence:
            return now.fits(evidence.fingerprint) or self._is_given(page_id, evidence.owner)
        return page.fate is None

    def _is_given(self, page_id: PageId, last_seen: Owner) -> bool:
        """Whether the user, or a lock with no evidence, has since put a page in another file."""
        revision, page = self._record.pages[page_id]
        is_word = revision.is_decision or page_id not in self._record.texts
        return is_word and page.owner != last_seen and page.fate is None

    def _is_claimed(self, owner: Owner) -> bool:
        changed = self._state.changed
        is_untouched = changed is not None and owner not in changed and owner in self._record.ids
        return is_untouched or owner in self.unchanged or owner in self._found_at

    def _find_texts(self, changed: list[PageId]) -> None:
        record, state = self._record, self._state
        leaving = [k for k in changed if self._is_claimed(self._owner(k)) or self._may_have_left(k)]
        names = state.versions if leaving or state.changed is None else state.changed
        edited = set(map(self._owner, changed))
        gone = [k for k, (_, p) in sorted(record.pages.items()) if p.has_left and p.owner.has_text]
        gone = [each for each in gone if each not in self.found]
        gone += (k for k in changed if record.page(k).fate and self._owner(k) not in state.versions)
        # A merge can bring word that a page is gone, though this branch has it in another file.
        last_held = {seen.version for k in gone if (seen := self._memory.seen.get(k))}
        after = [
            now
            for owner in sorted(names)
            if owner.has_text and (now := state.versions.get(owner)) and not self._is_claimed(owner)
            # A file that has lain there unrecorded, such as a draft, is nobody's heir.
            if owner in edited
            or now is not self._memory.versions.get(owner)
            or now in last_held
            or (leaving and now.page)
        ]
        # A page whose title is on a page with no id is to be looked for there first.
        titles = {each.text.title for each in after if leaving and each.text} - {""}
        newcomers = self._newcomers([k for k in leaving if self._last_title(k) not in titles])
        if not (after or newcomers):
            return
        put_back = self._put_back(
            [*gone, *changed],
            [e for e in after if e.owner not in edited or record.page(record.ids[e.owner]).fate],
        )
        before = list(dict.fromkeys([*(k for k in changed if k not in gone), *put_back]))
        offered = [*after, *(state.versions[owner] for owner in newcomers)]
        for page_id, (owner, evidence) in self._match(before, offered, put_back).items():
            if owner not in newcomers:
                self.found[page_id] = owner, evidence
            elif self._is_alike(page_id, evidence) and self._are_strangers(
                page_id, newcomers[owner]
            ):
                self.twins[page_id], self.found[page_id] = newcomers[owner], (owner, evidence)

        # A file that is new, or wholly rewritten, may hold a page that has come back.
        held = {
            owner
            for page_id, (owner, evidence) in self.found.items()
            if evidence.clue is not Clue.SAME_FILE or page_id not in leaving
            if evidence.clue is not Clue.SIMILAR_TEXT or not self._fits_better(gone, page_id, owner)
        }
        vacant = [each for each in after if each.owner not in held]
        back = self._find_returned([each for each in gone if each not in self.found], vacant)
        taken = {owner for owner, _ in back.values()}
        self.found = {key: each for key, each in self.found.items() if each[0] not in taken} | back
        self._found_at = {owner: self.twins.get(key, key) for key, (owner, _) in self.found.items()}

    def _is_alike(self, page_id: PageId, evidence: Evidence) -> bool:
        """Whether a match is enough to make one page of two. A file and a URL alone are not."""
        if evidence.clue is Clue.SAME_FILE:
            return not (self._is_retitled(page_id) and self._may_have_left(page_id))
        return evidence.share >= _TWINS

    def _fits_better(self, gone: Iterable[PageId], found: PageId, owner: Owner) -> bool:
        """Whether a file has the title and text of a page that is gone, and not of another."""

        def fits(page_id: PageId) -> bool:
            last = self._last_fingerprint(page_id)
            return last is not None and self._state.versions[owner].fits(last)

        return any(map(fits, gone)) and not fits(found)

    def _find_returned(self, gone: Sequence[PageId], vacant: Sequence[Version]) -> Matches:
        """Look first for those whose title is back. The rest may share their text, as parts do."""
        titles = {each.text.title for each in vacant if gone and each.text} - {""}
        named = [k for k in gone if self._last_title(k) in titles]
        back = self._match(named, vacant)
        for now in vacant if named else ():  # a revert can bring back an earlier text
            page_id = self._memory.had.get(hash(now.text), "")
            is_free = page_id not in back and now.owner not in dict(back.values())
            if page_id in named and is_free and self._last_title(page_id) == now.title:
                back[page_id] = now.owner, Evidence(Clue.SAME_TEXT)
        taken = {owner for owner, _ in back.values()}
        rest = [each for each in vacant if each.owner not in taken]
        return back | self._match([each for each in gone if each not in back], rest)

    def _may_have_left(self, page_id: PageId) -> bool:
        """Whether a page's file was deleted, or has lost most of its text."""
        now = self._state.versions.get(self._owner(page_id))
        was = self._memory.last_version(self._record, page_id, self._state)
        if now and now.text and was and was.text:
            return was.text.is_rewritten_as(now.text)
        evidence = value_of(self._record.texts, page_id)
        return not (
            now
            and now.fingerprint
            and evidence
            and evidence.fingerprint.likeness(now.fingerprint) > 1 / 3
        )

    def _put_back(self, ids: Iterable[PageId], free: Sequence[Version]) -> list[PageId]:
        """Pick the pages that are in their old file again, under their old title."""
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

    def _newcomers(self, leaving: Collection[PageId]) -> dict[Owner, PageId]:
        """Find the recorded pages that could yet prove to be one that is leaving.

        A copy may be made in one commit and its original deleted in the next. Or a laptop and a
        deploy may each meet a new page, in different files, and give it different ids.
        """
        record, memory = self._record, self._memory
        twins = {e.twin: [k] for k in leaving if (e := value_of(record.texts, k)) and e.twin}

        def is_new(page_id: PageId) -> bool:
            page = record.page(page_id)
            if not memory.copies:
                return memory.step - memory.born.get(page_id, -_RECENT_STEPS) < _RECENT_STEPS
            return page.url in twins or self._is_new(page_id)

        claims = {**record.ids, **self.unchanged, **self._found_at} if leaving else {}
        shared = set(map(self._owner, leaving))
        return {
            owner: page_id
            for owner, page_id in claims.items()
            if owner.has_text and owner in self._state.versions and self._is_claimed(owner)
            if (is_new(page_id) or owner in shared)
            for suspects in [chain(twins.get(record.page(page_id).url, ()), leaving)]
            if any(self._are_strangers(each, page_id) for each in suspects)
        }

    def _are_strangers(self, old: PageId, new: PageId) -> bool:
        """Whether one came later, and no stored copy has had the two as pages of their own."""
        record, born = self._record, self._memory.born
        text = value_of(record.texts, old)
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

        return not any(map(has_both, self._memory.copies))

    def _find_listings(self, changed: list[PageId]) -> None:
        """Follow what has no text: listings, feeds and copied files."""
        is_gone = self._state.is_gone or (lambda owner: False)
        open_ones = (
            k for k in changed if not self._record.page(k).fate and is_gone(self._owner(k))
        )
        for family, ids in self._by_family(open_ones).items():
            versions = self._state.versions.items()
            kin = [v for o, v in versions if o.family == family]
            # A laptop may have met as new a listing that a deploy has under its old name.
            known = {
                v.owner: self._record.ids[v.owner] for v in kin if self._record.latest(v.owner)
            }
            new = [v for v in kin if v.owner not in known or self._is_new(known[v.owner])]
            for page_id, (owner, evidence) in self._match(ids, new).items():
                if owner in known and self._are_strangers(page_id, known[owner]):
                    self.twins[page_id] = known[owner]
                if owner not in known or page_id in self.twins:
                    self.found[page_id] = owner, evidence

    def _is_new(self, page_id: PageId) -> bool:
        """Whether one of the copies lacks a page."""
        return not all(e.knows(page_id, self._record.page(page_id)) for e in self._memory.copies)

    def _by_family(self, ids: Iterable[PageId]) -> dict[Owner, list[PageId]]:
        families = defaultdict(list)
        for page_id in ids:
            families[self._owner(page_id).family].append(page_id)
        return families

    def _match(
        self, ids: Sequence[PageId], after: Sequence[Version], put_back: Collection[PageId] = ()
    ) -> Matches:
        if not (ids and after):
            return {}
        offered, family = {each.owner for each in after}, after[0].owner.family
        bystanders = Bystanders(self._record, self._state, family, self._is_claimed, offered)
        # Before a page goes to another file, unchanged ones show which of its text is a template.
        may_move = any(self._owner(k) not in offered or self._is_retitled(k) for k in ids)
        prints = (e.fingerprint for k in ids if (e := value_of(self._record.texts, k)))
        bystanders.sampled = {h for each in prints for h in each.hashes}
        old = self._old_states(
            ids, after, lambda: bystanders.likeliest if may_move else (), put_back
        )
        ids_of = {each: page_id for page_id, each in old.items()}
        matches = compare(
            ids_of, map(self._new_state, after), lambda: bystanders.states(self._new_state)
        )
        return {ids_of[was]: (now.owner, evidence) for was, now, evidence in matches}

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
        prints: dict[PageId, Fingerprint] = {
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
