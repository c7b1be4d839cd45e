"""Finds the page for each row of a list of old URLs."""

import re
from dataclasses import replace

from urlhygiene import urls
from urlhygiene.changes.state import Text
from urlhygiene.commands.editing import alias_entry, followed_history, stored_target
from urlhygiene.commands.importing.lists import RedirectList, Row
from urlhygiene.commands.importing.result import Imported
from urlhygiene.errors import located
from urlhygiene.history.format import spell_target
from urlhygiene.history.model import Entry
from urlhygiene.history.target import GONE, Target, UrlTarget, target_at
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import RedirectRule, read_target
from urlhygiene.site.owner import Owner

_HOST = re.compile(r"(?:[\w-]+\.)+(?!html?/|md/|php/)[a-z]{2,}/")
_SOURCE_SUFFIXES = (".md", ".markdown", ".rst")


def _answer(destination: str | None) -> Target:
    return target_at(destination) if destination else GONE


class Placer:
    def __init__(self, site: DryRun, source: str, found: RedirectList) -> None:
        self._site, self._source, self._found = site, source, found
        self._plan, self._url = site.plan, site.job.site.url
        rooted = [row.old for row in found.rows if row.old.startswith("/")]
        base = urls.encode(self._url.base)
        has_base = found.from_host_root or all(old.startswith(f"{base}/") for old in rooted)
        self._base = base if has_base else ""
        self._result = Imported(followed_history(site))

    def run(self) -> Imported:
        plan, result = self._plan, self._result
        rows = {row: read for row in self._found.rows if (read := self._read(row))}
        chains = [
            *self._site.job.rules,
            *(RedirectRule(old, to) for old, to in rows.values() if to),
        ]
        resolver = Resolver(plan.history, plan.catalog, chains)
        recorded = {urls.ignoring_slash(entry.url): entry for entry in plan.history.entries}
        changes: dict[str, Entry] = {}
        for row, (old, target) in rows.items():
            entry = recorded.get(urls.ignoring_slash(old))
            try:
                destination = resolver.destination(target or UrlTarget(old), old if target else "")
            except NoDestinationError as error:
                self._unplaced(
                    row, str(error) if target else "has no page; move or retire it with --add"
                )
                continue
            current = self._current(old, entry)
            if current is None:
                stored = stored_target(destination, plan.catalog)
                # With an entry, it is a lost URL that this row settles.
                made = replace(entry, target=stored) if entry else alias_entry(old, stored)
                changes[made.url] = recorded[urls.ignoring_slash(old)] = made
            elif current == _answer(destination):
                result.known += 1
            else:
                now = spell_target(current)
                is_live = urls.ignoring_slash(now) == urls.ignoring_slash(old)
                self._unplaced(
                    row, "already is a live page" if is_live else f"already goes to {now}"
                )
        kept = [entry for entry in result.history.entries if entry.url not in changes]
        result.history = result.history.with_entries([*kept, *changes.values()])
        result.added = len(changes)
        return result

    def _current(self, old: str, entry: Entry | None) -> Target | None:
        """Where a URL leads without this import, if anywhere."""
        catalog, resolver = self._plan.catalog, self._plan.resolver
        step = resolver.step(entry) if entry else None
        try:
            if step:
                return _answer(resolver.destination(step))
        except NoDestinationError:
            return None
        file = None if urls.split(old)[1] else catalog.find(old)
        return UrlTarget(catalog.url_of(file)) if file else None

    def _read(self, row: Row) -> tuple[str, Target | None] | None:
        """The old URL, and its target if the row has one. None for a row that was set aside."""
        if row.fault or row.old.endswith("*"):
            self._unplaced(row, row.fault or "is a tree; write it in the redirects setting")
            return None
        full = self._to_url(row.old) if _HOST.match(row.old) else row.old
        if self._url.is_at(urls.split_origin(full)[0]) and not self._url.local(full):
            self._unplaced(row, f"lies outside {self._url}")
            return None
        with located(self._where(row)):
            new = row.new
            is_source = new.partition("#")[0].endswith(_SOURCE_SUFFIXES) and not urls.is_external(
                new
            )
            if is_source and not self._plan.catalog.page_named(Owner(new.partition("#")[0])):
                name, mark, fragment = new.partition("#")
                new = self._to_url(name) + mark + fragment  # it may be a link in a chain
            elif new and not is_source and new.lower() not in ("gone", "410"):
                new = self._to_url(new)
            old = self._url.parse_old(self._to_url(row.old))
            return old, read_target(new, self._url) if new else None

    def _to_url(self, typed: str) -> str:
        if typed.startswith("/"):
            return typed[len(self._base) :] if typed.startswith(f"{self._base}/") else typed
        if urls.has_scheme(typed):
            return typed
        if _HOST.match(typed):
            return f"https://{typed}"
        name = typed.replace("\\", "/")
        urls.check_path(name.removeprefix("./"), typed)
        if name.endswith(_SOURCE_SUFFIXES):
            content = self._site.job.site.content
            source = name if name.startswith(f"{content}/") else f"{content}/{name}"
            found = self._site.job.rule_book.native.urls(source, Text(""))
            return found[0] if found else f"/{name}"
        return f"/{name}"

    def _where(self, row: Row) -> str:
        return f"{self._source}:{row.line}" if row.line else self._source

    def _unplaced(self, row: Row, why: str) -> None:
        self._result.unplaced.append(f"{self._where(row)}: {row.old[:200]} {why}.")
