"""Where the text or the posts went of pages that have no clear heir."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.matching.shared_text import SharedText
from urlhygiene.matching.text import PageState, phrases, words

_MOST_CANDIDATES = 3
_MOST_LISTINGS = 100
_MERGED = 0.5
_HOST = 1.25
_HEADING = re.compile(r"^#{2,6} +(.+?)[ #]*$|^(\S.*)\n[-~^]{3,}$", re.MULTILINE)


def find_candidates(
    lost: Collection[PageState], new: Collection[PageState], others: Collection[PageState]
) -> Iterator[Lost]:
    """Explain each lost page in turn. `new` have no past, and `others` are the rest."""
    has_text = any(page.text for page in lost)
    shared = SharedText(lost, [*new, *others] if has_text else (), ())
    listings = defaultdict(list)
    for page in new:
        for post in page.posts:
            listings[post].append(page)

    for old in lost:
        holders, parts = shared.holders(old)[:_MOST_CANDIDATES], shared.parts(old)
        if any(page not in new and page not in parts for page in holders):
            holders = parts  # what an older page has too, and not alone, is a template
        found = [Candidate(page.owner, share=shared.share(old, page)) for page in holders]
        posts = Counter(page for post in old.posts for page in listings[post][:_MOST_LISTINGS])
        found += (
            Candidate(e.owner, share=n / len({*old.posts, *e.posts})) for e, n in posts.items()
        )
        trace = Trace.SPLIT if len(parts) > 1 else Trace.NONE
        if (
            len(parts) == 1
            and (share := shared.share(old, parts[0])) >= _MERGED
            and (_is_host(parts[0], old) or parts[0] not in new)  # or it may be a look-alike
        ):
            section = _section(old, parts[0]) if _is_host(parts[0], old) else ""
            trace, found = Trace.MERGED, [Candidate(parts[0].owner, section, share)]
        yield Lost(trace, tuple(found), old.text)


def _is_host(page: PageState, old: PageState) -> bool:
    """Whether a page has much more than an old one's text."""
    return len(page.phrases) > _HOST * len(old.phrases)


def _section(old: PageState, host: PageState) -> str:
    """Return the heading for a merged page: its title, or the first over much of its text."""
    body = host.text.body if host.text else ""
    headings = list(_HEADING.finditer(body))
    names = ["", *(heading[1] or heading[2] for heading in headings)]
    starts = [0, *(heading.start() for heading in headings), len(body)]
    held = [len(phrases(body[a:b]) & old.phrases) for a, b in pairwise(starts)]
    first = next(at for at, size in enumerate(held) if size * 4 >= max(held))
    title = words(old.text.title) if old.text else []
    return next((name for name in names[first:0:-1] if words(name) == title), names[first])
