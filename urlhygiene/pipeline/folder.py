"""Lints the output of any generator, from its files alone."""

import re
from dataclasses import replace
from pathlib import Path

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.hosts import netlify
from urlhygiene.html.scan import scan
from urlhygiene.lint import gathering
from urlhygiene.lint.built_site import BuiltSite
from urlhygiene.output.documents import Document, read_documents
from urlhygiene.output.links import Router
from urlhygiene.output.robots import RobotsRules
from urlhygiene.output.tracing import trace_links
from urlhygiene.pipeline import collisions
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Kind, Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import source_name
from urlhygiene.support import files
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.progress import Progress, silent
from urlhygiene.urls import SiteUrl

_KINDS = [
    (Kind.NOT_FOUND, re.compile(r"(.*/)?404(/index)?\.html")),
    (Kind.FILE, re.compile(r"(google[0-9a-f]+|yandex_\w+|baidu_verify\S+|(.*/)?_static/.*)\.html")),
    (Kind.AUXILIARY, re.compile(r"(.*/)?(page/\d+/index|page/\d+|index\d+)\.html")),
    (
        Kind.LISTING,
        re.compile(
            r"(.*/)?(tags?|categor(y|ies)|authors?|archives?|genindex|py-modindex|search)[/.].*"
            r"|(.*/)?(19|20)\d\d(/\d\d){0,2}/index\.html"
        ),
    ),
]


@gc_paused()
def read_folder(folder: Path, site: SiteUrl | None, progress: Progress = silent) -> BuiltSite:
    output = files.Folder(folder)
    found = output.walk()
    prefix = f"{source_name(folder, Path.cwd())}/".removeprefix("./")
    pages = [_page(file, folder, prefix) for file in found if file.endswith(urls.PAGE_SUFFIXES)]
    if not pages:
        raise UserError(
            f"{folder}: holds no HTML file. Build the site, and name its output folder."
        )
    site = site or _guess_site_url(pages, folder)
    catalog = Catalog(pages, found)
    rules = NetlifyRules(files.read_if_present(folder / netlify.FILE), Path.cwd())
    router = Router(site, catalog, Redirects(), rules)
    documents = read_documents(catalog, output, progress)
    links = trace_links(documents.values(), router)
    real = [document.page for document in documents.values() if document.refresh is None]
    entries, problems = gathering.read_sitemap(output, catalog, site, prefix)
    problems += collisions.find(
        real, {file: prefix + file for file in found if file not in documents}
    )
    problems += gathering.faulty_rules(router, documents, prefix + netlify.FILE)
    documents = {file: _as_served(document, site) for file, document in documents.items()}
    robots = RobotsRules(gathering.read_robots(output))
    return BuiltSite(router, site, documents, links, robots, entries, problems, has_sources=False)


def _page(file: str, folder: Path, prefix: str) -> Page:
    address = Address.of(file)
    kind = next((kind for kind, pattern in _KINDS if pattern.fullmatch(file)), Kind.CONTENT)
    return Page(Owner(file), address, address, kind, source=prefix + file, path=folder / file)


def _guess_site_url(pages: list[Page], folder: Path) -> SiteUrl:
    """From the canonical of a page near the top, which ends in that page's own URL."""
    for page in sorted(pages, key=lambda page: len(page.url))[:5]:
        for canonical in scan(files.read_bytes(folder / page.file)).canonicals:
            href, own = urls.drop_index(canonical.href), urls.encode(page.url)
            if urls.is_external(href) and href.endswith(own):
                try:
                    return SiteUrl.parse(href.removesuffix(own))
                except UserError:
                    continue
    return SiteUrl()


def _as_served(document: Document, site: SiteUrl) -> Document:
    """`post.html` is at `/post` if its canonical says so."""
    page = document.page
    bare = page.url.removesuffix(".html")
    if bare != page.url and any(site.is_same(each.href, bare) for each in document.canonicals):
        return replace(document, page=replace(page, address=Address(bare, page.file)))
    return document
