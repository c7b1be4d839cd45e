"""A site's redirects for other tools: encoded, and from the host's root."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping

from urlhygiene import urls
from urlhygiene.redirects.model import Redirects

_COLUMNS = ("old", "new", "status")
Anchors = Mapping[str, str]


def _rows(redirects: Redirects) -> Iterator[tuple[str, str | None, int]]:
    """Yield each old URL, its target and its status, in the order in which to try them."""
    moves = [(urls.encode(each.old), each.target, "") for each in redirects.exact]
    # Another tool would let the wildcard for a page's id take the page itself.
    trees = (each for each in redirects.wildcards if not each.is_for_an_id)
    moves += ((f"{urls.encode(t.prefix)}*", t.target, "*" if t.keep_tail else "") for t in trees)
    for old, new, tail in moves:
        yield (old, urls.encode(new) + tail, 301) if new else (old, None, 410)


def as_csv(redirects: Redirects, _anchors: Anchors) -> str:
    """Return the redirects as CSV. No server sees a fragment, so anchors are left out."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *_rows(redirects)])
    return text.getvalue().removesuffix("\n")


def as_json(redirects: Redirects, anchors: Anchors) -> str:
    rows = [dict(zip(_COLUMNS, row, strict=True)) for row in _rows(redirects)]
    pairs = [{"old": old, "new": new} for old, new in anchors.items()]
    return json.dumps({"redirects": rows, "anchors": pairs}, indent=2)


FORMATS: dict[str, Callable[[Redirects, Anchors], str]] = {"csv": as_csv, "json": as_json}
