"""The URLs that a page could take, by its slug, its title and its file's name."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b

from msgspec import Struct, structs

from urlhygiene import urls
from urlhygiene.errors import UserError, located
from urlhygiene.privacy.guards import Guards
from urlhygiene.record.values import LastPlace, RecordedPage
from urlhygiene.settings.schema import Settings
from urlhygiene.settings.slugs import Slugs
from urlhygiene.site import headings
from urlhygiene.site.model import SLUG, Address, Kind, Page, Problem
from urlhygiene.slugs import is_locale, tidy
from urlhygiene.slugs.fillers import ANY_FILLER
from urlhygiene.support.values import replace

_TIDY = re.compile(r"[a-z0-9]+(?:[-./][a-z0-9]+)*")
_HASH = 10
_SHORTEST_CUT = 8
"""With less room than this, a slug that fits would say nothing."""


class SlugRules(Struct, frozen=True, dict=True):
    slugs: Slugs | None = None
    """None if URLs are left to the generator."""
    longest_url: int | None = None
    guards: Guards = Guards()

    @classmethod
    def of(cls, settings: Settings, guards: Guards | None = None) -> "SlugRules":
        slugs = settings.slug_options
        return cls(slugs, settings.longest_url if slugs else None, guards or Guards())

    @property
    def keeps_existing(self) -> bool:
        return self.slugs is not None and self.slugs.existing == "keep"

    def keeps(self, page: Page, known: RecordedPage | None) -> bool:
        """Whether a page stays at the generator's own URL, where it was before we came."""
        is_there = self.keeps_existing and known and known.url == page.native.url
        return bool(known and is_there and page.meta.slug in ("", known.unused_slug))

    def choices(
        self,
        page: Page,
        known: RecordedPage | None,
        last: LastPlace | None,
        *,
        is_upgraded: bool = False,
    ) -> list[Page]:
        """Return a page's options, led by the URL that it is at if it is to stay there.

        It stays until its title, slug, file or our settings change. So a better slug rule moves
        no page, and nor does a better URL that becomes free. A hidden page that `is_upgraded`
        from an earlier release's lock had its title's slug there, like any other.
        """
        if known is None or not known.url:
            return self.options(page)
        if self.keeps(page, known):
            return [page]
        if page.meta.unreadable and page.pattern and (slug := page.pattern.slug_in(known.url)):
            page = replace(page, meta=replace(page.meta, slug=slug))  # a typo must not move it
        had_slug = is_upgraded and page.is_hidden and not (last and last.basis)
        options = self._unhidden(page) if had_slug else self.options(page)
        there = self._at(page, known.url) if options[0].url != known.url else None
        if there is None:
            return options
        return [there, *options] if self._stays(there, last, there in options) else options

    def _stays(self, page: Page, last: LastPlace | None, is_an_option: bool) -> bool:
        """Whether a page is to remain at a URL that is no longer its first choice."""
        basis = last.basis if last and last.url == page.url else None
        has_same_file = basis is not None and basis[_HASH:] == self.basis(page)[_HASH:]
        is_guarded, needs_guard = (bool(self.guards.of(e)) for e in (page.url, page.native.url))
        if is_guarded != needs_guard:
            return (
                is_guarded and not page.meta.slug and (has_same_file or bool(self._raw_title(page)))
            )
        if basis is None:
            return not is_an_option and self._could_come_from_title(page)
        # A title does not move a private page, and a new file name may be meant as its secret.
        return (
            has_same_file if self._is_private(page) else basis[:_HASH] == self.basis(page)[:_HASH]
        )

    def _is_private(self, page: Page) -> bool:
        return page.is_hidden or bool(self.guards.of(page.native.url))

    def basis(self, page: Page) -> str:
        """Hash all that a placed page's URL was made from: first if listed, then if private."""
        if self.slugs is None or page.kind is not Kind.CONTENT or page.pattern is None:
            return ""
        is_private = self._is_private(page)  # then its URL does not follow its title
        pattern = _tidied(page.pattern, page, self.slugs)
        made_from = (
            "" if is_private else self._raw_title(page),
            (page.meta.slug, page.meta.id),
            pattern.url if page.slug and not is_private else page.native.url,
            self._settings,
        )
        both = made_from, (page.source, page.meta.slug, page.meta.id, page.pattern.url)
        return "".join(blake2b(ascii(e).encode(), digest_size=_HASH // 2).hexdigest() for e in both)

    def unused_slug(self, page: Page) -> str:
        """Return a slug in front matter that the generator has been ignoring, on adoption."""
        is_ignored = self.keeps_existing and (
            self.has_foreign_slug(page) or self.options(page)[0].url != page.native.url
        )
        return page.meta.slug if is_ignored else ""

    def has_foreign_slug(self, page: Page) -> bool:
        """Whether it is a path, as Docusaurus has it. That is a fault only where it would apply."""
        has_slug = page.kind is Kind.CONTENT and page.tracked and page.pattern is not None
        return self.keeps_existing and page.meta.slug.startswith("/") and has_slug

    @cached_property
    def _settings(self) -> object:
        """Those that differ from the defaults, so that a new setting changes no basis."""
        ours, usual = structs.asdict(self.slugs or Slugs()), structs.asdict(Slugs())
        return [item for item in ours.items() if item[1] != usual[item[0]]], self.longest_url

    def _at(self, page: Page, url: str) -> Page | None:
        if found := [each for each in self.options(page) if each.url == url]:
            return found[0]
        pattern = self.slugs and page.pattern and _tidied(page.pattern, page, self.slugs)
        slug = pattern.slug_in(url) if pattern else None
        if not (pattern and slug) or page.kind is not Kind.CONTENT:
            return None
        return replace(page, address=pattern.with_slug(slug), pattern=pattern, slug=slug)

    def _could_come_from_title(self, page: Page) -> bool:
        """Whether a slug with no basis on record has its title's words, and no others.

        Then an earlier release made it of that title, by rules that differ from today's.
        """
        title = self._raw_title(page)
        if self.slugs is None or not title or page.meta.slug:
            return False
        had = page.slug.removeprefix(f"{page.meta.id}/" if self.slugs.with_id else "").split("-")
        language, uncut = page.title_language or page.language, replace(self.slugs, max_length=240)
        is_shorter = len("-".join(had)) <= self.slugs.max_length
        for reading in (title, title.replace(".", " "), re.sub(r"[+#.]", " ", title)):
            words = iter(uncut.apply(reading, language, whole=True).split("-"))
            today = (
                replace(page, meta=replace(page.meta, title=reading)) if page.meta.title else page
            )
            needed = self._unguarded(today)[0].slug.rpartition("/")[2].split("-")
            if (
                is_shorter
                and all(word in words for word in had)
                and {*needed} <= {*had, *ANY_FILLER, ""}
            ):
                return True
        return False

    def _raw_title(self, page: Page) -> str:
        uses_heading = page.is_named_by_heading or (self.slugs and self.slugs.headings)
        return page.meta.title or (page.heading if uses_heading else "")

    def options(self, page: Page) -> list[Page]:
        """Return the page at each URL that it could take, best first."""
        if (known := self._options.get(id(page))) is None:
            known = self._options[id(page)] = page, self._work_out(page)
        return known[1]

    @cached_property
    def _options(self) -> dict[int, tuple[Page, list[Page]]]:
        return {}

    def _work_out(self, page: Page) -> list[Page]:
        """A slug neither makes a secret name easy to guess, nor changes which rules guard it."""
        return [page] if page.is_hidden and not page.meta.slug else self._unhidden(page)

    def _unhidden(self, page: Page) -> list[Page]:
        if self.guards.of(page.native.url):
            return [page]
        return [e for e in self._unguarded(page) if page.meta.slug or not self.guards.of(e.url)]

    def on_guards(self, page: Page) -> str:
        """Say why a placed page is not at its slug, if a rule about its path is the cause."""
        if self.guards.are_none:
            return ""
        wanted = self._unguarded(page)[0].url
        guard = self.guards.of(page.url) or self.guards.of(wanted)
        if page.url == wanted or not guard or (page.is_hidden and not page.meta.slug):
            return ""
        return (
            f"{page.source} stays at {page.url}, as a move to {wanted} could change which rules of "
            f"{guard} apply to it."
        )

    def guard_problem(self, page: Page, others: Iterable[Page]) -> Problem | None:
        """Ask about a rule that seems to be written for the very slug that a page was refused."""
        wanted = self._unguarded(page)[0]
        guard = self.guards.of(wanted.url, from_visitors=True)
        if not (guard and wanted.pattern and wanted.slug) or self._is_private(page) or page.slug:
            return None
        is_wider = self.guards.of(wanted.pattern.with_slug(f"{wanted.slug}-x").url)
        if is_wider or any(each.native.url.startswith(wanted.url) for each in others):
            return None
        message = f"{guard} guards {wanted.url}, which this title gives, and not {page.url}."
        own = page.slug_at(page.url)
        fix = f"To guard the page, write slug: {wanted.slug}. To leave it open, write slug: {own}."
        return Problem("slug-fallback", page.url, message, fix, page.source, severity="error")

    def _unguarded(self, page: Page) -> list[Page]:
        slugs = self.slugs
        is_ours = page.kind is Kind.CONTENT and page.tracked and not self.has_foreign_slug(page)
        if slugs is None or not is_ours:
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
        title = page.meta.title or headings.text(self._raw_title(page))
        is_chosen = page.meta.title or page.is_named_by_heading
        is_generic = not is_chosen and headings.is_generic(title)
        return "" if is_generic or headings.is_template(title) else title

    def _title_slugs(self, page: Page, slugs: Slugs) -> list[str]:
        """The short slug, and the slug with its fillers."""
        title, language = self.title(page), page.title_language or page.language
        wholes = (False, True) if title else ()
        made = (slugs.apply(title, language, whole=each) for each in wholes)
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
        if (
            not title
            or page.slug
            or page.url in wanted
            or self._is_private(page)
            or self.on_guards(page)
        ):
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
