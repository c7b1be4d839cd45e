"""Changes to a page, as splices into its text."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from urlhygiene.html.scan import Reference, Scan

# The "#" of an entity such as "&#39;" starts no fragment.
_RAW_PARTS = re.compile(r"(?:&#|[^?#])*(?P<query>\?(?:&#|[^#])*)?(?P<fragment>#.*)?", re.DOTALL)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(page: Scan, edits: Iterable[Edit]) -> bytes:
    pieces: list[str] = []
    at = 0
    for start, end, text in sorted(edits):
        pieces += (page.text[at:start], text)
        at = end
    return "".join([*pieces, page.text[at:]]).encode(page.encoding, "surrogateescape")


def redirect_link(
    page: Scan, offset: int, reference: Reference, href: str, *, keep_query: bool
) -> Edit:
    """Point a link at `href`, leaving its query and fragment as they were written."""
    start, end = offset + reference.start, offset + reference.end
    old = _RAW_PARTS.match(page.text[start:end].strip())
    assert old is not None
    path, mark, fragment = href.partition("#")
    query = old["query"] if keep_query and "?" not in path else None
    tail = (query or "") + (old["fragment"] or html.escape(mark + fragment))
    return Edit(start, end, html.escape(path) + tail)


def set_canonical(page: Scan, href: str | None) -> Iterator[Edit]:
    """Leave exactly one canonical, in the head, or none if `href` is None."""
    tag = f'<link rel="canonical" href="{html.escape(href or "")}">'
    in_head = (canonical for canonical in page.canonicals if canonical.in_head)
    kept = next(in_head, None) if href else None
    for canonical in page.canonicals:
        if canonical is not kept:
            yield Edit(canonical.start, canonical.end, "")
        elif canonical.href != href:
            yield Edit(canonical.start, canonical.end, tag)
    if href and kept is None:
        yield Edit(page.head_end, page.head_end, tag)


def set_noindex(page: Scan) -> Iterator[Edit]:
    if not page.noindex:
        yield Edit(page.head_end, page.head_end, '<meta name="robots" content="noindex">')
