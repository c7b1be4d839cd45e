"""Follows the snapshots of earlier deploys to today's pages, and takes this build's own."""

from collections.abc import Iterable, Mapping

from urlhygiene.build.job import Job
from urlhygiene.matching.fingerprint import Fingerprint
from urlhygiene.past.catching_up import CaughtUp
from urlhygiene.past.recalling import recall
from urlhygiene.past.snapshot import Snapshot, mark
from urlhygiene.record.model import History
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def follow(job: Job, known: CaughtUp, pages: Iterable[Page]) -> CaughtUp:
    """`pages` are some of today's."""
    if not job.snapshots:
        return known
    owners = job.texts.owners(pages)
    for snapshot in job.snapshots:
        known = recall(known, job.file.history, snapshot, owners, job.texts)
    return known


def own_urls(job: Job, known: CaughtUp, history: History, catalog: Catalog) -> set[str]:
    """Those that this build answers for. A laptop or a branch may just be behind the live site."""
    own = {*job.file.history.urls, *known.restored}
    if job.environment.could_deploy or not known.recalled:
        return own.union(known.recalled)
    absent = [owner for owner in history.by_owner.keys() - catalog.by_owner.keys() if owner.source]
    deleted, _ = job.with_git(lambda git: replace(known, texts={}).old_texts(absent) if git else {})
    had = own.union(entry.url for entry in known.unrecorded)
    for owner, entries in history.by_owner.items():
        if owner in deleted or any(entry.url in had for entry in entries):
            own.update(entry.url for entry in entries if entry.url in known.recalled)
    return own


def take(job: Job, history: History, live: Mapping[Owner, Page]) -> Snapshot:
    # A fingerprint is kept once its page is gone.
    by_url = {
        entry.url: old.pages[entry.owner]
        for old in job.snapshots
        for entry in old.history.entries
        if entry.owner and entry.owner in old.pages
    }
    pages: dict[Owner, Fingerprint] = {}
    for owner in history.by_owner:
        if not owner.has_text or owner.language:
            continue
        if owner in live and (today := job.texts.fingerprint(owner)):
            pages[owner] = replace(today, day=live[owner].date)
        elif last := by_url.get(history.latest(owner) or ""):
            pages[owner] = last
    return Snapshot(history, pages, _outdated(job, history))


def part(job: Job, whole: Snapshot, history: History, files: Mapping[str, str]) -> Snapshot:
    """A snapshot cut down to a part of its history."""
    pages = {owner: each for owner, each in whole.pages.items() if owner in history.by_owner}
    return Snapshot(history, pages, _outdated(job, history), files)


def _outdated(job: Job, history: History) -> frozenset[str]:
    changed = set(job.file.history.entries).difference(history.entries)
    return frozenset(mark(entry) for entry in changed if entry.url in history.urls)
