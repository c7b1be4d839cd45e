"""`move`, `retire` and `forget`: the user says what became of URLs that lead nowhere."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands import anchors
from urlhygiene.commands.naming import Names, tails
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record.format import name_of, read_owner, spell_owner
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import GONE, PageTarget, Target, target_at
from urlhygiene.redirects.resolver import NoDestinationError
from urlhygiene.redirects.rules import read_target
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.site.sources import clean_name
from urlhygiene.support.values import replace
from urlhygiene.support.wording import command


class Decided(Struct):
    history: History
    done: list[tuple[str, Target | None]] = field(default_factory=list)
    """Each URL that was settled, with its target, or with None if it was forgotten."""
    unplaced: list[Owner] = field(default_factory=list)
    """The pages of a moved folder that have no namesake in the new one."""


def retire(site: DryRun, olds: Sequence[str], *, add: bool = False) -> Decided:
    """With `add`, a URL that the history lacks is added. Otherwise it is taken for a typo."""
    editor = _Editor(site, olds, add)
    for old in olds:
        editor.send(old, GONE)
    return editor.result


def move(site: DryRun, old: str, new: str, *, add: bool = False) -> Decided:
    if new.strip().lower() == "gone":
        raise UserError(f"to answer 410, run: {command('retire', old)}")
    editor = _Editor(site, [old], add)
    if not editor.move_folder(old, new):
        editor.send(old, _live_target(new, site))
    return editor.result


def forget(site: DryRun, olds: Sequence[str], *, add: bool = False) -> Decided:
    """Drop URLs for good. A source or a folder stands for all the URLs of its pages."""
    history, names = followed_history(site), Names(site.plan.catalog, site.job.site.url)
    dropped = dict.fromkeys(
        url for old in olds for url in _to_forget(old, history, names, site, add)
    )
    for url in dropped:
        if not urls.split(url)[1] and (file := site.plan.catalog.file_at.get(url)):
            raise _still_live(file, site.plan.catalog)
    result = history.with_lines(history.lines(), {*history.forgotten, *dropped})
    # A page that has lost its first URL starts with the next, so that its feed id is stable.
    firsts = {o: found[0] for o in history.firsts if (found := result.addresses(o))}
    return Decided(
        replace(result, firsts={**firsts, **result.firsts}), [(u, None) for u in dropped]
    )


def _to_forget(old: str, history: History, names: Names, site: DryRun, add: bool) -> list[str]:
    if anchor := anchors.named(old, site):
        return anchors.same_lines(anchor, history, site)
    url = names.url(old)
    if url and (url in history.forgotten or url in site.plan.orphaned):
        return [url]
    entries = names.entries(old, history)
    if not entries:
        owners = names.sources(old, history) or names.absent_in_folder(old, history)
        entries = [entry for owner in sorted(owners) for entry in history.by_owner[owner]]
    if not entries and add and url:
        return [url]
    if not entries:
        raise UserError(f"{old} is not in the history.{_nearest(old, history, names)}")
    return [entry.url for entry in entries]


def followed_history(site: DryRun, but: Collection[Owner] = ()) -> History:
    """The file's history, with all that a build would learn of the past, and nothing of today.

    The vanished owners in `but` are left as the file has them.
    """
    plan, stored = site.plan, site.job.file.history
    own = {*stored.urls, *plan.from_past}
    history = plan.before.with_entries(e for e in plan.before.entries if e.url in own)
    history = replace(
        history, anchors=history.anchors | {each for each in plan.history.anchors if each.target}
    )
    if plan.is_first:  # the generator's own URLs are for a build to record
        history = replace(history, firsts={}, posts={})
    undone = {
        new: old
        for old, new, _ in plan.changes.renamed
        if old in but and site.job.tree.lacks(old) and new not in stored.by_owner
    }
    return history.renamed(undone)


def stored_target(destination: str | None, catalog: Catalog) -> Target:
    """A destination as the history keeps it: by its page, so that it follows that page's moves."""
    if destination is None:
        return GONE
    path, query, fragment = urls.split(destination)
    page = catalog.page_of.get(catalog.file_at.get(path, ""))
    is_page = page and page.tracked and not query
    return PageTarget(page.owner, fragment) if page and is_page else target_at(destination)


def alias_entry(url: str, target: Target) -> Entry:
    """The entry for a URL that no page of the history owns."""
    if isinstance(target, PageTarget) and not target.fragment:
        return Entry(url, target.owner, alias=True)
    return Entry(url, alias=True, target=target)


def _live_target(new: str, site: DryRun) -> Target:
    catalog = site.plan.catalog
    # A file's name may hold a "#".
    name, _, fragment = (new, "", "") if catalog.page_named(read_owner(new)) else new.partition("#")
    page = catalog.page_named(read_owner(name))
    try:
        named = page and PageTarget(page.owner, urls.respell(fragment))
        destination = site.plan.resolver.destination(named or read_target(new, site.job.site.url))
    except NoDestinationError as error:
        names = [*map(spell_owner, catalog.by_owner), *(page.url for page in catalog.pages)]
        raise UserError(f"that move {error}.{did_you_mean(new, names)}") from None
    if destination is None:
        raise UserError(f"{new} is retired. Name a live page.")
    return stored_target(destination, catalog)


class _Editor:
    def __init__(self, site: DryRun, olds: Sequence[str], add: bool) -> None:
        self._catalog, self._add, self._orphaned = site.plan.catalog, add, site.plan.orphaned
        self._site = site
        self._names = names = Names(self._catalog, site.job.site.url)
        # The user's word on a page outranks a rename that a build would follow.
        named = {
            owner
            for old in olds
            if not anchors.named(old, site)
            for owner in names.owners(old, site.job.file.history)
        }
        self.result = Decided(followed_history(site, but=named))

    def send(self, old: str, target: Target) -> None:
        """Send all that the user means by `old` to one target."""
        history, names, url = self.result.history, self._names, self._names.url(old)
        if anchor := anchors.named(old, self._site):
            self.result.history = anchors.send(anchor, target, history, self._site, add=self._add)
            return self.result.done.append((anchor.url, target))
        if url is None or old.endswith("*"):
            owners = names.sources(old, history) or names.absent_in_folder(old, history)
        elif found := names.entries(old, history):
            owners = {e.owner for e in found if e.owner and e.owner not in self._catalog.by_owner}
            if not owners:
                return self._send_url(found[0].url, target)
        elif not (owners := names.absent_in_folder(old, history)) and (
            self._add or url in self._orphaned
        ):
            return self._send_url(url, target)
        if not owners:
            hint = _nearest(old, history, names)
            raise UserError(f"{old} is not in the history.{hint} To add a URL, pass --add.")
        return self._send_pages(dict.fromkeys(owners, target))

    def move_folder(self, old: str, new: str) -> bool:
        """Send each page of a folder to its namesake in another, if `new` is such a folder."""
        history, names = self.result.history, self._names
        owners = names.absent_in_folder(old, history)
        if not owners or "#" in old + new or (urls.is_external(new) and not names.url(new)):
            return False
        targets: dict[Owner, Target] = {
            owner: PageTarget(page.owner)
            for owner in owners
            if (page := next(filter(None, self._namesakes(owner, old, new)), None))
        }
        if all(history.latest(owner) == names.url(old) for owner in targets):  # one page at most
            return False
        self._send_pages(targets)
        self.result.unplaced += sorted(owners - targets.keys())
        return True

    def _namesakes(self, owner: Owner, old: str, new: str) -> Iterable[Page | None]:
        catalog, names = self._catalog, self._names
        if (old_url := names.url(old)) and (new_url := names.url(new)):
            for tail in tails(reversed(self.result.history.addresses(owner)), old_url):
                url = f"{new_url.rstrip('/')}/{tail}"
                file = catalog.find(catalog.natives.get(urls.ignoring_slash(url), url))
                yield catalog.page_of.get(file or "")
        else:
            ends = [tail for folder in names.paths(old) for tail in tails([owner.name], folder)]
            paths = (f"{folder}/{end}" for folder in names.paths(new) for end in ends)
            yield from (catalog.by_owner.get(owner.named(path)) for path in paths)

    def _send_url(self, url: str, target: Target) -> None:
        """One old URL of a page that lives on, or of none."""
        history, key = self.result.history, urls.ignoring_slash(url)
        if not urls.split(url)[1] and (file := self._catalog.find(url)):
            raise _still_live(file, self._catalog)
        spellings = {url, *(e.url for e in history.entries if urls.ignoring_slash(e.url) == key)}
        kept = [entry for entry in history.entries if entry.url not in spellings]
        sent = [alias_entry(each, target) for each in sorted(spellings)]
        self.result.history = history.with_entries([*sent, *kept])
        self.result.done.append((url, target))

    def _send_pages(self, targets: dict[Owner, Target]) -> None:
        history = self.result.history
        renames: dict[Owner, Owner] = {}
        for owner, target in sorted(targets.items(), key=lambda item: item[0]):
            if owner in self._catalog.by_owner:
                raise _still_live(self._catalog.by_owner[owner].file, self._catalog)
            self.result.done += ((entry.url, target) for entry in history.by_owner[owner])
            heir = target.owner if isinstance(target, PageTarget) and not target.fragment else None
            # A page with no past of its own is the same page, renamed, and keeps its feed id.
            # In a file that the lock has it in, that would only undo what led to the question.
            is_free = heir and not history.latest(heir) and heir not in renames.values()
            stored = self._site.job.file.history
            is_undoing = heir == owner.named(owner.name) or (
                heir and stored.latest(heir) in history.addresses(owner)
            )
            if heir and is_free and not is_undoing:
                renames[owner] = heir

        def send(entry: Entry) -> Entry:
            if entry.owner is None or entry.owner not in targets:
                return entry
            return replace(entry, target=None if entry.owner in renames else targets[entry.owner])

        self.result.history = history.with_entries(map(send, history.entries)).renamed(renames)


def _nearest(old: str, history: History, names: Names) -> str:
    known = [*map(spell_owner, history.by_owner), *(entry.url for entry in history.entries)]
    return did_you_mean(names.url(old) or clean_name(old), known)


def _still_live(file: str, catalog: Catalog) -> UserError:
    name = name_of(catalog.page_of[file]) if file in catalog.page_of else file
    return UserError(
        f"{name} is still part of the site. Delete it first, or give it a slug to change its URL."
    )
