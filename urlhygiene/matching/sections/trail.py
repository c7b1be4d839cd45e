"""Follows sections from step to step, as one may be cut in one commit and pasted in another."""

from collections.abc import Collection, Container, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from urlhygiene.matching.sections import by_name
from urlhygiene.matching.sections.by_text import Template, folded_into, grown, match
from urlhygiene.matching.sections.model import Changed, Section, changed
from urlhygiene.matching.sections.numbering import numbered, renumbered, stem
from urlhygiene.support.text import letters_of
from urlhygiene.support.values import replace

RECENT_STEPS = 5
"""How long a section that left, or one that came, waits for its other half."""

Edits = Mapping[str, tuple[Sequence[Section], Sequence[Section]]]
"""Each changed page's sections, before a step and after it."""


class Departure(NamedTuple):
    section: Changed
    heir: Changed | None
    candidates: Sequence[Changed] = ()
    is_folded: bool = False
    """Whether its heir was there before, and has taken in its text."""


class SectionTrail:
    def __init__(self, template: Template = lambda section: frozenset()) -> None:
        self._template, self._step = template, 0
        self._common: Container[str] = ()
        self._numbered: set[Hashable] = set()
        self._unmatched: list[Changed] = []
        self._unclaimed: list[Changed] = []
        self._found: dict[Hashable, Departure] = {}

    def see(
        self, edits: Edits, cut: Iterable[tuple[str, Section]] = (), common: Container[str] = ()
    ) -> list[Departure]:
        """Return the sections that left in one step, and earlier ones that it gave an heir.

        `cut` are sections that left their pages earlier, and are still lost. They were restored
        from fingerprints for this step's texts alone. `common` are the labels of several pages.
        """
        self._step, self._found, self._common = self._step + 1, {}, common
        step, pages = self._step, edits.items()
        gone = [e for p, (old, now) in pages for e in changed(p, old, now, step) if e.section.id]
        new = [e for p, (old, now) in pages for e in changed(p, now, old, step)]
        sides = [(page, {each.id for each in some}) for page, both in pages for some in both]
        self._numbered.update((page, name) for page, ids in sides for name in numbered(ids))
        self._refresh_unclaimed(edits)
        came = {(page, name) for page, ids in sides for name in ids}
        self._unmatched = self._recent(self._unmatched, came)
        if not (gone or new):
            return []
        gone, new = self._renumber(gone, new, edits)
        gone, new = self._match(gone, new)  # this step's own sections have the first say
        hosts = [e for p, (old, now) in pages for e in grown(p, old, now, step)] if gone else []
        folded = {each: host for each in gone if (host := folded_into(each, hosts, self._template))}
        self._found |= {e.key: Departure(e, host, is_folded=True) for e, host in folded.items()}
        gone = [each for each in gone if each not in folded]
        # A link to a title is one to the top of its page.
        for old in (each for each in gone if each.is_title):
            first = next((e for e in edits[old.page][1] if e.level == 1), Section("", 0))
            self._found[old.key] = Departure(old, Changed(old.page, first))

        earlier_gone = self._unmatched
        known = came.union(each.key for each in earlier_gone)
        lost = [Changed(p, s) for p, s in cut if (p, s.id) not in known]
        gone, earlier_new = self._match(gone, self._recent(self._unclaimed, ()), is_late=True)
        earlier_gone, new = self._match([*earlier_gone, *lost], new, is_late=True)
        self._unmatched = [each for each in (*earlier_gone, *gone) if each.step]
        self._unclaimed = [*earlier_new, *new]
        found = self._found.values()
        return [each if self._is_safe(each, edits) else each._replace(heir=None) for each in found]

    def _is_safe(self, departure: Departure, edits: Edits) -> bool:
        """An id that may shift is a safe heir only of one that was no better, or that clashed."""
        old, heir = departure.section, departure.heir
        if heir is None or heir.key not in self._numbered or old.key in self._numbered:
            return True
        if old.page in edits and not edits[old.page][1]:  # its page was merged into the heir's
            return stem(heir.section.id) == old.section.id
        is_respelled = letters_of(old.section.id) == letters_of(heir.section.id)
        return is_respelled and old.page == heir.page

    def _renumber(
        self, gone: list[Changed], new: list[Changed], edits: Edits
    ) -> tuple[list[Changed], list[Changed]]:
        pairs = (pair for both in edits.values() for pair in renumbered(*both).items())
        moves = {old: heir for old, heir in pairs if not old.id.isdigit()}  # which may be a release
        for old in gone:
            if heir := moves.get(old.section):
                self._found[old.key] = Departure(old, Changed(old.page, heir))
        heirs = set(moves.values())
        left = [each for each in gone if each.section not in moves]
        return left, [each for each in new if each.section not in heirs]

    def _refresh_unclaimed(self, edits: Edits) -> None:
        """A new section may get its text some steps after its heading."""
        fresh = {(page, each.id): each for page, (_, now) in edits.items() for each in now}
        self._unclaimed = [
            replace(each, section=fresh[each.key]) if each.page in edits else each
            for each in self._unclaimed
            if each.page not in edits or each.key in fresh
        ]

    def _recent(self, some: list[Changed], undone: Collection[object]) -> list[Changed]:
        recent = (each for each in some if self._step - each.step <= RECENT_STEPS)
        return [each for each in recent if each.key not in undone]

    def _match(
        self, gone: list[Changed], new: list[Changed], *, is_late: bool = False
    ) -> tuple[list[Changed], list[Changed]]:
        """Return those of each side that are left."""
        everything_new = new  # an object may have had two names
        moved = partial(by_name.moved, common=self._common)
        for rule in (moved, *(() if is_late else (by_name.renamed, by_name.respelled))):
            pairs = rule(gone, everything_new)
            self._found |= {old.key: Departure(old, heir) for old, heir in pairs.items()}
            gone, new = _without(gone, pairs), _without(new, set(pairs.values()))
        matched: set[Changed] = set()
        for old, heir, candidates in match(gone, new, self._template):
            if heir or not is_late:
                self._found[old.key] = Departure(old, heir, candidates)
            matched.update((old, heir) if heir else ())
        return _without(gone, matched), _without(new, matched)


def _without(some: Iterable[Changed], matched: Container[Changed]) -> list[Changed]:
    return [each for each in some if each not in matched]
