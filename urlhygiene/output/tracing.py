"""Follows each page's links, and finds the ones that a move has left behind."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.html.scan import Reference
from urlhygiene.output.documents import Document
from urlhygiene.output.hrefs import parse_href, scheme_of
from urlhygiene.output.links import Destination, Link, Links, Router, State
from urlhygiene.site.model import Status

_FINE = (State.LIVE, State.SLASH, State.OUTSIDE)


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
    def __init__(self, router: Router) -> None:
        self._site = router.site
        self._scheme = scheme_of(router.site.origin)
        self.links = Links(router)

    def trace(self, document: Document, earlier_urls: Sequence[str] | None) -> list[Repair]:
        """Add a page's links to `links`, and return their repairs.

        The author may have written a relative link while the page was at one of its
        `earlier_urls`. With None for those, links are taken as they stand.
        """
        page, (base, scheme) = document.page, self._base(document)
        find = self.links.at(base or "/", scheme)
        earlier = self._earlier_bases(document, earlier_urls or ())
        is_linted = page.status is not Status.DRAFT
        repairs = []
        for offset, reference in zip(document.offsets, document.references, strict=True):
            link = find(reference)
            if link is None or (base is None and not link.href.origin):
                continue
            if link.destination.state not in _FINE and earlier_urls is not None:
                link, href = self._meant(link, reference, earlier, base or "/")
                if href is not None:
                    repairs.append(Repair(offset, reference, href, link.destination))
            if reference.role == "refresh" and _is_also_linked(reference, document, find):
                continue
            if is_linted and not (link.pages and link.pages[-1] is page):
                link.pages.append(page)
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

    def _meant(
        self, link: Link, reference: Reference, earlier: list[str], base: str
    ) -> tuple[Link, str | None]:
        """The link that the author meant, and the path to write for it."""
        readings = [link]
        if link.href.relative:
            readings += filter(
                None, (self.links.at(url, self._scheme)(reference) for url in earlier)
            )
        for reading in readings:
            state, _, moved_to, *_ = reading.destination
            if moved_to or state in (State.LIVE, State.SLASH):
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
        return urls.encode(urls.join(urls.relative(path, base), query, fragment))


def _is_also_linked(
    refresh: Reference, document: Document, find: Callable[[Reference], Link | None]
) -> bool:
    """Whether one of the page's links leads where its refresh does, and so stands for both."""
    target = find(refresh)
    links = filter(None, (find(each) for each in document.references if each.role == "link"))
    return target is not None and any(
        (link.url, link.destination) == (target.url, target.destination) for link in links
    )
