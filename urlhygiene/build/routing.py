"""Where every old URL and anchor leads, by the history, the past and the settings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene.build import anchors, site_address
from urlhygiene.build.job import Job
from urlhygiene.build.placement import aliases
from urlhygiene.notices import lost_anchors
from urlhygiene.output.documents import Document
from urlhygiene.past.departures import Departures
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import PageTarget
from urlhygiene.redirects.anchors import AnchorResolver, Anchors, with_anchors
from urlhygiene.redirects.derivation import Derived, derive
from urlhygiene.redirects.former_paths import with_former_paths
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Routes(NamedTuple):
    history: History
    """With the anchors that have left their pages."""
    redirects: Redirects
    resolver: Resolver
    anchors: Anchors
    anchor_resolver: AnchorResolver
    lost: Sequence[Entry]
    problems: Sequence[Problem]


def route(
    job: Job,
    history: History,
    past: Departures,
    catalog: Catalog,
    documents: Mapping[str, Document],
) -> Routes:
    follows = job.settings.anchors
    on_record = {anchor.url for anchor in history.anchors} | history.forgotten
    restored = {anchor for anchor in past.committed if anchor.url not in on_record}
    history = replace(history, anchors=history.anchors | restored)
    derived = _derive(job, history, catalog)

    resolve = anchors.resolving(job, catalog, derived.resolver, documents)
    found = [
        each
        for each in anchors.found_in(past.sections if follows else {}, catalog, history.latest)
        if not job.settings.is_untracked(each.anchor.page_url)
    ]
    history = anchors.record(history, found, resolve)
    recorded = sorted(history.anchors if follows else (), key=str)
    resolver = resolve(recorded)
    deep = anchors.with_sections(history, [*job.anchor_rules, *recorded], resolver)
    redirects, served = with_anchors(derived.redirects, resolver.served(), catalog, deep)

    former = map(SiteUrl.parse, site_address.accepted(job).before(str(job.site.url)))
    redirects = with_former_paths(redirects, catalog, job.site.url, list(former))
    committed = past.committed
    problems = [
        *derived.problems,
        *lost_anchors.lost(recorded, found, committed, resolver, catalog),
        *lost_anchors.dead_ends(
            job.anchor_rules, recorded, committed if documents else recorded, resolver
        ),
    ]
    return Routes(history, redirects, derived.resolver, served, resolver, derived.lost, problems)


def _derive(job: Job, history: History, catalog: Catalog) -> Derived:
    slugs, rules = job.settings.slug_options, [*_uncertain_aliases(job, catalog), *job.rules]
    with_id = bool(slugs and slugs.with_id)
    derived = derive(history, catalog, rules, with_id=with_id)
    landings = anchors.landings(job, history, catalog, derived)
    return derive(history, catalog, [*rules, *landings], with_id=with_id) if landings else derived


def _uncertain_aliases(job: Job, catalog: Catalog) -> Iterator[RedirectRule]:
    """Aliases that redirect in this build, but are not recorded."""
    for page in catalog.by_owner.values():
        for url in aliases(job, page, certain=False):
            if not catalog.find(url):
                yield RedirectRule(url, PageTarget(page.owner), origin="aliases")
