"""The first step: know each page by its past, and give it its URL.

Generators hand over their pages in batches, so the step takes its own last result.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.build import snapshots, untracked
from urlhygiene.build.git_history import Recollection, missing_evidence, recollect
from urlhygiene.build.job import Job
from urlhygiene.build.url_assignment import Surroundings, allot
from urlhygiene.errors import located
from urlhygiene.past.catching_up import CaughtUp
from urlhygiene.past.following import Followed, Follower, doubt
from urlhygiene.record.format import name_of
from urlhygiene.record.model import Entry, History
from urlhygiene.record.reconcile import adopt
from urlhygiene.site.model import Address, Page, Problem
from urlhygiene.site.owner import WITH_TEXT, Owner, OwnerKind
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.git import Repository
from urlhygiene.support.values import replace


class Placement(Struct, frozen=True):
    followed: Followed
    """What was published before, with its owners followed to the pages so far."""
    is_first: bool
    """Whether no build has recorded this site yet."""
    recollection: Recollection | None = None
    """What git and the snapshots know. They are asked once, with the first batch of pages."""
    pages: Mapping[Owner, Page] = field(default_factory=dict)
    problems: Sequence[Problem] = ()
    notices: Sequence[str] = ()
    departed_files: Sequence[Entry] = ()
    """The entries that this build has added for downloads and images."""
    set_aside: History = field(default_factory=History)
    """The feeds that this build has switched off. They are not in `history`."""

    @property
    def known(self) -> CaughtUp:
        return self.recollection.caught_up if self.recollection else CaughtUp(History())

    @property
    def history(self) -> History:
        return self.followed.history

    def first_date(self, page: Page) -> str:
        """The day that a post was first published with."""
        earlier = self.known.departures.dates.get(page.owner.original, page.date)
        return self.history.dates.get(self.first_url(page), earlier)

    def first_url(self, page: Page) -> str:
        """Where a page was first published, which for a new page is where it is now."""
        return self.history.firsts.get(page.owner, page.url)


def begin(job: Job) -> Placement:
    history = job.recorded.merged(job.inherited)
    return Placement(Followed(history, History()), not job.recorded.built, notices=job.notices)


@gc_paused()
def place(
    job: Job, so_far: Placement, pages: Iterable[Page], occupied: Iterable[Address] = ()
) -> Placement:
    """Add a batch of pages. `occupied` are the addresses of files and pages that are not ours."""
    new = [page for page in pages if page.owner not in so_far.pages]
    if not new:
        return so_far
    so_far = identify(job, so_far, new, WITH_TEXT)
    redirecting: dict[str, Owner | None] = {rule.old: None for rule in job.rules if not rule.tree}
    redirecting |= {url: page.owner for page in new for url in aliases(job, page, certain=True)}
    taken = [*occupied, *(page.address for page in so_far.pages.values() if page.tracked)]
    kept = {page.owner: [page] for page in new if job.slug_rules.keeps(page, so_far.history)}
    movable = [_held(page, so_far.history) for page in new if page.owner not in kept]
    options = kept | {page.owner: job.candidates(page) for page in movable}
    former = {
        page.owner: job.slug_rules.first_edition.options(page)
        for page in movable
        if so_far.history.latest(page.owner) not in (None, options[page.owner][0].url)
    }
    placed = allot(options, former, Surroundings(so_far.history, taken, redirecting))
    stayed = {o: ones for o, ones in former.items() if placed[o].url == so_far.history.latest(o)}
    tried = options | stayed
    problems = (job.slug_rules.fallback_problem(placed[p.owner], tried[p.owner]) for p in movable)
    return replace(
        so_far,
        pages={**so_far.pages, **placed},
        problems=[*so_far.problems, *filter(None, problems)],
    )


def identify(
    job: Job, so_far: Placement, new: Sequence[Page], kinds: Collection[OwnerKind]
) -> Placement:
    """Follow the history's owners of some kinds to new pages."""
    for page in new:
        with located(name_of(page)):
            urls.check_path(urls.decode(page.native.url), page.native.url)
    so_far = recollected(job, so_far, new)
    assert so_far.recollection
    witnessed = so_far.recollection.witnessed

    def follow(repository: Repository | None) -> tuple[Followed, list[str]]:
        follower = make_follower(job, so_far, repository, [*so_far.pages.values(), *new])
        followed, notices = so_far.followed, list[str]()
        if OwnerKind.SOURCE in kinds:
            followed = follower.check_returns(followed, new)
            displaced = follower.displaced(followed.history, new)
            unseen = {o: rival for o, rival in displaced.items() if o.name not in witnessed}
            followed, notices = _ask_if_unsure(job, followed, unseen)
        return follower.follow(followed, kinds), notices

    (followed, notices), failures = job.with_git(follow)
    if so_far.is_first:
        history = adopt(followed.history, new)
        unused = {**history.unused_slugs, **job.slug_rules.unused_slugs(new)}
        followed = replace(followed, history=replace(history, unused_slugs=unused))
    return replace(so_far, followed=followed, notices=[*so_far.notices, *failures, *notices])


def make_follower(
    job: Job, so_far: Placement, repository: Repository | None, pages: Sequence[Page]
) -> Follower:
    known = so_far.known if repository else replace(so_far.known, past=None)
    return Follower(pages, job.tree, job.possible_urls, known.old_texts, job.texts.of_page)


def recollected(job: Job, so_far: Placement, pages: Sequence[Page]) -> Placement:
    if so_far.recollection:
        return so_far
    recollection, failures = job.with_git(lambda repository: recollect(job, repository, pages))
    known = snapshots.follow(job, recollection.caught_up, pages)
    witnessed = {*recollection.witnessed, *(owner.name for owner in known.texts)}
    recollection = Recollection(known, witnessed, recollection.notices)
    unrecorded = tuple(e for e in known.unrecorded if not job.settings.is_untracked(e.url))
    return Placement(
        Followed(untracked.without(job, known.history), History(unrecorded), tuple(known.renamed)),
        so_far.is_first and not (known.restored and known.history.built),
        recollection,
        notices=[*so_far.notices, *failures, *recollection.notices],
    )


def _ask_if_unsure(
    job: Job, followed: Followed, displaced: Mapping[Owner, Owner]
) -> tuple[Followed, list[str]]:
    """Files that swap or shift their names look like retitles, unless git shows their old text."""
    gaps = {owner: gap for owner in displaced if (gap := missing_evidence(job, owner.name))}
    notices = list(set(gaps.values()))
    # With no repository at all, no cure would bring the old text, so they count as retitled.
    unsure = {owner: displaced[owner] for owner in gaps if job.repository}
    return doubt(followed, unsure), notices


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
