"""What the 404 page knows of a site. `scripts/lookup.js` reads it, and spells its keys alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.output.documents import Document
from urlhygiene.ranking.offers import listed_pages
from urlhygiene.redirects.model import Redirects
from urlhygiene.site import file_kinds
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site

FILE = "pages.json"
_ENDING = re.compile(r"(?:/index)?(?:\.html?)?/?$")
_PRIME = 812_345_678_909
"""Small enough that JavaScript's numbers stay exact while it hashes."""
_UNSURE: Literal[False] = False

Target = str | Literal[False] | None
"""None for a retired URL, and False where a path could mean several things."""
_Answer = int | str | bool | None


class PageIndex(Struct, frozen=True):
    pages: list[tuple[str, str]]
    """The URL and the title of each page that may be suggested."""
    answers: dict[str, _Answer]
    """For other paths, a place in `pages` or a `Target`. The keys are hashes, as an old URL may
    have been a secret. A tree's target ends in `*` if the rest of the path goes along."""
    words: Mapping[str, str]
    language: str
    is_a_version: bool

    @classmethod
    def of(
        cls,
        catalog: Catalog,
        documents: Mapping[str, Document],
        redirects: Redirects,
        site: Site,
        words: Mapping[str, str],
    ) -> "PageIndex":
        titles = _titles(catalog, documents)
        pages = [(urls.encode(url), title) for url, title in titles.items()]
        answers = _answers(titles, catalog, redirects)
        return cls(pages, answers, words, site.language, bool(site.version))

    def target(self, url: str) -> Target:
        """Return what the script finds for a URL, as `verify` has to know."""
        answers = self.answers
        for key in filter(answers.__contains__, (_key(_exact(url)), _key(_loose(url)))):
            return self._spelled_out(answers[key])
        for live in (live for live, _ in self.pages if _loose(live) == _loose(url)):
            return live
        for folder in (e for e in urls.folders(url) if _key(f"{_loose(e)}/*") in answers):
            end = self._spelled_out(answers[_key(f"{_loose(folder)}/*")])
            return end[:-1] + urls.encode(url[len(folder) :]) if end and end[-1] == "*" else end
        return _UNSURE

    def _spelled_out(self, answer: _Answer) -> Target:
        if isinstance(answer, bool):
            return _UNSURE
        return self.pages[answer][0] if isinstance(answer, int) else answer


def _titles(catalog: Catalog, documents: Mapping[str, Document]) -> dict[str, str]:
    """Return the title of each page that may be suggested, by its URL."""
    found = {}
    for offer in listed_pages(catalog, ()):
        document = documents.get(catalog.file_at[offer.url])
        if document and document.is_page:
            is_listing = bool(offer.group)  # whose first heading is often the site's name
            heading = "" if is_listing else document.heading
            found[offer.url] = offer.title or heading or document.title or urls.decode(offer.url)
    return found


def _answers(
    pages: Mapping[str, str], catalog: Catalog, redirects: Redirects
) -> dict[str, _Answer]:
    places = {url: at for at, url in enumerate(pages)}
    alike: dict[str, dict[str, Target]] = defaultdict(dict)
    for url, target in _targets(catalog, redirects):
        alike[_loose(url)].setdefault(_exact(url), target)
    found: dict[str, Target] = {}
    live = set(map(_loose, pages))
    for loose, targets in alike.items():
        first, *others = dict.fromkeys(targets.values())
        if others:
            found |= {loose: _UNSURE, **targets}
        elif first is not _UNSURE and loose not in live:
            found[loose] = first

    def short(target: Target) -> _Answer:
        return places.get(target, urls.encode(target)) if target else target

    answers = {_key(path): short(target) for path, target in found.items()}
    for tree in redirects.wildcards:
        end = f"{urls.encode(tree.target or '')}*" if tree.keep_tail else short(tree.target)
        answers[_key(f"{_loose(tree.prefix)}/*")] = end
    return answers


def _targets(catalog: Catalog, redirects: Redirects) -> Iterator[tuple[str, Target]]:
    """Yield each live and each old URL, with what the index may say of it."""
    downloads = sorted(filter(file_kinds.is_download, catalog.files - catalog.page_of.keys()))
    for file in (*catalog.page_of, *downloads):
        url = catalog.url_of(file)
        yield url, _UNSURE if file in catalog.unlisted else url
    for each in redirects.exact:
        end = catalog.file_at.get(urls.split(each.target or "")[0])
        if not each.query:
            yield each.old, _UNSURE if end and end in catalog.unlisted else each.target


def _exact(url: str) -> str:
    return "=" + urls.nfc(urls.decode(urls.drop_index(url))).removesuffix("/")


def _loose(url: str) -> str:
    """Spell a path so that its case, a last slash and `.html` make no difference."""
    return _ENDING.sub("", urls.nfc(urls.decode(url)).lower(), count=1)


def _key(path: str) -> str:
    return f"{int.from_bytes(path.encode(errors='replace')) % _PRIME:x}"
