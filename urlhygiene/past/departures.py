"""What has left a site besides its pages: sections, files and the dates of posts."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct, field

from urlhygiene.matching.sections import (
    Changed,
    Section,
    changed,
    folded_into,
    grown,
    match,
    numbered,
)
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Entry
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace

Page = TypeVar("Page", bound=Hashable)
RECENT_STEPS = 50
"""A section may be cut in one commit and pasted in another, in either order."""


class Place(NamedTuple):
    """A section of a page, by today's name for that page."""

    owner: Owner
    id: str


class Departure(NamedTuple):
    heir: Place | None
    candidates: Sequence[Place] = ()
    was_public: bool = True
    outdates: Collection[Anchor] = ()
    """The anchors that the history had before. A line among them is about an earlier departure."""


class FileDeparture(NamedTuple):
    heir: str | None
    outdates: Collection[Entry] = ()


class Departures(Struct, frozen=True):
    sections: Mapping[Place, Departure] = field(default_factory=dict)
    files: Mapping[str, FileDeparture] = field(default_factory=dict)
    """By source: the files that moved, and the deleted ones that a page linked to."""
    dates: Mapping[Owner, str] = field(default_factory=dict)
    """The date that a post was published with, where that may have changed."""
    committed: Collection[Anchor] = ()
    """The anchors that the history file has had in git."""


class SectionTrail(Generic[Page]):
    """Follows sections through the steps of the past."""

    def __init__(self) -> None:
        self._step = 0
        self._numbered: set[tuple[Hashable, str]] = set()
        """The ids of repeated headings. They shift as more are added, so none is a safe heir."""
        self._unmatched: list[Changed] = []
        self._unclaimed: list[Changed] = []
        self._fates: dict[
            tuple[Hashable, str], tuple[Changed, Changed | None, Sequence[Changed]]
        ] = {}
        self._recorded: list[Collection[Anchor]] = []

    def see(
        self,
        edits: Mapping[Page, tuple[Sequence[Section], Sequence[Section]]],
        recorded: Collection[Anchor] = (),
    ) -> None:
        """Take in one step: each changed page's sections before it and after it.

        `recorded` are the history's anchors before the step.
        """
        self._step = step = len(self._recorded)
        self._recorded.append(recorded)
        gone = [
            e for p, (old, now) in edits.items() for e in changed(p, old, now, step) if e.section.id
        ]
        new = [e for p, (old, now) in edits.items() for e in changed(p, now, old, step)]
        # A new section may get its text some steps after its heading.
        fresh: dict[tuple[Hashable, str], Section] = {
            (page, each.id): each for page, (_, now) in edits.items() for each in now
        }
        self._numbered.update(
            (page, each.id) for page, (_, now) in edits.items() for each in numbered(now)
        )
        self._unclaimed = [
            each if section is each.section else replace(each, section=section)
            for each in self._unclaimed
            if (
                section := fresh.get((each.page, each.section.id))
                if each.page in edits
                else each.section
            )
        ]
        if not (gone or new):
            return
        came = {(each.page, each.section.id) for each in new}
        # This step's own sections have the first say.
        gone, new = self._match(gone, new)
        hosts = (
            [e for p, (old, now) in edits.items() for e in grown(p, old, now, step)] if gone else []
        )
        folded = {each: host for each in gone if (host := folded_into(each, hosts))}
        self._fates |= {(e.page, e.section.id): (e, host, ()) for e, host in folded.items()}
        gone = [each for each in gone if each not in folded]
        earlier_gone = self._recent(self._unmatched, came)
        earlier_new = self._recent(self._unclaimed, ())
        gone, earlier_new = self._match(gone, earlier_new, is_late=True)
        earlier_gone, new = self._match(earlier_gone, new, is_late=True)
        self._unmatched, self._unclaimed = [*earlier_gone, *gone], [*earlier_new, *new]

    def _recent(self, some: list[Changed], undone: Collection[object]) -> list[Changed]:
        recent = (each for each in some if self._step - each.step <= RECENT_STEPS)
        return [each for each in recent if (each.page, each.section.id) not in undone]

    def _match(
        self, gone: list[Changed], new: list[Changed], *, is_late: bool = False
    ) -> tuple[list[Changed], list[Changed]]:
        """Returns those of each side that are left."""
        matched: set[Changed] = set()
        for old, heir, candidates in match(gone, new):
            # A link to a lost title lands at the top of its page, which is right.
            if heir or not (is_late or old.is_title):
                self._fates[old.page, old.section.id] = old, heir, candidates
            matched.update((old, heir) if heir else ())
        return [e for e in gone if e not in matched], [e for e in new if e not in matched]

    def result(
        self, names: Callable[[Any], Owner], was_public: Callable[[Any, str], bool]
    ) -> dict[Place, Departure]:
        def place(each: Changed) -> Place:
            return Place(names(each.page), each.section.id)

        return {
            Place(names(page), name): Departure(
                place(heir)
                if heir and (heir.page, heir.section.id) not in self._numbered
                else None,
                list(map(place, candidates)),
                was_public(page, name),
                self._recorded[old.step],
            )
            for (page, name), (old, heir, candidates) in self._fates.items()
        }
