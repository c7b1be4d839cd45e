"""Decides which pages to look for, and in which files."""

from collections.abc import Collection, Sequence

from urlhygiene.matching.changes import Clue, Evidence
from urlhygiene.past.memory import Memory
from urlhygiene.past.search.comparing import Comparer, Matches, by_family
from urlhygiene.past.search.last_texts import LastTexts
from urlhygiene.past.search.twins import Twins
from urlhygiene.past.state import State, Version
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import Owner

_TWINS = 0.7
"""With less of their text in common, two recorded pages are not taken for one."""


class Search:
    """One look for the record's pages in a state. It changes nothing."""

    def __init__(self, record: Record, state: State, memory: Memory) -> None:
        self._record, self._state, self._memory = record, state, memory
        self._last, self._kin = LastTexts(record, state, memory), Twins(record, memory)
        self._comparer = Comparer(record, state, memory)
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
        has_rivals = len(set(map(self._owner, texts))) < len(texts)
        ranked = sorted(texts, key=self._last.likeness) if has_rivals else texts
        firsts = set({self._owner(each): each for each in ranked}.values())
        self._find_texts([each for each in texts if each in firsts])
        if has_rivals:
            self._find_texts([k for k in texts if k not in firsts and k not in self.found])
        others = (each for each in changed if not self._owner(each).has_text)
        self._find_listings([each for each in others if not self._owner(each).is_copy])
        self.missing = [each for each in texts if each not in self.found and each not in self.twins]
        if self._state.changed is None:
            gone = {*self._gone(), *self.missing}
            self.twins = self._kin.among_the_gone(gone, self._last) | self.twins
            self._find_twins_that_returned()
        return self

    def _owner(self, page_id: PageId) -> Owner:
        return self._record.page(page_id).owner

    def _gone(self) -> list[PageId]:
        """List the pages with a text that have left their files, and have not been found again."""
        pages = self._record.pages.items()
        left = (key for key, (_, page) in pages if page.has_left and page.owner.has_text)
        return sorted(key for key in left if key not in self.found)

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
            if not self._last.is_unchanged(page_id):
                changed.append(page_id)
            elif (rival := self.unchanged.setdefault(page.owner, page_id)) != page_id:
                if page.fate and page.owner.has_text:
                    changed.append(page_id)
                else:
                    older, newer = sorted((rival, page_id), key=self._kin.age)
                    self.twins[older], self.unchanged[page.owner] = newer, newer
        return changed

    def _is_claimed(self, owner: Owner) -> bool:
        """Whether it is settled which page a file holds."""
        changed = self._state.changed
        is_untouched = changed is not None and owner not in changed and owner in self._record.ids
        return is_untouched or owner in self.unchanged or owner in self._found_at

    def _find_texts(self, changed: list[PageId]) -> None:
        record, state, last = self._record, self._state, self._last
        leaving = {k for k in changed if self._is_claimed(self._owner(k)) or last.may_have_left(k)}
        sent = (k for k in changed if record.page(k).fate and self._owner(k) not in state.versions)
        gone, edited = [*self._gone(), *sent], set(map(self._owner, changed))
        after = self._open_files(edited, gone, is_any_leaving=bool(leaving))
        # A page whose title is on a page with no id is to be looked for there first.
        titles = {each.title for each in after if leaving} - {""}
        suspects = self._suspects([each for each in leaving if last.title(each) not in titles])
        if not (after or suspects):
            return
        free = [e for e in after if e.owner not in edited or record.page(record.ids[e.owner]).fate]
        put_back = self._comparer.put_back([*gone, *changed], free)
        before = list(dict.fromkeys([*(k for k in changed if k not in gone), *put_back]))
        offered = [*after, *(state.versions[owner] for owner in suspects)]
        for page_id, (owner, evidence) in self._match(before, offered, put_back).items():
            if owner not in suspects:
                self.found[page_id] = owner, evidence
            elif self._kin.is_only_named(suspects[owner]) or self._is_alike(page_id, evidence):
                self._unite(page_id, suspects[owner], owner, evidence)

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

    def _open_files(
        self, edited: Collection[Owner], gone: Sequence[PageId], *, is_any_leaving: bool
    ) -> list[Version]:
        """List the files whose pages are not settled, and that may hold one which is looked for."""
        state, memory = self._state, self._memory
        names = state.versions if is_any_leaving or state.changed is None else state.changed
        # A merge can bring word that a page is gone, though this branch has it in another file.
        last_held = {seen.version for key in gone if (seen := memory.seen.get(key))}
        return [
            now
            for owner in sorted(names)
            if owner.has_text and (now := state.versions.get(owner)) and not self._is_claimed(owner)
            # A file that has lain there unrecorded, such as a draft, is nobody's heir.
            if owner in edited
            or now is not memory.versions.get(owner)
            or now in last_held
            or (is_any_leaving and now.page)
        ]

    def _suspects(self, leaving: Collection[PageId]) -> dict[Owner, PageId]:
        claims = {**self._record.ids, **self.unchanged, **self._found_at} if leaving else {}
        settled = {
            owner: page_id
            for owner, page_id in claims.items()
            if owner.has_text and owner in self._state.versions and self._is_claimed(owner)
        }
        return self._kin.suspects(leaving, settled)

    def _unite(self, older: PageId, newer: PageId, owner: Owner, evidence: Evidence) -> None:
        """Take a page that was found in another's file for that one, if the two can be one."""
        if self._kin.may_be_one(older, newer):
            self.twins[older], self.found[older] = newer, (owner, evidence)

    def _is_alike(self, page_id: PageId, evidence: Evidence) -> bool:
        """Whether a match is enough to make one page of two. A file and a URL alone are not."""
        if evidence.clue is Clue.SAME_FILE:
            return not (self._last.is_retitled(page_id) and self._last.may_have_left(page_id))
        return evidence.share >= _TWINS

    def _fits_better(self, gone: Sequence[PageId], found: PageId, owner: Owner) -> bool:
        """Whether a file has the title and text of a page that is gone, and not of another."""
        now, fits = self._state.versions[owner], self._last.fits
        return any(fits(each, now) for each in gone) and not fits(found, now)

    def _find_returned(self, gone: Sequence[PageId], vacant: Sequence[Version]) -> Matches:
        """Look first for those whose title is back. The rest may share their text, as parts do."""
        titles = {each.title for each in vacant if gone} - {""}
        named = [each for each in gone if self._last.title(each) in titles]
        back = self._match(named, vacant)
        taken = {owner for owner, _ in back.values()}
        rest = []
        for now in (each for each in vacant if each.owner not in taken):
            its = (k for k in named if k not in back and self._last.is_earlier_text(k, now))
            if page_id := next(its, None):
                back[page_id] = now.owner, Evidence(Clue.SAME_TEXT)
            else:
                rest.append(now)
        return back | self._match([each for each in gone if each not in back], rest)

    def _find_twins_that_returned(self) -> None:
        """One copy may have met as new a page that another has the last text of."""
        gone = [key for key in self._gone() if key in self._record.texts and key not in self.twins]
        suspects = self._suspects(gone) if self._memory.copies[1:] else {}
        versions = [self._state.versions[owner] for owner in suspects]
        for page_id, (owner, evidence) in self._match(gone, versions).items():
            self._unite(page_id, suspects[owner], owner, evidence)

    def _find_listings(self, changed: list[PageId]) -> None:
        """Follow what has no text: listings, feeds and copied files."""
        record, is_gone = self._record, self._state.is_gone
        gone = (k for k in changed if is_gone and is_gone(self._owner(k)))
        for family, ids in by_family(record, (k for k in gone if not record.page(k).fate)).items():
            kin = [each for each in self._state.versions.values() if each.owner.family == family]
            # A laptop may have met as new a listing that a deploy has under its old name.
            known = {
                each.owner: record.ids[each.owner] for each in kin if record.latest(each.owner)
            }
            new = [e for e in kin if e.owner not in known or self._kin.is_new(known[e.owner])]
            for page_id, (owner, evidence) in self._match(ids, new).items():
                if owner in known:
                    self._unite(page_id, known[owner], owner, evidence)
                else:
                    self.found[page_id] = owner, evidence

    def _match(
        self, ids: Sequence[PageId], after: Sequence[Version], put_back: Collection[PageId] = ()
    ) -> Matches:
        return self._comparer.match(ids, after, self._is_claimed, put_back)
