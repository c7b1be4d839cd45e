"""Writes a build's sitemap, or mends the generator's own."""

from collections.abc import Mapping, Sequence

from urlhygiene.build.sources import Sources
from urlhygiene.output import own_sitemap, sitemap
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import linked_files
from urlhygiene.output.robots import RobotsRules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Kind, Page, Site
from urlhygiene.support.files import Folder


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
    _store(sitemap.render(sitemap.items(pages, url, committed), url), site, output)
    return notices


def mend(pages: Sequence[Page], edited: Edited, site: Site, output: Folder) -> None:
    """A page that nothing links to is not added, as it may be left over from an earlier build."""
    url, files = site.canonical_url, {page.file for page in pages}
    linked = linked_files(edited.links)
    wanted = [page.file for page in pages if page.kind is Kind.CONTENT and page.file in linked]

    def belongs(file: str) -> bool:
        document = edited.documents.get(file)
        return file in files or document is None or document.page.kind is Kind.FILE

    rendered = own_sitemap.mended(output, url, edited.router.catalog, belongs, wanted)
    if rendered is None:
        rendered = sitemap.render(sitemap.items(pages, url, {}), url)
        rendered[sitemap.FILE] += own_sitemap.OURS
    _store(rendered, site, output)


def _store(rendered: Mapping[str, bytes], site: Site, output: Folder) -> None:
    for name, data in rendered.items():
        output.update(name, sitemap.compress(data) if name.endswith(".gz") else data)
    packed = f"{sitemap.FILE}.gz"
    if site.compress_sitemap and (sitemap.FILE in rendered or not output.has(packed)):
        data = rendered.get(sitemap.FILE) or output.read(sitemap.FILE)
        output.update(packed, sitemap.compress(data))
