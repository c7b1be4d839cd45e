"""What is known of each recorded page's last text, and how a state's files compare with that."""

from msgspec import Struct

from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import State, Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import Owner

_STILL_THERE = 1 / 3
"""A file with more than this share of a page's fingerprint has not lost that page."""


class LastTexts(Struct, frozen=True):
    record: Record
    state: State
    memory: Memory

    def fingerprint(self, page_id: PageId) -> Fingerprint | None:
        seen = self.memory.seen.get(page_id)
        return self._recorded(page_id) or (seen.version.fingerprint if seen else None)

    def title(self, page_id: PageId) -> str:
        seen, last = self.memory.seen.get(page_id), self._recorded(page_id)
        return last.title if last else seen.version.title if seen else ""

    def fits(self, page_id: PageId, now: Version) -> bool:
        last = self.fingerprint(page_id)
        return last is not None and now.fits(last)

    def is_earlier_text(self, page_id: PageId, now: Version) -> bool:
        """Whether a file has a page's last title and a text that it once had, as after a revert."""
        return self.memory.had.get(hash(now.text)) == page_id and self.title(page_id) == now.title

    def likeness(self, page_id: PageId) -> float:
        """Estimate how much of a page's recorded text its file still has."""
        last, now = self._recorded(page_id), self._in_its_file(page_id)
        return last.likeness(now.fingerprint) if last and now and now.fingerprint else 0

    def is_retitled(self, page_id: PageId) -> bool:
        last, now = self._recorded(page_id), self._in_its_file(page_id)
        return bool(last and now and now.text and last.title != now.title)

    def may_have_left(self, page_id: PageId) -> bool:
        """Whether a page's file was deleted, or has lost most of its text."""
        now = self._in_its_file(page_id)
        was = self.memory.last_version(self.record, page_id, self.state)
        if now and now.text and was and was.text:
            return was.text.is_rewritten_as(now.text)
        return self.likeness(page_id) <= _STILL_THERE

    def is_unchanged(self, page_id: PageId) -> bool:
        """Whether a page is plainly in the file that the record names."""
        page, now = self.record.page(page_id), self._in_its_file(page_id)
        if now is None or not page.owner.has_text or self.state.is_plain:
            return now is not None
        seen, evidence = self.memory.seen.get(page_id), value_of(self.record.texts, page_id)
        if seen and evidence in (None, seen.evidence):
            is_same = seen.version is now or seen.version.has_text_of(now)
            return is_same or self._was_put_there(page_id, seen.version.owner)
        if evidence:
            return now.fits(evidence.fingerprint) or self._was_put_there(page_id, evidence.owner)
        return page.fate is None

    def _was_put_there(self, page_id: PageId, last_seen: Owner) -> bool:
        """Whether the user, or a lock with no evidence, has since put a page in another file.

        A revert can bring back a line from before the page left that file, so its text counts too.
        """
        revision, page = self.record.pages[page_id]
        is_word = revision.is_decision or page_id not in self.record.texts
        if not is_word or page.owner == last_seen or page.fate:
            return False
        stayed = self.state.versions.get(last_seen)
        return not (stayed and self.fits(page_id, stayed))

    def _recorded(self, page_id: PageId) -> Fingerprint | None:
        last = value_of(self.record.texts, page_id)
        return last.fingerprint if last else None

    def _in_its_file(self, page_id: PageId) -> Version | None:
        return self.state.versions.get(self.record.page(page_id).owner)
