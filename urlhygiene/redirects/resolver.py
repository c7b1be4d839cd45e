"""Follows a target through the history and the rules to where it ends today."""

from collections.abc import Sequence

from urlhygiene import urls
from urlhygiene.history.format import spell_owner, spell_target
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import ExternalTarget, Gone, PageTarget, Target, UrlTarget, target_at
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import Owner


class NoDestinationError(Exception):
    """A target that leads nowhere. The message completes "the redirect from /old/ ..."."""


class DeadEndError(NoDestinationError):
    """The target is missing, as opposed to a loop."""


class Resolver:
    def __init__(self, history: History, catalog: Catalog, rules: Sequence[RedirectRule]) -> None:
        self._history, self._catalog = history, catalog
        self._trees = {rule.old: rule for rule in rules if rule.tree}
        self._steps = {
            urls.ignoring_slash(entry.url): self.step(entry) for entry in history.entries
        }
        self._steps |= {
            urls.ignoring_slash(rule.old): rule.target for rule in rules if not rule.tree
        }

    def step(self, entry: Entry) -> Target | None:
        """Where a recorded URL goes next. None if it is lost."""
        if entry.owner and (page := self._catalog.by_owner.get(entry.owner)):
            return UrlTarget(page.url)
        return self._history.fate(entry).target or self._tree_step(entry.url)

    def destination(self, target: Target, start: str = "") -> str | None:
        """A live or external URL, or None if the trail ends at a retired one."""
        trail: dict[Target, None] = {UrlTarget(start): None} if start else {}
        fragment = ""
        while not isinstance(target, Gone):
            step: Target | None
            if isinstance(target, PageTarget):
                fragment, step = target.fragment or fragment, self._page_step(target.owner)
            elif isinstance(target, ExternalTarget):
                return urls.with_fragment(target.url, "" if "#" in target.url else fragment)
            else:
                fragment, step = urls.split(target.url)[2] or fragment, self._url_step(target.url)
                if step is None:
                    return self._live_url(target.url, fragment)
            if target in trail or (isinstance(step, UrlTarget) and len(step.url) > urls.MAX_LENGTH):
                hops = " -> ".join(map(spell_target, [*trail, target]))
                raise NoDestinationError(f"is a loop: {hops[:300]}")
            trail[target] = None
            target = step
        return None

    def _live_url(self, url: str, fragment: str) -> str:
        path, query, _ = urls.split(url)
        file = self._catalog.find(path)
        if file is None:
            raise DeadEndError(f"leads to {path}, which does not exist")
        return urls.join(self._catalog.url_of(file), query, fragment)

    def _page_step(self, owner: Owner) -> Target:
        page = self._catalog.page_named(owner)
        if latest := page.url if page else self._history.latest(owner):
            return UrlTarget(latest)
        raise DeadEndError(f"leads to {spell_owner(owner)}, which is no page of this site")

    def _url_step(self, url: str) -> Target | None:
        path, query, _ = urls.split(url)
        if query and (step := self._steps.get(urls.ignoring_slash(url))):
            return step
        if path in self._catalog.file_at:
            return None
        key = urls.ignoring_slash(path)
        if key in self._steps:
            return self._steps[key]
        moved = self._catalog.natives.get(key)
        return UrlTarget(moved) if moved else self._tree_step(path)

    def _tree_step(self, url: str) -> Target | None:
        path = urls.split(url)[0]
        for rule in filter(None, map(self._trees.get, urls.folders(path) if self._trees else ())):
            if rule.keep_tail:
                return target_at(urls.extend(rule.new_folder, path[len(rule.old) :]))
            return rule.target
        return None
