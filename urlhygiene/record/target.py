"""Where a user has sent a URL: to a page, to a URL of this site or of another, or nowhere."""

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.site.owner import Owner


class PageTarget(Struct, frozen=True):
    """A page, wherever it moves."""

    owner: Owner
    fragment: str = ""


class UrlTarget(Struct, frozen=True):
    """A URL of this site, with any query and fragment."""

    url: str


class ExternalTarget(Struct, frozen=True):
    url: str


class Gone(Struct, frozen=True):
    """The URL answers 410."""


GONE = Gone()
Target = PageTarget | UrlTarget | ExternalTarget | Gone


def target_at(url: str) -> UrlTarget | ExternalTarget:
    return ExternalTarget(url) if urls.is_external(url) else UrlTarget(url)
