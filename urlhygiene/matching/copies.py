"""A page that moves may be copied at the same time, to an archive or as the start of a sibling.

The copy often has more of the old text than the page does, so the text cannot tell them apart.
"""

from collections.abc import Iterator

from urlhygiene.matching.changes import Clue
from urlhygiene.matching.likeness import differs_by_digits
from urlhygiene.matching.pairing import Match, Pairing
from urlhygiene.matching.text import PageState

_COPIED = 2 / 3
"""The share of a page's own text that makes another page a copy of it."""


def among_copies(done: Pairing) -> Iterator[Match]:
    """Yield the matches that no copy puts in doubt, each with the likeliest of its copies."""
    moved = {m.old for m in done.matches if m.old.owner != m.new.owner and not m.old.has_left}
    olds = [match.old for match in done.matches if match.old in moved]
    spare = Pairing(olds, done.new, lambda: [e for e in done.bystanders() if e not in moved])
    for match in done.matches:
        old, new, _ = match
        copies = _copies(old, spare) if old in moved and spare.new else []
        best = max(copies, key=lambda each: _kept(old, each), default=new)
        has_url, has_title, has_name = kept = _kept(old, best)
        if not copies or (any(_kept(old, new)) and kept <= _kept(old, new)):
            yield match
        elif has_url or (has_title and has_name):
            spare.accept(old, best, Clue.SIMILAR_TEXT, spare.shared.overlap(old, best).likeness)
            yield spare.matches[-1]


def _copies(old: PageState, spare: Pairing) -> list[PageState]:
    """Find those that could be the page itself: no draft, and not the next of its series."""
    return [
        each
        for each in spare.shared.holders(old)
        if each in spare.new and spare.shared.share(old, each) >= _COPIED
        if each.url_keys and old.text and each.text and old.text.date == each.text.date
        if not differs_by_digits(old.owner.name, each.owner.name)
    ]


def _kept(old: PageState, new: PageState) -> tuple[bool, bool, bool]:
    """Return whether a page has an old one's URL, title and name."""
    has_url = bool(new.url_keys) and old.url_keys[:1] == new.url_keys[:1]
    return has_url, bool(old.titles & new.titles), old.names[-1] == new.names[-1]
