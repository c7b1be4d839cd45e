"""A site's redirects as data. Each is one hop."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Redirect(Struct, frozen=True):
    old: str
    target: str | None
    """None answers 410."""
    was_page: bool = False
    """A build once wrote a file there, so a file that still lies there is stale."""
    paths: tuple[str, ...] = ()
    """The spellings of the old path that are ours to redirect."""
    location: str | None = None
    """What a server sends in place of the target, so that the visitor's fragment survives."""
    is_guess: bool = False
    """Whether nothing shows that its old URL ever existed."""

    @property
    def query(self) -> str:
        return urls.split(self.old)[1]


class Wildcard(Struct, frozen=True):
    prefix: str
    """A folder, with its slash."""
    target: str | None
    keep_tail: bool = False
    spared: tuple[str, ...] = ()
    """The live paths that it would take, as `/faq/*` would `/faq`."""

    @property
    def is_for_an_id(self) -> bool:
        """Whether a page lives below it, which only the folder of a page's id allows."""
        return any(path.startswith(self.prefix) for path in self.spared)


class Redirects(Struct, frozen=True, dict=True):
    exact: Sequence[Redirect] = ()
    wildcards: Sequence[Wildcard] = ()
    """The most specific first."""
    outside: "Redirects | None" = None
    """For a sub-path that the site has left. Their old paths start at the host's root."""

    def __len__(self) -> int:
        return len(self.exact) + len(self.wildcards) + len(self.outside or ())

    def from_root(self, base: str) -> "Redirects":
        """Return all the rules as a host needs them, with every path from the host's root."""

        def end(target: str | None) -> str | None:
            return target and (target if urls.is_external(target) else base + target)

        exact, wildcards = [], []
        for start, some in ((base, self), ("", self.outside or Redirects())):
            for each in some.exact:
                target = end(each.location or each.target)
                paths = tuple(start + p for p in each.paths)
                exact.append(Redirect(start + each.old, target, each.was_page, paths))
            for tree in some.wildcards:
                prefix, spared = start + tree.prefix, tuple(start + p for p in tree.spared)
                wildcards.append(Wildcard(prefix, end(tree.target), tree.keep_tail, spared))
        return Redirects(exact, wildcards)

    def without_base(self, site: SiteUrl) -> "Redirects":
        """Return rules `from_root` as they must be behind a proxy that takes the sub-path off.

        Left out are those that could be mistaken for a URL with the sub-path, or could loop.
        """
        cut = len(site.base)

        def is_clear(path: str, target: str | None) -> bool:
            is_twin = urls.ignoring_html(path) == urls.ignoring_html(target or "gone")
            inner = site.inside(path) or "/"
            return not (is_twin or site.inside(inner) or site.base.startswith(inner))

        exact = [
            replace(each, old=each.old[cut:], paths=tuple(path[cut:] for path in each.paths))
            for each in self.exact
            if is_clear(each.old, each.target)
        ]
        wildcards = [
            replace(each, prefix=each.prefix[cut:], spared=tuple(p[cut:] for p in each.spared))
            for each in self.wildcards
            if is_clear(each.prefix, each.target)
        ]
        return Redirects(exact, wildcards)

    def match(self, path: str, query: str = "", *, by_id: bool = True) -> Redirect | None:
        """The rule for a request. Only a rule with a query should outrank a live file."""
        if query:
            asked = set(urls.respell_query(query).split("&"))
            for redirect in self._by_path.get(path, ()):
                if redirect.query and asked.issuperset(redirect.query.split("&")):
                    return redirect
        for redirect in self._by_path.get(path, ()):
            if not redirect.query:
                return redirect
        for prefix in urls.folders(path) if self.wildcards else ():
            if (wildcard := self._by_prefix.get(prefix)) and (by_id or not wildcard.is_for_an_id):
                tail = path[len(prefix) :] if wildcard.keep_tail else ""
                return Redirect(path, wildcard.target and urls.extend(wildcard.target, tail))
        return None

    @cached_property
    def folders(self) -> set[str]:
        """Those that the old URLs are or lie in."""
        return {folder for each in self.exact for folder in urls.folders(urls.folder(each.old))}

    @cached_property
    def _by_path(self) -> dict[str, list[Redirect]]:
        index: dict[str, list[Redirect]] = {}
        for redirect in self.exact:
            for path in redirect.paths:
                index.setdefault(path, []).append(redirect)
        return index

    @cached_property
    def _by_prefix(self) -> dict[str, Wildcard]:
        return {wildcard.prefix: wildcard for wildcard in self.wildcards}
