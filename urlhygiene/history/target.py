"""Where a user has sent a URL: to a page, to a URL of this site or of another, or nowhere."""

from dataclasses import dataclass

from urlhygiene import urls
from urlhygiene.site.owner import Owner


@dataclass(frozen=True, slots=True)
class PageTarget:
    """A page, wherever it moves."""

    owner: Owner
    fragment: str = ""


@dataclass(frozen=True, slots=True)
class UrlTarget:
    """A URL of this site, with any query and fragment."""

    url: str


@dataclass(frozen=True, slots=True)
class ExternalTarget:
    url: str


@dataclass(frozen=True, slots=True)
class Gone:
    """The URL answers 410."""


GONE = Gone()
Target = PageTarget | UrlTarget | ExternalTarget | Gone


def target_at(url: str) -> UrlTarget | ExternalTarget:
    return ExternalTarget(url) if urls.is_external(url) else UrlTarget(url)
