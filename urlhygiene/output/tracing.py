"""Follows each page's links, and finds the ones that a move has left behind."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.html.scan import Reference
from urlhygiene.output.documents import Document
from urlhygiene.output.hrefs import parse_href, relative_href, scheme_of
from urlhygiene.output.links import Destination, Link, Links, LinkState, Router
from urlhygiene.site.file_kinds import is_followed
from urlhygiene.site.model import Page, Status
from urlhygiene.support.files import read_if_present

_FINE = (LinkState.LIVE, LinkState.SLASH, LinkState.OUTSIDE)


class Repair(NamedTuple):
    """A link to write anew."""

    offset: int
    reference: Reference
    href: str
    destination: Destination


def trace_links(documents: Iterable[Document], router: Router) -> list[Link]:
    """The links of a site as they stand, with nothing repaired."""
    tracer = Tracer(router)
    for document in documents:
        tracer.trace(document, None)
    return tracer.links.used()


class Tracer:
    def __init__(self, router: Router, old_urls: Container[str] = ()) -> None:
        """`old_urls` are those that may get a redirect, where the router has none yet."""
        self._site, self._old_urls = router.site, old_urls
        self._scheme = scheme_of(router.site.origin)
        self.links = Links(router)

    def trace(self, document: Document, earlier_urls: Sequence[str] | None) -> list[Repair]:
        """Add a page's links to `links`, and return their repairs.

        The author may have written a relative link while the page was at one of its
        `earlier_urls`. With None for those, links are taken as they stand.
        """
        page, (base, scheme) = document.page, self._base(document)
        found = self.links.at(base or "/", scheme, document.references)
        if base is None:
            found = [link if link and link.href.origin else None for link in found]
        links, repairs = dict.fromkeys(found), []
        # Most pages have nothing to repair, and need no closer look.
        if earlier_urls is not None and any(k and k.destination.state not in _FINE for k in links):
            repairs = self._repair(document, found, earlier_urls, base or "/")
            links = dict.fromkeys(found)
        if document.has_refresh:
            links = dict.fromkeys(_without_repeated_refresh(document.references, found))
        if page.status is not Status.DRAFT:
            for link in filter(None, links):
                link.pages.append(page)
        return repairs

    def _repair(
        self, document: Document, found: list[Link | None], earlier_urls: Sequence[str], base: str
    ) -> list[Repair]:
        """Return a page's repairs, and put the links that its author meant into `found`."""
        earlier, repairs = self._earlier_bases(document, earlier_urls), []
        for at, link in enumerate(found):
            if link and link.destination.state not in _FINE:
                reference = document.references[at]
                moved = self._to_moved_file(document.page, link, reference)
                meant, href = self._meant(moved or link, reference, earlier, base)
                found[at] = meant
                if href is not None:
                    repairs.append(Repair(document.offsets[at], reference, href, meant.destination))
        return repairs

    def _base(self, document: Document) -> tuple[str | None, str]:
        """The path and the scheme that links start from. No path if `<base>` is on another host."""
        own = self._site.base + document.page.url
        href = parse_href(document.base, self._scheme) if document.base else None
        if href is None:
            return own, self._scheme
        is_here = not href.origin or self._site.is_at(href.origin)
        return href.path_from(own) if is_here else None, scheme_of(href.origin, self._scheme)

    def _earlier_bases(self, document: Document, earlier_urls: Sequence[str]) -> list[str]:
        page = document.page
        bases = [page.native.url, *reversed(earlier_urls)] if document.base is None else []
        return [self._site.base + url for url in dict.fromkeys(bases) if url != page.url]

    def _to_moved_file(self, page: Page, link: Link, reference: Reference) -> Link | None:
        """Read a dead Markdown link from its source's folder, as MkDocs has left it unchanged."""
        is_dead = link.href.relative and link.destination.state is LinkState.MISSING
        if not (is_dead and page.copied_to and page.pattern and is_followed(link.url[1:])):
            return None
        source = self._site.base + page.native.url.removesuffix("/")
        (found,) = self.links.at(source, self._scheme, [reference])
        is_old = found and found.url in self._old_urls and not found.destination.file
        if not (found and (found.destination.moved_to or is_old)):
            return None
        in_html = rf"""=\s*["']?{re.escape(reference.href)}"""
        return None if re.search(in_html, read_if_present(page.path)) else found

    def _meant(
        self, link: Link, reference: Reference, earlier: list[str], base: str
    ) -> tuple[Link, str | None]:
        """The link that the author meant, and the path to write for it."""
        readings = [link]
        if link.href.relative:
            for url in earlier:
                readings += filter(None, self.links.at(url, self._scheme, [reference]))
        for reading in readings:
            state, _, moved_to, *_ = reading.destination
            if moved_to or state in (LinkState.LIVE, LinkState.SLASH):
                return reading, self._spell(moved_to or reading.url, link, base)
        return link, None

    def _spell(self, target: str, like: Link, base: str) -> str:
        """The target in the link's own style: relative, rooted or full."""
        if urls.is_external(target):
            return target
        if not like.href.relative:
            origin = like.href.origin.replace("//", f"//{like.href.user}")
            return origin + self._site.rooted(target)
        path, query, fragment = urls.split(self._site.base + target)
        if like.href.ups < 0 and path == base and fragment:
            return urls.encode(urls.join("", query, fragment))
        return relative_href(self._site.base + target, base)


def _without_repeated_refresh(
    references: Sequence[Reference], found: Sequence[Link | None]
) -> Iterator[Link]:
    """Leave out a page's refresh if one of its links leads to the same place."""
    pairs = [(each.role, link) for each, link in zip(references, found, strict=True) if link]
    linked = {(link.url, link.destination) for role, link in pairs if role == "link"}
    return (k for role, k in pairs if role != "refresh" or (k.url, k.destination) not in linked)
