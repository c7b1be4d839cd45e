"""Sets what was built against what was published."""

from collections.abc import Collection, Mapping, Sequence

from urlhygiene.build import untracked
from urlhygiene.build.local_work import LocalWork
from urlhygiene.build.placement import Placement
from urlhygiene.build.planning.recording import Recorded
from urlhygiene.build.planning.routing import Routes, Routing
from urlhygiene.matching.changes import Change, Lost
from urlhygiene.past.changes import changes_between
from urlhygiene.past.evidence import note_texts
from urlhygiene.past.joining import Past
from urlhygiene.past.publishing import without_weak_samples
from urlhygiene.past.sections.built import Built, note_sections
from urlhygiene.privacy import withholding
from urlhygiene.record.model import Record, join
from urlhygiene.record.site_addresses import SiteAddresses
from urlhygiene.record.targets import PageId
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.values import replace


class Plan(Routes, frozen=True):
    catalog: Catalog
    is_first: bool
    """Whether no build has recorded this site yet."""
    past: Past
    orphaned: Record
    """What only git or a deploy knows, and is left out because its pages are gone."""
    before: Record
    """The record as it was, with its pages under today's names."""
    changes: Sequence[Change]
    routing: Routing
    withheld: Mapping[PageId, Lost]
    """The pages that are lost only because they have moved to an unlisted URL."""
    built: Built | None
    """None if no page was rendered."""
    traces: Mapping[PageId, Lost] = {}
    """What is known of each lost page."""
    notices: Sequence[str] = ()
    news: Sequence[str] = ()
    """The notices that a later build will not repeat, or that call for an answer."""

    def to_store(self, record: Record, *, is_exact: bool = False) -> Record:
        """Bring a record's fingerprints up to date, which only saving it needs."""
        if self.built is None:
            record = withholding.without_new_files(record, self.past.stored)
        else:
            lost = (entry.page_id for entry in self.lost)
            record = without_weak_samples(record, lost, self.catalog.by_owner)
        noted = note_texts(record, self.past.memory, is_exact=is_exact)
        if self.built is None:
            latest = self.past.latest  # which lacks the pages that a revert took from the lock
            of_git = {k: fact for k, fact in noted.sections.items() if k[0] not in latest.pages}
            noted = replace(noted, sections={**of_git, **latest.sections}).pruned()
        elif self.past.sections:
            sources = self.past.sections.sources.published
            noted = note_sections(noted, self.built, sources, is_exact=is_exact)
        else:
            noted = replace(noted, sections={})
        return self.past.with_least_revisions(noted)


def make_plan(
    placement: Placement,
    recorded: Recorded,
    routing: Routing,
    sites: SiteAddresses,
    off_urls: Collection[str],
    local: LocalWork,
    built: Built | None,
) -> Plan:
    """`off_urls` stay in the record, though this build neither serves nor loses them."""
    catalog, settings, past = routing.catalog, routing.settings, placement.past
    record = recorded.after
    if past.sections:
        followed = past.sections.follow_sources(untracked.without(settings, record))
        if built is not None:
            deployed = {key for copy in local.deployed.copies for key in copy.record.sections}
            followed = past.sections.follow_build(
                followed, built, past.stored, past.latest, deployed
            )
        followed = withholding.withhold_targets(followed, past.stored, catalog)
        followed = withholding.withhold_anchors(followed, past.stored, catalog)
        record = local.without_anchors(join(record, followed))
    known = {url: f for url, f in past.stored.old_anchors.items() if url in record.old_anchors}
    routes = routing.route(record.without_urls(off_urls), replace(past.stored, old_anchors=known))
    record = replace(record, old_anchors=routes.record.old_anchors).with_sites(sites).pruned()
    record, before = (untracked.without(settings, each) for each in (record, recorded.before))
    tracked = [page for page in catalog.by_owner.values() if not settings.is_untracked(page.url)]
    earlier = before if placement.is_first else past.stored.without_urls(recorded.dropped)
    return Plan(
        record=record,
        redirects=routes.redirects,
        resolver=routes.resolver,
        anchors=routes.anchors,
        anchor_resolver=routes.anchor_resolver,
        lost=[
            entry
            for entry in routes.lost
            if not (settings.is_untracked(entry.url) or entry.is_image)
        ],
        problems=[*recorded.problems, *routes.problems],
        catalog=catalog,
        is_first=placement.is_first,
        past=past,
        orphaned=recorded.orphaned,
        before=replace(before, old_anchors=past.stored.old_anchors),
        changes=changes_between(earlier, record, tracked, past.memory.evidence),
        routing=routing,
        withheld=recorded.withheld,
        built=built,
    )
