"""`recover`: every URL that git shows to have been published, before the plugin and since."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.git_history import layout_of
from urlhygiene.build.job import Job
from urlhygiene.build.planning import anchors
from urlhygiene.build.planning.recording import urls_of_copies
from urlhygiene.commands.editing import known_past, stored_target
from urlhygiene.errors import UserError
from urlhygiene.past.advance import find_pages
from urlhygiene.past.git.commits import Commits
from urlhygiene.past.git.generator import config_in
from urlhygiene.past.git.reader import GitReader
from urlhygiene.past.git.replay import Replay
from urlhygiene.past.joining import Past
from urlhygiene.placing.url_assignment import Surroundings
from urlhygiene.record import editing
from urlhygiene.record.model import Entry, Record, join
from urlhygiene.record.spelling import spell_target
from urlhygiene.record.targets import PageLink, PageTarget, Target, UrlTarget, target_at
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.git import Repository
from urlhygiene.support.progress import Progress
from urlhygiene.support.values import replace
from urlhygiene.support.wording import count


class Recovered(Struct, frozen=True):
    record: Record
    added: Mapping[str, str | None]
    """Where each URL now leads. None for one that shares a retired page's 410."""
    deleted: Mapping[str, str]
    """The source of each URL whose page no longer exists."""
    is_shallow: bool

    @property
    def tally(self) -> str:
        anchors = sum("#" in url for url in self.added)
        found = count(len(self.added) - anchors, "URL")
        return f"{found} and {count(anchors, 'anchor')}" if anchors else found

    def lines(self, *, anchors: bool) -> list[str]:
        some = ((url, to) for url, to in self.added.items() if ("#" in url) is anchors)
        return sorted(f"  {url} -> {to or '410 Gone'}" for url, to in some)


@gc_paused()
def recover(site: DryRun, since: str | None, progress: Progress) -> Recovered:
    job, plan = site.job, site.plan
    if job.sources.repository is None:
        raise UserError(f"{job.site.root} is not in a git repository, so there is nothing to read.")
    past = replayed(site, job.sources.repository, progress, since, job.settings.anchors).record
    unrecorded = plan.before.urls - job.stored.file.record.urls - plan.catalog.file_at.keys()
    if plan.is_first:
        unrecorded = frozenset()
    answered = {
        urls.ignoring_slash(url)
        for url in (*(plan.record.urls - unrecorded), *plan.record.forgotten)
    }
    added: dict[str, str | None] = {}
    deleted: dict[str, str] = {}
    for url, entry, target in _old_urls(past, plan.catalog):
        is_ruled = url not in unrecorded and plan.redirects.match(url)
        is_live = url in plan.catalog.file_at or f"{url}/" in plan.catalog.file_at
        if (
            urls.ignoring_slash(url) in answered
            or is_live
            or is_ruled
            or job.settings.is_untracked(url)
        ):
            continue
        try:
            end = plan.resolver.destination(target or UrlTarget(url))
        except NoDestinationError:
            deleted[url] = entry.page.owner.name if entry.page else ""
        else:
            if not _is_unlisted(end, plan.catalog):
                added[url] = end
    record = known_past(site)
    new = {
        url: stored_target(end, plan.catalog)
        for url, end in added.items()
        if url not in record.urls
    }
    record = _with_anchors(editing.send_urls(record, new, by_user=False), past, site)
    revived = set(record.anchors).difference(job.stored.file.record.anchors)
    added |= {each.url: spell_target(each.target) for each in revived if each.target}
    return Recovered(record, added, deleted, job.sources.repository.is_shallow)


def _is_unlisted(url: str | None, catalog: Catalog) -> bool:
    file = catalog.find(urls.split(url)[0]) if url else None
    return file is not None and file in catalog.unlisted


def _old_urls(past: Record, catalog: Catalog) -> Iterator[tuple[str, Entry, Target | None]]:
    """Yield each URL with its page, or with what the user has said became of that."""
    for url, entry in past.entries.items():
        is_live = entry.owner in catalog.by_owner
        yield url, entry, PageTarget(entry.owner) if entry.owner and is_live else entry.target
        for copy_url, owner in urls_of_copies(url, entry.owner, catalog):
            yield copy_url, entry, PageTarget(owner)


def _with_anchors(record: Record, past: Record, site: DryRun) -> Record:
    """Add those that have an heir."""
    plan = site.plan
    new = replace(
        record, holders={u: f for u, f in record.holders.items() if u not in plan.record.holders}
    )
    resolver = Resolver(join(new, plan.record), plan.catalog, site.job.rules)
    found = {  # the replay has ids of its own, so its pages are named by their URLs
        url: UrlTarget(end) if isinstance(fate, PageLink) and (end := past.url_of(fate)) else fate
        for url, (_, fate) in past.old_anchors.items()
        if url not in record.forgotten
    }
    resolve = plan.routing.resolving(resolver)
    settled = anchors.settle(record.put(old_anchors=found), record, resolve).anchors
    known, full = resolve(record.anchors), resolve(settled)
    heirs = {
        each.url: target_at(end)
        for each in settled
        if each.target and (spot := full.spot(each)) and not known.is_settled(spot)
        if (end := full.end(spot)) and not _is_unlisted(end, plan.catalog)
    }
    return record.put(old_anchors=heirs)


def replayed(
    site: DryRun,
    repository: Repository,
    progress: Progress,
    since: str | None = None,
    with_sections: bool = False,
) -> Past:
    """Play all of git's history through, and find its pages among today's."""
    commits = _commits(site.job, repository, _limit(repository, since))
    past = Past(site.job.stored.record, with_sections=with_sections)
    today = site.job.sources.contents.state(site.plan.catalog.pages)
    Replay(past, commits, today, Surroundings(stored=())).run(is_published=True, progress=progress)
    past.add_lock(site.job.stored.file.copy)
    past.record = find_pages(past.record, today, past.memory)
    return past


def _commits(job: Job, repository: Repository, limit: list[str]) -> Commits:
    layout = layout_of(job.site, job.stored, job.sources)
    reader = GitReader(repository, layout)
    generator, folders = job.sources.generator, set(layout.folders)
    configs = (path for path in layout.configs if "/" not in path and repository.holds(path))
    former = (place for path in configs for place in repository.former_places(path))
    layout = replace(layout, former_roots={e: posixpath.dirname(e) or "." for e in former})
    for config, root in layout.roots.items():
        for commit in repository.log([config], *limit, "HEAD") if repository.holds(config) else ():
            if old := config_in(root, generator, partial(reader.read, commit.id)):
                folders.add(old.content)
    reader = GitReader(repository, replace(layout, folders=sorted(folders), before_lock=True))
    commits = list(reader.commits(*limit))
    if repository.is_shallow and commits and not commits[-1].parents:
        commits.pop()  # it only seems to add every file
    return Commits(reader, commits, job.sources.rule_book.today)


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
