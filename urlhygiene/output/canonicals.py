"""Which URL is the main copy of each page."""

from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.errors import located
from urlhygiene.output.documents import Document
from urlhygiene.record.spelling import name_of, spell_target
from urlhygiene.record.targets import UrlTarget
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import read_target
from urlhygiene.site.model import Kind, Page, Site, Status
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def choose(pages: Iterable[Page], site: Site, resolver: Resolver) -> dict[str, str | None]:
    """Return each file's absolute canonical, or None for a page that must have none."""
    chosen: dict[str, str | None] = {}
    for page in pages:
        if page.kind is Kind.NOT_FOUND or page.status is Status.DRAFT:
            chosen[page.file] = None
        elif page.kind not in (Kind.FILE, Kind.FEED):
            href = site.canonical_url.absolute(_main_copy(page, site, resolver))
            if urls.is_external(href):
                chosen[page.file] = href
    return chosen


def correct(
    documents: Iterable[Document], site: Site, resolver: Resolver, built_for: SiteUrl
) -> dict[str, str | None]:
    """Like `choose`, for just the pages whose own canonical is missing or wrong.

    `built_for` is the address that the generator had, which may not be the site's.
    """
    url, wrong = site.canonical_url, []
    for document in documents:
        page, found = document.page, document.canonicals
        href = found[0].href if found and urls.is_external(found[0].href) else ""
        local = url.local(href) or (None if url.is_at(built_for.origin) else built_for.local(href))
        main = href
        if local is not None:
            end = resolver.landing(UrlTarget(urls.drop_index(urls.split(local)[0])))
            main = href if end and url.is_same(href, end) else end or ""
        is_right = main and main == href and len(found) == 1 and found[0].in_head
        if not is_right or page.kind is Kind.NOT_FOUND:
            wrong.append(replace(page, meta=replace(page.meta, canonical=main)))
    return choose(wrong, site, resolver)


def _main_copy(page: Page, site: Site, resolver: Resolver) -> str:
    if not page.meta.canonical:
        return page.url
    with located(f"{name_of(page)}: canonical"):
        target = read_target(page.meta.canonical, site.canonical_url)
    found = resolver.landing(target)  # if there is none, the canonical rule reports it
    return (found or f"/{spell_target(target).lstrip('/')}").partition("#")[0]
