"""Where the links of a page lead."""

from collections.abc import Iterable, Sequence
from copy import copy
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.html.scan import Reference, Role
from urlhygiene.output.hrefs import Href, parse_href
from urlhygiene.redirects.anchors import Anchors
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.netlify_rules import NetlifyRules
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.urls import SiteUrl

_MOST_HOPS = 10
_SERVICES = ("/.netlify/", "/cdn-cgi/")
"""Paths that Netlify and Cloudflare answer themselves."""


class LinkState(Enum):
    LIVE = auto()
    SLASH = auto()
    """Live, after the host has added a slash."""
    MOVED = auto()
    """At an old URL."""
    GONE = auto()
    MISSING = auto()
    OUTSIDE = auto()


class Destination(NamedTuple):
    state: LinkState
    file: str | None = None
    """What is served in the end, if it is a file of the site."""
    moved_to: str | None = None
    """The URL to write in its place, if the move is one of ours."""
    keep_query: bool = True
    keep_fragment: bool = True
    """False if `moved_to` is where the link's section went."""


class Link(Struct, eq=False):
    """One target, and all the pages that link to it in one way."""

    href: Href
    text: str
    role: Role
    url: str
    destination: Destination
    pages: list[Page] = field(default_factory=list)


def linked_files(links: Iterable[Link]) -> set[str]:
    """Return the files that a page other than themselves links to."""
    return {
        file
        for link in links
        if (file := link.destination.file) and any(page.file != file for page in link.pages)
    }


class Router:
    """Answers for a URL of the site as its host would."""

    def __init__(
        self,
        site: SiteUrl,
        catalog: Catalog,
        redirects: Redirects,
        users_rules: NetlifyRules,
        anchors: Anchors | None = None,
        only_relative: bool = False,
    ) -> None:
        """With `only_relative`, a full or rooted link is taken to mean another site."""
        self.site, self.catalog = site, catalog
        self.redirects, self.users_rules = redirects, users_rules
        self.anchors = anchors or Anchors()
        self.only_relative = only_relative
        self.may_guess = True

    def as_served(self) -> "Router":
        """Return one for links that we cannot repair, so that a guess does not make them work."""
        router = copy(self)
        router.may_guess = False
        return router

    def route(
        self, path: str, query: str = "", hops: int = 0, *, by_id: bool = True
    ) -> Destination:
        catalog = self.catalog
        redirect = self.redirects.match(path, query, by_id=by_id)
        if not (redirect and redirect.query):  # only a rule for a query outranks a live file
            if path in catalog.file_at:
                return Destination(LinkState.LIVE, catalog.file_at[path])
            if file := catalog.find(path):
                is_whole = path.endswith("/") or f"{path}.html" in catalog.file_at
                return Destination(LinkState.LIVE if is_whole else LinkState.SLASH, file)
        if redirect is None and not path.endswith("/"):
            redirect = self.redirects.match(f"{path}.html", query, by_id=by_id)
        if redirect and redirect.target is None:
            return Destination(LinkState.GONE)
        # A page's source name makes a fair guess at its URL, even if that was never public.
        # Not so at the end of a user's rule, since only links can be repaired.
        is_guessed = self.may_guess and not hops
        guess = catalog.natives.get(urls.ignoring_slash(path)) if is_guessed else None
        target = redirect.target if redirect else guess
        if target:
            file = catalog.find(urls.split(target)[0])
            if file or urls.is_external(target):
                return Destination(LinkState.MOVED, file, target, not (redirect and redirect.query))
        return self._by_users_rules(path, query, hops)

    def follow(self, path: str, query: str, fragment: str, *, by_id: bool = True) -> Destination:
        """Like `route`, and on to where a section has gone."""
        destination = self.route(path, query, by_id=by_id)
        if section := self.anchors.get(destination.file, fragment):
            file = self.catalog.find(urls.split(section)[0])
            return Destination(LinkState.MOVED, file, section, destination.keep_query, False)
        return destination

    def _by_users_rules(self, path: str, query: str, hops: int) -> Destination:
        if path.startswith(_SERVICES):
            return Destination(LinkState.LIVE)
        base = self.site.base
        matched = self.users_rules.match(base + path, query)
        is_rewritten = matched is not None and matched[0].is_rewrite_of(base)
        if base and (matched is None or is_rewritten):  # Netlify may never see the sub-path
            matched = self.users_rules.match(path, query)
        if matched is None or hops > _MOST_HOPS:
            twin = self.catalog.find(path.removesuffix("/")) if path.endswith("/") else None
            # Netlify would drop the slash of `/page/` for `page.html`; nginx would not.
            is_twin = twin is not None and self.catalog.url_of(twin) == path.removesuffix("/")
            is_twin = is_twin and not path.endswith(".html/")
            return Destination(LinkState.SLASH, twin) if is_twin else Destination(LinkState.MISSING)
        rule, target = matched
        if rule.status >= 400:
            return Destination(LinkState.GONE if rule.status == 410 else LinkState.MISSING)
        state = LinkState.LIVE if rule.status < 300 else LinkState.MOVED
        if urls.is_external(target):
            local = self.site.local(target)
        else:
            local = self.site.inside(urls.respell(urls.split(target)[0]))
        if local is None or target.startswith(_SERVICES):
            return Destination(state)
        onward = self.route(urls.split(local)[0], "", hops + 1)
        if onward.state in (LinkState.MISSING, LinkState.GONE):
            return onward
        return Destination(state, onward.file if state is LinkState.MOVED else None)


class Links:
    """All the links of a site. Each is resolved once, however many pages have it."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._known: dict[tuple[str, str, Role], Link] = {}
        self._by_parent: dict[tuple[str, str], dict[Reference, Link]] = {}

    def used(self) -> list[Link]:
        return [link for link in self._known.values() if link.pages]

    def at(self, base: str, scheme: str, references: Sequence[Reference]) -> list[Link | None]:
        """The link that each reference makes on the page at a path from the host's root."""
        # The page's folder, each one above it, and last the page itself.
        starts = [*urls.folders(urls.folder(base)), base]
        # What leaves the page's own folder means the same on its siblings.
        shared = self._by_parent.setdefault((scheme, starts[min(1, len(starts) - 2)]), {})

        def find(reference: Reference) -> Link | None:
            href = parse_href(reference.href, scheme)
            if href is None:
                return None
            start = starts[min(href.ups, len(starts) - 2)] if href.relative else href.origin
            role = "link" if reference.role == "refresh" else reference.role
            key = (start, href.user + href.rest, role)
            if key not in self._known:
                self._known[key] = self._resolve(href, reference.href, role, start)
            if href.ups > 0 or not href.relative:
                shared[reference] = self._known[key]
            return self._known[key]

        return [shared.get(each) or find(each) for each in references]

    def _resolve(self, href: Href, text: str, role: Role, start: str) -> Link:
        site = self._router.site
        path = href.path_from(start, climb=False)
        url = site.inside(path) if not href.origin or site.is_at(href.origin) else None
        if url is None or (self._router.only_relative and not href.relative):
            state = LinkState.MISSING if href.lacks_slash else LinkState.OUTSIDE
            return Link(href, text, role, path, Destination(state))
        # Everything below a page's id leads to the page, but no image or sibling was meant to.
        by_id = role == "link" and not href.relative
        fragment = href.fragment if role == "link" else ""
        end = self._router.follow(urls.merge_slashes(url), href.query, fragment, by_id=by_id)
        return Link(href, text, role, url, end)
