"""The pages that may be suggested, each with the names that it has or had."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.ranking.terms import segments
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Kind, Page
from urlhygiene.slugs import slugify

Move = tuple[str, str]
"""An old URL, and where it leads."""
_LISTING_FOLDER = re.compile(r"(tag|categor|author)(?:s|y|ies)?")


class Offer(NamedTuple):
    url: str
    title: str = ""
    slugs: Sequence[str] = ()
    """Its other names: from its file, its title and its old URLs."""
    group: str = ""
    """What it is a listing of, if it is one."""
    page: Page | None = None


def _group_of(url: str) -> str:
    """Tell what a URL's folders say it lists. `/tag/python/` is not the post `/python/`."""
    folders = (_LISTING_FOLDER.fullmatch(name.lower()) for name in urls.segments(url)[:-1])
    return next((found[1] for found in folders if found), "")


def moves_of(redirects: Redirects) -> list[Move]:
    return [(each.old, each.target) for each in redirects.exact if each.target and each.was_page]


def listed_pages(catalog: Catalog, moves: Iterable[Move]) -> Iterator[Offer]:
    olds = defaultdict(list)
    for old, new in moves:
        olds[new].append(old)
    for page in sorted(catalog.listed, key=lambda each: each.url):
        if page.kind in (Kind.CONTENT, Kind.LISTING) and not page.is_copy:
            source = page.owner.source if page.url != "/" else ""
            stem = posixpath.splitext(posixpath.basename(source))[0]
            paths = (page.native.url, f"/{urls.escape(stem)}", *olds[page.url])
            slugs = [name for path in paths for name in segments(path)[-1:]]
            if page.meta.title and page.url != "/":
                slugs.append(
                    slugify(page.meta.title, language=page.language, fillers=(), max_length=200)
                )
            group = _group_of(page.url) or ("other" if page.kind is Kind.LISTING else "")
            yield Offer(page.url, page.title, slugs, group, page)


class Namesakes:
    """The pages that have a URL's very slug. That alone is clear enough for `import` to act on."""

    def __init__(self, offers: Iterable[Offer]) -> None:
        self._urls: dict[tuple[str, str], set[str]] = defaultdict(set)
        for offer in offers:
            for slug in (*segments(offer.url)[-1:], *offer.slugs):
                self._urls[offer.group, _spelled_alike(slug)].add(offer.url)

    def of(self, url: str, slug: str = "") -> list[str]:
        """Go by the URL's last part, unless a slug is given. A number or a date is no slug."""
        slug = _spelled_alike(urls.decode(slug) or "".join(segments(url)[-1:]))
        if not any(map(str.isalpha, slug)):
            return []
        return sorted(self._urls.get((_group_of(url), slug), ()))


def _spelled_alike(slug: str) -> str:
    return re.sub("[_ ]", "-", urls.nfc(slug).lower())
