"""`move` and `retire`: the user says what became of URLs that lead nowhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from urlhygiene import urls
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.history.model import Entry, History, page_target, target_owner
from urlhygiene.pipeline.planning import Plan
from urlhygiene.redirects.resolver import NoDestinationError
from urlhygiene.redirects.rules import GONE, read_target
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site
from urlhygiene.site.sources import clean_name, split_owner


def stored_target(destination: str, catalog: Catalog) -> str:
    """A destination as the history keeps it: by its page, so that it follows that page's moves."""
    path, query, fragment = urls.split(destination)
    page = catalog.page_of.get(catalog.file_at.get(path, ""))
    return page_target(page.owner, fragment) if page and page.tracked and not query else destination


def alias_entry(url: str, target: str) -> Entry:
    """The entry for a URL that no page of the history owns."""
    owner = target_owner(target)
    if target == GONE:
        return Entry(url, alias=True, gone=True)
    if owner and not urls.split(target)[2]:
        return Entry(url, owner, alias=True)
    return Entry(url, alias=True, target=target)


@dataclass
class Editor:
    history: History
    plan: Plan
    site: Site
    add: bool = False
    """Whether a URL that the history lacks may be added. Otherwise it is taken for a typo."""
    done: list[tuple[str, str]] = field(default_factory=list)
    """Each URL that was settled, with its target."""
    unplaced: list[str] = field(default_factory=list)

    def owners_of(self, old: str) -> set[str]:
        """The pages that a user names by a URL or a source, as opposed to by a folder."""
        url = None if old.endswith("*") else self._url(old)
        found = (
            e
            for e in self.history.entries
            if url and urls.ignoring_slash(e.url) == urls.ignoring_slash(url)
        )
        return {entry.owner for entry in found} or self._named(old)

    def retire(self, old: str) -> None:
        self._settle(old, GONE)

    def move(self, old: str, new: str) -> None:
        if new.strip().lower() == GONE:
            raise UserError(f"to answer 410, run: urlhygiene retire {old}")
        if not self._move_folder(old, new):
            self._settle(old, self._target(new))

    def _settle(self, old: str, target: str) -> None:
        url = self._url(old)
        if url is None or old.endswith("*"):
            owners = self._named(old) or self._in_folder(old)
        elif found := [
            e
            for e in self.history.entries
            if urls.ignoring_slash(e.url) == urls.ignoring_slash(url)
        ]:
            owners = {entry.owner for entry in found if self._is_absent(entry.owner)}
            if not owners:
                self._settle_url(found[0].url, target)
                return
        elif not (owners := self._in_folder(old)) and self.add:
            self._settle_url(url, target)
            return
        if not owners:
            names = [*self.history.by_owner, *(entry.url for entry in self.history.entries)]
            hint = did_you_mean(url or clean_name(old), names)
            raise UserError(f"{old} is not in the history.{hint} To add a URL, pass --add.")
        self._settle_owners(dict.fromkeys(owners, target))

    def _settle_url(self, url: str, target: str) -> None:
        """One old URL of a page that lives on, or of none."""
        catalog = self.plan.catalog
        if not urls.split(url)[1] and (file := catalog.find(url)):
            page = catalog.page_of.get(file)
            raise _still_live(page.name if page else file)
        kept = [
            entry
            for entry in self.history.entries
            if urls.ignoring_slash(entry.url) != urls.ignoring_slash(url)
        ]
        self.history = self.history.with_entries([alias_entry(url, target), *kept])
        self.done.append((url, target))

    def _settle_owners(self, targets: dict[str, str]) -> None:
        renames: dict[str, str] = {}
        for owner, target in sorted(targets.items()):
            if not self._is_absent(owner):
                raise _still_live(owner)
            self.done += ((entry.url, target) for entry in self.history.by_owner[owner])
            heir = target_owner(target) if target != GONE and "#" not in target else None
            # A page with no past of its own is the same page, renamed, and keeps its feed id.
            if heir and not self.history.latest(heir) and heir not in renames.values():
                renames[owner] = heir

        def settle(entry: Entry) -> Entry:
            if entry.owner not in targets:
                return entry
            target = "" if entry.owner in renames else targets[entry.owner]
            return replace(entry, gone=target == GONE, target="" if target == GONE else target)

        self.history = self.history.with_entries(map(settle, self.history.entries)).renamed(renames)

    def _move_folder(self, old: str, new: str) -> bool:
        """Send each page of a folder to its namesake in another, if `new` is such a folder."""
        catalog, owners = self.plan.catalog, self._in_folder(old)
        old_url, new_url = self._url(old), self._url(new)
        if not owners or "#" in new or (urls.is_external(new) and not new_url):
            return False
        targets = {}
        for owner in sorted(owners):
            if old_url and new_url:
                tails = _tails(reversed(self.history.addresses(owner)), old_url)
                guesses = [f"{new_url.rstrip('/')}/{tail}" for tail in tails]
                files = (
                    catalog.find(catalog.natives.get(urls.ignoring_slash(url), url))
                    for url in guesses
                )
                found = [catalog.page_of.get(file or "") for file in files]
            else:
                qualifiers, name = split_owner(owner)
                tails = [tail for folder in self._names(old) for tail in _tails([name], folder)]
                names = (f"{folder}/{tail}" for folder in self._names(new) for tail in tails)
                found = [catalog.by_owner.get(qualifiers + name) for name in names]
            if page := next(filter(None, found), None):
                targets[owner] = page_target(page.owner)
        if all(self.history.latest(owner) == old_url for owner in targets):  # one page at most
            return False
        self._settle_owners(targets)
        self.unplaced += sorted(owners - targets.keys())
        return True

    def _target(self, new: str) -> str:
        catalog = self.plan.catalog
        name, _, fragment = (new, "", "") if catalog.page_named(new) else new.partition("#")
        page = catalog.page_named(name)
        try:
            target = page_target(page.owner, urls.respell(fragment)) if page else None
            destination = self.plan.resolver.destination(target or read_target(new, self.site.url))
        except NoDestinationError as error:
            names = [*catalog.by_owner, *(page.url for page in catalog.pages)]
            raise UserError(f"that move {error}.{did_you_mean(new, names)}") from None
        if destination is None:
            raise UserError(f"{new} is retired. Name a live page.")
        return stored_target(destination, catalog)

    def _url(self, typed: str) -> str | None:
        if urls.is_external(typed) and not self.site.url.local(typed):
            return None
        is_url = typed.startswith("/") or urls.is_external(typed)
        return self.site.url.parse_old(typed.removesuffix("*")) if is_url else None

    def _names(self, typed: str) -> list[str]:
        return self.plan.catalog.readings(typed.removesuffix("*"))

    def _named(self, typed: str) -> set[str]:
        names = self._names(typed)
        return {o for o in self.history.by_owner if o in names or split_owner(o)[1] in names}

    def _in_folder(self, typed: str) -> set[str]:
        """The absent owners whose source or last URL lies in a folder."""
        url, folders = self._url(typed), self._names(typed)
        return {
            owner
            for owner in filter(self._is_absent, self.history.by_owner)
            if (
                _tails([self.history.latest(owner) or ""], url)
                if url
                else any(_tails([split_owner(owner)[1]], folder) for folder in folders)
            )
        }

    def _is_absent(self, owner: str) -> bool:
        return bool(owner) and owner not in self.plan.catalog.by_owner


def _tails(paths: Iterable[str], folder: str) -> list[str]:
    folder = f"{folder.rstrip('/')}/"
    return [path[len(folder) :] for path in paths if path.startswith(folder)]


def _still_live(name: str) -> UserError:
    return UserError(
        f"{name} is still part of the site. Delete it first, or give it a slug to change its URL."
    )
