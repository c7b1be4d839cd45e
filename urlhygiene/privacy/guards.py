"""The owner's rules that keep visitors or crawlers from a path."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from urlhygiene import urls
from urlhygiene.output import robots
from urlhygiene.privacy import htaccess
from urlhygiene.redirects.netlify_rules import netlify_toml
from urlhygiene.site.model import Site
from urlhygiene.site.sources import source_name
from urlhygiene.support import marked_block
from urlhygiene.support.files import Folder, read_if_present

Test = Callable[[str], object]
"""Whether a rule covers a decoded path."""

_PRIVATE_HEADER = re.compile(r"(?i)basic-auth\s*:|x-robots-tag\s*:.*\b(noindex|none)\b")
_REFUSAL = re.compile(r"(?im)^[ \t]*([^\s#]+)[ \t][^#\n]*?(?:\brole=|\s40[13]\b|\s404!)")


class Guard(NamedTuple):
    source: str
    """The file that has the rule."""
    covers: Test
    stops_visitors: bool = True
    """False for a rule that only crawlers heed."""


class Guards:
    """A rule that covers the home page too sets no page apart, and so does not count."""

    def __init__(self, guards: Iterable[Guard] = (), base: str = "") -> None:
        self._base = base
        self._guards = [each for each in guards if not self._covers(each, "/")]

    def of(self, url: str, *, from_visitors: bool = False) -> str:
        """Return the file with a rule that covers a URL of the site, if there is one."""
        guards = (each for each in self._guards if each.stops_visitors or not from_visitors)
        return next((each.source for each in guards if self._covers(each, url)), "")

    def _covers(self, guard: Guard, url: str) -> bool:
        # A host may never see the site's sub-path.
        paths = {path for base in ("", self._base) for path in urls.spellings(base + url)}
        return any(guard.covers(urls.decode(path)) for path in paths)

    @classmethod
    def read(
        cls, site: Site, files: Iterable[tuple[str, Path]], disallowed: Iterable[str]
    ) -> "Guards":
        """`files` come with their place in the site, and `disallowed` is our own robots setting."""
        setting = robots.extend("", disallowed, site.url, sitemap=False)
        found = [Guard("the robots setting", each, False) for each in _in_robots(setting, "/")]
        for name, path in files:
            if reader := _READERS.get(posixpath.basename(name)):
                text, folder = marked_block.strip(read_if_present(path)), urls.folder(f"/{name}")
                found += (
                    Guard(source_name(path, site.root), e, reader is not _in_robots)
                    for e in reader(text, folder)
                )
        found += (Guard("netlify.toml", each) for each in _in_toml(netlify_toml(site.root)))
        return cls(found, site.url.base)


def in_sources(site: Site) -> list[tuple[str, Path]]:
    """Find the files that may have rules, before a build has copied them."""
    content = site.root / site.content
    # Many sites keep these beside the config, and copy them when they deploy.
    beside = ((name, site.root / name) for name in _READERS)
    return [*in_folder(content, Folder(content).walk()), *beside, *site.copied]


def in_folder(folder: Path, files: Iterable[str]) -> list[tuple[str, Path]]:
    return [(name, folder / name) for name in files if name.rpartition("/")[2] in _READERS]


def _in_robots(text: str, folder: str) -> Iterator[Test]:
    if re.search(r"(?im)^\s*disallow\s*:[ \t]*\S", text):
        rules = robots.RobotsRules(text)
        yield lambda path: rules.blocks(urls.escape(path))


def _netlify(source: str) -> Test:
    pattern = re.escape(urls.decode(urls.split_origin(source)[1])).replace(r"\*", ".*")
    return re.compile(re.sub(r":\w+", "[^/]+", pattern)).fullmatch


def _in_headers(text: str, folder: str) -> Iterator[Test]:
    path = ""
    for line in map(str.strip, text.split("\n")):
        if line.startswith("/") or urls.is_external(line):
            path = line
        elif path and _PRIVATE_HEADER.match(line):
            yield _netlify(path)


def _in_redirects(text: str, folder: str) -> Iterator[Test]:
    return map(_netlify, _REFUSAL.findall(text))


def _in_toml(tables: Mapping[str, list[dict[str, Any]]]) -> Iterator[Test]:
    for table in tables["headers"]:
        values = table.get("values")
        lines = (f"{k}: {v}" for k, v in values.items()) if isinstance(values, dict) else ()
        if any(map(_PRIVATE_HEADER.match, lines)):
            yield _netlify(str(table.get("for")))
    for table in tables["redirects"]:
        if "role" in str(table.get("conditions")).lower() or table.get("status") in (401, 403):
            yield _netlify(str(table.get("from")))


_READERS: Mapping[str, Callable[[str, str], Iterable[Test]]] = {
    "_headers": _in_headers,
    "_redirects": _in_redirects,
    ".htaccess": htaccess.rules,
    robots.FILE: _in_robots,
}
