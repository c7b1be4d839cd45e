"""One build, from where the generator has rendered the pages that `placement.place` placed."""

from urlhygiene.build import feeds, moved_files
from urlhygiene.build.inventory import Inventory, take_stock
from urlhygiene.build.job import Job, Mode
from urlhygiene.build.judging import Outcome, Strictness, judge
from urlhygiene.build.placement import Placement, identify, recollected
from urlhygiene.build.planning import Plan, make_plan
from urlhygiene.build.writing import edit, note_unrecorded, write
from urlhygiene.output.documents import read_documents
from urlhygiene.site.owner import WITH_TEXT, OwnerKind
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace


@gc_paused()
def finish(job: Job, placement: Placement, inventory: Inventory, strictness: Strictness) -> Outcome:
    inventory = feeds.tracked(job, inventory)
    placement = _complete(job, placement, inventory)
    stock = take_stock(job, inventory, placement.history)
    prebuilt = inventory.prebuilt
    documents = prebuilt.documents if prebuilt else read_documents(stock.catalog, job.output)
    plan = make_plan(job, placement, inventory, stock, documents)
    edited = edit(job, plan, documents, stock, prebuilt)
    written = write(job, plan, edited, stock, prebuilt)
    outcome = judge(job, plan, inventory, edited, written, strictness)
    if inventory.keeps_old_files and (outcome.report.failure or job.mode is Mode.PREVIEW):
        note_unrecorded(job, plan)
    return outcome


def plan_only(job: Job, placement: Placement, inventory: Inventory) -> Plan:
    """As far as a build can get with no page rendered."""
    inventory = feeds.tracked(job, inventory)
    placement = _complete(job, placement, inventory)
    return make_plan(job, placement, inventory, take_stock(job, inventory, placement.history), {})


def _complete(job: Job, placement: Placement, inventory: Inventory) -> Placement:
    """Follow the past to what a generator tells of only at its end: files, feeds and listings."""
    unplaced = [page for page in inventory.pages if page.owner not in placement.pages]
    placement = moved_files.follow(job, recollected(job, placement, unplaced), inventory)
    off = feeds.switched_off(job, inventory, placement.history)
    rest = (
        placement.history.only(lambda e: e.url not in off.urls)
        if off.entries
        else placement.history
    )
    placement = replace(
        placement, followed=replace(placement.followed, history=rest), set_aside=off
    )
    return identify(job, placement, unplaced, set(OwnerKind).difference(WITH_TEXT))
