"""Reads a sitemap that something else wrote."""

import gzip
import zlib
from io import BytesIO
from typing import NamedTuple, TypeAlias

from lxml import etree

from urlhygiene import urls
from urlhygiene.errors import UserError
from urlhygiene.output import sitemap
from urlhygiene.support import files
from urlhygiene.urls import SiteUrl

Element: TypeAlias = "etree._Element"  # noqa: SLF001
LOCATIONS = "{*}*/{*}loc"


class Sitemap(NamedTuple):
    name: str
    root: Element

    @property
    def is_index(self) -> bool:
        return etree.QName(self.root).localname == "sitemapindex"

    @property
    def locations(self) -> list[tuple[int, str]]:
        """Each with its line."""
        return [(each.sourceline or 0, location(each)) for each in self.root.iterfind(LOCATIONS)]


def location(element: Element) -> str:
    return (element.text or "").strip()


def in_folder(output: files.Folder, site: SiteUrl) -> tuple[list[Sitemap], dict[str, UserError]]:
    """Read a site's sitemap and the parts that it has, with the fault of each that is not sound."""
    found, faults, queue = [], {}, [sitemap.FILE]
    for file in queue:
        try:
            if ".." in file.split("/"):
                raise UserError(f"{file}: lies outside the site. Correct the sitemap's index.")
            found.append(part := parse(output.read(file), file))
        except UserError as error:
            faults[file] = error
            continue
        below = (site.local(url) for _, url in part.locations) if part.is_index else ()
        queue += sorted({urls.to_file(url) for url in below if url}.difference(queue))
    return found, faults


def parse(data: bytes, name: str) -> Sitemap:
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
    return Sitemap(name, root)
