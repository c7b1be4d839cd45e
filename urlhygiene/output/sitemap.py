"""Which pages belong in the sitemap, and its XML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree

from urlhygiene.output.documents import Document
from urlhygiene.output.robots import RobotsRules
from urlhygiene.site.model import Page
from urlhygiene.urls import SiteUrl

FILE = "sitemap.xml"
ANY_FILE = re.compile(r"sitemap(?:-\d+)?\.xml(?:\.gz)?")
MAX_URLS = 50_000
MAX_BYTES = 50 * 10**6
_SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9"
_XHTML = "http://www.w3.org/1999/xhtml"


class Item(NamedTuple):
    location: str
    modified: str = ""
    translations: Sequence[tuple[str, str]] = ()
    """Each language with its URL, the item's own among them."""


def belongs(document: Document, site: SiteUrl, robots: RobotsRules) -> bool:
    """Whether a page is live, listed, open to crawlers and its own main copy."""
    page = document.page
    return (
        document.is_page
        and not page.is_hidden
        and not document.noindex
        and not robots.blocks(site.base + page.url)
        and all(site.is_same(canonical.href, page.url) for canonical in document.canonicals)
    )


def items(pages: Iterable[Page], site: SiteUrl, committed: Mapping[str, str]) -> list[Item]:
    pages = sorted(pages, key=lambda page: page.url)
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for page in pages:
        if page.translation_group:
            language = page.language.replace("_", "-")
            groups[page.translation_group][language] = site.absolute(page.url)
    return [
        Item(
            site.absolute(page.url),
            page.meta.modified or committed.get(page.source, ""),
            sorted(group.items()) if len(group := groups[page.translation_group]) > 1 else (),
        )
        for page in pages
    ]


def render(entries: Sequence[Item], site: SiteUrl) -> dict[str, bytes]:
    """`sitemap.xml`, as an index of numbered files where one file may not hold them all."""
    parts = list(_parts(entries))
    if len(parts) == 1:
        return {FILE: parts[0]}
    named = {f"sitemap-{number}.xml": part for number, part in enumerate(parts, 1)}
    index = [Item(site.absolute(f"/{name}")) for name in named]
    return {FILE: _document("sitemapindex", "sitemap", index), **named}


def _parts(entries: Sequence[Item], most: int = MAX_URLS) -> Iterator[bytes]:
    for at in range(0, len(entries) or 1, most):
        some = entries[at : at + most]
        part = _document("urlset", "url", some)
        yield from [part] if len(part) <= MAX_BYTES else _parts(some, len(some) // 2)


def _document(root_name: str, name: str, entries: Sequence[Item]) -> bytes:
    namespaces: dict[str | None, str] = {None: _SITEMAP}
    if any(entry.translations for entry in entries):
        namespaces["xhtml"] = _XHTML
    root = etree.Element(f"{{{_SITEMAP}}}{root_name}", nsmap=namespaces)
    for entry in entries:
        element = etree.SubElement(root, f"{{{_SITEMAP}}}{name}")
        etree.SubElement(element, f"{{{_SITEMAP}}}loc").text = entry.location
        if entry.modified:
            etree.SubElement(element, f"{{{_SITEMAP}}}lastmod").text = entry.modified
        for language, href in entry.translations:
            attributes = {"rel": "alternate", "hreflang": language, "href": href}
            etree.SubElement(element, f"{{{_XHTML}}}link", attributes)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
