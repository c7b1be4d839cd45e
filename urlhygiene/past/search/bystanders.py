"""The unchanged pages that a comparison is shown, so that it can tell what is a template."""

import heapq
from collections.abc import Callable, Collection, Mapping, Set
from functools import cached_property

from msgspec import Struct

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.matching.text import PageState
from urlhygiene.past.state import State, Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.site.owner import Owner

MOST_BYSTANDERS = 300
"""Unchanged pages show what text is only a template. Reading the likeliest of them is enough."""


class Bystanders(Struct, frozen=True, dict=True):
    """The pages that stay as they are. What they have too, such as a template, is no evidence."""

    record: Record
    state: State
    is_one: Callable[[Owner], bool]
    sampled: Set[int]
    """The hashes in the fingerprints of the pages that are looked for."""

    @cached_property
    def _all(self) -> Mapping[Version, Fingerprint | None]:
        texts = {o: value_of(self.record.texts, key) for o, key in self.record.ids.items()}
        return {
            version: text.fingerprint if (text := texts.get(owner)) else None
            for owner, version in self.state.versions.items()
            if self.is_one(owner)
        }

    @cached_property
    def likeliest(self) -> Collection[Version]:
        """Those that are worth reading."""
        shared = {
            version: len(self.sampled & set(each.hashes))
            for version, each in self._all.items()
            if each and self.sampled
        }
        best = heapq.nlargest(MOST_BYSTANDERS, shared, key=shared.__getitem__)
        return dict.fromkeys([*best, *(version for version in self._all if version not in shared)])

    def states(self, describe: Callable[[Version], PageState]) -> list[PageState]:
        """Describe the likeliest in full, and the others by their titles."""
        return [
            describe(version)
            if fingerprint is None or version in self.likeliest
            else PageState(version.owner, fingerprint.outline, version.urls)
            for version, fingerprint in self._all.items()
        ]
