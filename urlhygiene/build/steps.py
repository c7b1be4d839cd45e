"""One build, from where the generator has rendered the pages that `placement.place` placed."""

from urlhygiene.build import feeds, moved_files
from urlhygiene.build.inventory import Inventory, OutputFiles, sort_files
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.judging import Outcome, Strictness, judge
from urlhygiene.build.placement import Placement, caught_up, identify, today
from urlhygiene.build.planning import Plan, make_plan
from urlhygiene.build.writing import edit, write
from urlhygiene.hosts import stale
from urlhygiene.output.documents import read_documents
from urlhygiene.past.url_assignment import Surroundings
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace


@gc_paused()
def finish(job: Job, placement: Placement, inventory: Inventory, strictness: Strictness) -> Outcome:
    inventory = feeds.tracked(job.site.url, inventory)
    placement, off, files = _complete(job, placement, inventory)
    prebuilt = inventory.prebuilt
    documents = prebuilt.documents if prebuilt else read_documents(files.catalog, job.output)
    plan = make_plan(job, placement, off, inventory, files, documents)
    edited = edit(job, plan, documents, files, prebuilt)
    written = write(job, plan, edited, files, prebuilt)
    outcome = judge(job, plan, inventory, edited, written, strictness)
    if inventory.keeps_old_files and (outcome.report.failure or job.mode is Mode.PREVIEW):
        # No URL was saved. If these pages move again, the next build can clear them away.
        pages = plan.catalog.by_owner.values()
        stale.note_unrecorded(
            job.output, [p.file for p in pages if p.url not in job.file.record.urls]
        )
    return outcome


def plan_only(job: Job, placement: Placement, inventory: Inventory) -> Plan:
    """Go as far as a build can with no page rendered."""
    inventory = feeds.tracked(job.site.url, inventory)
    placement, off, files = _complete(job, placement, inventory)
    return make_plan(job, placement, off, inventory, files, {})


def _complete(
    job: Job, placement: Placement, inventory: Inventory
) -> tuple[Placement, set[str], OutputFiles]:
    """Find what a generator tells of only at its end: files, feeds and listings.

    The URLs that it returns are those of the feeds that this build has switched off.
    """
    unplaced = [page for page in inventory.pages if page.owner not in placement.pages]
    state = today(job, placement, unplaced)
    placement = caught_up(job, placement, state, Surroundings())
    record, could_deploy = placement.record, job.environment.could_deploy
    if job.settings.files:
        # A laptop or a branch may just be behind the live site.
        own = (job.recorded if could_deploy else job.file.record).files
        finder = moved_files.CopiedFiles(
            job.site.content, job.tree, inventory, job.settings.is_untracked
        )
        record = finder.follow(record, placement.past, own)
    off = feeds.switched_off(job.site.url, inventory, record, could_deploy=could_deploy)
    state = replace(state, unknown={entry.owner for entry in off if entry.owner})
    placement = identify(job, replace(placement, record=record), unplaced, state)
    off_urls = {entry.url for entry in off}
    served = placement.record.without_urls(off_urls)
    files = sort_files(job.output, job.settings, inventory, served, job.site.content)
    return placement, off_urls, files
