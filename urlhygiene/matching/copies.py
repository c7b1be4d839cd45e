"""A page that moves may be copied at the same time, to an archive or as the start of a sibling.

The copy often has more of the old text than the page does, so the text cannot tell them apart.
"""

from collections.abc import Iterator

from urlhygiene.matching.changes import Clue
from urlhygiene.matching.pairing import ELSEWHERE, Match, Pairing
from urlhygiene.matching.text import PageState


def among_copies(done: Pairing) -> Iterator[Match]:
    """Yield the matches. Of copies, the page is the one with its URL, title or name, if any is."""
    moved = {m.old for m in done.matches if m.old.owner != m.new.owner and not m.old.has_left}
    olds = [match.old for match in done.matches if match.old in moved]
    spare = Pairing(olds, done.new, lambda: [e for e in done.bystanders() if e not in moved])
    for match in done.matches:
        old, new, _ = match
        holders = spare.shared.holders(old) if old in moved and spare.new else ()
        rivals = [each for each in holders if each in spare.new and each.url_keys]  # no draft
        best = max(rivals, key=lambda each: _kept(old, each), default=None)
        if best is None:
            yield match
        elif (kept := _kept(old, best)) > _kept(old, new) and spare.is_same_page(
            old, best, kept[0]
        ):
            spare.accept(old, best, Clue.SIMILAR_TEXT, spare.shared.overlap(old, best).likeness)
            yield spare.matches[-1]
        elif any(_kept(old, new)) or spare.shared.share(old, rivals[0]) < ELSEWHERE:
            yield match


def _kept(old: PageState, new: PageState) -> tuple[bool, bool, bool]:
    """Return whether a page has an old one's URL, title and name."""
    has_url = bool(new.url_keys) and old.url_keys[:1] == new.url_keys[:1]
    return has_url, bool(old.titles & new.titles), old.names[-1] == new.names[-1]
