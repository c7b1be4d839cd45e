"""The owner's rules that keep visitors or crawlers from a path."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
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

_PRIVATE_HEADER = re.compile(r"(?i)(basic-auth)\s*:|x-robots-tag\s*:.*\b(?:noindex|none)\b")
_REFUSAL = re.compile(r"(?im)^[ \t]*([^\s#]+)[ \t][^#\n]*?(?:\brole=|\s40[13]\b|\s404!)")


class Guard(NamedTuple):
    covers: Callable[[str], object]
    """Whether it applies to a decoded path."""
    stops_visitors: bool = True
    """False for a rule that only crawlers heed."""
    source: str = ""
    """The file that has the rule."""


class Guards:
    """A rule that covers the home page too sets no page apart, and so does not count."""

    def __init__(self, guards: Iterable[Guard] = (), base: str = "") -> None:
        self._bases = {"", base}  # a host may never see the site's sub-path
        self._guards = [each for each in guards if not self._covers(each, "/")]
        self._covering = cache(lambda url: [e for e in self._guards if self._covers(e, url)])

    @property
    def are_none(self) -> bool:
        return not self._guards

    def of(self, url: str, *, from_visitors: bool = False) -> str:
        """Return the file with a rule that covers a URL of the site, if there is one."""
        guards = self._covering(url) if self._guards else ()
        return next((e.source for e in guards if e.stops_visitors or not from_visitors), "")

    def _covers(self, guard: Guard, url: str) -> bool:
        """Crawlers are often kept from a URL's other spellings, which hides no page."""
        spellings = urls.spellings(url) if guard.stops_visitors else [url]
        return any(guard.covers(urls.decode(base + e)) for base in self._bases for e in spellings)

    @classmethod
    def read(
        cls, site: Site, files: Iterable[tuple[str, Path]], disallowed: Iterable[str]
    ) -> "Guards":
        """`files` come with their place in the site, and `disallowed` is our own robots setting."""
        setting = robots.extend("", disallowed, site.url, sitemap=False)
        found: list[tuple[str, Iterable[Guard]]] = [
            ("the robots setting", _in_robots(setting)),
            ("netlify.toml", _in_toml(netlify_toml(site.root))),
        ]
        texts = {
            (name, marked_block.strip(read_if_present(path))): path
            for name, path in files
            if posixpath.basename(name) in _READERS
        }
        for (name, text), path in texts.items():
            reader, folder = _READERS[posixpath.basename(name)], urls.folder(f"/{name}")
            found.append((source_name(path, site.root), reader(text, folder, site.url.base)))
        guards = (each._replace(source=name) for name, some in found for each in some)
        return cls(guards, site.url.base)


def in_sources(site: Site) -> list[tuple[str, Path]]:
    """Find the files that may have rules, before a build has copied them."""
    content = site.root / site.content
    # Many sites keep these beside the config, and copy them when they deploy.
    beside = ((name, site.root / name) for name in _READERS)
    return [*in_folder(content, Folder(content).walk()), *beside, *site.copied]


def in_folder(folder: Path, files: Iterable[str]) -> list[tuple[str, Path]]:
    return [(name, folder / name) for name in files if name.rpartition("/")[2] in _READERS]


def _in_robots(text: str) -> Iterator[Guard]:
    if re.search(r"(?im)^\s*disallow\s*:[ \t]*\S", text):
        rules = robots.RobotsRules(text)
        yield Guard(lambda path: rules.blocks(urls.escape(path)), stops_visitors=False)


def _netlify(source: str, *, stops_visitors: bool = True) -> Guard:
    pattern = re.escape(urls.decode(urls.split_origin(source)[1])).replace(r"\*", ".*")
    return Guard(re.compile(re.sub(r":\w+", "[^/]+", pattern) + "/?").fullmatch, stops_visitors)


def _in_headers(text: str) -> Iterator[Guard]:
    path = ""
    for line in map(str.strip, text.split("\n")):
        if urls.is_url(line):
            path = line
        elif path and (header := _PRIVATE_HEADER.match(line)):
            yield _netlify(path, stops_visitors=bool(header[1]))


def _in_toml(tables: Mapping[str, list[dict[str, Any]]]) -> Iterator[Guard]:
    for table in tables["headers"]:
        values = table.get("values")
        lines = (f"{k}: {v}" for k, v in values.items()) if isinstance(values, dict) else ()
        yield from _in_headers("\n".join([str(table.get("for")), *lines]))
    for table in tables["redirects"]:
        refusals = (401, 403, 404) if table.get("force") else (401, 403)
        if "role" in str(table.get("conditions")).lower() or table.get("status") in refusals:
            yield _netlify(str(table.get("from")))


_READERS: Mapping[str, Callable[[str, str, str], Iterable[Guard]]] = {
    "_headers": lambda text, *_: _in_headers(text),
    "_redirects": lambda text, *_: map(_netlify, _REFUSAL.findall(text)),
    ".htaccess": lambda text, folder, base: map(Guard, htaccess.rules(text, folder, base)),
    robots.FILE: lambda text, folder, _: _in_robots(text) if folder == "/" else (),
}
