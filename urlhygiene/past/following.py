"""Sets the history against the pages that the generator has made.

Catching up has followed the files that git holds. This takes what is left: listings, generated
pages, pages that have come back, and every page where there is no git.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from urlhygiene.matching.candidates import whereabouts
from urlhygiene.matching.changes import Candidate, Clue, Evidence, Lost, Renamed, Trace
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.state import PageState, Text
from urlhygiene.record.format import read_owner
from urlhygiene.record.model import History
from urlhygiene.site.model import Kind, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import SourceTree
from urlhygiene.support.values import replace


class Followed(Struct, frozen=True):
    history: History
    unrecorded: History
    """The URLs that only the past knows, under the same names."""
    renamed: tuple[Renamed, ...] = ()
    doubted: tuple[Lost, ...] = ()
    """Pages whose file may now hold another page, where only their old text could tell."""

    def then(self, step: Mapping[Owner, Owner], renamed: Iterable[Renamed] = ()) -> "Followed":
        history, unrecorded = self.history.renamed(step), self.unrecorded.renamed(step)
        return Followed(history, unrecorded, (*self.renamed, *renamed), self.doubted)


class Follower(Struct, frozen=True):
    pages: Sequence[Page]
    """All of today's that are known so far, drafts too."""
    tree: SourceTree
    options: Callable[[Page], Sequence[str]]
    """The URLs that a page could take, best first."""
    old_texts: Callable[[Collection[Owner]], Mapping[Owner, Text]]
    text_of: Callable[[Page], Text | None]

    def follow(self, so_far: Followed, kinds: Collection[OwnerKind]) -> Followed:
        """Give the vanished owners of some kinds to the pages that they have become."""
        so_far = so_far.then(self._stand_ins(so_far.history))
        present = {page.owner for page in self.pages}
        doubted = {lost.owner for lost in so_far.doubted}
        vanished = [
            owner
            for owner, entries in so_far.history.by_owner.items()
            if owner.kind in kinds and owner not in present and owner not in doubted
            if self.tree.lacks(owner) and not any(entry.settled for entry in entries)
        ]
        merged = list(_recorded_renames(so_far.history, vanished, present))
        so_far = so_far.then({old: new for old, new, _ in merged}, merged)
        renamed = [
            Renamed(old.owner, new.owner, evidence)
            for before, after, others in self._families(so_far.history, vanished, needs_new=True)
            for old, new, evidence in compare(before, after, others.copy)
        ]
        return so_far.then({old: new for old, new, _ in renamed}, renamed)

    def check_returns(self, so_far: Followed, new: Iterable[Page]) -> Followed:
        """A moved or retired page gets its URLs back only if it is the same page that returns."""
        history = so_far.history
        back = [
            page
            for page in new
            if page.tracked and any(e.settled for e in history.by_owner.get(page.owner, ()))
        ]
        texts = self.old_texts([page.owner for page in back])

        def is_same(page: Page) -> bool:
            if page.owner not in texts:  # then only a title or a slug can speak for it
                is_named = bool(page.meta.title or page.meta.slug or page.is_named_by_heading)
                latest, (best, *others) = history.latest(page.owner), self.options(page)
                return is_named and latest in (best, *others[:-1])  # the last is its file's name
            old = PageState(page.owner, lambda: texts[page.owner], tuple, has_left=True)
            rest = [self._state(each) for each in self.pages if each.source != page.source]
            return bool(compare([old], [self._state(page)], rest.copy))

        step = {page.owner: history.superseded(page.owner) for page in back if not is_same(page)}
        return replace(so_far, history=history.renamed(step))

    def displaced(self, history: History, new: Iterable[Page]) -> dict[Owner, Owner]:
        """The pages that no longer want their URL, each with the page that now wants it.

        Either their titles changed, or their files have changed hands.
        """
        pages = [page for page in new if page.tracked and not page.is_copy]
        options = {page.owner: self.options(page) for page in pages}
        latest = {owner: history.latest(owner) for owner in options}
        unplaced = [owner for owner in options if latest[owner] not in options[owner]]
        wanting = {options[owner][0]: owner for owner in unplaced}
        return {
            owner: wanting[url] for owner in unplaced if (url := latest[owner]) and url in wanting
        }

    def explain(self, history: History, lost: Collection[Owner]) -> list[Lost]:
        """What may have become of the owners that were not followed."""
        return [each for states in self._families(history, lost) for each in whereabouts(*states)]

    def _stand_ins(self, history: History) -> dict[Owner, Owner]:
        present = {page.owner for page in self.pages}
        # What was found in a built folder is named by its file there.
        by_file = {o.name: o for o in history.by_owner if not (o.source or o.superseded)}
        return {
            owner: page.owner
            for page in self.pages
            if page.tracked
            # In format 1, a file such as `re:invent.md` reads like a copy in another language.
            for owner in (
                *page.stands_in_for,
                *([read_owner(page.source)] if ":" in page.source else ()),
                by_file.get(page.native.file),
            )
            if owner and owner in history.by_owner and owner not in present
            if self.tree.lacks(owner) or owner.language
        }

    def _families(
        self, history: History, owners: Iterable[Owner], *, needs_new: bool = False
    ) -> Iterable[tuple[list[PageState], list[PageState], list[PageState]]]:
        """For each kind and language: these owners, the pages with no past, and the others."""
        families = defaultdict(list)
        for owner in filter(history.by_owner.__contains__, owners):
            families[owner.family].append(owner)
        for family, old in sorted(families.items()):
            pages = [page for page in self.pages if page.tracked and page.owner.family == family]
            new = [self._state(page, history) for page in pages if not history.latest(page.owner)]
            if new or not needs_new:
                texts = self.old_texts(old) if family.kind is OwnerKind.SOURCE else {}
                before = [_recorded(owner, history, texts.get(owner)) for owner in old]
                yield before, new, [self._state(p) for p in pages if history.latest(p.owner)]

    def _state(self, page: Page, history: History | None = None) -> PageState:
        return PageState(
            page.owner,
            lambda: self.text_of(page) if page.kind is Kind.CONTENT else None,
            lambda: [*self.options(page), page.native.url],
            # New posts say nothing of where an old listing went.
            posts=set(filter(history.latest, page.members)) if history else (),
            known_title=page.title,
            language=page.language,
        )


def _recorded(owner: Owner, history: History, text: Text | None) -> PageState:
    return PageState(
        owner,
        lambda: text,
        lambda: history.addresses(owner)[::-1],
        has_left=owner.superseded > 0,
        posts=set(history.posts.get(owner, ())),
    )


def _recorded_renames(
    history: History, vanished: Iterable[Owner], present: set[Owner]
) -> Iterable[Renamed]:
    """Those that one side of a merge had followed already."""
    for owner in vanished:
        heirs = present.intersection(history.twins.get(owner, ()))
        if len(heirs) == 1 and not owner.superseded:
            yield Renamed(owner, heirs.pop(), Evidence(Clue.SAME_URL))


def doubt(so_far: Followed, displaced: Mapping[Owner, Owner]) -> Followed:
    """Part these pages from their files, so that the user is asked rather than guessed for."""
    step = {owner: so_far.history.superseded(owner) for owner in displaced}
    doubted = (
        Lost(step[owner], Trace.UNVERIFIED, (Candidate(rival), Candidate(owner)))
        for owner, rival in displaced.items()
    )
    return replace(so_far.then(step), doubted=(*so_far.doubted, *doubted))
