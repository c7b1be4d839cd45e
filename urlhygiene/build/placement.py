"""The first step: know each page by its past, and give it its URL."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import filterfalse

from urlhygiene import urls
from urlhygiene.build import untracked
from urlhygiene.build.git_history import CaughtUp, catch_up, missing_evidence
from urlhygiene.build.local_work import LocalWork
from urlhygiene.build.sources import Sources
from urlhygiene.build.stored import Stored
from urlhygiene.errors import located
from urlhygiene.matching.changes import Lost
from urlhygiene.past.advance import find_pages
from urlhygiene.past.identity import doubt, with_copies
from urlhygiene.past.joining import Past
from urlhygiene.past.publishing import adopt, as_deployed, publish
from urlhygiene.past.state import State
from urlhygiene.placing.slug_rules import check_slug
from urlhygiene.placing.url_assignment import Surroundings, assign_urls
from urlhygiene.record import lock_format
from urlhygiene.record.facts import value_of
from urlhygiene.record.spelling import name_of
from urlhygiene.record.targets import PageId
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.settings.schema import Settings
from urlhygiene.site.model import Address, Page, Problem, Site
from urlhygiene.site.owner import WITH_TEXT, Owner
from urlhygiene.support.gc_pause import gc_paused
from urlhygiene.support.values import replace
from urlhygiene.urls import SiteUrl

_MOST_REQUESTS = 200
"""So that importing a whole archive of posts does not make a build wait for the site."""


class Placement:
    """A build's pages so far. Generators hand them over in batches."""

    def __init__(
        self,
        site: Site,
        settings: Settings,
        stored: Stored,
        sources: Sources,
        rules: Iterable[RedirectRule],
        *,
        is_public: bool,
        deploys: bool,
    ) -> None:
        self._is_public, self._deploys = is_public, deploys
        self._site, self._settings, self._stored, self._sources = site, settings, stored, sources
        self._redirecting = {rule.old: None for rule in rules if not rule.tree}
        self._caught_up: CaughtUp | None = None
        self.record = stored.record
        """What was published before, with its pages under today's names where those are known."""
        self.is_first = not stored.record.is_built
        """Whether no build has recorded this site yet."""
        self.pages: dict[Owner, Page] = {}
        self.doubted: dict[PageId, Lost] = {}
        """Pages whose file may now hold another page, where only their old text could tell."""
        self.problems: list[Problem] = []
        self.notices: list[str] = []
        if stored.file.has_newer_snapshot:
            name = stored.file.snapshot_name
            self.notices.append(f"{name} is from a newer urlhygiene, and was passed over.")

    @property
    def caught_up(self) -> CaughtUp:
        assert self._caught_up, "git is asked with the first batch of pages"
        return self._caught_up

    @property
    def past(self) -> Past:
        return self.caught_up.past

    def local_work(self, pages: Collection[Page], early: Mapping[str, str]) -> LocalWork:
        stored, tree = self._stored, self._sources.tree
        return LocalWork(
            stored.marked, self.caught_up, stored.deployed, tree, self._is_public, pages, early
        )

    def note_later_moves(self, pages: Iterable[Page]) -> None:
        """Stop counting on git for the pages that a hook has moved after we placed them."""
        own = (page for page in pages if page.tracked and not page.is_copy)
        moved = [page for page in own if self.pages.get(page.owner, page).url != page.url]
        if moved:
            was = self.caught_up
            self._caught_up = was._replace(
                not_in_git={*was.not_in_git, *(page.owner for page in moved)},
                has_every_url=was.has_every_url and all(p.url in was.committed_urls for p in moved),
            )

    def only_in_commits(self) -> set[str]:
        """Return the URLs that no stored copy has, but for sources that a hook keeps unbuilt."""

        def is_passed_over(url: str) -> bool:
            entry = self.record.entries.get(url)
            now = self.past.memory.versions.get(entry.owner) if entry and entry.owner else None
            return now is not None and now.given is None and now.page is not None

        return set(filterfalse(is_passed_over, self.past.record.urls - self.past.stored.urls))

    def maybe_deployed(self) -> set[str]:
        """Return the URLs that only commits have, and that may have been live.

        The last deploy's record would show any but a hidden page, so the site is asked for those.
        """

        def was_hidden(url: str) -> bool:
            seen = self.past.memory.seen.get(self.record.holder(url))
            return bool(seen and seen.version.page and seen.version.page.is_hidden)

        deployed, guards = self._stored.deployed, self._sources.slug_rules.guards
        if not deployed.copies:
            return self.only_in_commits()
        hidden = set(filter(was_hidden, self.only_in_commits()))
        live = {page.url for page in self.pages.values()}
        left = hidden - live
        # A guard may answer 404 too, and may have moved with its page since the last deploy.
        is_guarded = left and any(guards.of(url, from_visitors=True) for url in left | live)
        asked = [] if is_guarded else sorted(left)
        return hidden - {url for url in asked[:_MOST_REQUESTS] if deployed.lacks(url)}

    def first_url(self, page: Page) -> str:
        """Return where a page was first published, which for a new page is where it is now."""
        known = self.record.named(page.owner)
        return known.first if known and known.first else page.url

    @gc_paused()
    def place(self, pages: Iterable[Page], occupied: Iterable[Address] = ()) -> None:
        """Add a batch. `occupied` are the addresses of files and pages that are not ours."""
        new = [page for page in pages if page.owner not in self.pages]
        if not new:
            return
        claimed = {
            u: page.owner for page in new for u in aliases(self._site.url, page, certain=True)
        }
        taken = [*occupied, *(page.address for page in self.pages.values() if page.tracked)]
        lock = self._stored.file.copy
        upgraded = lock.record.ids if lock.format != lock_format.FORMAT else ()
        around = Surroundings(taken, {**self._redirecting, **claimed}, upgraded=upgraded)
        state = self.look(new, around)
        # A page that is missing so far may yet come with a later batch.
        kinds = {*state.kinds} & {*WITH_TEXT}
        self.identify(new, replace(state, kinds=kinds, is_gone=lambda _: False))

        rules, record = self._sources.slug_rules, self.record
        stored = self.past.stored.urls | (record.urls if self.is_first else set())
        self.pages |= assign_urls(new, record, rules, replace(around, stored=stored))
        self.record = self.local_work(self.pages.values(), {}).with_public_firsts(record)
        for page in new:
            if not rules.keeps(page, record.named(page.owner)):
                self._explain(page, self.pages[page.owner])

    def _explain(self, page: Page, placed: Page) -> None:
        """Say why a page is not at its title's slug. A guard is named once."""
        rules, page_id = self._sources.slug_rules, self.record.ids.get(page.owner, "")
        if rules.has_foreign_slug(page):
            with located(page.source):
                check_slug(page.meta.slug, "slug")
        problem = rules.fallback_problem(placed, rules.options(page))
        last = value_of(self.past.stored.places, page_id)
        if (notice := rules.on_guards(placed)) and not (last and last.basis == rules.basis(placed)):
            problem = rules.guard_problem(placed, self.pages.values())
            self.notices += [] if problem else [notice]
        self.problems += [problem] if problem else []

    def look(self, new: Collection[Page], around: Surroundings) -> State:
        """Return today's state, with some more pages. The first look catches up with the past."""
        for page in new:
            with located(name_of(page)):
                urls.check_path(urls.decode(page.native.url), page.native.url)
        state = self._sources.contents.state([*self.pages.values(), *new])
        if self._caught_up is None:
            self._caught_up, failures = self._sources.with_git(
                lambda repository: catch_up(
                    self._site,
                    self._settings,
                    self._stored,
                    self._sources,
                    repository,
                    state,
                    around,
                    deploys=self._deploys,
                )
            )
            self.record = untracked.without(self._settings, self.past.record)
            self.is_first = not self.record.is_built
            self.notices += [*failures, *self._caught_up.notices]
        return state

    def identify(self, new: Sequence[Page], state: State) -> None:
        """Find the recorded pages in today's state. `new` are those that it has not had before."""
        self.record = find_pages(self.record, state, self.past.memory)
        for copy in self.caught_up.deploys[-1:]:
            self.record = as_deployed(self.record, copy.numbered)
        if self.is_first:
            self.record = adopt(self.record, new, self._sources.slug_rules, self.past.memory)
        else:
            self._ask_if_unsure([page for page in new if page.owner.has_text])
            self.record = publish(self.record, self._were_unlisted(new), self.past.memory)

    def _were_unlisted(self, new: Sequence[Page]) -> list[Page]:
        """Find the pages that seem new, and that the live site has at the generator's own URL.

        An unlisted page is there, and in no public record. Once listed, it moves to its slug.
        """
        if self.caught_up.has_every_url or not self._stored.deployed.place:
            return []
        record, rules, versions = self.record, self._sources.slug_rules, self.past.memory.versions
        hidden = {page.native.url for page in (*self.pages.values(), *new) if page.is_hidden}
        moving = [
            page
            for page in new
            if page.owner not in record.ids and page.native.url not in record.holders
            if rules.options(page)[0].url != page.native.url and page.native.url not in hidden
        ]
        return [
            replace(page, address=page.native)
            for page in moving[:_MOST_REQUESTS]
            if self._stored.deployed.shows(page.native.url, versions[page.owner].text)
        ]

    def _ask_if_unsure(self, new: Sequence[Page]) -> None:
        """Files that swap or shift their names look like retitles, if no old text is known."""
        record, memory, repository = self.record, self.past.memory, self._sources.repository
        seen = (
            key for owner, key in record.ids.items() if owner.name in self.caught_up.seen_in_git
        )
        known = {*record.texts, *memory.born, *seen}
        left = {}
        for page_id, lost in doubt(record, new, self._sources.slug_rules, known).items():
            gap = missing_evidence(repository, record.page(page_id).owner.name)
            self.notices += [gap] if gap else []
            # With no repository at all, no cure would bring the old text, so it counts as retitled.
            if gap and repository:
                self.doubted[page_id] = lost
                left[page_id] = replace(record.page(page_id), has_left=True)
                memory.seen.pop(page_id, None)
        self.record = with_copies(record, left)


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
