"""An id that has left a page, as the history keeps it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.record.target import Target, UrlTarget


class Anchor(NamedTuple):
    """It names URLs, not owners, so it follows each page by that page's own redirects."""

    url: str
    """Any URL of the page, with the fragment."""
    target: Target | None = None
    """None if it is lost."""

    @property
    def page_url(self) -> str:
        return self.url.partition("#")[0]

    @property
    def id(self) -> str:
        return urls.decode(self.url.partition("#")[2])


def after_takeovers(anchors: Iterable[Anchor], left_for: Mapping[str, str]) -> Iterator[Anchor]:
    """A URL that another page takes has no redirect. `left_for` has where its own page went."""

    def followed(url: str) -> str:
        path, query, fragment = urls.split(url)
        return urls.join(left_for.get(path, path), query, fragment)

    for url, target in anchors:
        target = UrlTarget(followed(target.url)) if isinstance(target, UrlTarget) else target
        yield from (Anchor(url, target), Anchor(followed(url), target))
