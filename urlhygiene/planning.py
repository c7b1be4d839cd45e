"""Sources and history in, URLs and redirects out. It reads sources and git, and writes nothing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from urlhygiene import collisions, losses, placement, urls
from urlhygiene.derivation import derive
from urlhygiene.errors import located
from urlhygiene.git import Repository
from urlhygiene.history.following import Clues, Followed, follow
from urlhygiene.history.model import History
from urlhygiene.history.reconcile import Move, adopt, reconcile
from urlhygiene.model import Address, Kind, Page, Problem, Site
from urlhygiene.redirect_rules import RedirectRule, read_rules
from urlhygiene.redirects import Redirects
from urlhygiene.resolver import Resolver
from urlhygiene.served import Served
from urlhygiene.settings import Settings
from urlhygiene.sources import SourceTree, is_file, is_listing, read_source, split_owner


@dataclass(frozen=True)
class Inventory:
    """What a generator made."""

    pages: Sequence[Page]
    assets: Mapping[str, str] = field(default_factory=dict)
    """The source of each copied file, by output file."""
    stale: Collection[str] = ()
    """Files in the output folder that this build did not write."""
    failed: Collection[str] = ()
    """Sources that exist but could not be built."""
    problems: Sequence[Problem] = ()
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    served: Served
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
        self._owed = set(history.by_owner)
        self.history = history.merged(inherited) if inherited else history
        self.rules = [*more_rules, *read_rules(settings.redirects, site.url)]
        self._tree = SourceTree(site.root)
        self.placed: dict[str, Page] = {}
        self._followed: list[Followed] = []
        self._candidates: dict[str, list[str]] = {}
        self._old_texts: dict[str, str] = {}
        self._problems: list[Problem] = []

    def place(self, pages: Iterable[Page], occupied: Iterable[Address] = ()) -> Mapping[str, Page]:
        """Decide the URLs of some more pages. The result has all pages so far, by owner."""
        new = [page for page in pages if page.owner not in self.placed]
        if new:
            self._catch_up([*self.placed.values(), *new], new, (Kind.CONTENT,))
            redirecting = {rule.old: "" for rule in self.rules if not rule.tree}
            redirecting |= {url: page.owner for page in new for url in self._aliases(page)}
            taken = [*occupied, *(page.address for page in self.placed.values() if page.tracked)]
            around = placement.Surroundings(self.history, taken, redirecting)
            placed, problems = placement.place(new, self._settings.slug_options, around)
            self.placed |= {page.owner: page for page in placed}
            self._problems += problems
        return self.placed

    def first_url(self, page: Page) -> str:
        """Where a page was first published, which for a new page is where it is now."""
        return self.history.firsts.get(page.owner, page.url)

    def settle(self, inventory: Inventory, files: Iterable[str]) -> Plan:
        """Set what was built against what was published. `files` are the live output files."""
        pages = inventory.pages
        unseen = [page for page in pages if page.owner not in self.placed]
        self._catch_up(pages, unseen, (Kind.LISTING, Kind.FILE))
        served = Served(pages, files, self._site.content)
        before = self.history.only({"", *self._owed, *served.by_owner})
        aliases = {page.owner: self._aliases(page) for page in pages if page.meta.aliases}
        now = reconcile(before, pages, aliases)
        slugs = self._settings.slug_options
        derived = derive(now.history, served, self.rules, with_id=bool(slugs and slugs.with_id))
        problems = [
            *inventory.problems,
            *(problem for problem in self._problems if problem.url in served.file_at),
            *now.problems,
            *derived.problems,
            *collisions.find(pages, inventory.assets),
            *losses.describe(derived.lost, self._tree, inventory.failed, self._candidates),
        ]
        return Plan(
            served,
            before,
            now.history,
            derived.redirects,
            derived.resolver,
            now.moves,
            now.added,
            self._followed,
            problems,
            [*inventory.notices, *now.notices],
        )

    def _aliases(self, page: Page) -> list[str]:
        if page.is_fallback:  # the alias belongs to the page that it is a copy of
            return []
        with located(f"{page.name}: aliases"):
            return [self._site.url.parse_old(alias) for alias in page.meta.aliases]

    def _catch_up(
        self, known: Sequence[Page], new: Sequence[Page], kinds: Collection[Kind]
    ) -> None:
        """Bring the history's owners of these kinds up to date with the pages."""
        pages = [page for page in known if page.tracked]
        present = {page.owner for page in known}
        for page in new:
            with located(page.name):
                urls.check_path(urls.decode(page.native.url), page.native.url)
        self._rename(
            {
                owner: page.owner
                for page in pages
                for owner in page.stands_in_for
                if owner in self.history.by_owner and owner not in present
                if self._is_vanished(owner) or split_owner(owner)[0]
            }
        )
        vanished = [
            owner
            for owner, entries in self.history.by_owner.items()
            if owner not in present and _kind_of(owner) in kinds
            if self._is_vanished(owner) and not any(entry.settled for entry in entries)
        ]
        if vanished:
            moves, candidates = follow(self.history, vanished, pages, self._clues(vanished))
            self._rename({move.old: move.new for move in moves})
            self._followed += moves
            self._candidates |= candidates
        if self.is_first:
            self.history = adopt(self.history, new)

    def _rename(self, owners: Mapping[str, str]) -> None:
        self.history = self.history.renamed(owners)
        self._owed.update(owners.values())

    def _is_vanished(self, owner: str) -> bool:
        return is_listing(owner) or self._tree.find(split_owner(owner)[1]) is None

    def _clues(self, vanished: Iterable[str]) -> Clues:
        names = {split_owner(o)[1] for o in vanished if _kind_of(o) is Kind.CONTENT}
        if unknown := sorted(names - self._old_texts.keys()):
            found = Repository(self._site.root).last_versions(unknown)
            self._old_texts |= {name: found.get(name, "") for name in unknown}

        def wanted(page: Page) -> list[str]:
            options = placement.candidates(page, self._settings.slug_options)
            return [page.native.url, *(option.url for option in options)]

        def read(page: Page) -> str:
            return read_source(page.path) if page.kind is Kind.CONTENT else ""

        return Clues(wanted, {name: text for name, text in self._old_texts.items() if text}, read)


def _kind_of(owner: str) -> Kind:
    return Kind.LISTING if is_listing(owner) else Kind.FILE if is_file(owner) else Kind.CONTENT
