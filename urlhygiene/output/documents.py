"""The one pass over each HTML file: read it, repair its links, and set its canonical."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from urlhygiene import urls
from urlhygiene.html import edit
from urlhygiene.html.edit import Edit
from urlhygiene.html.scan import Canonical, Memory, Reference, Scan, scan
from urlhygiene.output.links import Link, Links, Router, State, parse_href
from urlhygiene.site.model import Kind, Page, Status
from urlhygiene.support import files

_FINE = (State.LIVE, State.SLASH, State.OUTSIDE)


@dataclass(frozen=True, slots=True)
class Document:
    """What lint and the sitemap need to know of a written page."""

    page: Page
    ids: frozenset[str]
    canonicals: tuple[Canonical, ...]
    noindex: bool
    title: str
    heading: str
    refresh: str | None

    @property
    def is_page(self) -> bool:
        """Whether it is meant to be found and read."""
        is_own = self.page.kind not in (Kind.FILE, Kind.NOT_FOUND)
        return is_own and self.page.status is not Status.DRAFT and self.refresh is None


@dataclass(frozen=True)
class Repairs:
    canonicals: Mapping[str, str | None]
    """By file, the canonical to set, or None to have none. Other files keep what they have."""
    earlier_urls: Mapping[str, Sequence[str]]
    """By owner. An author may have written a relative link at any of them."""
    kept: Collection[str]
    """Files that this build did not write, and that may be the user's only copy."""


class Reader:
    def __init__(self, output: files.Folder, router: Router, repairs: Repairs | None) -> None:
        self._output, self._site, self._repairs = output, router.site, repairs
        self._memory = Memory()
        self.links = Links(router)

    def read(self, page: Page) -> Document:
        found = scan(files.read_bytes(self._output.path / page.file), self._memory)
        edits = list(self._follow_links(page, found))
        canonicals = tuple(found.canonicals)
        if self._repairs and found.refresh is None:
            if page.file in self._repairs.canonicals:
                href = self._repairs.canonicals[page.file]
                edits += edit.set_canonical(found, href)
                canonicals = (Canonical(href, True, 0, 0),) if href else ()
            if page.meta.noindex:
                edits += edit.set_noindex(found)
        if edits and self._may_edit(page):
            self._output.write(page.file, edit.apply(found, edits))
        if found.text.lstrip().startswith(("{%", "{#", "{{")):  # a template, copied as a file
            page = replace(page, kind=Kind.FILE)
        noindex = found.noindex or page.meta.noindex
        ids = frozenset(found.ids)
        return Document(page, ids, canonicals, noindex, found.title, found.heading, found.refresh)

    def _may_edit(self, page: Page) -> bool:
        """What lies behind a link out of the output folder is the user's, not the build's."""
        is_kept = self._repairs is None or page.file in self._repairs.kept
        return page.kind is not Kind.FILE or (not is_kept and self._output.holds(page.file))

    def _follow_links(self, page: Page, found: Scan) -> Iterator[Edit]:
        base = self._base(page, found)
        find = self.links.at(base or "/")
        earlier = self._earlier_urls(page) if found.base is None else []
        is_linted = page.status is not Status.DRAFT
        for offset, reference in found.references:
            link = find(reference)
            if link is None or (base is None and not link.href.origin):
                continue
            if link.destination.state not in _FINE and self._repairs:
                link, href = self._repair(link, reference, earlier, base or "/")
                if href is not None:
                    keep_query = link.destination.keep_query
                    yield edit.redirect_link(found, offset, reference, href, keep_query=keep_query)
            if is_linted and not (link.pages and link.pages[-1] is page):
                link.pages.append(page)

    def _base(self, page: Page, found: Scan) -> str | None:
        """The path that relative links start from. None if `<base>` points to another host."""
        own = self._site.base + page.url
        href = parse_href(found.base) if found.base else None
        if href is None:
            return own
        if href.origin and not self._site.is_at(href.origin):
            return None
        return urls.resolve(own, "../" * href.ups + href.path or ("./" if href.ups == 0 else ""))

    def _earlier_urls(self, page: Page) -> list[str]:
        earlier = self._repairs.earlier_urls.get(page.owner, ()) if self._repairs else ()
        bases = dict.fromkeys([page.native.url, *reversed(earlier)])
        return [self._site.base + url for url in bases if url != page.url]

    def _repair(
        self, link: Link, reference: Reference, earlier: list[str], base: str
    ) -> tuple[Link, str | None]:
        """The link that the author meant, and the path to write for it."""
        readings = [link]
        if link.href.relative:
            readings += filter(None, (self.links.at(url)(reference) for url in earlier))
        for reading in readings:
            state, _, moved_to, _ = reading.destination
            if moved_to or state in (State.LIVE, State.SLASH):
                return reading, self._spell(moved_to or reading.url, link, base)
        return link, None

    def _spell(self, target: str, like: Link, base: str) -> str:
        """The target in the link's own style: relative, rooted or full."""
        if urls.is_external(target):
            return target
        if not like.href.relative:
            return like.href.origin + self._site.rooted(target)
        path, query, fragment = urls.split(self._site.base + target)
        return urls.encode(urls.join(urls.relative(path, base), query, fragment))
