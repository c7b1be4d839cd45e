"""The first step: know each page by its past, and give it its URL.

Generators hand over their pages in batches, so the step takes its own last result.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from urlhygiene import urls
from urlhygiene.changes.tracking import Tracked, Tracker
from urlhygiene.errors import located
from urlhygiene.history.format import name_of
from urlhygiene.history.model import History
from urlhygiene.history.reconcile import adopt
from urlhygiene.pipeline.allotment import Surroundings, allot
from urlhygiene.pipeline.candidates import fallback_problem
from urlhygiene.pipeline.job import Job
from urlhygiene.site.model import Address, Page, Problem
from urlhygiene.site.owner import Owner
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.git import Repository


@dataclass(frozen=True)
class Placement:
    tracked: Tracked
    """What was published before, with its owners followed to the pages so far."""
    pages: Mapping[Owner, Page] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    notices: Sequence[str] = ()

    @property
    def history(self) -> History:
        return self.tracked.history

    def first_url(self, page: Page) -> str:
        """Where a page was first published, which for a new page is where it is now."""
        return self.history.firsts.get(page.owner, page.url)


def begin(job: Job) -> Placement:
    return Placement(Tracked(job.recorded.merged(job.inherited)), notices=job.notices)


@gc_paused()
def place(
    job: Job, so_far: Placement, pages: Iterable[Page], occupied: Iterable[Address] = ()
) -> Placement:
    """Add a batch of pages. `occupied` are the addresses of files and pages that are not ours."""
    new = [page for page in pages if page.owner not in so_far.pages]
    if not new:
        return so_far
    so_far = identify(job, so_far, new, sources=True)
    redirecting: dict[str, Owner | None] = {rule.old: None for rule in job.rules if not rule.tree}
    redirecting |= {url: page.owner for page in new for url in aliases(job, page, certain=True)}
    taken = [*occupied, *(page.address for page in so_far.pages.values() if page.tracked)]
    options = {page.owner: job.candidates(_held(page, so_far.history)) for page in new}
    placed = allot(options, Surroundings(so_far.history, taken, redirecting))
    slugs = job.settings.slug_options
    problems = (fallback_problem(page, options[owner], slugs) for owner, page in placed.items())
    return replace(
        so_far,
        pages={**so_far.pages, **placed},
        problems=[*so_far.problems, *filter(None, problems)],
    )


def identify(job: Job, so_far: Placement, new: Sequence[Page], *, sources: bool) -> Placement:
    """Follow the history's vanished sources, or else its listings and files, to new pages."""
    for page in new:
        with located(name_of(page)):
            urls.check_path(urls.decode(page.native.url), page.native.url)

    def track(repository: Repository | None) -> Tracked:
        tracker = Tracker(
            job.tree,
            job.site.content,
            repository,
            lambda page: [option.url for option in job.candidates(page)],
        )
        return tracker.catch_up(so_far.tracked, [*so_far.pages.values(), *new], sources=sources)

    tracked, notices = job.with_git(track)
    if job.is_first:
        tracked = replace(tracked, history=adopt(tracked.history, new))
    return replace(so_far, tracked=tracked, notices=[*so_far.notices, *notices])


def aliases(job: Job, page: Page, *, certain: bool) -> list[str]:
    """The old URLs in a page's front matter: those whose path is certain, or the others.

    Without the site's URL, the path of a full URL may or may not hold a sub-path.
    """
    site = job.site.url
    with located(f"{page.source}: aliases"):
        return [
            site.parse_old(alias)
            for alias in (() if page.is_copy else page.meta.aliases)
            if certain == (bool(site.origin) or not urls.is_external(alias))
        ]


def _held(page: Page, history: History) -> Page:
    """Hold a page with unreadable front matter at its URL, as a typo must not move it."""
    latest = history.latest(page.owner) if page.meta.unreadable else None
    slug = latest and page.pattern and page.pattern.slug_in(latest)
    return replace(page, meta=replace(page.meta, slug=slug)) if slug else page
