"""`recover`: every URL that git shows to have been published, before the plugin and since."""

import re
from collections.abc import Mapping
from functools import partial

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.build import anchors
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.git_history import last_step, layout_of
from urlhygiene.build.job import Job
from urlhygiene.commands.editing import alias_entry, followed_history, stored_target
from urlhygiene.errors import UserError
from urlhygiene.notices.unrecorded import with_copies
from urlhygiene.past.catching_up import CaughtUp, catch_up
from urlhygiene.past.git_past import GitPast
from urlhygiene.past.git_reader import GitReader
from urlhygiene.past.watching import Watch
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.format import spell_target
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import PageTarget, Target
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.git import Repository
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace


class Recovered(Struct, frozen=True):
    history: History
    added: Mapping[str, str | None]
    """Where each URL now leads. None for one that shares a retired page's 410."""
    deleted: Mapping[str, str]
    """The source of each URL whose page no longer exists."""
    is_shallow: bool


@gc_paused()
def recover(site: DryRun, since: str | None, progress: Progress) -> Recovered:
    job, plan = site.job, site.plan
    if job.repository is None:
        raise UserError(f"{job.site.root} is not in a git repository, so there is nothing to read.")
    known = _read_git(job, job.repository, _limit(job.repository, since), progress)
    restored = [entry for entry in known.history.entries if entry.url in known.restored]
    answered = {urls.ignoring_slash(url) for url in plan.history.urls - {*plan.from_past}}
    added: dict[str, str | None] = {}
    deleted: dict[str, str] = {}
    for entry in (*restored, *with_copies(known.unrecorded, plan.catalog)):
        url = entry.url
        is_ruled = url not in plan.from_past and plan.redirects.match(url)
        if urls.ignoring_slash(url) in answered or plan.catalog.find(url) or is_ruled:
            continue
        try:
            added[url] = plan.resolver.destination(_target(entry, known, site))
        except NoDestinationError:
            deleted[url] = known.sources.get(url) or (entry.owner.name if entry.owner else "")
    history = followed_history(site)
    new = (url for url in added if url not in history.urls)
    entries = [alias_entry(url, stored_target(added[url], plan.catalog)) for url in new]
    history = history.with_entries([*entries, *history.entries])
    revived = _anchors(site, known, history)
    added |= {each.url: spell_target(each.target) for each in revived if each.target}
    return Recovered(history.with_anchors(revived), added, deleted, job.repository.is_shallow)


def _anchors(site: DryRun, known: CaughtUp, history: History) -> set[Anchor]:
    """Those that have an heir. A page that is gone has them at whichever of its URLs redirects."""
    job, plan = site.job, site.plan
    resolver = Resolver(plan.history.merged(history), plan.catalog, job.rules)
    resolve = anchors.resolving(job, plan.catalog, resolver, {})
    entries = (*known.unrecorded, *known.history.entries)
    nobody = resolve(())
    last_urls = {each.owner: each.url for each in entries if nobody.spot(Anchor(each.url))}
    found = list(anchors.found_in(known.departures.sections, plan.catalog, last_urls.get))
    recorded = anchors.record(history, found, resolve).anchors
    return {each for each in recorded - job.file.history.anchors if each.target}


def _read_git(job: Job, repository: Repository, limit: list[str], progress: Progress) -> CaughtUp:
    layout = layout_of(job)
    reader = GitReader(repository, layout)
    configs = [path for path in job.generator.config_files if repository.holds(path)]
    commits = repository.log(configs, *limit, "HEAD") if configs else []
    old = (job.generator.read_config(partial(reader.read, commit.id)) for commit in commits)
    folders = sorted({*layout.folders, *(each.content for each in old if each)})
    reader = GitReader(repository, replace(layout, folders=folders, before_lock=True))
    commits = list(reader.commits(*limit))
    if repository.is_shallow and commits and not commits[-1].parents:
        commits.pop()  # it only seems to add every file
    today = last_step(job, job.file.history)
    past = GitPast(reader, commits, reader.uncommitted(), today)
    return catch_up(job.file.history, past, Watch(sections=job.settings.anchors), progress=progress)


def _target(entry: Entry, known: CaughtUp, site: DryRun) -> Target:
    """The entry's page, or what the user has said became of it."""
    if entry.owner and entry.owner in site.plan.catalog.by_owner:
        return PageTarget(entry.owner)
    siblings = known.history.by_owner.get(entry.owner, ()) if entry.owner else ()
    if target := next(filter(None, (each.target for each in (entry, *siblings))), None):
        return target
    raise NoDestinationError


def _limit(repository: Repository, since: str | None) -> list[str]:
    if since is None:
        return []
    if repository.commit_named(since):
        return [f"^{since}"]
    # git takes any text for a date, and a typo for "now".
    if re.fullmatch(r"\d{4}-\d\d-\d\d", since):
        return [f"--since={since}T00:00:00"]
    if re.fullmatch(r"\d+[ .](day|week|month|year)s?[ .]ago", since):
        return [f"--since={since}"]
    raise UserError(f"--since {since}: give a commit, a tag, or a date such as 2024-01-31.")
