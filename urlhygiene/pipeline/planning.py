"""Sources and history in, URLs and redirects out. It reads sources and git, and writes nothing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from urlhygiene import urls
from urlhygiene.changes.following import Followed
from urlhygiene.changes.tracking import Tracker
from urlhygiene.errors import located
from urlhygiene.history.model import Entry, History, page_target, target_owner
from urlhygiene.history.reconcile import Move, adopt, reconcile
from urlhygiene.pipeline import collisions, lost_urls, placement
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.model import Redirects
from urlhygiene.redirects.resolver import Resolver
from urlhygiene.redirects.rules import RedirectRule, read_rules
from urlhygiene.settings.schema import Settings
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Address, Kind, Page, Problem, Site


@dataclass(frozen=True)
class Inventory:
    """What a generator made."""

    pages: Sequence[Page]
    assets: Mapping[str, str] = field(default_factory=dict)
    """The source of each copied file, by output file."""
    stale: Collection[str] = ()
    """Files in the output folder that this build did not write."""
    kept: Collection[str] = ()
    """Old files that the user has the generator keep. They are live, and not ours to edit."""
    failed: Collection[str] = ()
    """Sources that exist but could not be built."""
    problems: Sequence[Problem] = ()
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    catalog: Catalog
    before: History
    """The history as it was, with vanished files followed to their new names."""
    history: History
    redirects: Redirects
    resolver: Resolver
    moves: Sequence[Move]
    added: Sequence[Page]
    followed: Sequence[Followed]
    problems: Sequence[Problem]
    notices: Sequence[str]


class Planner:
    def __init__(
        self,
        site: Site,
        settings: Settings,
        history: History,
        *,
        inherited: History | None = None,
        more_rules: Iterable[RedirectRule] = (),
    ) -> None:
        """`inherited` is for pages that still exist. The loss of its others is no fault."""
        self._site, self._settings = site, settings
        self.is_first = not history.built
        self._owed = {entry.url for entry in history.entries}
        self.history = history.merged(inherited) if inherited else history
        self.rules = [*more_rules, *read_rules(settings.redirects, site.url)]
        self._choose = cache(partial(placement.candidates, slugs=settings.slug_options))
        self.tracker = Tracker(site, self._choose)
        self.placed: dict[str, Page] = {}
        self._problems: list[Problem] = []

    def place(self, pages: Iterable[Page], occupied: Iterable[Address] = ()) -> Mapping[str, Page]:
        """Decide the URLs of some more pages. The result has all pages so far, by owner."""
        new = [page for page in pages if page.owner not in self.placed]
        if new:
            known = [*self.placed.values(), *new]
            self.history = self.tracker.catch_up(self.history, known, (Kind.CONTENT,))
            self._adopt(new)
            redirecting = {rule.old: "" for rule in self.rules if not rule.tree}
            redirecting |= {
                url: page.owner for page in new for url in self._aliases(page, certain=True)
            }
            taken = [*occupied, *(page.address for page in self.placed.values() if page.tracked)]
            around = placement.Surroundings(self.history, taken, redirecting)
            placed, problems = placement.place(
                new, self._settings.slug_options, self._choose, around
            )
            self.placed |= {page.owner: page for page in placed}
            self._problems += problems
        return self.placed

    def first_url(self, page: Page) -> str:
        """Where a page was first published, which for a new page is where it is now."""
        return self.history.firsts.get(page.owner, page.url)

    def settle(self, inventory: Inventory, files: Iterable[str]) -> Plan:
        """Set what was built against what was published. `files` are the live output files."""
        pages = inventory.pages
        self.history = self.tracker.catch_up(self.history, pages, (Kind.LISTING, Kind.FILE))
        self._adopt([page for page in pages if page.owner not in self.placed])
        catalog = Catalog(pages, files, self._site.content)
        before = self._owed_history(catalog)
        aliases = {
            page.owner: self._aliases(page, certain=True) for page in pages if page.meta.aliases
        }
        unrecorded = [
            RedirectRule(url, page_target(page.owner), origin="aliases")
            for page in catalog.by_owner.values()
            for url in self._aliases(page, certain=False)
            if not catalog.find(url)
        ]
        now = reconcile(before, pages, aliases)
        slugs = self._settings.slug_options
        derived = derive(
            now.history, catalog, [*unrecorded, *self.rules], with_id=bool(slugs and slugs.with_id)
        )
        problems = [
            *inventory.problems,
            *(problem for problem in self._problems if problem.url in catalog.file_at),
            *now.problems,
            *derived.problems,
            *collisions.find(pages, inventory.assets),
            *lost_urls.describe(
                derived.lost, self.tracker.tree, inventory.failed, self.tracker.candidates
            ),
        ]
        return Plan(
            catalog,
            before,
            now.history,
            derived.redirects,
            derived.resolver,
            now.moves,
            now.added,
            self.tracker.followed,
            problems,
            [*inventory.notices, *now.notices],
        )

    def _adopt(self, pages: Sequence[Page]) -> None:
        for page in pages:
            with located(page.name):
                urls.check_path(urls.decode(page.native.url), page.native.url)
        if self.is_first:
            self.history = adopt(self.history, pages)

    def _owed_history(self, catalog: Catalog) -> History:
        """Without what was inherited for pages that are no longer here."""

        def is_kept(entry: Entry) -> bool:
            leads_on = target_owner(entry.target) in catalog.by_owner
            is_owed = entry.url in self._owed or entry.owner in catalog.by_owner
            return is_owed or leads_on or entry.gone or urls.is_external(entry.target)

        return self.history.with_entries(filter(is_kept, self.history.entries))

    def _aliases(self, page: Page, *, certain: bool) -> list[str]:
        """Without the site's URL, the path of a full URL may or may not hold a sub-path."""
        site = self._site.url
        with located(f"{page.name}: aliases"):
            return [
                site.parse_old(alias)
                for alias in (() if page.is_copy else page.meta.aliases)
                if certain == (bool(site.origin) or not urls.is_external(alias))
            ]
