"""The first step: know each page by its past, and give it its URL.

Generators hand over their pages in batches, so the step takes its own last result.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.build import untracked
from urlhygiene.build.git_history import CaughtUp, catch_up, missing_evidence
from urlhygiene.build.job import Job
from urlhygiene.errors import located
from urlhygiene.matching.changes import Lost
from urlhygiene.past.advance import find_pages
from urlhygiene.past.identity import doubt, with_copies
from urlhygiene.past.joining import Past
from urlhygiene.past.publishing import adopt
from urlhygiene.past.state import State
from urlhygiene.past.url_assignment import Surroundings, assign_urls
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import name_of
from urlhygiene.record.targets import PageId
from urlhygiene.site.model import Address, Page, Problem
from urlhygiene.site.owner import WITH_TEXT, Owner
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl


class Placement(Struct, frozen=True):
    record: Record
    """What was published before, with its pages under today's names as far as those are known."""
    is_first: bool
    """Whether no build has recorded this site yet."""
    caught_up: CaughtUp | None = None
    """Git is asked once, with the first batch of pages."""
    pages: Mapping[Owner, Page] = field(default_factory=dict)
    doubted: Mapping[PageId, Lost] = field(default_factory=dict)
    """Pages whose file may now hold another page, where only their old text could tell."""
    problems: Sequence[Problem] = ()
    notices: Sequence[str] = ()

    @property
    def past(self) -> Past:
        assert self.caught_up
        return self.caught_up.past

    def first_url(self, page: Page) -> str:
        """Return where a page was first published, which for a new page is where it is now."""
        known = self.record.named(page.owner)
        return known.first if known and known.first else page.url


def begin(job: Job) -> Placement:
    notices = list(job.deployed.notices)
    if job.file.has_newer_snapshot:
        notices.append(f"{job.file.snapshot_name} is from a newer urlhygiene, and was passed over.")
    return Placement(job.recorded, not job.recorded.is_built, notices=notices)


@gc_paused()
def place(
    job: Job, so_far: Placement, pages: Iterable[Page], occupied: Iterable[Address] = ()
) -> Placement:
    """Add a batch of pages. `occupied` are the addresses of files and pages that are not ours."""
    new = [page for page in pages if page.owner not in so_far.pages]
    if not new:
        return so_far
    redirecting: dict[str, Owner | None] = {rule.old: None for rule in job.rules if not rule.tree}
    redirecting |= {
        url: page.owner for page in new for url in aliases(job.site.url, page, certain=True)
    }
    taken = [*occupied, *(page.address for page in so_far.pages.values() if page.tracked)]
    around, state = Surroundings(taken, redirecting), today(job, so_far, new)
    so_far = caught_up(job, so_far, state, around)
    # A page that is missing so far may yet come with a later batch.
    so_far = identify(
        job,
        so_far,
        new,
        replace(state, kinds={*state.kinds} & {*WITH_TEXT}, is_gone=lambda _: False),
    )
    rules, record = job.slug_rules, so_far.record
    stored = so_far.past.stored.urls | (record.urls if so_far.is_first else set())
    placed = assign_urls(new, record, rules, replace(around, stored=stored))
    movable = (page for page in new if not rules.keeps(page, record.named(page.owner)))
    problems = (rules.fallback_problem(placed[page.owner], rules.options(page)) for page in movable)
    return replace(
        so_far,
        pages={**so_far.pages, **placed},
        problems=[*so_far.problems, *filter(None, problems)],
    )


def today(job: Job, so_far: Placement, new: Collection[Page]) -> State:
    for page in new:
        with located(name_of(page)):
            urls.check_path(urls.decode(page.native.url), page.native.url)
    return job.contents.state([*so_far.pages.values(), *new])


def caught_up(job: Job, so_far: Placement, state: State, around: Surroundings) -> Placement:
    if so_far.caught_up:
        return so_far
    known, failures = job.with_git(lambda repository: catch_up(job, repository, state, around))
    record = untracked.without(job.settings, known.past.record)
    return Placement(
        record, not record.is_built, known, notices=[*so_far.notices, *failures, *known.notices]
    )


def identify(job: Job, so_far: Placement, new: Sequence[Page], state: State) -> Placement:
    """Find the recorded pages in today's state. `new` are the pages that it has not had before."""
    memory = so_far.past.memory
    so_far = replace(so_far, record=find_pages(so_far.record, state, memory))
    if so_far.is_first:
        return replace(so_far, record=adopt(so_far.record, new, job.slug_rules, memory))
    return _ask_if_unsure(job, so_far, new)


def _ask_if_unsure(job: Job, so_far: Placement, new: Sequence[Page]) -> Placement:
    """Files that swap or shift their names look like retitles, unless their old text is known."""
    assert so_far.caught_up
    record, seen = so_far.record, so_far.caught_up.seen_in_git
    known = {
        *record.texts,
        *so_far.past.memory.born,
        *(page_id for owner, page_id in record.ids.items() if owner.name in seen),
    }
    displaced = doubt(record, [page for page in new if page.owner.has_text], job.slug_rules, known)
    gaps = {
        k: gap
        for k in displaced
        if (gap := missing_evidence(job.repository, record.page(k).owner.name))
    }
    # With no repository at all, no cure would bring the old text, so they count as retitled.
    doubted = {page_id: displaced[page_id] for page_id in gaps if job.repository}
    for page_id in doubted:
        so_far.past.memory.seen.pop(page_id, None)
    return replace(
        so_far,
        record=with_copies(
            record, {key: replace(record.page(key), has_left=True) for key in doubted}
        ),
        doubted={**so_far.doubted, **doubted},
        notices=[*so_far.notices, *set(gaps.values())],
    )


def aliases(site: SiteUrl, page: Page, *, certain: bool) -> list[str]:
    """Return the old URLs in a page's front matter: those whose path is certain, or the others.

    Without the site's URL, the path of a full URL may or may not hold a sub-path.
    """
    with located(f"{page.source}: aliases"):
        return [
            site.parse_old(alias)
            for alias in (() if page.is_copy else page.meta.aliases)
            if certain == (bool(site.origin) or not urls.is_external(alias))
        ]
