"""What one version of a site tells the others of its pages. `scripts/versions.js` reads it."""

import re
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.output.documents import Document
from urlhygiene.record.model import Record
from urlhygiene.redirects.anchors import Anchors
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog

FILE = "moves.json"


class _Page(Struct, frozen=True):
    id: str
    """The same in every version."""
    was: list[str]
    """Its earlier URLs, from the first, for a version that has no ids."""
    heading: str


class VersionMap(Struct, frozen=True):
    """One version's listed pages, and what has moved to them. Paths and ids are decoded."""

    pages: dict[str, _Page]
    redirects: dict[str, tuple[str, str]]
    """For each old path, a page and a section."""
    sections: dict[str, list[tuple[str, str]]]
    """For `page#id`, each page and id that the section was at before."""


def version_map(
    record: Record,
    catalog: Catalog,
    documents: Mapping[str, Document],
    redirects: Redirects,
    anchors: Anchors,
) -> VersionMap:
    listed = {
        page.url: record.ids[page.owner]
        for page in catalog.listed
        if page.file in documents and page.owner in record.ids
    }
    pages = {}
    for url, key in sorted(listed.items()):
        page = record.page(key)
        had = dict.fromkeys([page.first, *page.inherited, *record.addresses(key)])
        known = (each for each in had if each != url and each in record.urls)
        was = (each for each in known if each in listed or each not in catalog.file_at)
        heading = re.sub("[¶#]", "", documents[catalog.file_at[url]].heading).strip()
        pages[urls.decode(url)] = _Page(key, list(map(urls.decode, was)), heading)
    moved = {}
    for each in redirects.exact:
        path, _, fragment = urls.split(each.target or "")
        if path in listed and not each.query:
            moved[urls.decode(each.old)] = urls.decode(path), urls.decode(fragment)
    sections = defaultdict(list)
    for file, ends in anchors.by_file.items():
        for name, end in ends.items():
            if catalog.url_of(file) in listed and urls.split(end)[0] in listed:
                sections[urls.decode(end)].append((urls.decode(catalog.url_of(file)), name))
    return VersionMap(pages, moved, sections)
