"""`import`: takes old URLs from elsewhere into the history. Running it twice changes nothing."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from urlhygiene import files, urls
from urlhygiene.adapter import Surveyed
from urlhygiene.errors import UserError, located
from urlhygiene.fetch import fetch
from urlhygiene.history import format as lock_format
from urlhygiene.history.model import Entry, History
from urlhygiene.history.reconcile import adopt
from urlhygiene.maintenance import redirect_lists
from urlhygiene.maintenance.editing import alias_entry, stored_target
from urlhygiene.maintenance.redirect_lists import RedirectList, Row
from urlhygiene.redirect_rules import GONE, RedirectRule, read_target
from urlhygiene.resolver import NoDestinationError, Resolver

_HOST = re.compile(r"(?:[\w-]+\.)+(?!html?/|md/|php/)[a-z]{2,}/")
_MOST_SITEMAPS = 1000
_SOURCE_SUFFIXES = (".md", ".markdown", ".rst")


@dataclass
class Imported:
    history: History
    added: int = 0
    known: int = 0
    unplaced: list[str] = field(default_factory=list)


def import_from(source: str, site: Surveyed) -> Imported:
    data = _read(source)
    text = "" if data.startswith(b"\x1f\x8b") else files.decode_text(data, source, "cp1252")
    if "# urlhygiene history" in text:
        versions = lock_format.parse(text, source)
        return _merge(versions.get(site.build.site.version, History()), site)
    is_xml = not text or text.lstrip().startswith("<")
    found = _sitemaps(data, source) if data and is_xml else redirect_lists.read_text(text, source)
    if not found.rows:
        raise UserError(
            f"{source}: holds no URLs. It should be a mkdocs.yml with redirect_maps, a "
            "_redirects file, a sitemap, a CSV of old and new URLs, or a urls.lock."
        )
    return _Placer(site, source, found).run()


def _read(source: str) -> bytes:
    if not urls.is_external(source):
        return files.read_bytes(Path(source))
    response = fetch(urls.parse_external(source))
    if response.status != 200:
        raise UserError(f"{source}: answered {response.status}. Check the URL.")
    return response.body


def _sitemaps(data: bytes, source: str) -> RedirectList:
    """An index's files are looked for beside it, and so never on another host."""
    found, parts = redirect_lists.read_sitemap(data, source)
    for part in parts[:_MOST_SITEMAPS]:
        if urls.is_external(source):
            name = urls.split_origin(source)[0] + urls.split_origin(part)[1]
        else:
            name = str(Path(source).parent / part.rpartition("/")[2])
        found.rows.extend(redirect_lists.read_sitemap(_read(name), name)[0].rows)
    found.rows.extend(
        Row(None, part, fault="is one sitemap too many") for part in parts[_MOST_SITEMAPS:]
    )
    return found


def _merge(other: History, site: Surveyed) -> Imported:
    ours, pages = site.build.file.history, site.build.plan.served.by_owner
    owners = {entry.url: entry.owner for entry in ours.entries}
    # What the other file calls by a name that we have since followed.
    renames = {
        entry.owner: owners[entry.url]
        for entry in other.entries
        if owners.get(entry.url) and entry.owner
        if entry.owner not in pages and entry.owner not in ours.by_owner
    }
    other = other.renamed(renames)
    new = [
        entry
        for entry in other.entries
        if entry.url not in owners or (entry.owner in pages and owners[entry.url] not in pages)
    ]
    history = ours.merged(other.with_entries(new))
    if not ours.built and other.built:
        history = adopt(
            history, (page for page in pages.values() if page.owner not in other.by_owner)
        )
    added = len(history.entries) - len(ours.entries)
    unplaced = [
        f"{entry.url} was added, but its page {entry.owner} is not here. Move or retire it."
        for entry in new
        if entry.owner not in pages and not history.fate(entry).settled
    ]
    return Imported(history, added, len(other.entries) - len(new), unplaced)


class _Placer:
    def __init__(self, site: Surveyed, source: str, found: RedirectList) -> None:
        self._site, self._source, self._found = site, source, found
        self._plan, self._url = site.build.plan, site.build.site.url
        rooted = [row.old for row in found.rows if row.old.startswith("/")]
        base = urls.encode(self._url.base)
        has_base = found.from_host_root or all(old.startswith(f"{base}/") for old in rooted)
        self._base = base if has_base else ""
        self._result = Imported(site.build.planner.tracker.apply(site.build.file.history))

    def run(self) -> Imported:
        plan, result = self._plan, self._result
        rules = {row: rule for row in self._found.rows if (rule := self._read(row))}
        chains = [*self._site.build.planner.rules, *(r for r in rules.values() if r.target)]
        resolver = Resolver(plan.history, plan.served, chains)
        recorded = {urls.key(entry.url): entry for entry in plan.history.entries}
        changes: dict[str, Entry] = {}
        for row, (old, target, *_) in rules.items():
            entry = recorded.get(urls.key(old))
            try:
                destination = resolver.destination(target or old, old if target else "")
            except NoDestinationError as error:
                self._unplaced(
                    row, str(error) if target else "has no page; move or retire it with --add"
                )
                continue
            current = self._current(old, entry)
            if current is None:
                stored = GONE if destination is None else stored_target(destination, plan.served)
                made = alias_entry(old, stored)
                if entry:  # a lost URL, now settled
                    made = replace(entry, gone=made.gone, target="" if made.gone else stored)
                changes[made.url] = recorded[urls.key(old)] = made
            elif current == (destination or GONE):
                result.known += 1
            else:
                state = (
                    "is a live page" if urls.key(current) == urls.key(old) else f"goes to {current}"
                )
                self._unplaced(row, f"already {state}")
        kept = [entry for entry in result.history.entries if entry.url not in changes]
        result.history = result.history.with_entries([*kept, *changes.values()])
        result.added = len(changes)
        return result

    def _current(self, old: str, entry: Entry | None) -> str | None:
        """Where a URL leads without this import, if anywhere."""
        served, resolver = self._plan.served, self._plan.resolver
        step = resolver.step(entry) if entry else None
        try:
            if step:
                return resolver.destination(step) or GONE
        except NoDestinationError:
            return None
        file = None if urls.split(old)[1] else served.find(old)
        return file and served.url_of(file)

    def _read(self, row: Row) -> RedirectRule | None:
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
            if is_source and not self._plan.served.page_named(new.partition("#")[0]):
                name, mark, fragment = new.partition("#")
                new = self._to_url(name) + mark + fragment  # it may be a link in a chain
            elif new and not is_source and new.lower() not in (GONE, "410"):
                new = self._to_url(new)
            old = self._url.parse_old(self._to_url(row.old))
            return RedirectRule(old, read_target(new, self._url) if new else "")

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
            content = self._site.build.site.content
            source = name if name.startswith(f"{content}/") else f"{content}/{name}"
            return self._site.locate(source, "") or f"/{name}"
        return f"/{name}"

    def _where(self, row: Row) -> str:
        return f"{self._source}:{row.line}" if row.line else self._source

    def _unplaced(self, row: Row, why: str) -> None:
        self._result.unplaced.append(f"{self._where(row)}: {row.old[:200]} {why}.")
