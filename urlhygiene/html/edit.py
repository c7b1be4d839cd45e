"""Changes to a page, as splices into its text."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from w3lib.encoding import read_bom, to_unicode

from urlhygiene.html.scan import Canonical
from urlhygiene.html.values import trim
from urlhygiene.support.text import Decoded

# The "#" of an entity such as "&#39;" starts no fragment.
_RAW_PARTS = re.compile(r"(?:&#|[^?#])*(?P<query>\?(?:&#|[^#])*)?(?P<fragment>#.*)?", re.DOTALL)
_MOST_BYTES = 8
"""For one character, with any escape sequence."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply(data: bytes, page: Decoded, edits: Iterable[Edit]) -> bytes:
    """Splice edits of the decoded text into the page's own bytes, so that no other byte changes."""
    first = len(read_bom(data)[1] or b"")
    is_clean = page.text.encode(page.encoding, "replace") == data[first:]

    def advance(byte: int, start: int, end: int) -> int:
        """Go from the byte of one character to that of a later one."""
        if is_clean:
            return byte + len(page.text[start:end].encode(page.encoding))

        def size(last: int) -> int:
            return len(to_unicode(data[byte:last], page.encoding))

        ends = range(byte, min(len(data), byte + _MOST_BYTES * (end - start)) + 1)
        return ends[bisect_right(ends, end - start, key=size) - 1]

    pieces, at, byte = [data[:first]], 0, first
    for start, end, text in sorted(edits):
        kept_to = advance(byte, at, start)
        pieces += (data[byte:kept_to], text.encode(page.encoding, "xmlcharrefreplace"))
        at, byte = end, advance(kept_to, start, end)
    return b"".join([*pieces, data[byte:]])


def redirect_link(
    text: str, start: int, end: int, href: str, *, keep_query: bool, keep_fragment: bool
) -> Edit:
    """Point the link in a span at `href`, leaving a kept query or fragment as it was written."""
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
