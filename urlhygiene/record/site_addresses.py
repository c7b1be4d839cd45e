"""The addresses that a site has had, for each config file that gives one."""

from typing import NamedTuple

from msgspec import Struct


class SiteLine(NamedTuple):
    url: str
    config: str
    is_first: bool = False
    moved_to: str = ""


class SiteAddresses(Struct, frozen=True):
    lines: frozenset[SiteLine] = frozenset()

    @property
    def configs(self) -> list[str]:
        return sorted({line.config for line in self.lines})

    def current(self, config: str) -> list[str]:
        """One address, or none yet. A merge can leave several, and then any of them will do."""
        own = [line for line in self.lines if line.config == config]
        standing = {line.url for line in own if not line.moved_to}
        return sorted(standing - {line.url for line in own if line.moved_to} or standing)

    def at(self, config: str, url: str) -> "SiteAddresses":
        """The addresses once a config file's site is known to be at a URL."""
        own = sorted(line for line in self.lines if line.config == config)
        first = next((line.url for line in own if line.is_first), url)
        now = {
            SiteLine(each, config, each == first, "" if each == url else url)
            for each in (url, *(line.url for line in own))
        }
        return SiteAddresses(self.lines.difference(own) | now)

    def before(self, url: str) -> list[str]:
        """The addresses that the site at a URL has left."""
        return sorted({line.url for line in self.lines if line.moved_to == url})

    def first(self, url: str) -> str:
        """Where the site at a URL was first published."""
        earlier = (line.url for line in self.lines if line.is_first and line.moved_to == url)
        return min(earlier, default=url)
