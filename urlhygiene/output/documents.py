"""Reads each written page once, and keeps what the later steps need of it."""

import re
from array import array
from collections.abc import Sequence
from hashlib import blake2b

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.html.anchors import is_app
from urlhygiene.html.main_text import main_content
from urlhygiene.html.scan import Canonical, Reference, Scan, SeenBlocks, scan
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Kind, Page, Status
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support import files
from urlhygiene.support.values import replace

_TEMPLATE = re.compile(r"\s*\{[%#{]")


class Document(Struct, frozen=True):
    """A page as it was written, without its text."""

    page: Page
    ids: frozenset[str]
    canonicals: tuple[Canonical, ...]
    noindex: bool
    title: str
    heading: str
    refresh: str | None
    has_refresh: bool
    base: str | None
    head_end: int
    references: Sequence[Reference]
    offsets: Sequence[int]
    """Where the tag of each reference starts."""
    content_digest: str
    """Of the markup of its main content."""
    is_app: bool
    """Whether a script renders its body again, so that only its head can be edited."""

    @property
    def is_page(self) -> bool:
        """Whether it is meant to be found and read."""
        is_own = self.page.kind not in (Kind.FILE, Kind.NOT_FOUND)
        return is_own and self.page.status is not Status.DRAFT and self.refresh is None


def read_documents(catalog: Catalog, output: files.Folder) -> dict[str, Document]:
    """Every HTML file that the site serves, by its path in the output folder."""
    documents, memory = {}, SeenBlocks()
    for file in sorted(catalog.files):
        page = catalog.page_of.get(file)
        is_page = page and page.kind not in (Kind.FILE, Kind.FEED)
        if (is_page or file.endswith(urls.PAGE_SUFFIXES)) and output.has(file):
            found = scan(output.read(file), memory)
            documents[file] = document_of(page or _unannounced(file), found)
    return documents


def _unannounced(file: str) -> Page:
    """A file that no adapter has described, such as one that another plugin wrote."""
    return Page(Owner(file, OwnerKind.FILE), Address.of(file), Address.of(file), Kind.FILE)


def document_of(page: Page, found: Scan) -> Document:
    is_template = _TEMPLATE.match(found.text)  # copied, not rendered
    return Document(
        replace(page, kind=Kind.FILE) if is_template else page,
        frozenset(found.ids),
        tuple(found.canonicals),
        found.noindex,
        found.title,
        found.heading,
        found.refresh,
        found.has_refresh,
        found.base,
        found.head_end,
        found.references,
        array("I", found.offsets),
        blake2b(main_content(found.text).encode(errors="replace"), digest_size=8).hexdigest(),
        is_app(found.text[: found.head_end]),
    )
