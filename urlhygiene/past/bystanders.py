"""The unchanged pages that a comparison is shown, so that it can tell what is a template."""

import heapq
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.text import PageState
from urlhygiene.past.state import State, Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.site.owner import Owner

MOST_BYSTANDERS = 300
"""Unchanged pages show what text is only a template. Reading the likeliest of them is enough."""


class Bystanders:
    """The pages that stay as they are. What they have too, such as a template, is no evidence."""

    def __init__(
        self,
        record: Record,
        state: State,
        family: Owner,
        is_claimed: Callable[[Owner], bool],
        offered: Collection[Owner],
    ) -> None:
        self._record, self._state, self._family = record, state, family
        self._is_claimed, self._offered = is_claimed, offered
        self.sampled: set[int] = set()

    @cached_property
    def _all(self) -> Mapping[Version, Fingerprint | None]:
        texts = {
            o: value_of(self._record.texts, page_id) for o, page_id in self._record.ids.items()
        }
        return {
            version: text.fingerprint if (text := texts.get(owner)) else None
            for owner, version in self._state.versions.items()
            if owner.family == self._family
            and owner not in self._offered
            and self._is_claimed(owner)
        }

    @cached_property
    def likeliest(self) -> Collection[Version]:
        """Those that are worth reading."""
        shared = {
            version: len(self.sampled.intersection(each.hashes))
            for version, each in self._all.items()
            if each and self.sampled
        }
        best = heapq.nlargest(MOST_BYSTANDERS, shared, key=shared.__getitem__)
        return dict.fromkeys([*best, *(version for version in self._all if version not in shared)])

    def states(self, describe: Callable[[Version], PageState]) -> list[PageState]:
        def each() -> Iterator[PageState]:
            for version, fingerprint in self._all.items():
                if fingerprint is None or version in self.likeliest:
                    yield describe(version)
                else:
                    yield PageState(version.owner, fingerprint.outline, version.urls)

        return list(each())
