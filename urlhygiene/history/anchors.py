"""An id that has left a page, as the history keeps it."""

from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.history.target import Target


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
