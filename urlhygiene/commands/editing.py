"""`move`, `retire` and `forget`: the user says what became of URLs that lead nowhere."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands import anchors
from urlhygiene.commands.naming import Names, tails
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record import editing
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record, join
from urlhygiene.record.spelling import name_of, read_owner, shown
from urlhygiene.record.targets import (
    GONE,
    Anchor,
    NoTarget,
    PageId,
    PageLink,
    PageTarget,
    Target,
    UrlTarget,
    target_at,
)
from urlhygiene.record.values import Holder, RecordedPage
from urlhygiene.redirects.resolver import NoDestinationError
from urlhygiene.redirects.rules import read_target
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import clean_name
from urlhygiene.support.values import replace
from urlhygiene.support.wording import command

_TREE = "To send on a whole tree of URLs, use the redirects setting."


class Decided(Struct):
    record: Record
    done: list[tuple[str, Target | None]] = field(default_factory=list)
    """Each URL that was settled, with its target, or with None if it was forgotten."""
    unplaced: list[Owner] = field(default_factory=list)
    """The pages of a moved folder that have no namesake in the new one."""


def retire(site: DryRun, olds: Sequence[str], *, add: bool = False) -> Decided:
    """With `add`, a URL that the lock lacks is added. Otherwise it is taken for a typo."""
    editor = _Editor(site, olds, add)
    for old in olds:
        editor.send(old, GONE)
    return editor.result


def move(site: DryRun, old: str, new: str, *, add: bool = False) -> Decided:
    if new.strip().lower() == "gone":
        raise UserError(f"to answer 410, run: {command('retire', old)}")
    editor = _Editor(site, [old], add)
    if not editor.move_folder(old, new):
        if new.endswith("/*"):
            raise UserError(f"{new} is no folder that has those pages. {_TREE}")
        editor.send(old, _live_target(new, site.as_published()))
    return editor.result


def forget(site: DryRun, olds: Sequence[str], *, add: bool = False) -> Decided:
    """Drop URLs for good. A source or a folder stands for all the URLs of its pages."""
    record, names = known_past(site), Names(site.plan.catalog, site.address)
    dropped = dict.fromkeys(
        url for old in olds for url in _to_forget(old, record, names, site, add)
    )
    for url in dropped:
        if not urls.split(url)[1] and (file := site.plan.catalog.file_at.get(url)):
            raise _still_live(file, site.plan.catalog)
    return Decided(editing.forget(record, dropped), [(url, None) for url in dropped])


def _to_forget(old: str, record: Record, names: Names, site: DryRun, add: bool) -> list[str]:
    if anchor := anchors.named(old, site):
        return anchors.same_lines(anchor, record, site)
    url = names.url(old)
    if url and (url in record.forgotten or url in site.plan.orphaned.urls):
        return [url]
    found = [entry.url for entry in names.entries(old, record)]
    if not found:
        ids = names.sources(old, record) or names.absent_in_folder(old, record)
        found = sorted(each for page_id in ids for each in record.urls_of[page_id])
    if not (found or (add and url)):
        raise UserError(f"{old} is not in the history.{_nearest(old, record, names)}")
    return found or [str(url)]


def known_past(site: DryRun) -> Record:
    """Return the record with all that a build would learn of the past, and nothing of today."""
    plan = site.plan
    # The generator's own URLs are for the first build to record.
    record = plan.past.record if plan.is_first else plan.before
    found = {
        url: fact
        for url, fact in plan.past.record.old_anchors.items()
        if fact.value is not NoTarget.LOST
        if value_of(plan.record.old_anchors, url) not in (None, NoTarget.LOST)
    }
    return replace(record, old_anchors={**plan.past.stored.old_anchors, **found})


def with_orphans(record: Record, site: DryRun, named: Iterable[str]) -> Record:
    """Add the missing pages that only git or a deploy knows, where the user names a URL of one."""
    orphaned, keys = site.plan.orphaned, set(map(urls.ignoring_slash, named))
    meant = (each for each in orphaned.entries.values() if urls.ignoring_slash(each.url) in keys)
    theirs = {url for each in meant for url in orphaned.urls_of.get(each.page_id, [each.url])}
    return join(record, orphaned.with_only(theirs))


def save(site: DryRun, record: Record) -> list[str]:
    """Write the record, and return the names of the files that changed.

    The sections of live pages are left as they were, for the next build to compare.
    """
    site.plan.past.memory.see_targets(record)
    noted, stored = site.plan.to_store(record), site.job.stored
    live = site.plan.catalog.by_owner
    sent = noted.with_only(
        [u for u, e in noted.entries.items() if e.target and e.owner not in live]
    )
    known = replace(
        noted,
        places=stored.record.places,
        sections=stored.record.sections,
        files=stored.record.files,
        local=stored.file.record.local,
    )
    return stored.file.save(join(known, sent).pruned())


def stored_target(destination: str | None, catalog: Catalog) -> Target:
    """Name a destination by its page, so that the redirect follows that page's moves."""
    if destination is None:
        return GONE
    path, query, fragment = urls.split(destination)
    page = catalog.page_of.get(catalog.file_at.get(path, ""))
    is_page = page and page.tracked and not query
    return PageTarget(page.owner, fragment) if page and is_page else target_at(destination)


def _live_target(new: str, site: DryRun) -> Target:
    catalog, new = site.plan.catalog, site.job.site.url.local(new) or new  # as in a preview
    # A file's name may hold a "#".
    name, _, fragment = (new, "", "") if catalog.page_named(read_owner(new)) else new.partition("#")
    page = catalog.page_named(read_owner(name))
    try:
        named = PageTarget(page.owner, urls.respell(fragment)) if page else _file(new, site)
        destination = site.plan.resolver.destination(named or read_target(new, site.address))
    except NoDestinationError as error:
        names = [
            *(shown(p.owner, p.url) for p in catalog.by_owner.values()),
            *(page.url for page in catalog.pages),
        ]
        raise UserError(f"that move {error}.{did_you_mean(new, names)}") from None
    if destination is None:
        raise UserError(f"{new} is retired. Name a live page.")
    return stored_target(destination, catalog)


def _file(source: str, site: DryRun) -> Target | None:
    """Return the URL of a download or an image that is named by its source."""
    catalog, content = site.plan.catalog, site.job.site.content
    files = (name.removeprefix(f"{content}/") for name in catalog.readings(source))
    file = None if source.startswith("/") else next(filter(catalog.files.__contains__, files), None)
    return UrlTarget(catalog.url_of(file)) if file else None


class _Editor:
    def __init__(self, site: DryRun, olds: Sequence[str], add: bool) -> None:
        self._site, self._catalog, self._add = site, site.plan.catalog, add
        self._names = names = Names(self._catalog, site.address)
        self._stored = site.plan.past.stored
        pages = (old for old in olds if not anchors.named(old, site))
        record, on_disk = known_past(site), site.job.stored.file.record
        # A URL that a commit has since given to another page names that one.
        pages = (old for old in pages if names.pages(old, record) <= names.pages(old, on_disk))
        named = {key for old in pages for key in names.pages(old, on_disk)}
        typed = (names.url(old) for old in olds if "#" not in old and not old.endswith("*"))
        record = with_orphans(record, site, filter(None, typed))
        self.result = Decided(self._without_renames(record, named))

    def _without_renames(self, record: Record, named: Collection[PageId]) -> Record:
        """Let the user's word on a page outrank a rename that no build has recorded yet.

        The new file gets a page of its own, so that no build takes it for the old one again.
        """
        for page_id in sorted(record.pages.keys() & named):
            was, now = self._site.job.stored.file.record.page(page_id), record.page(page_id)
            page = self._catalog.by_owner.get(now.owner)
            if not page or now.has_left or was.owner == now.owner or page.url in self._stored.urls:
                continue
            if self._site.job.sources.tree.lacks(was.owner):
                heir = record.new_id(page.url, page.owner.name)
                pages = {
                    page_id: replace(was, has_left=True),
                    heir: RecordedPage(now.owner, page.url, page.url),
                }
                record = record.put(pages=pages, holders={page.url: Holder(heir)}, by_user=True)
        return record

    def send(self, old: str, target: Target) -> None:
        """Send all that the user means by `old` to one target."""
        record, names, url = self.result.record, self._names, self._names.url(old)
        if anchor := anchors.named(old, self._site):
            self.result.record = anchors.send(anchor, target, record, self._site, add=self._add)
            return self.result.done.append((anchor.url, target))
        if url is None or old.endswith("*"):
            ids = names.sources(old, record) or names.absent_in_folder(old, record)
        elif found := names.entries(old, record):
            ids = {e.page_id for e in found if e.page and names.is_absent(e.page_id, record)}
            if not ids:
                return self._send_url(found[0].url, target)
        elif not (ids := names.absent_in_folder(old, record)) and self._add:
            return self._send_url(url, target)
        if not ids:
            hint = _nearest(old, record, names)
            cure = "Give its path alone." if self._add else "To add a URL, pass --add."
            cure = _TREE if old.endswith("*") else cure
            raise UserError(f"{old} is not in the history.{hint} {cure}")
        return self._send_pages(dict.fromkeys(ids, target))

    def move_folder(self, old: str, new: str) -> bool:
        """Send each page of a folder to its namesake in another, if `new` is such a folder."""
        record, names = self.result.record, self._names
        ids = names.absent_in_folder(old, record)
        if not ids or "#" in old + new or (urls.is_external(new) and not names.url(new)):
            return False
        targets: dict[PageId, Target] = {
            page_id: PageTarget(page.owner)
            for page_id in ids
            if (page := next(filter(None, self._namesakes(page_id, old, new)), None))
        }
        if all(record.page(key).url == names.url(old) for key in targets):  # one page at most
            return False
        self._send_pages(targets)
        self.result.unplaced += sorted(record.page(key).owner for key in ids - targets.keys())
        return True

    def _namesakes(self, page_id: PageId, old: str, new: str) -> Iterable[Page | None]:
        catalog, names, record = self._catalog, self._names, self.result.record
        if (old_url := names.url(old)) and (new_url := names.url(new)):
            for tail in tails(reversed(record.addresses(page_id)), old_url):
                url = f"{new_url.rstrip('/')}/{tail}"
                file = catalog.find(catalog.natives.get(urls.ignoring_slash(url), url))
                yield catalog.page_of.get(file or "")
        else:
            owner = record.page(page_id).owner
            ends = [tail for folder in names.paths(old) for tail in tails([owner.name], folder)]
            paths = (f"{folder}/{end}" for folder in names.paths(new) for end in ends)
            yield from (catalog.by_owner.get(owner.named(path)) for path in paths)

    def _send_url(self, url: str, target: Target) -> None:
        """Send on an old URL of a page that lives on, or of none."""
        record, key = self.result.record, urls.ignoring_slash(url)
        if not urls.split(url)[1] and (file := self._catalog.find(url)):
            raise _still_live(file, self._catalog)
        spellings = {url, *(each for each in record.urls if urls.ignoring_slash(each) == key)}
        along = [each for each in editing.inherited_with(record, url) if each not in spellings]
        self.result.record = editing.send_urls(record, dict.fromkeys([*spellings, *along], target))
        self.result.done += ((each, target) for each in (url, *along))

    def _send_pages(self, targets: Mapping[PageId, Target]) -> None:
        record = self.result.record
        for page_id in sorted(targets, key=lambda key: (record.page(key).owner, key)):
            if not self._names.is_absent(page_id, record):
                page = self._catalog.by_owner[record.page(page_id).owner]
                raise _still_live(page.file, self._catalog)
            self.result.done += ((url, targets[page_id]) for url in record.urls_of[page_id])
        retired = {page_id for page_id, target in targets.items() if target == GONE}
        self.result.done += (
            (url, GONE)
            for url, entry in record.entries.items()
            if entry.page and entry.page.sent_to in retired and entry.page_id not in retired
        )
        self.result.done += (
            (url, GONE)
            for url, (_, fate) in sorted(record.old_anchors.items())
            if isinstance(fate, PageLink) and fate.page in retired
            if record.holder(Anchor(url).page_url) not in retired
        )
        targets = {self._last_in_line(k) if to == GONE else k: to for k, to in targets.items()}
        self.result.record = editing.send_pages(record, targets, self._stored)

    def _last_in_line(self, page_id: PageId) -> PageId:
        """Return the page that one was sent to, if that is lost and has no URL to be named by.

        It is the one to retire, so that the URLs come back with it.
        """
        record, key = self.result.record, self.result.record.page(page_id).sent_to
        is_nameless = key in record.texts and key not in self._site.plan.record.urls_of
        is_lost = is_nameless and record.page(key).has_left and not record.page(key).fate
        return key if is_lost else page_id


def _nearest(old: str, record: Record, names: Names) -> str:
    known = [
        *(shown(record.page(key).owner, record.page(key).url) for key in record.urls_of),
        *record.entries,
    ]
    return did_you_mean(names.url(old) or clean_name(old), known)


def _still_live(file: str, catalog: Catalog) -> UserError:
    name = name_of(catalog.page_of[file]) if file in catalog.page_of else file
    return UserError(
        f"{name} is still part of the site. Delete it first, or give it a slug to change its URL."
    )
