"""Which URL each page gets. A new page never moves an old one or captures its links."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.history.model import History
from urlhygiene.settings.schema import Slugs
from urlhygiene.site.model import SLUG, Address, Kind, Page, Problem
from urlhygiene.slugs import is_locale, tidy

_TIDY = re.compile(r"[a-z0-9]+(?:[-./][a-z0-9]+)*")

Choose = Callable[[Page], list[Page]]
"""`candidates`, with the settings given."""


@dataclass(frozen=True)
class Surroundings:
    """What else has a claim on URLs."""

    history: History
    occupied: Iterable[Address]
    """Files, and pages that are not ours to place."""
    redirecting: Mapping[str, str]
    """Old URLs outside the history, each with the page that it leads to, if that is known."""


def candidates(page: Page, slugs: Slugs | None) -> list[Page]:
    """The page at each URL that it could take, best first. The last is the fall-back."""
    if slugs is None or page.kind is not Kind.CONTENT or not page.tracked:
        return [page]
    pattern = page.pattern and _tidied(page.pattern, page, slugs)

    def at(slug: str) -> Page:
        assert pattern is not None
        with located(page.name):
            check_slug(slug, "slug")
            if slugs.with_id and page.meta.id:
                slug = f"{check_slug(page.meta.id, 'id')}/{slug}"
        return replace(page, address=pattern.with_slug(slug), pattern=pattern, slug=slug)

    if pattern and page.meta.slug:
        return [at(page.meta.slug.rstrip("/") or "/")]
    titled = [
        at(slug)
        for slug in _title_slugs(_title(page, slugs), page.title_language or page.language, slugs)
    ]
    # A page called "Index" must not become its folder's index.
    titled = [option for option in titled if pattern and pattern.slug_in(option.url)]
    own = _tidied(page.native, page, slugs)
    if pattern and slugs.with_id and page.meta.id and (slug := pattern.slug_in(own.url)):
        return [*titled, at(slug)]
    return [*titled, replace(page, address=own), *([page] if own != page.native else [])]


def place(
    pages: Sequence[Page], slugs: Slugs | None, choose: Choose, around: Surroundings
) -> tuple[list[Page], list[Problem]]:
    """Give each page its first free URL, in a way that the order of the pages cannot affect."""
    options = {page.owner: choose(_held(page, around.history)) for page in pages}
    board = _Board(around, options)
    for choices in options.values():
        if len(choices) == 1:
            board.put(choices[0])

    waiting = {owner: choices for owner, choices in options.items() if owner not in board.placed}
    while waiting:
        waiting = {
            owner: free
            for owner, choices in waiting.items()
            if (free := [choice for choice in choices if board.is_free(choice)])
        }
        bids = defaultdict(list)
        for owner, choices in waiting.items():
            bids[urls.ignoring_case(choices[0].url)].append(owner)
        for owners in bids.values():
            published = [owner for owner in owners if around.history.latest(owner)]
            if len(contenders := published or owners) == 1:
                board.put(waiting.pop(contenders[0])[0])
            waiting |= {owner: waiting[owner][1:] for owner in owners if owner in waiting}

    # With no free URL left, a page takes one that only redirects. If pages still share a URL,
    # that is for the url-collision rule to report.
    stranded = [choices for owner, choices in options.items() if owner not in board.placed]
    for choice in [next(filter(board.is_vacant, choices), choices[-1]) for choices in stranded]:
        board.put(choice)

    placed = [board.placed[page.owner] for page in pages]
    fallbacks = (_fallback(page, options[page.owner], slugs) for page in placed)
    return placed, [problem for problem in fallbacks if problem]


def _held(page: Page, history: History) -> Page:
    """A typo in its front matter must not move a page."""
    latest = history.latest(page.owner) if page.meta.unreadable else None
    slug = latest and page.pattern and page.pattern.slug_in(latest)
    return replace(page, meta=replace(page.meta, slug=slug)) if slug else page


class _Board:
    def __init__(self, around: Surroundings, options: Mapping[str, Sequence[Page]]) -> None:
        self.placed: dict[str, Page] = {}
        self._history, self._options = around.history, options
        self._occupied = {name for address in around.occupied for name in _names(address)}
        self._entries = around.history.deciding(options)
        self._claims: dict[str, set[str]] = defaultdict(set)
        for entry in self._entries.values():
            if not around.history.fate(entry).gone:
                self._claims[urls.ignoring_case(entry.url)].add(entry.owner)
        self._claims |= {
            urls.ignoring_case(url): {owner} for url, owner in around.redirecting.items()
        }

    def put(self, page: Page) -> None:
        self.placed[page.owner] = page
        if page.tracked:
            self._occupied.update(_names(page.address))

    def is_vacant(self, page: Page) -> bool:
        return self._occupied.isdisjoint(_names(page.address))

    def is_free(self, page: Page) -> bool:
        if self._history.latest(page.owner) == page.url:
            # It is there already, and whoever else wants the URL is the newcomer. Only a merge
            # can leave two pages that were both there.
            holder = self._entries[page.url].owner
            wanted = (option.url for option in self._options.get(holder, ()))
            return holder == page.owner or page.url not in wanted
        return self.is_vacant(page) and self._claims[urls.ignoring_case(page.url)] <= {page.owner}


def _names(address: Address) -> tuple[str, str]:
    return urls.ignoring_case(address.url), urls.ignoring_case(urls.from_file(address.file))


def _title(page: Page, slugs: Slugs) -> str:
    if page.pattern is None:
        return ""
    return page.meta.title or (page.heading if slugs.headings else "")


def _title_slugs(title: str, language: str, slugs: Slugs) -> list[str]:
    """The short slug, and the slug with its fillers."""
    made = (slugs.apply(title, language), slugs.apply(title, language, whole=True)) if title else ()
    return [slug for slug in dict.fromkeys(made) if slug]


def check_slug(slug: str, key: str) -> str:
    urls.check_path(slug, slug)
    parts = slug.split("/")
    if "" in parts or "\\" in slug or SLUG in slug or (key == "id" and len(parts) > 1):
        raise UserError(f"{key}: {slug!r} is not a part of a URL. Write it like 'my-page'.")
    if max(len(part.encode(errors="replace")) for part in parts) > 250:
        raise UserError(f"{key}: {slug[:40]!r}... is too long for a file name. Shorten it.")
    return slug


def _tidied(address: Address, page: Page, slugs: Slugs) -> Address:
    """The address with composed accents and, if the user asks, tidy names."""

    def clean(path: str) -> str:
        parts = urls.nfc(path).split("/")
        if slugs.tidy_paths:
            parts = [part if is_locale(part, page.language) else _tidy(part) for part in parts]
        return "/".join(parts)

    name = address.file.replace(SLUG, "x")
    if _TIDY.fullmatch(name) if slugs.tidy_paths else name.isascii():
        return address
    return Address.of(clean(address.file), clean(urls.decode(address.url)))


@lru_cache(maxsize=2**12)
def _tidy(name: str) -> str:
    marker = "0slug0"
    return tidy(name.replace(SLUG, marker)).replace(marker, SLUG)


def _fallback(page: Page, options: Sequence[Page], slugs: Slugs | None) -> Problem | None:
    title = _title(page, slugs) if slugs and page.tracked else ""
    if not title or page.slug or page.kind is not Kind.CONTENT:
        return None
    wanted = [option.url for option in options if option.slug]
    if page.url in wanted:
        return None
    cause = f"{wanted[0]} is not free" if wanted else f"the title {title!r} gives no usable slug"
    message = f"{cause}, so this page is at {page.url}."
    fix = "Change the title, or give the page a slug."
    return Problem("slug-fallback", page.url, message, fix, page.source, clues=(title,))
