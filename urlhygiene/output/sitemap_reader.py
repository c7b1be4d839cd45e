"""Reads a sitemap that something else wrote."""

import gzip
import zlib
from io import BytesIO
from typing import NamedTuple, TypeAlias

from lxml import etree

from urlhygiene.errors import UserError
from urlhygiene.support import files

Element: TypeAlias = "etree._Element"  # noqa: SLF001
LOCATIONS = "{*}*/{*}loc"


class Listing(NamedTuple):
    is_index: bool
    locations: list[tuple[int, str]]
    """Each with its line."""


def parse(data: bytes, name: object) -> Listing:
    root = tree(data, name)
    found = [(each.sourceline or 0, location(each)) for each in root.iterfind(LOCATIONS)]
    return Listing(is_index(root), found)


def is_index(root: Element) -> bool:
    return etree.QName(root).localname == "sitemapindex"


def location(element: Element) -> str:
    return (element.text or "").strip()


def tree(data: bytes, name: object) -> Element:
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(files.MAX_BYTES + 1)
            files.check_size(len(data), name)
        parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
        root = etree.fromstring(data.lstrip(), parser)
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error) as error:
        raise UserError(f"{name}: is not valid XML ({error}). Generate it again.") from None
    if root.getroottree().docinfo.doctype:
        raise UserError(f"{name}: has a DOCTYPE or entities, which no sitemap needs. Remove them.")
    kind = etree.QName(root).localname
    if kind not in ("urlset", "sitemapindex"):
        raise UserError(f"{name}: is XML, but not a sitemap. Its root should be <urlset>.")
    return root
