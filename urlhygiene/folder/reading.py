"""Reads a built folder once, for `check` and for `apply`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.folder import feeds
from urlhygiene.folder.feeds import FeedEntry
from urlhygiene.folder.kinds import Kinds
from urlhygiene.hosts import users_redirects
from urlhygiene.html.scan import Scan, SeenBlocks, scan
from urlhygiene.lint import gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.notices import collisions
from urlhygiene.output import sitemap, sitemap_reader
from urlhygiene.output.documents import Document, document_of
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import Router
from urlhygiene.output.robots import RobotsRules
from urlhygiene.output.tracing import trace_links
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import source_name
from urlhygiene.support.files import Folder, read_if_present
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.progress import Progress, silent
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

_TOP_PAGES = 5


class Found(Struct, frozen=True, dict=True):
    output: Folder
    files: Sequence[str]
    documents: Mapping[str, Document]
    prefix: str
    """What turns an output file's path into its name in messages."""
    url: SiteUrl
    built_for: SiteUrl
    """The address that its pages or its sitemap give. It is the `url`, unless one was named."""

    @cached_property
    def kinds(self) -> Kinds:
        dated = {f: [e.link for e in some if e.is_dated] for f, some in self.feeds.items()}
        return Kinds(self.documents, self.output, self.local, self.files, dated)

    @cached_property
    def feeds(self) -> dict[str, list[FeedEntry]]:
        """Each feed's entries by its file, with their links as URLs of the site."""
        found = {}
        for file in (f for f in self.files if f.endswith(feeds.SUFFIXES) and self.output.has(f)):
            if feeds.is_feed(data := self.output.read(file)):
                url, entries = urls.from_file(file), feeds.entries(data)
                found[file] = [each._replace(link=self.local(each.link, url)) for each in entries]
        return found

    def local(self, href: str, start: str) -> str:
        """Return the path in the site that a link at `start` leads to, if it leads to one."""
        path = urls.split(href)[0]
        if urls.has_scheme(path) or path.startswith("//"):
            found = self.built_for.local(path) or self.url.local(path)
        else:
            found = self.url.inside(urls.resolve(self.url.base + start, urls.respell(path)))
        return self.with_its_slash(urls.drop_index(found or ""))

    def with_its_slash(self, url: str) -> str:
        """Docusaurus leaves the slash off, and hosts add it."""
        return f"{url}/" if url and url not in self._urls and f"{url}/" in self._urls else url

    @cached_property
    def _urls(self) -> set[str]:
        return {each.page.url for each in self.documents.values()}

    def as_it_is(self, root: Path | None = None) -> Edited:
        """Its links, with no history to explain them. `root` is the project's folder."""
        catalog = Catalog([each.page for each in self.documents.values()], self.files)
        rules = NetlifyRules(
            read_if_present(self.output.path / users_redirects.FILE), root, self.url
        )
        router = Router(self.url, catalog, Redirects(), rules)
        return Edited(self.documents, trace_links(self.documents.values(), router), router)


def read(
    output: Folder,
    root: Path,
    url: SiteUrl | None,
    progress: Progress = silent,
    look: Callable[[Page, Scan], None] = lambda page, found: None,
) -> Found:
    """Messages name files from the `root`. `look` is shown each page while it is open."""
    files, documents, memory = output.walk(), {}, SeenBlocks()
    prefix = f"{source_name(output.path, root)}/".removeprefix("./")
    for file in progress([f for f in files if f.endswith(urls.PAGE_SUFFIXES)], "Reading pages"):
        if (path := output.path / file).is_file():
            found, address = scan(output.read(file), memory), Address.of(file)
            owner = Owner(urls.nfc(file), OwnerKind.BUILT)
            page = Page(owner, address, address, source=prefix + file, path=path)
            documents[file] = document_of(page, found)
            look(documents[file].page, found)
    if not documents:
        raise UserError(
            f"{output.path}: holds no HTML file. Build the site, and name its output folder."
        )
    # mdBook tells its sub-path only there.
    base = documents["404.html"].base if "404.html" in documents else None
    base = base if base and base.endswith("/") else None
    built_for = _address(documents.values(), output) or SiteUrl.parse(base)
    url = url or built_for
    served = {file: _as_served(each, url) for file, each in documents.items()}
    plain = Found(output, files, served, prefix, url, built_for)
    sorted_out = {
        file: replace(each, page=replace(each.page, kind=plain.kinds.of(file)))
        for file, each in served.items()
    }
    return replace(plain, documents=sorted_out)


@gc_paused()
def read_folder(folder: Path, site: SiteUrl | None, progress: Progress = silent) -> BuiltSite:
    """All that the rules need, to judge the files as they are."""
    found = read(Folder(folder), Path.cwd(), site, progress)
    real = [each.page for each in found.documents.values() if each.refresh is None]
    others = {file: found.prefix + file for file in found.files if file not in found.documents}
    built = gathering.gather(
        found.as_it_is(Path.cwd()),
        found.output,
        found.url,
        collisions.find(real, others),
        lambda file: found.prefix + file,
        robots=RobotsRules(gathering.read_robots(found.output)),
        judges_sitemap=True,
    )
    return replace(built, has_sources=False)


def _address(documents: Iterable[Document], output: Folder) -> SiteUrl | None:
    """Find the address that most canonicals near the top give, or else the sitemap.

    A post may name its original on another site, so the home page or the sitemap tells the host.
    """
    pages = sorted((d for d in documents if d.refresh is None), key=lambda d: len(d.page.url))
    named = {
        each.page.url: address
        for each in pages[:_TOP_PAGES]
        for address in _without_path(each.page.url, (e.href for e in each.canonicals[:1]))
    }
    sure = named.get("/") or next(_in_sitemap(pages, output), None)
    votes = Counter(each for each in named.values() if not sure or each.origin == sure.origin)
    return max(votes, key=votes.__getitem__, default=sure)


def _in_sitemap(pages: Sequence[Document], output: Folder) -> Iterator[SiteUrl]:
    try:
        listing = sitemap_reader.parse(output.read(sitemap.FILE), sitemap.FILE)
    except UserError:
        return
    locations = sorted((location for _, location in listing.locations), key=len)
    parts = (urls.from_file(file) for file in output.walk() if file.endswith(".xml"))
    own = sorted(parts, key=len, reverse=True) if listing.is_index else []
    for url in own or [each.page.url for each in pages[:_TOP_PAGES]]:
        yield from _without_path(url, locations[:1])


def _without_path(url: str, hrefs: Iterable[str]) -> Iterator[SiteUrl]:
    own = urls.encode(url)
    for href in map(urls.drop_index, hrefs):
        if urls.is_external(href) and href.endswith(own):
            try:
                yield SiteUrl.parse(href.removesuffix(own))
            except UserError:
                continue


def _as_served(document: Document, site: SiteUrl) -> Document:
    """`post.html` is at `/post` if its canonical says so."""
    page = document.page
    bare = page.url.removesuffix(".html")
    if bare != page.url and any(site.is_same(each.href, bare) for each in document.canonicals):
        address = Address(bare, page.file)
        return replace(document, page=replace(page, native=address, address=address))
    return document
