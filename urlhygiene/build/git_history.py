"""Opens a site's past in git, and says what to do where that is out of reach."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from urlhygiene.build import untracked
from urlhygiene.build.job import Job
from urlhygiene.past.catching_up import CaughtUp, catch_up
from urlhygiene.past.git_past import GitPast
from urlhygiene.past.git_reader import GitReader, Layout
from urlhygiene.past.past import Lock, Step
from urlhygiene.past.reach import MOST_COMMITS, reach_back
from urlhygiene.record.model import History
from urlhygiene.site.model import Page
from urlhygiene.site.sources import source_name
from urlhygiene.support.git import Repository
from urlhygiene.support.values import replace


class Recollection(NamedTuple):
    caught_up: CaughtUp
    witnessed: Collection[str] = ()
    """The sources whose change of URL git has shown."""
    notices: Sequence[str] = ()


def recollect(job: Job, repository: Repository | None, pages: Sequence[Page]) -> Recollection:
    """Catch up with the commits that the history has not seen. `pages` are some of today's."""
    # A new version of a site starts from the lines of the others.
    is_new_version = job.inherited.built and not job.recorded.built and bool(job.site.version)
    stored = job.file.history
    if repository is None:
        return Recollection(CaughtUp(stored.merged(job.inherited)))
    history = stored.merged(job.inherited) if is_new_version else stored
    layout = replace(layout_of(job), ignored=untracked.folders(job, pages))
    reader = GitReader(repository, replace(layout, version=None) if is_new_version else layout)
    today, uncommitted = last_step(job, history), reader.uncommitted()
    behind = [
        page.source
        for page in pages
        if page.tracked and history.built and not page.is_copy
        if history.latest(page.owner) not in job.possible_urls(page)
        if not untracked.holds(job, page)
    ]
    reach = reach_back(reader, uncommitted, today.rules, today.lock, behind)
    past = GitPast(reader, reach.commits, uncommitted, today)
    caught_up = catch_up(history, past, job.watch, adds_urls=not is_new_version)
    if not is_new_version:
        caught_up = replace(caught_up, history=caught_up.history.merged(job.inherited))
    if job.site.version:  # commits are not published as any one version
        caught_up = replace(caught_up, unrecorded=())
    notice = (
        f"Only the last {MOST_COMMITS} commits that affect URLs were read, and no build recorded "
        "any of them. For the URLs of older ones, run: urlhygiene recover"
    )
    return Recollection(caught_up, reach.witnessed, [notice] * reach.is_cut_short)


def layout_of(job: Job) -> Layout:
    content = job.site.content
    # The history may know the sources from before their folder was renamed.
    sources = (owner.source for owner in job.recorded.by_owner)
    elsewhere = {s.partition("/")[0] for s in sources if not s.startswith(f"{content}/")}
    folders = {content, *(elsewhere - {"", ".."} if content != "." else ())}
    return Layout(
        sorted(folders) if job.generator.suffixes else [],
        job.generator.suffixes,
        source_name(job.site.root / job.file.name, job.site.root),
        job.site.version,
        job.generator.config_files,
        job.rule_book.of_commit,
    )


def last_step(job: Job, history: History) -> Step:
    """Today's settings and lock."""
    lock = Lock(job.file.format, list(history.lines()), history.forgotten, history.anchors)
    return Step({}, job.rule_book.today, lock)


def missing_evidence(job: Job, source: str) -> str | None:
    """A notice of why git may lack a source's old text, with the cure. None if it has all."""

    def cause(repository: Repository | None) -> str | None:
        if repository is None:
            return "git is not at hand. Build in a clone, with git installed."
        if not repository.holds(source):
            return "the sources are in a submodule, or outside the site's own repository."
        is_shallow = repository.is_shallow
        return "this clone is shallow. To cure that: git fetch --unshallow" if is_shallow else None

    found, _ = job.with_git(cause) if job.generator.suffixes else (None, None)
    return found and f"Old text, which shows where a page went, is out of reach: {found}"
