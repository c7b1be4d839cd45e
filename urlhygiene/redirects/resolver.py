"""Follows a target through the record and the rules to where it ends today."""

from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import shown, shown_target
from urlhygiene.record.targets import (
    GONE,
    ExternalTarget,
    Gone,
    PageTarget,
    Target,
    UrlTarget,
    target_at,
)
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import Owner, OwnerKind

_MOST_HOPS_SHOWN = 50


class NoDestinationError(Exception):
    """A target that leads nowhere. The message completes "the redirect from /old/ ..."."""


class DeadEndError(NoDestinationError):
    """The target is missing, as opposed to a loop."""

    def __init__(self, message: str, url: str = "") -> None:
        super().__init__(message)
        self.url = url


class _End(NamedTuple):
    last: Target
    fragment: str
    """The last one that the trail named."""
    query: str = ""
    """The last one that no rule has taken for a part of an old URL."""


def _fragment(target: Target) -> str:
    if isinstance(target, PageTarget):
        return target.fragment
    return urls.split(target.url)[2] if isinstance(target, UrlTarget) else ""


class Resolver:
    def __init__(self, record: Record, catalog: Catalog, rules: Sequence[RedirectRule]) -> None:
        self._record, self._catalog = record, catalog
        self._trees = {rule.old: rule for rule in rules if rule.tree}
        self._steps = {
            urls.ignoring_slash(entry.url): self.step(entry) for entry in record.entries.values()
        }
        self._steps |= {
            urls.ignoring_slash(rule.old): rule.target for rule in rules if not rule.tree
        }
        self._ends: dict[Target, _End | None] = {}

    def step(self, entry: Entry) -> Target | None:
        """Where a recorded URL goes next. None if it is lost."""
        if entry.owner and (page := self._catalog.by_owner.get(entry.owner)):
            return UrlTarget(page.url)
        return entry.target or self._tree_step(entry.url) or self._feed_step(entry.owner)

    def _feed_step(self, feed: Owner | None) -> Target | None:
        """The user's word on a tag, a category or an author covers its feeds."""
        listing = self._record.listing_of(feed) if feed else None
        if not (feed and listing and listing.sent_to in self._record.pages):
            return GONE if listing and listing.fate == GONE else None
        heir = self._record.page(listing.sent_to).owner
        same_form = feed.named(f"{heir.kind}/{heir.name}/{feed.name.rpartition('/')[2]}")
        return PageTarget(same_form) if same_form in self._record.ids else None

    def destination(self, target: Target, start: str = "") -> str | None:
        """A live or external URL, or None if the trail ends at a retired one.

        `start` is the URL that redirects to the target, to be named in a loop.
        """
        end = self._end(target)
        if end is None:
            raise NoDestinationError(f"is a loop: {self._spell_loop(target, start)}")
        last, fragment, query = end
        if isinstance(last, PageTarget):
            raise DeadEndError(f"leads to {shown(last.owner)}, which is no page of this site")
        if isinstance(last, ExternalTarget):
            return urls.with_fragment(last.url, "" if "#" in last.url else fragment)
        return None if isinstance(last, Gone) else self._live_url(last.url, query, fragment)

    def landing(self, target: Target) -> str | None:
        """Like `destination`, but return None for a loop or a dead end too."""
        try:
            return self.destination(target)
        except NoDestinationError:
            return None

    def _end(self, target: Target) -> _End | None:
        """Follow a target to its end, or to None in a loop. Each hop on the way is remembered."""
        trail: dict[Target, None] = {}
        while target not in self._ends:
            step = self._next(target)
            if step is None:
                self._ends[target] = _End(target, _fragment(target))
            elif target in trail:
                self._ends[target] = None
            elif isinstance(step, UrlTarget) and len(step.url) > urls.MAX_LENGTH:
                return None  # a tree that moves into itself, whose trail no other URL shares
            else:
                trail[target] = None
                target = step
        end = self._ends[target]
        for earlier in reversed(trail):
            if end:
                fragment = end.fragment or _fragment(earlier)
                end = _End(end.last, fragment, end.query or self._query(earlier))
            self._ends[earlier] = end
        return end

    def _query(self, target: Target) -> str:
        url = target.url if isinstance(target, UrlTarget) else ""
        is_left_over = "?" in url and urls.ignoring_slash(url) not in self._steps
        return urls.split(url)[1] if is_left_over else ""

    def _next(self, target: Target) -> Target | None:
        if isinstance(target, PageTarget):
            page = self._catalog.page_named(target.owner)
            latest = page.url if page else self._record.latest(target.owner)
            latest = latest or self._named_url(target.owner)
            return UrlTarget(latest) if latest else None
        return self._url_step(target.url) if isinstance(target, UrlTarget) else None

    def _named_url(self, owner: Owner) -> str | None:
        """`move` takes a URL that it does not know for a page to come. It may be no tracked one."""
        page = self._record.named(owner) if owner.kind is OwnerKind.BUILT else None
        return urls.from_file(owner.name) if page and not page.url else None

    def _spell_loop(self, target: Target | None, start: str) -> str:
        hops = [start] if start else []
        while target and len(hops) == len(set(hops)) and len(hops) < _MOST_HOPS_SHOWN:
            hops.append(shown_target(target))
            target = self._next(target)
        return " -> ".join(hops)[:300]

    def _live_url(self, url: str, query: str, fragment: str) -> str:
        path, own, _ = urls.split(url)
        file = self._catalog.find(path)
        if file is None:
            raise DeadEndError(f"leads to {path}, which does not exist", path)
        return urls.join(self._catalog.url_of(file), own or query, fragment)

    def _url_step(self, url: str) -> Target | None:
        path, query, _ = urls.split(url)
        if query and (step := self._steps.get(urls.ignoring_slash(url))):
            return step
        if path in self._catalog.file_at or f"{path}.html" in self._catalog.file_at:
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
