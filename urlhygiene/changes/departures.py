"""What has left a site besides its pages: sections, files and the dates of posts."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from urlhygiene.changes.sections import Changed, Section, changed, match
from urlhygiene.history.anchors import Anchor
from urlhygiene.site.owner import Owner

Page = TypeVar("Page", bound=Hashable)
_RECENT_STEPS = 10
"""A section may be cut in one commit and pasted in another, in either order."""


class Place(NamedTuple):
    """A section of a page, by today's name for that page."""

    owner: Owner
    id: str


class Departure(NamedTuple):
    heir: Place | None
    candidates: Sequence[Place] = ()
    was_public: bool = True


@dataclass(frozen=True)
class Departures:
    sections: Mapping[Place, Departure] = field(default_factory=dict)
    files: Mapping[str, str | None] = field(default_factory=dict)
    """Where each file went, by source. None for a deleted one that a page linked to."""
    dates: Mapping[Owner, str] = field(default_factory=dict)
    """The date that a post was published with, where that may have changed."""
    committed: Collection[Anchor] = ()
    """The anchors that the history file has had in git."""


class SectionTrail(Generic[Page]):
    """Follows sections through the steps of the past."""

    def __init__(self) -> None:
        self._step = 0
        self._unmatched: list[Changed] = []
        self._unclaimed: list[Changed] = []
        self._fates: dict[tuple[Hashable, str], tuple[Changed | None, Sequence[Changed]]] = {}

    def see(self, edits: Mapping[Page, tuple[Sequence[Section], Sequence[Section]]]) -> None:
        """Take in one step: each changed page's sections before it and after it."""
        self._step = step = self._step + 1
        gone = [
            e for p, (old, now) in edits.items() for e in changed(p, old, now, step) if e.section.id
        ]
        new = [e for p, (old, now) in edits.items() for e in changed(p, now, old, step)]
        if not (gone or new):
            return
        left = {(each.page, each.section.id) for each in gone}
        came = {(each.page, each.section.id) for each in new}
        # This step's own sections have the first say.
        gone, new = self._match(gone, new)
        earlier_gone = self._recent(self._unmatched, came)
        earlier_new = self._recent(self._unclaimed, left)
        gone, earlier_new = self._match(gone, earlier_new, is_late=True)
        earlier_gone, new = self._match(earlier_gone, new, is_late=True)
        self._unmatched, self._unclaimed = [*earlier_gone, *gone], [*earlier_new, *new]

    def _recent(self, some: list[Changed], undone: Collection[object]) -> list[Changed]:
        recent = (each for each in some if self._step - each.step <= _RECENT_STEPS)
        return [each for each in recent if (each.page, each.section.id) not in undone]

    def _match(
        self, gone: list[Changed], new: list[Changed], *, is_late: bool = False
    ) -> tuple[list[Changed], list[Changed]]:
        """Returns those of each side that are left."""
        matched: set[Changed] = set()
        for old, heir, candidates in match(gone, new):
            # A link to a lost title lands at the top of its page, which is right.
            if heir or not (is_late or old.is_title):
                self._fates[old.page, old.section.id] = heir, candidates
            matched.update((old, heir) if heir else ())
        return [e for e in gone if e not in matched], [e for e in new if e not in matched]

    def result(
        self, names: Callable[[Any], Owner], was_public: Callable[[Any, str], bool]
    ) -> dict[Place, Departure]:
        def place(each: Changed) -> Place:
            return Place(names(each.page), each.section.id)

        return {
            Place(names(page), name): Departure(
                place(heir) if heir else None, list(map(place, candidates)), was_public(page, name)
            )
            for (page, name), (heir, candidates) in self._fates.items()
        }
