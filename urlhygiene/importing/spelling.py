"""Turns the URLs and file names of a row into this site's spelling."""

import re
from functools import cached_property
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.importing.rows import GONE, Fault, RedirectList, Row
from urlhygiene.matching.text import Text
from urlhygiene.record.public.masking import masked_path
from urlhygiene.record.targets import Target, UrlTarget
from urlhygiene.redirects.rules import RedirectRule, read_rule, read_target
from urlhygiene.site.file_kinds import page_of_source
from urlhygiene.site.owner import Owner

_HOST = re.compile(r"(?:[\w-]+\.)+(?!html?/|md/|php/|js/)[a-z]{2,}/")
_PATH = re.compile(r"[\w.-]+/")
_SOURCE_SUFFIXES = (".md", ".markdown", ".rst", ".ipynb")


class Move(NamedTuple):
    old: str
    target: Target | None
    """None if the row only says that `old` was published."""


class OutsideError(UserError):
    """An old URL is on the site's host, but not below its sub-path."""


class Speller:
    def __init__(self, site: DryRun, found: RedirectList) -> None:
        self._site, self._url = site, site.address
        self._minds_hosts = found.is_netlifys and self._url.origin
        rooted = [row.old for row in found.rows if row.old.startswith("/") and not row.fault]
        base = urls.encode(self._url.base)
        has_base = found.from_host_root or all(old.startswith(f"{base}/") for old in rooted)
        self._base = base if has_base else ""
        paths = [*rooted, *(row.new for row in found.rows if not row.fault)]
        self._shares_host = found.from_host_root and any(map(self._is_inside, paths))
        """The list names the sub-path, so its other paths are for the rest of the host."""
        bare = (url for row in found.rows for url in (row.old, row.new) if _PATH.match(url))
        self._has_bare_paths = found.is_of_sources or not all(map(_HOST.match, bare))
        self._is_of_sources = found.is_of_sources

    @cached_property
    def _lost_pages(self) -> dict[str, str]:
        """The last URL of each, by its source. The live site's record has those only masked."""
        plan = self._site.plan
        lost = (e.page for e in (*plan.orphaned.entries.values(), *plan.lost) if not e.target)
        return {masked_path(e.owner.name): e.url for e in lost if e and not e.owner.is_copy}

    def _is_on_a_host(self, typed: str) -> bool:
        """Whether it starts with a host. In a list of bare paths, `socket.io/intro` does not."""
        is_named = typed.startswith("www.") or self._url.is_at(f"//{typed.partition('/')[0]}")
        return bool(_HOST.match(typed)) and (is_named or not self._has_bare_paths)

    def read(self, row: Row) -> Move:
        """Raises `UserError` for a row that cannot go into a history."""
        if row.fault:
            raise UserError(row.explained(row.fault))
        self._check(row)
        is_source = self._is_of_sources and row.old.endswith(_SOURCE_SUFFIXES)  # such as `c#.md`
        name, mark, fragment = (row.old, "", "") if is_source else row.old.partition("#")
        old = self._url.parse_anchor(self._old(name) + mark + fragment)
        new = self._url.parse_old(self._old(row.new)) if row.is_target_old else ""
        return Move(old, UrlTarget(new) if new else self._target(row.new) if row.new else None)

    def read_tree(self, row: Row) -> RedirectRule:
        self._check(row)
        new = row.new if row.new == GONE else self._to_url(row.new)
        return read_rule(self._old(row.old), new, self._url)

    def _old(self, typed: str) -> str:
        """Spell an old URL without the site's sub-path, even if it is on a former host."""
        origin, path = urls.split_origin(typed)
        is_former = urls.is_external(typed) and not self._url.is_at(origin)
        return self._to_url(path if is_former and self._is_inside(path) else typed)

    def _is_inside(self, path: str) -> bool:
        return bool(self._base) and f"{urls.split(path)[0]}/".startswith(f"{self._base}/")

    def _check(self, row: Row) -> None:
        old = row.old
        if why := self._fault(old):
            raise UserError(row.explained(why))
        origin = urls.split_origin(old)[0]
        if self._minds_hosts and origin and not self._url.is_at(origin):
            raise UserError(row.explained(Fault.CONDITIONAL))
        full = self._to_url(old) if self._is_on_a_host(old) or old.startswith("/") else old
        if self._url.is_at(urls.split_origin(full)[0]) and not self._url.local(full):
            raise OutsideError(row.explained(f"lies outside {self._url}"))

    def _fault(self, old: str) -> str:
        if not old.partition("#")[0]:
            return Fault.NO_OLD_URL
        _, query, fragment = urls.split(old)
        if query and fragment:
            return "has both a query and a #fragment; list it once with each"
        if fragment.startswith(("!", "/")):
            return "is a script's route, which no page has an id for"
        return ""

    def _target(self, typed: str) -> Target:
        name, mark, fragment = typed.partition("#")
        if name.endswith(_SOURCE_SUFFIXES) and not urls.is_external(name):
            source = self._source(name.removeprefix("./")) if self._is_of_sources else name
            is_live = self._site.plan.catalog.page_named(Owner(source))
            # One that is not may be a link in a chain.
            typed = (source if is_live else self._to_url(name)) + mark + fragment
        elif not name:
            raise UserError(f"{typed[:80]!r} names no page. Put the page's URL before the #.")
        elif typed.lower() not in ("gone", "410"):
            typed = self._to_url(typed)
        return read_target(typed, self._url)

    def _source(self, name: str) -> str:
        """Name a source from the site's root, as most lists may do themselves."""
        folder = f"{self._site.job.site.content}/"
        return folder + (name if self._is_of_sources else name.removeprefix(folder))

    def _to_url(self, typed: str) -> str:
        if typed.startswith("/"):
            if self._is_inside(typed):
                return "/" + typed[len(self._base) :].removeprefix("/")
            return self._url.origin + typed if self._shares_host else typed
        if urls.has_scheme(typed):
            return typed
        if self._is_on_a_host(typed):
            return f"https://{typed}"
        name = typed.replace("\\", "/").removeprefix("./")
        urls.check_path(name, typed)
        if not name.endswith(_SOURCE_SUFFIXES):
            return f"/{name}"
        sources, source = self._site.job.sources, self._source(name)
        is_live = Owner(source) in self._site.plan.catalog.by_owner
        if not is_live and (url := self._lost_pages.get(masked_path(source))):
            return url  # which its title may have given it
        found = sources.rule_book.native.urls(source, Text(""))
        if found and name.endswith(sources.generator.suffixes):
            return found[0]
        # Another generator's source gets a URL in the style of this site's.
        pages = self._site.plan.catalog.pages
        is_flat = 2 * sum(each.url.endswith(".html") for each in pages) >= len(pages)
        return urls.drop_index(f"/{page_of_source(name, is_flat=is_flat)}")
