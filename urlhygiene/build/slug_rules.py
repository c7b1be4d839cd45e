"""The URLs that a page could take, by its slug, its title and its file's name."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.record.model import History
from urlhygiene.settings.schema import Settings
from urlhygiene.settings.slugs import Slugs
from urlhygiene.site import headings
from urlhygiene.site.model import SLUG, Address, Kind, Page, Problem
from urlhygiene.slugs import Edition, is_locale, tidy
from urlhygiene.support.values import replace

_TIDY = re.compile(r"[a-z0-9]+(?:[-./][a-z0-9]+)*")
_SHORTEST_CUT = 8
"""With less room than this, a slug that fits would say nothing."""


class SlugRules(Struct, frozen=True, dict=True):
    slugs: Slugs | None = None
    """None if URLs are left to the generator."""
    longest_url: int | None = None
    edition: Edition = 2

    @classmethod
    def of(cls, settings: Settings) -> "SlugRules":
        slugs = settings.slug_options
        return cls(slugs, settings.longest_url if slugs else None)

    @cached_property
    def first_edition(self) -> "SlugRules":
        """A page stays where these put it, so that an upgrade moves none."""
        return SlugRules(self.slugs, edition=1)

    @property
    def keeps_existing(self) -> bool:
        return self.slugs is not None and self.slugs.existing == "keep"

    def keeps(self, page: Page, history: History) -> bool:
        """Whether a page stays at the generator's own URL. A slug that it gets later moves it."""
        if not self.keeps_existing or history.latest(page.owner) != page.native.url:
            return False
        return page.meta.slug in ("", history.unused_slugs.get(page.native.url))

    def unused_slugs(self, pages: Iterable[Page]) -> dict[str, str]:
        """On adoption: those in front matter that the generator has been ignoring."""
        named = (page for page in pages if self.keeps_existing and page.meta.slug)
        return {p.native.url: p.meta.slug for p in named if self.options(p)[0].url != p.native.url}

    def options(self, page: Page) -> list[Page]:
        """The page at each URL that it could take, best first. The last is the fall-back."""
        slugs = self.slugs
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
        titled = list(map(at, self._title_slugs(page, slugs)))
        if titled and (room := self._room(titled)) is not None:
            titled = list(map(at, self._title_slugs(page, replace(slugs, max_length=room))))
        # A page called "Index" must not become its folder's index.
        titled = [option for option in titled if pattern and pattern.slug_in(option.url)]
        own = _tidied(page.native, page, slugs)
        if pattern and slugs.with_id and page.meta.id and (slug := pattern.slug_in(own.url)):
            return [*titled, at(slug)]
        return [*titled, replace(page, address=own), *([page] if own != page.native else [])]

    def title(self, page: Page) -> str:
        """The text to make a slug of, if any."""
        if self.slugs is None or page.pattern is None:
            return ""
        heading = page.heading if self.slugs.headings or page.is_named_by_heading else ""
        if self.edition == 1:
            return page.meta.title or headings.first_edition_text(heading)
        title = page.meta.title or headings.text(heading)
        is_chosen = page.meta.title or page.is_named_by_heading
        is_generic = not is_chosen and headings.is_generic(title)
        return "" if is_generic or headings.is_template(title) else title

    def _title_slugs(self, page: Page, slugs: Slugs) -> list[str]:
        """The short slug, and the slug with its fillers."""
        title, language = self.title(page), page.title_language or page.language
        if self.edition == 1:
            language = page.first_edition_language or language
        wholes = (False, True) if title else ()
        made = (slugs.apply(title, language, whole=each, edition=self.edition) for each in wholes)
        return [slug for slug in dict.fromkeys(made) if slug]

    def _room(self, titled: Sequence[Page]) -> int | None:
        """How long a slug may be, if one of these is too long and a shorter one would do."""
        longest = max(titled, key=lambda option: len(option.slug))
        excess = len(urls.decode(longest.url)) - self.longest_url if self.longest_url else 0
        room = len(longest.slug.rpartition("/")[2]) - excess
        return room if excess > 0 and room >= _SHORTEST_CUT else None

    def fallback_problem(self, page: Page, options: Sequence[Page]) -> Problem | None:
        """Why a placed page is at none of the URLs that its title gives, if it is not."""
        title = self.title(page) if page.tracked and page.kind is Kind.CONTENT else ""
        wanted = [option.url for option in options if option.slug]
        if not title or page.slug or page.url in wanted:
            return None
        cause = (
            f"{wanted[0]} is not free" if wanted else f"the title {title!r} gives no usable slug"
        )
        message = f"{cause}, so this page is at {page.url}."
        fix = "Change the title, or give the page a slug."
        return Problem("slug-fallback", page.url, message, fix, page.source, clues=(title,))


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
