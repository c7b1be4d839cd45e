"""What "listed" means. Nothing that we publish leads to anything else, unless the user says so.

A page is listed unless it is hidden, a draft, `noindex`, or behind a password or a guarded path.
What the generator does not list itself also needs a link from a listed page. For a download or an
image, that link is all that counts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct, field

from urlhygiene.output.documents import Document
from urlhygiene.output.links import Link, Router
from urlhygiene.output.tracing import Tracer
from urlhygiene.privacy.guards import Guards
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind
from urlhygiene.urls import SiteUrl


class Unlisted(Struct, frozen=True, dict=True):
    """The output files that are not listed."""

    site: SiteUrl
    catalog: Catalog
    guards: Guards
    documents: Mapping[str, Document]
    """With none, as for a command that renders nothing, no file is known to lack a link."""
    announced: Collection[str] | None = None
    """The pages that the generator lists, if that is not all of them."""
    moves: Mapping[str, str] = field(default_factory=dict)
    """The file that each old URL would lead to, since a link may be out of date."""
    links: Sequence[Link] | None = None
    """None until they have been repaired."""

    def __contains__(self, file: object) -> bool:
        assert isinstance(file, str)
        if file in self._hidden:
            return True
        if not self.documents or self.is_reached(file):
            return False
        return self._has_navigation or file not in self._reached_from_any_page

    def is_reached(self, file: str) -> bool:
        """Whether the generator lists it, or links lead to it from a page that is listed so."""
        return self._is_announced(file) or file in self._reached

    @cached_property
    def _has_navigation(self) -> bool:
        """Where links lead to no page but the home page, a script must show the others."""
        return sum(map(self._is_page, self._reached)) > 1

    def _is_page(self, file: str) -> bool:
        return file in self.documents and self.documents[file].is_page

    @cached_property
    def _reached(self) -> set[str]:
        return self._reached_from(filter(self._is_announced, self.catalog.page_of))

    @cached_property
    def _reached_from_any_page(self) -> set[str]:
        return self._reached_from(filter(self._is_page, self.catalog.page_of))

    def _reached_from(self, start: Iterable[str]) -> set[str]:
        found, waiting, queue = set(start), defaultdict(list), []
        for link in self._links:
            # A menu's link is on every page, and the first of those settles it.
            pages = (page.file for page in link.pages if page.file not in self._hidden)
            for file in pages:
                if file in found:
                    queue.append(link)
                    break
                waiting[file].append(link)
        for link in queue:
            if (end := self._end_of(link)) and end not in found:
                found.add(end)
                queue += waiting[end]
        return found

    def _end_of(self, link: Link) -> str | None:
        """Return its file. A link that is out of date does not make a private one public."""
        if link.destination.file or not (moved := self.moves.get(link.url)):
            return link.destination.file
        return None if moved in self._of_hidden_pages or self.is_locked_away(moved) else moved

    @cached_property
    def _of_hidden_pages(self) -> set[str | None]:
        links = (e for e in self._links if all(page.file in self._hidden for page in e.pages))
        return {link.destination.file for link in links}

    def is_locked_away(self, file: str) -> bool:
        """Whether a rule keeps visitors from a file, so that no copy of it may lie elsewhere."""
        return bool(self.guards.of(self.catalog.url_of(file), from_visitors=True))

    @cached_property
    def _hidden(self) -> set[str]:
        pages = (p for p in self.catalog.pages if p.is_hidden or self.guards.of(p.url))
        noindex = {file for file, document in self.documents.items() if document.noindex}
        home = self.catalog.file_at.get("/", "")
        is_whole_site = home in noindex and self._is_page(home)  # which sets no page apart
        return {*(() if is_whole_site else noindex), *(page.file for page in pages)}

    def _is_announced(self, file: str) -> bool:
        page = self.catalog.page_of.get(file)
        if page is None or page.kind is Kind.FILE:
            return False
        is_entry = page.url == "/" or page.kind is Kind.FEED
        return self.announced is None or is_entry or page.url in self.announced

    @cached_property
    def _links(self) -> Sequence[Link]:
        if self.links is not None:
            return self.links
        tracer = Tracer(Router(self.site, self.catalog, Redirects(), NetlifyRules()), self.moves)
        for document in self.documents.values():
            tracer.trace(document, ())
        return tracer.links.used()
