"""Writes a build's sitemap, or mends the owner's."""

from collections.abc import Mapping, Sequence

from urlhygiene import urls
from urlhygiene.build.sources import Sources
from urlhygiene.output import own_sitemap, sitemap
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import LinkState
from urlhygiene.output.robots import RobotsRules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Kind, Page, Site
from urlhygiene.support.files import Folder, gzipped
from urlhygiene.urls import SiteUrl


def pages_for(edited: Edited, site: Site, settings: Settings, crawling: RobotsRules) -> list[Page]:
    return [
        document.page
        for document in edited.documents.values()
        if sitemap.belongs(document, site.canonical_url, crawling)
        if settings.canonical or not document.page.meta.canonical
    ]


def write(pages: Sequence[Page], sources: Sources, site: Site, output: Folder) -> list[str]:
    """Return a notice if git could not give the dates."""
    undated = {page.source for page in pages if page.source and not page.meta.modified}
    committed, notices = sources.with_git(
        lambda git: git.last_changed(site.content, undated) if git else {}
    )
    url = site.canonical_url
    rendered = sitemap.render(sitemap.items(pages, url, committed), url)
    rendered[sitemap.FILE] += b"" if sources.generator.suffixes else own_sitemap.OURS
    _store(rendered, site, output)
    return notices


def mend(
    pages: Sequence[Page], edited: Edited, site: Site, built_for: SiteUrl, output: Folder
) -> list[str]:
    """Return a notice for each part that cannot be read. Entries may be at `built_for`."""
    files, router = {page.file for page in pages}, edited.router

    def right_url(url: str) -> str | None:
        state, file, *_ = router.route(urls.split(url)[0])
        document = edited.documents.get(file or "")
        is_other = document is None or document.page.kind is Kind.FILE
        if state in (LinkState.MISSING, LinkState.GONE) or not (file in files or is_other):
            return None
        if state is LinkState.LIVE:
            return url
        return router.catalog.url_of(file) if file else None

    trees, faults = own_sitemap.read(output, built_for)
    _store(own_sitemap.mended(trees, built_for, site.canonical_url, right_url), site, output)
    return [f"Your sitemap has a part that cannot be used. {each}" for each in faults]


def _store(rendered: Mapping[str, bytes], site: Site, output: Folder) -> None:
    for name, data in rendered.items():
        output.update(name, gzipped(data) if name.endswith(".gz") else data)
    packed = f"{sitemap.FILE}.gz"
    is_outdated = sitemap.FILE in rendered and packed not in rendered
    if site.compress_sitemap and (is_outdated or not output.has(packed)):
        output.update(packed, gzipped(rendered.get(sitemap.FILE) or output.read(sitemap.FILE)))
