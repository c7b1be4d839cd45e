"""What an adapter tells the core about a site, and what the core finds wrong with it."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.site import headings
from urlhygiene.site.front_matter import FrontMatter
from urlhygiene.site.owner import Owner
from urlhygiene.support.wording import command
from urlhygiene.urls import SiteUrl

SLUG = "\ue000"
"""Stands for the slug in a page's pattern. No real path holds this private-use character."""

Severity = Literal["error", "warning", "info"]


class PagesBranch(NamedTuple):
    """The git branch that holds the built site."""

    remote: str
    name: str
    folder: str = ""
    aliases: Sequence[str] = ()
    """Those that mike was told to give this version."""


class Purpose(Enum):
    """What a config is for, on a site that has one for each."""

    DEVELOPMENT = auto()
    PUBLISHING = auto()


class Site(Struct, frozen=True):
    root: Path
    """The folder of the config file. Sources are named from here."""
    content: str
    """The folder of the sources, relative to the root."""
    output: Path
    url: SiteUrl
    """Where this build is served."""
    canonical_url: SiteUrl
    """Where search engines should go. It differs for a versioned site or a deploy preview."""
    version: str = ""
    """One of several versions that share a history file."""
    language: str = "en"
    compress_sitemap: bool = False
    arguments: tuple[str, ...] = ()
    """For a built folder, what a command has to be given to find it."""
    url_advice: str = "set site_url or SITEURL"
    """How to give the site an address, for messages."""
    config: Path | None = None
    """The file that a command has to be given to see the same site."""
    branch: PagesBranch | None = None
    """Where this build is pushed, if it is."""
    copied: Sequence[tuple[str, Path]] = ()
    """Files that are published from elsewhere or under another name, each with that name."""
    purpose: Purpose | None = None

    @property
    def lock_command(self) -> str:
        """The command that brings the lock up to date, for messages."""
        if self.arguments:
            return f"`{command('apply', *self.arguments)}` unlocked"
        return "`urlhygiene lock`"


class Address(NamedTuple):
    url: str
    file: str
    """The path in the output folder."""

    @classmethod
    def of(cls, file: str, path: str | None = None) -> "Address":
        """Make one from a generator's decoded paths. The URL's path is the file's by default."""
        pieces = ("/" + (file if path is None else path).lstrip("/")).split(SLUG)
        return cls(urls.drop_index(SLUG.join(map(urls.escape, pieces))), file)

    def with_slug(self, slug: str) -> "Address":
        url = urls.drop_index(self.url.replace(SLUG, urls.escape(slug)))
        return Address(url, self.file.replace(SLUG, slug))

    def slug_in(self, url: str) -> str | None:
        """The slug that turns this pattern into the URL, if there is one."""
        before, _, after = self.url.partition(SLUG)
        fits = url.startswith(before) and url.endswith(after) and len(url) > len(before + after)
        return urls.decode(url[len(before) : len(url) - len(after)]) if fits else None


class Kind(Enum):
    CONTENT = auto()
    LISTING = auto()
    """A tag, category, author or archive page, or another that a template alone makes."""
    AUXILIARY = auto()
    """A page that comes and goes, and is not tracked: pagination, or a theme's search page."""
    FILE = auto()
    """A file that is copied as it is, but whose URL we track: static HTML or an attachment."""
    FEED = auto()
    NOT_FOUND = auto()


class UrlPart(Enum):
    """What a page's URL is made of, besides its slug."""

    FOLDER = auto()
    DATE = auto()
    CATEGORY = auto()


class Status(Enum):
    LISTED = auto()
    UNLISTED = auto()
    DRAFT = auto()


class Page(Struct, frozen=True):
    owner: Owner
    native: Address
    """Where the generator alone would put it."""
    address: Address
    kind: Kind = Kind.CONTENT
    status: Status = Status.LISTED
    source: str = ""
    """The source file as messages name it: from the root, in NFC, with forward slashes."""
    path: Path | None = None
    """The source file on disk."""
    meta: FrontMatter = FrontMatter()
    copied_to: str = ""
    """The source's name in the content folder, which differs if a plugin copies it there."""
    heading: str = ""
    """Its first heading as written, if it has no title."""
    is_named_by_heading: bool = False
    """Whether the generator itself makes a slug from the heading."""
    language: str = "en"
    title_language: str = ""
    """Whose fillers to drop, where the title is that of the page in another language."""
    pattern: Address | None = None
    """The address with `SLUG` in it, if the page has a slug."""
    url_parts: tuple[UrlPart, ...] = ()
    slug: str = ""
    """The slug in `address`, where we chose it."""
    translation_group: str = ""
    """Shared by the translations of one page."""
    members: tuple[Owner, ...] = ()
    """The owners of the posts on a listing."""
    date: str = ""
    """The day that its feed id holds, if it holds one."""
    due: datetime | None = None
    """Its date, where this build would hold it back before then."""
    stands_in_for: tuple[Owner, ...] = ()
    """Owners whose URLs it inherits: a translation replaces a fallback page, and the reverse."""

    @property
    def url(self) -> str:
        return self.address.url

    @property
    def file(self) -> str:
        return self.address.file

    @property
    def title(self) -> str:
        return self.meta.title or headings.text(self.heading)

    @property
    def has_own_slug(self) -> bool:
        """Whether its author chose its slug, so that a retitle leaves it where it is."""
        return bool(self.meta.slug) and not (self.meta.unreadable or self.meta.is_slug_derived)

    @property
    def id_folder(self) -> str | None:
        """The folder that stands for its id, under `slugs.with_id`."""
        if self.pattern and self.meta.id and self.slug.startswith(f"{self.meta.id}/"):
            return f"{self.pattern.url.partition(SLUG)[0]}{urls.escape(self.meta.id)}/"
        return None

    def slug_at(self, url: str) -> str:
        """The slug that it had at one of its URLs."""
        fitted = self.pattern and self.pattern.slug_in(url)
        is_whole = fitted and ("/" not in fitted or "/" in self.slug or "/" in self.meta.slug)
        return fitted if fitted and is_whole else "".join(urls.segments(url)[-1:])

    @property
    def is_copy(self) -> bool:
        """Whether it is an untranslated page, copied into another language's part of a site."""
        return self.kind is Kind.CONTENT and bool(self.owner.language)

    @property
    def is_hidden(self) -> bool:
        """Whether its source says that it is not for anyone to find. `Unlisted` knows the rest."""
        return self.status is not Status.LISTED or self.meta.noindex or self.meta.has_password

    @property
    def tracked(self) -> bool:
        """Whether its URL belongs in the history."""
        recorded = self.kind in (Kind.CONTENT, Kind.LISTING, Kind.FILE, Kind.FEED)
        return recorded and self.status is not Status.DRAFT


class Shift(NamedTuple):
    """A live id that has come to show another section."""

    page: Owner
    id: str
    moved_to: str
    """The id of the section that it showed, if the page still has that."""
    had_links: bool
    """False if the site had none to it, so that today's were written for its new section."""
    is_in_series: bool
    """Whether its page repeats its headings, as a changelog does."""


class Problem(Struct, frozen=True):
    """Something wrong, before settings and the baseline have had their say."""

    rule: str
    url: str
    """The page that has it."""
    message: str
    fix: str = ""
    source: str = ""
    """The file to name, if not the page's own source."""
    severity: Severity | None = None
    """For a case that is milder or graver than the rule's default."""
    subject: str = ""
    """Tells it from the rule's other problems on the page, in words that survive a move."""
    target: str = ""
    """The URL that a link leads to, for `ignore` globs."""
    clues: tuple[str, ...] = ()
    """Text to look for in the source, to find the line."""
    group: str = ""
    """Equal on many pages if one template may be the cause."""
    line: int | None = None
    is_acceptable: bool = False
    """Whether the baseline may take it, though it takes no others of its rule."""
    is_for_review: bool = False
    """Whether it is a loss that `suggest` and `import` can settle along with others."""
