"""Reads what the rules judge besides pages: robots.txt, the sitemap and `_redirects`."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from urlhygiene import urls
from urlhygiene.hosts import users_redirects
from urlhygiene.lint.built_site import BuiltSite, SitemapEntry
from urlhygiene.output import robots, sitemap, sitemap_reader
from urlhygiene.output.documents import Document
from urlhygiene.output.editing import Edited
from urlhygiene.output.links import LinkState, Router
from urlhygiene.output.robots import RobotsRules
from urlhygiene.record.spelling import name_of
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support import files
from urlhygiene.urls import SiteUrl


def gather(
    edited: Edited,
    output: files.Folder,
    url: SiteUrl,
    problems: Iterable[Problem],
    name: Callable[[str], str],
    *,
    robots: RobotsRules,
    judges_sitemap: bool,
) -> BuiltSite:
    """Collect what rules judge. `problems` were found earlier, and `name` names an output file."""
    router = edited.router
    entries, found = None, list(problems)
    if judges_sitemap:
        entries, faults = _read_sitemap(output, router.catalog, url, name)
        found += faults
    found += _faulty_rules(router, edited.documents, name(users_redirects.FILE))
    return BuiltSite(router, url, edited.documents, edited.links, robots, entries, found)


def read_robots(output: files.Folder) -> str:
    return files.read_if_present(output.path / robots.FILE)


def _read_sitemap(
    output: files.Folder, catalog: Catalog, site: SiteUrl, name: Callable[[str], str]
) -> tuple[list[SitemapEntry] | None, list[Problem]]:
    """The entries of the sitemap and of the files that it indexes."""
    if sitemap.FILE not in catalog.files or not site.origin:
        return None, []
    found, faults = sitemap_reader.in_folder(output, site)
    if file := min(faults.keys() & catalog.files, default=None):  # a missing part is a dead entry
        return None, [Problem("sitemap", "", str(faults[file]), source=name(file))]
    entries = [
        SitemapEntry(name(each.name), line, url)
        for each in found
        for line, url in each.locations
        if not (each.is_index and site.local(url) in catalog.file_at)
    ]
    return entries, []


def _faulty_rules(
    router: Router, documents: Mapping[str, Document], name: str
) -> Iterator[Problem]:
    """What is wrong in the site's own `_redirects`."""
    for rule in router.users_rules.rules:
        url = router.site.inside(urls.respell(rule.source))
        if url is None or not rule.is_plain_redirect:
            continue
        file = router.catalog.find(url) or ""
        page = documents[file].page if file in documents and documents[file].is_page else None
        if page and rule.forced:
            kind, fault = "hiding", f"hides {name_of(page)}"
        elif page and page.slug and not page.meta.slug:
            kind = "hidden"
            fault = f"no longer applies, as the title of {name_of(page)} has put that page there"
        elif not file and router.route(url).state is LinkState.MISSING:
            kind, fault = "dead", f"loops or leads nowhere: {rule.target}"
        else:
            continue
        message, fix = f"the redirect from {url} {fault}.", "Correct or remove it."
        yield Problem(
            "redirect", url, message, fix, name, subject=kind, line=rule.line, is_acceptable=True
        )
