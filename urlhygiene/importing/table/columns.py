"""Tells which columns of a table hold the old and the new URLs, by their names and values."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from urlhygiene.errors import UserError
from urlhygiene.importing.table.cells import is_location
from urlhygiene.importing.table.headings import Role, heading_words, role_of
from urlhygiene.support.wording import listed

_NO_SLUG = re.compile(r"[\d/.:,%-]+$|(true|false|yes|no|permanent|temporary)$|[A-Z]|.*\s")
_GONE = ("gone", "410")


class Column(Struct, eq=False, dict=True):
    at: int
    heading: str
    values: list[str]
    """Those that are not empty."""

    @cached_property
    def role(self) -> Role:
        return role_of(self.heading)

    @cached_property
    def locations(self) -> int:
        return sum(map(is_location, self.values))

    @property
    def holds_urls(self) -> bool:
        """Whether it is a column of URLs: one under a known heading, or else half its values."""
        if self.role is Role.ASIDE or not self.locations:
            return False
        others = sum(value.lower() not in _GONE for value in self.values) - self.locations
        return self.role is not Role.UNKNOWN or self.locations >= others

    @property
    def holds_slugs(self) -> bool:
        """Whether its values may be paths that have no slash, as opposed to titles or numbers."""
        if self.role is Role.ASIDE or self.holds_urls:
            return False
        is_named = {"url", "path", "slug"} & set(heading_words(self.heading))
        slugs = sum(not _NO_SLUG.match(value) or value == "410" for value in self.values)
        return bool(is_named and self.values) or slugs * 2 > len(self.values)


def choose(columns: Sequence[Column]) -> tuple[Column, Column | None] | None:
    """The old URLs and any new ones. None if the table has no URLs, and an error if in doubt."""
    urls = [column for column in columns if column.holds_urls]
    slugs = [column for column in columns if column.holds_slugs]
    new = (
        _only(urls, Role.NEW)
        or _only(urls, Role.FINAL)
        or _only(urls, Role.REDIRECT)
        or _only(slugs, Role.NEW)
    )
    old = (
        _only(urls, Role.OLD)
        or _only(slugs, Role.OLD)
        or _only(urls, Role.SOURCE, Role.URL if new else Role.SOURCE)
        or _only(urls, Role.URL)
        or _only(slugs, Role.SOURCE, Role.URL)
    )
    rest = [column for column in urls if column not in (old, new)]
    if old is None and new is None:
        return _by_position(rest, slugs) if rest else None
    if old is None:
        if len(rest) != 1:
            raise _unclear(columns)
        return rest[0], new
    if new is None and rest:
        # In `URL,Source`, the source may be the page that links to the URL.
        is_paired = rest[0].role is Role.URL and (old.role is Role.OLD or old.at < rest[0].at)
        if rest[1:] or (rest[0].heading and not is_paired):
            raise _unclear([old, *rest])
        return old, rest[0]
    return old, new


def _only(columns: Sequence[Column], *roles: Role) -> Column | None:
    found = [column for column in columns if column.role in roles]
    if found[1:]:
        raise _unclear(found)
    return found[0] if found else None


def _by_position(urls: Sequence[Column], slugs: Sequence[Column]) -> tuple[Column, Column | None]:
    """Take the first column for old URLs and the next for new ones, unless that is in doubt."""
    old, *later = urls
    if any(column.locations * 2 > old.locations for column in later[1:]):
        raise _unclear(urls)
    if not later and (earlier := [column for column in slugs if column.at < old.at]):
        raise _unclear([*earlier, old])
    return old, later[0] if later else None


def _unclear(columns: Sequence[Column]) -> UserError:
    names = (repr(col.heading[:40]) if col.heading else f"column {col.at + 1}" for col in columns)
    return UserError(
        f"cannot tell the old and the new URLs among {listed(names, most=6)}. Head one column "
        "'Old URL' and one 'New URL', and remove any other column of URLs."
    )
