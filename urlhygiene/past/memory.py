"""What one run has seen on its way through the past, and the record is too small to hold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from urlhygiene.matching.changes import Evidence
from urlhygiene.past.state import State, Version
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import PageId
from urlhygiene.record.values import LastText
from urlhygiene.site.owner import Owner


class Seen(NamedTuple):
    version: Version
    evidence: LastText | None
    """What the record said of the page then. If that changes, a build has seen a later text."""


class Memory:
    def __init__(self) -> None:
        self.step = 0
        self.versions: Mapping[Owner, Version] = {}
        """Those of the last state."""
        self.seen: dict[PageId, Seen] = {}
        """Each page's last text in full, which tells more than its fingerprint."""
        self.had: dict[int, PageId] = {}
        """By its hash, each text that a page had before its last."""
        self.touched: dict[PageId, Version | None] = {}
        """The pages that the last state changed, each as it was before."""
        self.edited: set[PageId] = set()
        """The pages that have changed since their sections were last compared."""
        self.copies: Sequence[Copy] = ()
        """The stored copies that were joined last."""
        self.born: dict[PageId, int] = {}
        """The step at which each page was met that no copy had."""
        self.evidence: dict[PageId, Evidence] = {}
        """How each page that had to be looked for was found."""
        self.taken: dict[str, Entry] = {}
        """The URLs that have gone to another page with no copy to say so, each as it was before."""
        self.losers: dict[str, PageId] = {}
        """Each URL that a page has lost since sections were last compared, with that page."""

    def see_targets(self, record: Record) -> None:
        """Note the text of the new pages that URLs were sent to. They may move before any build."""
        for owner, page_id in record.ids.items():
            if owner.has_text and page_id not in record.urls_of and owner in self.versions:
                self.seen.setdefault(page_id, Seen(self.versions[owner], None))

    def last_version(self, record: Record, page_id: PageId, state: State) -> Version | None:
        """Return a page's last text in full, unless the record knows of a later one."""
        evidence, seen = value_of(record.texts, page_id), self.seen.get(page_id)
        if seen and evidence in (None, seen.evidence):
            return seen.version
        if evidence is None:
            owner = record.page(page_id).owner
            return None if owner in state.versions else self.versions.get(owner)
        candidates = filter(None, [seen and seen.version, self.versions.get(evidence.owner)])
        return next((each for each in candidates if each.fits(evidence.fingerprint)), None)
