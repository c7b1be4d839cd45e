"""Where an old URL or anchor is sent: to a page, to a URL of this site or another, or nowhere."""

from enum import Enum
from typing import NamedTuple

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.site.owner import Owner

PageId = str
"""A page's permanent name in the record. Its file, title and URL may all change."""
SectionKey = tuple[PageId, str]
"""A page, and the id of one of its headings."""


class PageTarget(Struct, frozen=True):
    """A page, by the name that it has today."""

    owner: Owner
    fragment: str = ""


class PageLink(Struct, frozen=True):
    """A page, wherever it moves. The record keeps a `PageTarget` in this form."""

    page: PageId
    fragment: str = ""

    @property
    def section(self) -> SectionKey:
        return self.page, urls.decode(self.fragment)


class UrlTarget(Struct, frozen=True):
    """A URL of this site, with any query and fragment."""

    url: str


class ExternalTarget(Struct, frozen=True):
    url: str


class Gone(Struct, frozen=True):
    """The URL answers 410."""


GONE = Gone()
Target = PageTarget | UrlTarget | ExternalTarget | Gone
StoredTarget = PageLink | UrlTarget | ExternalTarget | Gone


def target_at(url: str) -> UrlTarget | ExternalTarget:
    return ExternalTarget(url) if urls.is_external(url) else UrlTarget(url)


class NoTarget(Enum):
    """Why an old anchor leads nowhere. Each value is its note in the lock."""

    LOST = "lost"
    BACK = "back"
    """Its page has the id again."""
    FORGOTTEN = "forgotten"

    def __repr__(self) -> str:
        return self.name  # in a tie, this sorts before the targets that lead somewhere


AnchorFate = StoredTarget | NoTarget


class Anchor(NamedTuple):
    """An id that has left a page. It follows that page by the page's own redirects."""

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
