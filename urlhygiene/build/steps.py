"""One build, from where the generator has rendered the placed pages. Each step gets its part."""

from collections.abc import Collection, Mapping
from functools import cache

from urlhygiene.build import site_address
from urlhygiene.build.environment import Published
from urlhygiene.build.finishing import advice, locking
from urlhygiene.build.finishing.judging import Outcome, Strictness, judge, verdict
from urlhygiene.build.finishing.public_copy import public_part
from urlhygiene.build.finishing.writing import Writer, Written
from urlhygiene.build.inventory import Inventory, OutputFiles, sort_files
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.placement import Placement
from urlhygiene.build.planning import feeds
from urlhygiene.build.planning.explaining import Explainer
from urlhygiene.build.planning.moved_files import CopiedFiles
from urlhygiene.build.planning.plan import Plan, make_plan
from urlhygiene.build.planning.recording import own_urls, record_build
from urlhygiene.build.planning.routing import Routing
from urlhygiene.hosts import stale
from urlhygiene.output.documents import Document, read_documents
from urlhygiene.output.links import linked_files
from urlhygiene.placing.url_assignment import Surroundings
from urlhygiene.record.model import Record
from urlhygiene.reporting.report import Report
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


def begin(job: Job) -> Placement:
    return Placement(job.site, job.settings, job.stored, job.sources, job.rules)


@gc_paused()
def finish(job: Job, placement: Placement, inventory: Inventory, strictness: Strictness) -> Outcome:
    steps = _Steps(job, placement, inventory)
    documents = inventory.documents or read_documents(steps.files.catalog, job.output)
    plan = steps.plan(documents)
    writer = Writer(job.site, job.settings, job.environment, job.hosts, job.output)
    written = writer.write(plan, documents, steps.files, inventory, job.sources)
    outcome = judge(job.site, job.settings, plan, inventory, written)
    if job.mode is Mode.BUILD:
        outcome = outcome._replace(report=steps.conclude(plan, written, outcome.report, strictness))
    if inventory.keeps_old_files and (outcome.report.failure or job.mode is Mode.PREVIEW):
        # No URL was saved. If these pages move again, the next build can clear them away.
        pages, saved = plan.catalog.by_owner.values(), job.stored.file.record.urls
        stale.note_unrecorded(job.output, [page.file for page in pages if page.url not in saved])
    return outcome


def plan_only(job: Job, placement: Placement, inventory: Inventory) -> Plan:
    """Go as far as a build can with no page rendered."""
    return _Steps(job, placement, inventory).plan({})


class _Steps:
    def __init__(self, job: Job, placement: Placement, inventory: Inventory) -> None:
        self._job, self._placement = job, placement
        self._inventory = inventory = feeds.tracked(job.site.url, inventory)
        self._copied = CopiedFiles(
            job.site.content, job.sources.tree, inventory, job.settings.is_untracked
        )
        self._off_urls = self._identify_the_rest()
        served = placement.record.without_urls(self._off_urls)
        self.files: OutputFiles = sort_files(
            job.output, job.settings, inventory, served, job.site.content
        )

    def _identify_the_rest(self) -> set[str]:
        """Find what a generator tells of only at its end: files, feeds and listings.

        Return the URLs of the feeds that this build has switched off.
        """
        job, placement, inventory = self._job, self._placement, self._inventory
        unplaced = [page for page in inventory.pages if page.owner not in placement.pages]
        state, could_deploy = placement.look(unplaced, Surroundings()), job.environment.could_deploy
        if job.settings.files:
            # A laptop or a branch may just be behind the live site.
            own = (job.stored.record if could_deploy else job.stored.file.record).files
            placement.record = self._copied.follow(placement.record, placement.past, own)
        off = feeds.switched_off(
            job.site.url, inventory, placement.record, could_deploy=could_deploy
        )
        placement.identify(unplaced, replace(state, unknown={e.owner for e in off if e.owner}))
        return {entry.url for entry in off}

    def plan(self, documents: Mapping[str, Document]) -> Plan:
        job, placement, inventory = self._job, self._placement, self._inventory
        catalog, off = self.files.catalog, self._off_urls
        own = {
            *own_urls(
                placement,
                job.stored,
                could_deploy=job.environment.could_deploy,
                is_locked=job.is_locked,
            ),
            *off,
        }
        recorded = record_build(
            placement, catalog, inventory, job.site.url, job.sources.slug_rules, own
        )
        sites, moved = site_address.check(job.stored.record.sites, job.own_address)
        plan = make_plan(placement, recorded, self._routing(catalog, documents), sites, off)
        explainer = Explainer(plan, placement, inventory, job.stored, job.sources)
        return replace(
            plan,
            problems=[*plan.problems, *moved, *explainer.problems(documents)],
            notices=explainer.notices(job.site, is_ci=job.environment.is_ci),
        )

    def _routing(self, catalog: Catalog, documents: Mapping[str, Document]) -> Routing:
        job, url = self._job, self._job.site.url

        @cache
        def ids(file: str) -> Collection[str]:
            if documents:
                return documents[file].ids if file in documents else ()
            page = catalog.page_of.get(file)
            return job.sources.contents.ids(page) if page else ()

        sites = site_address.accepted(job.stored.record.sites, job.own_address)
        former = list(map(SiteUrl.parse, sites.before(str(url))))
        return Routing(url, former, job.settings, job.rules, job.anchor_rules, catalog, ids)

    def conclude(
        self, plan: Plan, written: Written, report: Report, strictness: Strictness
    ) -> Report:
        """Decide whether the build fails, and save the record if not."""
        job, file, environment = self._job, self._job.stored.file, self._job.environment
        failed, failure = verdict(report.findings, job.settings, strictness)
        if job.is_locked:
            failure = locking.refusal(plan, job.site, job.stored, job.sources) or failure
        changed, warnings = list[str](), list[str]()
        if not (failure or strictness.will_fail):
            changed = self._keep(plan, written)
            if environment.is_ci and not environment.remembers(job.settings):
                warnings += advice.on_forgetting(plan, job.stored, job.sources)
                environment.highlight(warnings)
        elif job.may_save and plan.is_first:
            # The generator's own URLs are public already, and files are about to be renamed.
            changed = file.save(plan.to_store(plan.before))
        to_commit = changed if environment.can_commit else []
        tips = [*advice.on_adoption(plan, job.hosts, file), *advice.on_findings(failed, job.site)]
        if file.name in to_commit and environment.is_ci and not job.settings.published:
            tips.append(advice.on_a_changed_lock(file.name))
        notices = [*report.notices, *warnings]
        return replace(report, failure=failure, notices=notices, advice=tips, to_commit=to_commit)

    def _keep(self, plan: Plan, written: Written) -> list[str]:
        """Save the record of a build that passed, and name the files that changed."""
        job, record, published = self._job, plan.record, None
        remembers, public = job.environment.remembers(job.settings), job.stored.deployed.public
        if job.may_save or remembers:
            if job.settings.files:
                record = self._copied.with_digests(record, linked_files(written.edited.links))
            record = plan.to_store(record)
        if remembers:
            told, tree = public.record if public else Record(), job.sources.tree
            shown = public_part(record, told, plan.catalog, plan.redirects, written.edited, tree)
            published = Published(record, shown)
        changed = job.stored.file.save(record) if job.may_save else []
        job.environment.remember(published, job.settings, written.deployment)
        return changed
