"""Finds the page for an old URL that comes with no target, by its slug."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.record.model import Record
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Page
from urlhygiene.slugs import slugify

_SCRIPT_SUFFIX = re.compile(r"\.(php|aspx?|jsp|s?html?)$", re.IGNORECASE)
_INDEX_NAMES = ("index", "default", "readme")
_LISTING_FOLDER = re.compile(r"(tag|categor|author)(?:s|y|ies)?")


class SlugMatch(NamedTuple):
    pages: list[str]
    """The URLs of the pages that have the slug."""
    similar: list[str]
    """Those of pages that only come close, such as a post with the name of a tag."""


class SlugIndex:
    def __init__(self, catalog: Catalog, record: Record) -> None:
        self._exact: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._loose: dict[str, set[str]] = defaultdict(set)
        for page in catalog.listed:
            if page.kind in (Kind.CONTENT, Kind.LISTING) and not page.is_copy:
                listing = _listing_kind(page.url) or ("other" if page.kind is Kind.LISTING else "")
                for slug in set(map(_spelled_alike, _slugs(page, record))):
                    self._exact[listing, slug].add(page.url)
                    self._loose[_essence(slug)].add(page.url)

    def find(self, url: str, slug: str = "") -> SlugMatch:
        """By the URL's last segment, unless a slug is given. A number or a date is no slug."""
        slug = _spelled_alike(urls.decode(slug) or _slug_of(url))
        if not any(map(str.isalpha, slug)):
            return SlugMatch([], [])
        pages = self._exact.get((_listing_kind(url), slug), ())
        return SlugMatch(sorted(pages), sorted(self._loose.get(_essence(slug), ())))


def _slugs(page: Page, record: Record) -> Iterator[str]:
    """The slugs that a page has or had, and those that its file's name and its title give."""
    yield from map(
        _slug_of, (page.url, page.native.url, *record.addresses(record.ids.get(page.owner)))
    )
    if page.kind is Kind.CONTENT and page.url != "/":
        if (stem := PurePosixPath(page.source).stem).lower() not in _INDEX_NAMES:
            yield stem
        if page.meta.title:
            yield slugify(page.meta.title, language=page.language, fillers=(), max_length=200)


def _slug_of(url: str) -> str:
    names = [_SCRIPT_SUFFIX.sub("", segment) for segment in urls.segments(url)]
    if names and names[-1].lower() in _INDEX_NAMES:
        names.pop()
    return "".join(names[-1:])


def _listing_kind(url: str) -> str:
    """What the URL's folders say it lists. `/tag/python/` is not the post `/python/`."""
    folders = (_LISTING_FOLDER.fullmatch(name.lower()) for name in urls.segments(url)[:-1])
    return next((found[1] for found in folders if found), "")


def _spelled_alike(slug: str) -> str:
    return re.sub("[_ ]", "-", urls.nfc(slug).lower())


def _essence(slug: str) -> str:
    """Without fillers, accents, a leading date, or the `-2` that makes a slug unique."""
    words = re.sub(r"^[\d-]+-|-\d$", "", slug).replace("-", " ")
    return slugify(words, script="ascii") or slug
