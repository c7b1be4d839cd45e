"""Gathers what a build has to say of its plan: losses, and URLs that its lock lacked."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from urlhygiene import urls
from urlhygiene.build.git_history import missing_evidence
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.placement import Placement
from urlhygiene.build.planning.plan import Plan
from urlhygiene.build.sources import Sources
from urlhygiene.build.stored import Stored
from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.notices import collisions, lost_anchors, lost_urls, schedule, unrecorded, versions
from urlhygiene.output.documents import Document
from urlhygiene.past.search.comparing import Comparer
from urlhygiene.ranking.of_site import dead_url, ranker_of
from urlhygiene.ranking.offers import moves_of
from urlhygiene.ranking.ranker import Ranker
from urlhygiene.record.facts import value_of
from urlhygiene.record.targets import Anchor, NoTarget, PageId, PageLink
from urlhygiene.site.model import Kind, Problem, Site
from urlhygiene.site.owner import OwnerKind

_NO_PAGES = (OwnerKind.FEED, OwnerKind.FILE)


class Explainer:
    def __init__(
        self,
        plan: Plan,
        placement: Placement,
        inventory: Inventory,
        stored: Stored,
        sources: Sources,
        documents: Mapping[str, Document],
        *,
        is_ci: bool,
        is_live_site: bool,
    ) -> None:
        self._is_ci, self._is_live_site, self._documents = is_ci, is_live_site, documents
        self._plan, self._placement, self._inventory = plan, placement, inventory
        self._stored, self._sources = stored, sources
        live = stored.deployed.told.urls
        self._waiting = schedule.waiting(plan.lost, plan.record, inventory.held, live)
        self._lost = [entry for entry in plan.lost if entry not in self._waiting]

    def problems(self) -> Iterator[Problem]:
        documents = self._documents
        inventory, live = self._inventory, self._plan.catalog.file_at
        yield from inventory.problems
        yield from (problem for problem in self._placement.problems if problem.url in live)
        yield from self._anchor_problems(is_rendered=bool(documents))
        yield from collisions.find(inventory.pages, inventory.assets)
        if self._lost:
            context = lost_urls.Context(
                self._sources.tree,
                set(self._sources.contents.state(inventory.pages).versions),
                inventory.failed,
                {each.page.owner: each.ids for each in documents.values()},
                self._stored.file.record.urls,
                may_be_behind=not self._is_ci,
            )
            ranked = {key: self._ranked(key, each) for key, each in self.traces.items()}
            yield from lost_urls.report(self._plan.record, self._lost, ranked, context)

    def notices(self) -> list[str]:
        plan, inventory = self._plan, self._inventory
        moved = {change.new for change in plan.changes if change.cause}
        pages = plan.catalog.by_owner.values()
        has_moves = any(page.url in moved and page.kind is Kind.CONTENT for page in pages)
        notices = [
            *self._placement.notices,
            *(inventory.if_pages_move if has_moves else ()),
            *(inventory.if_first if plan.is_first else ()),
            *self._on_missing_evidence(),
            *schedule.notices(self._waiting),
        ]
        return list(dict.fromkeys(notices))

    def news(self, site: Site, left: Sequence[str]) -> list[str]:
        """`left` are the URLs that have gone before any commit had them."""
        plan, stored = self._plan, self._stored
        others, deployed = stored.versions if site.version else {}, stored.deployed
        return [
            *deployed.notices,
            *self._on_the_past(),
            *unrecorded.of_local_work(() if self._is_ci else left, plan.record),
            *versions.of_alias(site, others, deployed, plan.record, plan.catalog, plan.redirects),
            *versions.of_the_first(site, others),
        ]

    @cached_property
    def _ranker(self) -> Ranker:
        plan, documents = self._plan, self._documents
        versions = self._sources.contents.state(self._inventory.pages).versions
        return ranker_of(
            plan.catalog,
            [*moves_of(plan.redirects)],
            lambda file: documents[file].ids if file in documents else (),
            lambda page: versions[page.owner].text if page.owner in versions else None,
        )

    def _ranked(self, page_id: PageId, lost: Lost) -> Lost:
        """Where its text does not show what became of a page, offer the likeliest ones."""
        catalog, page = self._plan.catalog, self._plan.record.page(page_id)
        if lost.trace in (Trace.UNVERIFIED, Trace.UNLISTED):
            return lost
        known = (catalog.by_owner[each.owner] for each in lost.candidates)
        hidden = {each.owner for each in known if each.file in catalog.unlisted}
        listed = tuple(each for each in lost.candidates if each.owner not in hidden)
        if listed and (lost.trace is not Trace.NONE or page.owner.kind is OwnerKind.FEED):
            return lost._replace(candidates=listed[:3])
        picks = (
            ()
            if page.owner.kind in _NO_PAGES
            else self._ranker.rank(dead_url(page.url, lost, catalog)).picks
        )
        pages = (catalog.page_of[catalog.file_at[urls.split(each)[0]]] for each in picks)
        return Lost(Trace.NONE, tuple(Candidate(each.owner) for each in pages))

    @cached_property
    def traces(self) -> Mapping[PageId, Lost]:
        """What may have become of each lost page whose file is gone, or holds another."""
        record, past, tree = self._plan.record, self._plan.past, self._sources.tree
        pages = {entry.page_id: entry.page for entry in self._lost if entry.page}
        gone = [key for key, page in pages.items() if page.has_left or tree.lacks(page.owner)]
        if not gone:
            return {}
        new = {o for o, k in record.ids.items() if past.stored.urls.isdisjoint(record.addresses(k))}
        today = self._sources.contents.state(self._inventory.pages)
        traces = Comparer(record, today, past.memory).explain(gone, new)
        known = {**self._placement.doubted, **self._plan.withheld}
        return {key: known.get(key, each) for key, each in traces.items()}

    def _on_missing_evidence(self) -> Iterator[str]:
        record, sources = self._plan.record, self._sources
        for page_id, lost in self.traces.items():
            owner = record.page(page_id).owner
            is_read = owner.kind is OwnerKind.SOURCE and owner.name.endswith(
                sources.generator.suffixes
            )
            is_traced = page_id in record.texts or lost.trace in (Trace.SPLIT, Trace.MERGED)
            if (
                is_read
                and not is_traced
                and (gap := missing_evidence(sources.repository, owner.name))
            ):
                yield gap

    def _anchor_problems(self, *, is_rendered: bool) -> Iterator[Problem]:
        plan, record, watch = self._plan, self._plan.record, self._plan.past.sections
        recorded, resolver = record.anchors if watch else [], plan.anchor_resolver
        candidates = {
            url: list(filter(None, map(record.url_of, some)))
            for (page_id, name), some in (watch.candidates if watch else {}).items()
            if (url := record.url_of(PageLink(page_id, urls.escape(name))))
        }
        committed = [
            Anchor(f"{url}#{urls.escape(anchor.id)}", anchor.target)
            for page_id, anchor in plan.past.committed_anchors
            # If a deploy has had the id back since, its loss is news again.
            if value_of(plan.past.stored.old_anchors, anchor.url) is not NoTarget.BACK
            for url in (anchor.page_url, *record.addresses(page_id)[-1:])
        ]
        told = [*committed, *self._stored.told.anchors]

        def rank(page: str, name: str, leads: Sequence[str]) -> Sequence[str]:
            return self._ranker.rank_sections(page, name, leads).picks

        yield from lost_anchors.lost(recorded, candidates, told, resolver, plan.catalog, rank)
        known = {each.url for each in told}
        merged = (e for e in recorded if e.url not in known and record.has_left(e.page_url))
        yield from lost_anchors.overshadowed(merged, resolver)
        seen = committed if is_rendered else recorded
        yield from lost_anchors.dead_ends(plan.routing.anchor_rules, recorded, seen, resolver)

    def _on_the_past(self) -> Iterator[str]:
        plan, past, file = self._plan, self._plan.past, self._stored.file
        record, catalog, deployed = plan.record, plan.catalog, self._stored.only_deployed
        restored = record.urls.intersection(self._placement.caught_up.own_urls) - file.record.urls
        yield from unrecorded.of_lock(file.name, restored)
        yield from unrecorded.of_reverts(file.name, file.record, past.stored)
        if self._is_live_site and self._placement.caught_up.is_shallow:
            yield from unrecorded.of_unseen_reverts(file.name, file.of_all_versions, record)
        in_commits, orphaned = self._placement.only_in_commits(), plan.orphaned.urls
        caught = (in_commits & record.urls) - catalog.file_at.keys()
        # What the last deploy's record lacks was never published.
        came_and_went = () if self._stored.deployed.copies else in_commits & orphaned
        yield from unrecorded.of_commits(caught, came_and_went)
        taken_home = () if self._is_ci else (deployed & plan.before.urls) - restored
        yield from unrecorded.of_live_site(file.name, taken_home, deployed & orphaned)
        yield from unrecorded.of_takeovers(past.memory.taken, record, catalog)
        yield from unrecorded.of_merge(file.copy.lines, record, catalog)
