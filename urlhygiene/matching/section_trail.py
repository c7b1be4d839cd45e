"""Follows sections from step to step, as one may be cut in one commit and pasted in another."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from urlhygiene.matching.sections import (
    Changed,
    Section,
    Template,
    changed,
    folded_into,
    grown,
    match,
    numbered,
)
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
        self._numbered: set[Hashable] = set()
        """The ids of repeated headings. They shift as more are added, so none is a safe heir."""
        self._unmatched: list[Changed] = []
        self._unclaimed: list[Changed] = []
        self._found: dict[Hashable, Departure] = {}

    def see(
        self,
        edits: Edits,
        cut: Iterable[tuple[str, Section]] = (),
        estimated: Collection[tuple[str, str]] = (),
    ) -> list[Departure]:
        """Return the sections that left in one step, and earlier ones that it gave an heir.

        `cut` are sections that left their pages earlier, and are still lost. Those, and the
        `estimated` ones, were restored from fingerprints for this step's texts alone.
        """
        self._step, self._found = self._step + 1, {}
        step, pages = self._step, edits.items()
        gone = [e for p, (old, now) in pages for e in changed(p, old, now, step) if e.section.id]
        new = [e for p, (old, now) in pages for e in changed(p, now, old, step)]
        self._numbered.update((p, each.id) for p, (_, now) in pages for each in numbered(now))
        self._refresh_unclaimed(edits)
        came = {(page, each.id) for page, sides in pages for some in sides for each in some}
        self._unmatched = self._recent(self._unmatched, came)
        if not (gone or new):
            return []
        gone, new = self._match(gone, new)  # this step's own sections have the first say
        hosts = [e for p, (old, now) in pages for e in grown(p, old, now, step)] if gone else []
        folded = {each: host for each in gone if (host := folded_into(each, hosts, self._template))}
        self._found |= {_key(e): Departure(e, host, is_folded=True) for e, host in folded.items()}
        gone = [each for each in gone if each not in folded]

        earlier_gone = self._unmatched
        known = came.union(map(_key, earlier_gone))
        lost = [Changed(p, s, 0, ("", ""), (), False) for p, s in cut if (p, s.id) not in known]
        gone, earlier_new = self._match(gone, self._recent(self._unclaimed, ()), is_late=True)
        earlier_gone, new = self._match([*earlier_gone, *lost], new, is_late=True)
        self._unmatched = [
            each for each in (*earlier_gone, *gone) if each.step and _key(each) not in estimated
        ]
        self._unclaimed = [*earlier_new, *new]
        return [
            each._replace(heir=None) if each.heir and _key(each.heir) in self._numbered else each
            for each in self._found.values()
        ]

    def _refresh_unclaimed(self, edits: Edits) -> None:
        """A new section may get its text some steps after its heading."""
        fresh = {(page, each.id): each for page, (_, now) in edits.items() for each in now}
        self._unclaimed = [
            replace(each, section=fresh[_key(each)]) if each.page in edits else each
            for each in self._unclaimed
            if each.page not in edits or _key(each) in fresh
        ]

    def _recent(self, some: list[Changed], undone: Collection[object]) -> list[Changed]:
        recent = (each for each in some if self._step - each.step <= RECENT_STEPS)
        return [each for each in recent if _key(each) not in undone]

    def _match(
        self, gone: list[Changed], new: list[Changed], *, is_late: bool = False
    ) -> tuple[list[Changed], list[Changed]]:
        """Return those of each side that are left."""
        matched: set[Changed] = set()
        for old, heir, candidates in match(gone, new, self._template):
            # A link to a lost title lands at the top of its page, which is right.
            if heir or not (is_late or old.is_title):
                self._found[_key(old)] = Departure(old, heir, candidates)
            matched.update((old, heir) if heir else ())
        return [e for e in gone if e not in matched], [e for e in new if e not in matched]


def _key(each: Changed) -> tuple[str, str]:
    return each.page, each.section.id
