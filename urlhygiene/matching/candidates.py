"""What may have become of pages that have no clear heir. It makes suggestions, never redirects."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import pairwise

from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.matching.shared_text import SharedText
from urlhygiene.matching.text import PageState, phrases

_MOST_CANDIDATES = 3
_MERGED = 0.5
_HOST = 1.25
_HEADING = re.compile(r"^#{2,6} +(.+?)[ #]*$|^(\S.*)\n[-~^]{3,}$", re.MULTILINE)


def find_candidates(
    lost: Collection[PageState], new: Collection[PageState], others: Collection[PageState]
) -> Iterator[Lost]:
    """Explain each lost page in turn. `new` have no past, and `others` are the rest."""
    has_text = any(page.text for page in lost)
    shared = SharedText(lost, [*new, *others] if has_text else (), ())
    by_clue = defaultdict(list)
    for page in new:
        for clue in _clues(page):
            by_clue[clue].append(page)

    for old in lost:
        holders, parts = shared.holders(old)[:_MOST_CANDIDATES], shared.parts(old)
        if len(parts) > 1:
            yield Lost(Trace.SPLIT, tuple(Candidate(page.owner) for page in holders))
        elif parts and shared.share(old, parts[0]) >= _MERGED and _is_host(parts[0], old, new):
            yield Lost(Trace.MERGED, (Candidate(parts[0].owner, _section(old, parts[0])),))
        else:
            votes = Counter(page for clue in _clues(old) for page in by_clue[clue][:100])
            votes.update(page for page in holders if page in new)
            likely = sorted(votes, key=lambda page: (-votes[page], page.owner))
            few = sorted(new, key=lambda page: page.owner) if len(new) <= _MOST_CANDIDATES else []
            found = tuple(Candidate(page.owner) for page in (likely or few)[:_MOST_CANDIDATES])
            yield Lost(Trace.RESEMBLANCE if likely else Trace.NONE, found)


def _is_host(page: PageState, old: PageState, new: Collection[PageState]) -> bool:
    """Whether a page has taken in another's text. A new one of its size may be a look-alike."""
    return page not in new or len(page.phrases) > _HOST * len(old.phrases)


def _clues(page: PageState) -> list[Hashable]:
    return [*page.titles, *page.posts, (page.names[-1],), *(("url", u) for u in page.url_keys[:1])]


def _section(old: PageState, host: PageState) -> str:
    """The first heading of a page that has much of another's text below it."""
    body = host.text.body if host.text else ""
    headings = list(_HEADING.finditer(body))
    starts = [0, *(heading.start() for heading in headings), len(body)]
    held = [len(phrases(body[a:b]) & old.phrases) for a, b in pairwise(starts)]
    first = next(at for at, size in enumerate(held) if size * 4 >= max(held))
    return (headings[first - 1][1] or headings[first - 1][2]) if first else ""
