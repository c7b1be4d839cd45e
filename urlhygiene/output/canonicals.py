"""Which URL is the main copy of each page."""

from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.errors import located
from urlhygiene.history.format import name_of, spell_target
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import read_target
from urlhygiene.site.model import Kind, Page, Site, Status


def choose(pages: Iterable[Page], site: Site, resolver: Resolver) -> dict[str, str | None]:
    """By file, the absolute canonical, or None for a page that must have none."""
    chosen: dict[str, str | None] = {}
    for page in pages:
        if page.kind is Kind.NOT_FOUND or page.status is Status.DRAFT:
            chosen[page.file] = None
        elif page.kind not in (Kind.FILE, Kind.FEED):
            href = site.canonical_url.absolute(_main_copy(page, site, resolver))
            if urls.is_external(href):
                chosen[page.file] = href
    return chosen


def _main_copy(page: Page, site: Site, resolver: Resolver) -> str:
    if not page.meta.canonical:
        return page.url
    with located(f"{name_of(page)}: canonical"):
        target = read_target(page.meta.canonical, site.canonical_url)
    try:
        found = resolver.destination(target)
    except NoDestinationError:
        found = None  # the canonical rule reports it
    return (found or f"/{spell_target(target).lstrip('/')}").partition("#")[0]
