"""Where each departed anchor leads today, in one step, and on which page its visitors land."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.record.targets import GONE, Anchor, Target, UrlTarget
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.values import replace

SECTION_PARAMETER = "section"
Spot = tuple[str, str]
"""An output file, and an id."""


class Anchors(Struct, frozen=True):
    by_file: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For the page where visitors land, each departed id with the URL that it leads to."""
    takes_parameter: Collection[str] = ()
    """The files that a 301 names a section of by `SECTION_PARAMETER`."""

    def has(self, file: str) -> bool:
        return file in self.by_file or file in self.takes_parameter

    def get(self, file: str | None, fragment: str) -> str | None:
        return self.by_file.get(file or "", {}).get(urls.decode(fragment))


class AnchorResolver:
    def __init__(
        self,
        anchors: Iterable[Anchor],
        catalog: Catalog,
        resolver: Resolver,
        ids: Callable[[str], Collection[str]],
    ) -> None:
        """An earlier anchor wins, if it leads somewhere. `ids` gives those that a file has."""
        self._catalog, self.landing, self._ids = catalog, resolver.landing, ids
        self._targets: dict[Spot, list[Target]] = defaultdict(list)
        for anchor in anchors:
            if anchor.target and (spot := self.spot(anchor)):
                self._targets[spot].append(anchor.target)

    def spot(self, anchor: Anchor) -> Spot | None:
        """Return the file and id that an anchor's visitors land on, or None if that is no page."""
        landing = self.landing(UrlTarget(anchor.page_url))
        file = landing and self._catalog.file_at.get(urls.split(landing)[0])
        return (file, anchor.id) if file else None

    def is_live(self, spot: Spot) -> bool:
        return spot[1] in self._ids(spot[0])

    def is_retired(self, spot: Spot) -> bool:
        return GONE in self._targets.get(spot, ())

    def end(self, spot: Spot, trail: tuple[Spot, ...] = ()) -> str | None:
        """Return the live or external URL that a spot leads to. A live id always wins."""
        file, name = spot
        if not name or self.is_live(spot):
            return urls.join(self._catalog.url_of(file), fragment=urls.escape(name))
        targets = () if spot in trail or self.is_retired(spot) else self._targets.get(spot, ())
        return next(filter(None, (self.end_of(each, (*trail, spot)) for each in targets)), None)

    def end_of(self, target: Target, trail: tuple[Spot, ...] = ()) -> str | None:
        url = self.landing(target)
        if url is None or urls.is_external(url):
            return url
        path, query, fragment = urls.split(url)
        onward = self.end((self._catalog.file_at[path], urls.decode(fragment)), trail)
        return url if query and onward else onward

    def overshadows(self, anchor: Anchor) -> bool:
        """Whether the page that it lands on has its id for another section.

        A link to a merged page's title leads to no section, so nothing hides that.
        """
        spot, end = self.spot(anchor), anchor.target and self.end_of(anchor.target)
        if not (spot and end and self.is_live(spot)):
            return False
        return end not in (self.end(spot), self.end((spot[0], "")))

    def is_settled(self, spot: Spot) -> bool:
        return bool(self.end(spot)) or self.is_retired(spot)

    def served(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for spot in sorted(self._targets):
            if not self.is_live(spot) and (end := self.end(spot)):
                found[spot[0]][spot[1]] = end
        return dict(found)


def with_anchors(
    redirects: Redirects,
    resolver: AnchorResolver,
    catalog: Catalog,
    deep: Collection[str],
) -> tuple[Redirects, Anchors]:
    """Point redirects at where their sections went. `deep` are old URLs whose sections live on."""
    anchors, takers = Anchors(resolver.served()), set()

    def adjust(redirect: Redirect) -> Redirect:
        path, query, fragment = urls.split(redirect.target or "")
        if not fragment or path not in catalog.file_at:
            return redirect
        spot = catalog.file_at[path], urls.decode(fragment)
        if resolver.is_retired(spot) and not resolver.is_live(spot):
            return replace(redirect, target=urls.join(path, query))
        if onward := anchors.get(catalog.file_at[path], fragment):
            redirect = replace(redirect, target=onward)
            path, query, fragment = urls.split(onward)
        if redirect.old not in deep or query or not fragment or path not in catalog.file_at:
            return redirect
        # A fragment in a 301 would replace the visitor's own, so a script is told the section.
        takers.add(catalog.file_at[path])
        named = urls.query_of({SECTION_PARAMETER: urls.decode(fragment)})
        return replace(redirect, location=urls.join(path, named))

    exact = list(map(adjust, redirects.exact))
    return replace(redirects, exact=exact), replace(anchors, takes_parameter=takers)
