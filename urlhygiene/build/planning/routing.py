"""Where every old URL and anchor leads, by the record and the settings."""

from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct

from urlhygiene.build.placement import aliases
from urlhygiene.build.planning import anchors
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import Anchor, PageTarget
from urlhygiene.redirects.anchors import AnchorResolver, Anchors, with_anchors
from urlhygiene.redirects.derivation import Derived, derive
from urlhygiene.redirects.former_paths import with_former_paths
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.settings.schema import Settings
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.urls import SiteUrl


class Routes(Struct, frozen=True):
    record: Record
    """Once this build is published. A new anchor is in it only if it has really left its page."""
    redirects: Redirects
    resolver: Resolver
    anchors: Anchors
    anchor_resolver: AnchorResolver
    lost: Sequence[Entry]
    """The URLs that lead nowhere."""
    problems: Sequence[Problem]


class Routing(Struct, frozen=True):
    site: SiteUrl
    former_sites: Sequence[SiteUrl]
    settings: Settings
    rules: Sequence[RedirectRule]
    anchor_rules: Sequence[Anchor]
    catalog: Catalog
    ids: Callable[[str], Collection[str]]
    """Gives those that an output file has."""

    def route(self, record: Record, stored: Record) -> Routes:
        derived = self._derive(record)
        resolve = self.resolving(derived.resolver)
        record = anchors.settle(record, stored, resolve)
        recorded = record.anchors if self.settings.anchors else []
        resolver = resolve(recorded)
        deep = anchors.with_sections(record, [*self.anchor_rules, *recorded], resolver)
        redirects, served = with_anchors(derived.redirects, resolver, self.catalog, deep)
        redirects = with_former_paths(redirects, self.catalog, self.site, self.former_sites)
        return Routes(
            record, redirects, derived.resolver, served, resolver, derived.lost, derived.problems
        )

    def resolving(self, resolver: Resolver) -> anchors.Resolving:
        return lambda some: AnchorResolver(
            [*self.anchor_rules, *some], self.catalog, resolver, self.ids
        )

    def _derive(self, record: Record) -> Derived:
        slugs, rules = self.settings.slug_options, [*self._uncertain_aliases(), *self.rules]
        with_id = bool(slugs and slugs.with_id)
        derived = derive(record, self.catalog, rules, with_id=with_id)
        landings = anchors.landings(self.anchor_rules, record, self.catalog, derived)
        return (
            derive(record, self.catalog, [*rules, *landings], with_id=with_id)
            if landings
            else derived
        )

    def _uncertain_aliases(self) -> Iterator[RedirectRule]:
        """Yield the aliases that redirect in this build, but are not recorded."""
        for page in self.catalog.by_owner.values():
            for url in aliases(self.site, page, certain=False):
                if not self.catalog.find(url):
                    yield RedirectRule(url, PageTarget(page.owner), origin="aliases")
