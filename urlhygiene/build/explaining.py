"""Gathers what a build has to say of losses, and of URLs that its lock lacked."""

from collections.abc import Iterator, Mapping, Sequence

from urlhygiene import urls
from urlhygiene.build.git_history import missing_evidence
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement
from urlhygiene.build.recording import Recorded
from urlhygiene.build.routing import Routes
from urlhygiene.matching.changes import Trace
from urlhygiene.notices import lost_anchors, lost_urls, unrecorded
from urlhygiene.output.documents import Document
from urlhygiene.past.joining import Past
from urlhygiene.past.search import Search
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.targets import Anchor, PageLink
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.site.owner import OwnerKind


def anchor_problems(
    job: Job, past: Past, routes: Routes, catalog: Catalog, *, is_rendered: bool
) -> Iterator[Problem]:
    recorded, resolver = (
        routes.record.anchors if job.settings.anchors else [],
        routes.anchor_resolver,
    )
    url_of = routes.record.url_of
    candidates = {
        url: list(filter(None, map(url_of, some)))
        for (page_id, name), some in (past.sections.candidates if past.sections else {}).items()
        if (url := url_of(PageLink(page_id, urls.escape(name))))
    }
    committed = [
        Anchor(f"{url}#{urls.escape(anchor.id)}", anchor.target)
        for page_id, anchor in past.committed_anchors
        for url in (anchor.page_url, *routes.record.addresses(page_id)[-1:])
    ]
    yield from lost_anchors.lost(recorded, candidates, committed, resolver, catalog)
    seen = committed if is_rendered else recorded
    yield from lost_anchors.dead_ends(job.anchor_rules, recorded, seen, resolver)


def losses(
    job: Job,
    placement: Placement,
    record: Record,
    lost: Sequence[Entry],
    inventory: Inventory,
    documents: Mapping[str, Document],
) -> tuple[list[Problem], list[str]]:
    """Return a problem for each lost page, and notices of missing evidence."""
    if not lost:
        return [], []
    past, state = placement.past, job.contents.state(inventory.pages)
    pages = {entry.page_id: entry.page for entry in lost if entry.page}
    gone = [k for k, page in pages.items() if page.has_left or job.tree.lacks(page.owner)]
    new = {o for o, k in record.ids.items() if past.stored.urls.isdisjoint(record.addresses(k))}
    traces = Search(record, state, past.memory).explain(gone, new) | dict(placement.doubted)
    ids = {each.page.owner: each.ids for each in documents.values()}
    unrecorded = job.recorded.urls - job.file.record.urls
    if not job.generator.suffixes:  # a command then cannot see that a download has gone
        unrecorded |= {entry.url for entry in lost} - job.file.record.urls
    context = lost_urls.Context(job.tree, set(state.versions), inventory.failed, ids, unrecorded)
    untraced = (
        pages[page_id].owner.name
        for page_id in gone
        if pages[page_id].owner.kind is OwnerKind.SOURCE and job.generator.suffixes
        if page_id not in record.texts and traces[page_id].trace not in (Trace.SPLIT, Trace.MERGED)
    )
    gaps = (missing_evidence(job.repository, source) for source in untraced)
    return lost_urls.report(record, lost, traces, context), list(filter(None, gaps))


def on_the_past(
    job: Job, placement: Placement, recorded: Recorded, record: Record, catalog: Catalog
) -> Iterator[str]:
    assert placement.caught_up
    past, name, on_disk = placement.past, job.file.name, job.file.record
    deployed = job.recorded.urls - on_disk.urls
    restored = record.urls.intersection(placement.caught_up.own_urls) - on_disk.urls
    unrecorded_urls = past.record.urls - past.stored.urls
    yield from unrecorded.of_lock(name, restored)
    caught = (unrecorded_urls & record.urls) - catalog.file_at.keys()
    orphaned = {
        url
        for url in unrecorded_urls.intersection(recorded.dropped)
        if not job.settings.is_untracked(url)
    }
    yield from unrecorded.of_commits(caught, orphaned)
    taken_home = () if job.environment.is_ci else (deployed & recorded.before.urls) - restored
    yield from unrecorded.of_live_site(name, taken_home, deployed.intersection(recorded.dropped))
    yield from unrecorded.of_takeovers(past.memory.taken, record, catalog)
    yield from unrecorded.of_merge(job.file.copy.lines, record, catalog)
