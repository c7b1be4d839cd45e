"""The URLs that a page could take, by its slug, its title and its file's name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.settings.schema import Slugs
from urlhygiene.site.model import SLUG, Address, Kind, Page, Problem
from urlhygiene.slugs import is_locale, tidy

_TIDY = re.compile(r"[a-z0-9]+(?:[-./][a-z0-9]+)*")


def for_page(page: Page, slugs: Slugs | None) -> list[Page]:
    """The page at each URL that it could take, best first. The last is the fall-back."""
    if slugs is None or page.kind is not Kind.CONTENT or not page.tracked:
        return [page]
    pattern = page.pattern and _tidied(page.pattern, page, slugs)

    def at(slug: str) -> Page:
        assert pattern is not None
        with located(page.source):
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


def fallback_problem(page: Page, options: Sequence[Page], slugs: Slugs | None) -> Problem | None:
    """Why a placed page is at none of the URLs that its title gives, if it is not."""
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
