"""Keeps the fingerprints of the record's pages up to date, and rewrites as few as it can."""

from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, Fingerprint
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.values import LastText
from urlhygiene.support.values import replace


def note_texts(record: Record, memory: Memory, *, is_exact: bool = False) -> Record:
    """Fingerprint each page as it was last seen. One that is gone may yet return.

    Small edits are passed over, unless it `is_exact`, as a copy that nobody commits can be.
    """
    texts = {}
    for page_id, (version, evidence) in memory.seen.items():
        last = value_of(record.texts, page_id)
        is_latest = page_id in record.pages and (
            last is None or (evidence is not None and last.fingerprint == evidence.fingerprint)
        )
        if is_latest and (text := _text(version, last, is_exact)):
            # If the user has sent the page to another file, this is not the text of that one.
            texts[page_id] = replace(text, owner=version.owner)
    return record.put(texts=texts)


def is_stale(old: Fingerprint, new: Fingerprint, is_exact: bool) -> bool:
    return old.digest != new.digest if is_exact else old.is_outdated_by(new)


def _text(version: Version, last: LastText | None, is_exact: bool) -> LastText | None:
    is_of_html = version.rules.sampling is OF_BUILT_PAGES
    if last and last.is_of_html == is_of_html and last.fingerprint.tally:  # old formats had none
        if last.fingerprint.digest == version.digest:
            return last
        if version.fingerprint and not is_stale(last.fingerprint, version.fingerprint, is_exact):
            return last
    if version.fingerprint is None:
        return None
    known = last or LastText(version.owner, version.fingerprint)
    return replace(known, fingerprint=version.fingerprint, is_of_html=is_of_html)
