"""Writes a build's sitemap, or mends the generator's own."""

from collections.abc import Mapping, Sequence

from urlhygiene.build.inventory import Prebuilt
from urlhygiene.build.job import Job
from urlhygiene.output import own_sitemap, sitemap
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import linked_files
from urlhygiene.output.robots import RobotsRules
from urlhygiene.site.model import Kind, Page


def write(job: Job, edited: Edited, crawling: RobotsRules, prebuilt: Prebuilt | None) -> list[str]:
    site, url = job.site, job.site.canonical_url
    pages = [
        document.page
        for document in edited.documents.values()
        if sitemap.belongs(document, url, crawling)
        if job.settings.canonical or not document.page.meta.canonical
    ]
    if prebuilt:
        _mend(job, edited, pages)
        return []
    undated = {page.source for page in pages if page.source and not page.meta.modified}
    committed, notices = job.with_git(
        lambda git: git.last_changed(site.content, undated) if git else {}
    )
    rendered = sitemap.render(sitemap.items(pages, url, committed), url)
    _store(job, rendered)
    return notices


def _mend(job: Job, edited: Edited, pages: Sequence[Page]) -> None:
    """A page that nothing links to is not added, as it may be left over from an earlier build."""
    url, files = job.site.canonical_url, {page.file for page in pages}
    linked = linked_files(edited.links)
    wanted = [page.file for page in pages if page.kind is Kind.CONTENT and page.file in linked]

    def belongs(file: str) -> bool:
        document = edited.documents.get(file)
        return file in files or document is None or document.page.kind is Kind.FILE

    rendered = own_sitemap.mended(job.output, url, edited.router.catalog, belongs, wanted)
    if rendered is None:
        rendered = sitemap.render(sitemap.items(pages, url, {}), url)
        rendered[sitemap.FILE] += own_sitemap.OURS
    _store(job, rendered)


def _store(job: Job, rendered: Mapping[str, bytes]) -> None:
    for name, data in rendered.items():
        job.output.update(name, sitemap.compress(data) if name.endswith(".gz") else data)
    packed = f"{sitemap.FILE}.gz"
    if job.site.compress_sitemap and (sitemap.FILE in rendered or not job.output.has(packed)):
        data = rendered.get(sitemap.FILE) or job.output.read(sitemap.FILE)
        job.output.update(packed, sitemap.compress(data))
