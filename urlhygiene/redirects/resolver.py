"""Follows a target through the history and the rules to where it ends today."""

from collections.abc import Sequence

from urlhygiene import urls
from urlhygiene.history.model import Entry, History, target_owner
from urlhygiene.redirects.rules import GONE, RedirectRule
from urlhygiene.site.catalog import Catalog


class NoDestinationError(Exception):
    """A target that leads nowhere. The message completes "the redirect from /old/ ..."."""


class DeadEndError(NoDestinationError):
    """The target is missing, as opposed to a loop."""


class Resolver:
    def __init__(self, history: History, catalog: Catalog, rules: Sequence[RedirectRule]) -> None:
        self._history, self._served = history, catalog
        self._trees = {rule.old: rule for rule in rules if rule.tree}
        self._steps = {
            urls.ignoring_slash(entry.url): self.step(entry) for entry in history.entries
        }
        self._steps |= {
            urls.ignoring_slash(rule.old): rule.target for rule in rules if not rule.tree
        }

    def step(self, entry: Entry) -> str | None:
        """Where a recorded URL goes next. None if it is lost."""
        if page := self._served.by_owner.get(entry.owner):
            return page.url
        fate = self._history.fate(entry)
        return GONE if fate.gone else fate.target or self._tree_step(entry.url)

    def destination(self, target: str, start: str = "") -> str | None:
        """A live or external URL, or None if the trail ends at a retired one."""
        trail, fragment = {start: None} if start else {}, ""
        while target != GONE:
            path, query, own_fragment = urls.split(target)
            fragment = own_fragment or fragment
            if urls.is_external(target):
                return urls.with_fragment(target, "" if own_fragment else fragment)
            step = self._next(target)
            if step is None:
                file = self._served.find(path)
                if file is None:
                    raise DeadEndError(f"leads to {path}, which does not exist")
                return urls.join(self._served.url_of(file), query, fragment)
            if target in trail or len(path) > urls.MAX_LENGTH:
                raise NoDestinationError(f"is a loop: {' -> '.join([*trail, target])[:300]}")
            trail[target] = None
            target = step
        return None

    def _next(self, target: str) -> str | None:
        catalog, (path, query, _) = self._served, urls.split(target)
        if (owner := target_owner(target)) is not None:
            page = catalog.page_named(owner)
            if latest := page.url if page else self._history.latest(owner):
                return latest
            raise DeadEndError(f"leads to {owner}, which is no page of this site")
        if query and (step := self._steps.get(urls.ignoring_slash(target))):
            return step
        if path in catalog.file_at:
            return None
        if urls.ignoring_slash(path) in self._steps:
            return self._steps[urls.ignoring_slash(path)]
        return catalog.natives.get(urls.ignoring_slash(path)) or self._tree_step(path)

    def _tree_step(self, url: str) -> str | None:
        path = urls.split(url)[0]
        for rule in filter(None, map(self._trees.get, urls.folders(path) if self._trees else ())):
            return urls.extend(rule.target, path[len(rule.old) :] if rule.keep_tail else "")
        return None
