"""The name that a page has at one moment: its file, or what it lists."""

import re
from enum import StrEnum, auto
from typing import NamedTuple


class OwnerKind(StrEnum):
    SOURCE = auto()
    """A page that is rendered from a source file."""
    FILE = auto()
    """A file that is copied as it is."""
    TAG = auto()
    CATEGORY = auto()
    AUTHOR = auto()
    ARCHIVE = auto()
    TEMPLATE = auto()
    """A page that a template alone makes, such as a blog's front page."""
    FEED = auto()
    BUILT = auto()
    """A page with no known source, named by its file in the output."""
    SITE = auto()
    """The site's own address, named by the config file that gives it."""


WITH_TEXT = (OwnerKind.SOURCE, OwnerKind.BUILT)
MASKED = re.compile(r"~[0-9a-f]{12}")
"""Stands for the name of a file or a folder in the public record."""
_FEED_OF_A_LISTING = re.compile(r"(tag|category|author)/(.+)/(?:atom|rss)")


class Owner(NamedTuple):
    name: str
    """The path of its file from the site's root, or a listing's name."""
    kind: OwnerKind = OwnerKind.SOURCE
    language: str = ""
    """Set for a copy in the part of the site that is in another language."""

    @property
    def has_text(self) -> bool:
        """Whether it is a page that can be known by what it says."""
        return self.kind in WITH_TEXT and not self.language

    @property
    def is_copy(self) -> bool:
        """Whether it is an untranslated page in another language's part of the site."""
        return self.kind in WITH_TEXT and bool(self.language)

    @property
    def is_main_feed(self) -> bool:
        """Whether it is a feed of the whole site, and not of one tag, category or author."""
        is_of_a_folder = self.name.endswith("/index.xml")
        return self.kind is OwnerKind.FEED and self.name.count("/") < 2 and not is_of_a_folder

    @property
    def listing(self) -> "Owner | None":
        """For a feed such as `tag/NAME/atom`, the tag, category or author that it is of."""
        found = _FEED_OF_A_LISTING.fullmatch(self.name) if self.kind is OwnerKind.FEED else None
        return Owner(found[2], OwnerKind(found[1]), self.language) if found else None

    @property
    def source(self) -> str:
        """The path of its file, if it has one."""
        return self.name if self.kind in (OwnerKind.SOURCE, OwnerKind.FILE) else ""

    @property
    def is_masked(self) -> bool:
        """Whether only the live site knew it, so that its file's name is unknown."""
        return MASKED.search(self.name) is not None

    @property
    def original(self) -> "Owner":
        """For a copy in another language, the page that it is a copy of."""
        return Owner(self.name, self.kind)

    @property
    def family(self) -> "Owner":
        """Equal for owners that could be one under two names.

        A feed is such as `tag/NAME/atom`, or `rss-NAME/rss_created`.
        """
        parts = self.name.split("/") if self.kind is OwnerKind.FEED else [""]
        group = "rss" if parts[0].startswith("rss-") else parts[0]
        kind = OwnerKind.SOURCE if self.kind in WITH_TEXT else self.kind
        return Owner(f"{group}/{parts[-1]}", kind, self.language)

    def named(self, name: str) -> "Owner":
        """The owner of the same kind and language that has this name today."""
        return Owner(name, self.kind, self.language)
