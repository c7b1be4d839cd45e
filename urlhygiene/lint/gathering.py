"""Reads what the rules judge besides pages: robots.txt, the sitemap and `_redirects`."""

from collections.abc import Iterator, Mapping

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.history.format import name_of
from urlhygiene.lint.built_site import SitemapEntry
from urlhygiene.output import robots, sitemap, sitemap_reader
from urlhygiene.output.documents import Document
from urlhygiene.output.links import Router, State
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support import files
from urlhygiene.urls import SiteUrl


def read_robots(output: files.Folder) -> str:
    return files.read_if_present(output.path / robots.FILE)


def read_sitemap(
    output: files.Folder, catalog: Catalog, site: SiteUrl, prefix: str = ""
) -> tuple[list[SitemapEntry] | None, list[Problem]]:
    """The entries of the sitemap and of the files that it indexes."""
    if sitemap.FILE not in catalog.files or not site.origin:
        return None, []
    entries: list[SitemapEntry] = []
    queue = [sitemap.FILE]
    for file in queue:
        try:
            listing = sitemap_reader.parse(files.read_bytes(output.path / file), "the sitemap")
        except UserError as error:
            return None, [Problem("sitemap", "", str(error), source=prefix + file)]
        for line, location in listing.locations:
            part = catalog.file_at.get(site.local(location) or "") if listing.is_index else None
            if part is None:
                entries.append(SitemapEntry(prefix + file, line, location))
            elif part not in queue:
                queue.append(part)
    return entries, []


def faulty_rules(router: Router, documents: Mapping[str, Document], name: str) -> Iterator[Problem]:
    """What is wrong in the site's own `_redirects`."""
    for rule in router.users_rules.rules:
        url = router.site.inside(urls.respell(rule.source))
        is_plain = not (rule.is_pattern or rule.parameters or rule.conditional)
        if url is None or not is_plain or not 300 <= rule.status < 400:
            continue
        file = router.catalog.find(url) or ""
        page = documents[file].page if file in documents and documents[file].is_page else None
        if page and rule.forced:
            fault = f"hides {name_of(page)}"
        elif page and page.slug and not page.meta.slug:
            fault = f"no longer applies, as the title of {name_of(page)} has put that page there"
        elif not file and router.route(url).state is State.MISSING:
            fault = f"loops or leads nowhere: {rule.target}"
        else:
            continue
        message = f"the redirect from {url} {fault}."
        yield Problem("redirect", url, message, "Correct or remove it.", name, line=rule.line)
