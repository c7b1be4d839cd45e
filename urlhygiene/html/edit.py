"""Changes to a page, as splices into its text."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene.html.scan import Canonical, Reference
from urlhygiene.html.values import trim
from urlhygiene.support.text import Decoded

# The "#" of an entity such as "&#39;" starts no fragment.
_RAW_PARTS = re.compile(r"(?:&#|[^?#])*(?P<query>\?(?:&#|[^#])*)?(?P<fragment>#.*)?", re.DOTALL)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(data: bytes, page: Decoded, edits: Iterable[Edit]) -> bytes:
    """Splice edits of the decoded text into the page's own bytes, so that no other byte changes.

    Offsets are measured from the end, where no byte order mark can shift them.
    """

    def size(start: int, end: int) -> int:
        return len(page.text[start:end].encode(page.encoding))

    pieces: list[bytes] = []
    at, byte = len(page.text), len(data)
    for start, end, text in sorted(edits, reverse=True):
        kept_from = byte - size(end, at)
        pieces += (data[kept_from:byte], text.encode(page.encoding))
        at, byte = start, kept_from - size(start, end)
    return b"".join([data[:byte], *reversed(pieces)])


def redirect_link(
    text: str,
    offset: int,
    reference: Reference,
    href: str,
    *,
    keep_query: bool,
    keep_fragment: bool = True,
) -> Edit:
    """Point a link at `href`, leaving a kept query or fragment as it was written."""
    start, end = offset + reference.start, offset + reference.end
    old = _RAW_PARTS.match(trim(text[start:end]))
    assert old is not None
    path, mark, fragment = href.partition("#")
    query = old["query"] if keep_query and "?" not in path else None
    tail = (query or "") + ((keep_fragment and old["fragment"]) or html.escape(mark + fragment))
    return Edit(start, end, html.escape(path) + tail)


def set_canonical(
    canonicals: Sequence[Canonical], head_end: int, href: str | None
) -> Iterator[Edit]:
    """Leave exactly one canonical, in the head, or none if `href` is None."""
    tag = f'<link rel="canonical" href="{html.escape(href or "")}">'
    in_head = (canonical for canonical in canonicals if canonical.in_head)
    kept = next(in_head, None) if href else None
    for canonical in canonicals:
        if canonical is not kept:
            yield Edit(canonical.start, canonical.end, "")
        elif canonical.href != href:
            yield Edit(canonical.start, canonical.end, tag)
    if href and kept is None:
        yield Edit(head_end, head_end, tag)


def add_noindex(head_end: int) -> Edit:
    return Edit(head_end, head_end, '<meta name="robots" content="noindex">')
