"""Finds the page for each row of a list of old URLs."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cached_property

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.commands import anchors
from urlhygiene.commands.editing import known_past, stored_target, with_orphans
from urlhygiene.errors import UserError
from urlhygiene.importing import Imported, trees
from urlhygiene.importing.occupancy import Occupancy, leads_to
from urlhygiene.importing.rows import RedirectList, Row, Span, with_overruled_marked
from urlhygiene.importing.spelling import Move, Speller
from urlhygiene.ranking.offers import Namesakes, Offer, listed_pages, moves_of
from urlhygiene.ranking.ranker import DeadUrl, Ranker
from urlhygiene.record import editing
from urlhygiene.record.spelling import spell_target
from urlhygiene.record.targets import GONE, Anchor, Gone, PageTarget, Target, UrlTarget, target_at
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import RedirectRule
from urlhygiene.site.parameters import JUNK_PATTERN
from urlhygiene.support.wording import listed

_NO_PAGE = "has no page{}; move or retire it with --add"
_ONLY_JUNK = re.compile(rf"(?:{JUNK_PATTERN}(?:=[^&]*)?(?:&|$))*", re.IGNORECASE)


class Placer:
    def __init__(self, site: DryRun, source: str, found: RedirectList) -> None:
        self._site, self._source, self._found = site, source, found
        self._occupancy = Occupancy(site)
        self._rules: dict[str, RedirectRule] = {}
        """The first row for each URL that the site has no use for. Chains run through these."""
        self._added: dict[str, tuple[str, Target]] = {}
        self._anchors: dict[str, Anchor] = {}
        self._known = 0
        self._by_slug: dict[str, str] = {}
        """The page that was found for each old URL that came with no target."""

    def run(self) -> Imported:
        rows = self._found.rows
        speller = Speller(self._site, self._found)
        moves: dict[int, Move] = {}
        folders: dict[int, RedirectRule] = {}
        faults: dict[int, str] = {}
        for at, row in enumerate(with_overruled_marked(rows)):
            try:
                if row.span is Span.TREE:
                    folders[at] = speller.read_tree(row)
                else:
                    moves[at] = self._enter(speller.read(row))
            except UserError as error:
                faults[at] = str(error)
        landings = {at: self._landing(move) for at, move in moves.items() if "#" in move.old}
        doubts = self._match_slugs(moves)
        resolver = self._resolver()
        for at, move in moves.items():
            place = self._place_anchor if at in landings else self._place
            landing = landings.get(at)
            why = doubts.get(at) or (landing and self._place(landing, resolver))
            if why := why or place(move, resolver):
                faults[at] = rows[at].explained(why)
        faults |= self._list_trees(folders, moves, faults)

        added = dict(self._added.values())
        unplaced = [f"{self._where(rows[at])}: {faults[at]}" for at in sorted(faults)]
        record = with_orphans(known_past(self._site), self._site, added)
        # A row for a lost page settles all its URLs, as `move` does.
        entries = {urls.ignoring_slash(url): each for url, each in record.entries.items()}
        lost = {
            e.page_id: target
            for key, (url, target) in self._added.items()
            if (e := record.entries.get(url) or entries.get(key)) and e.page and not e.target
        }
        sent = {
            url: target for url, target in added.items() if lost.get(record.holder(url)) != target
        }
        sent |= {url: each.target for url, each in self._anchors.items() if each.target}
        record = editing.send_urls(
            editing.send_pages(record, lost, self._site.plan.past.stored), sent
        )
        by_slug = [
            f"{old} -> {page}"
            for old, page in self._by_slug.items()
            if urls.ignoring_slash(old) in self._added
        ]
        return Imported(record, len(added) + len(self._anchors), self._known, unplaced, by_slug)

    def _resolver(self) -> Resolver:
        plan = self._site.plan
        return Resolver(plan.record, plan.catalog, [*self._rules.values(), *self._site.job.rules])

    @cached_property
    def _offers(self) -> list[Offer]:
        return list(listed_pages(self._site.plan.catalog, moves_of(self._site.plan.redirects)))

    @cached_property
    def _namesakes(self) -> Namesakes:
        return Namesakes(self._offers)

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self._offers)

    def _match_slugs(self, moves: dict[int, Move]) -> dict[int, str]:
        """Give a page to each URL that has no target. Returns why not, for those left without."""
        rows = self._found.rows
        bare = {at: move.old for at, move in moves.items() if move.target is None}
        if not bare:
            return {}
        resolver = self._resolver()
        unknown = {at: url for at, url in bare.items() if not self._leads(url, rows[at], resolver)}
        doubts = {at: self._match_slug(url, rows[at]) for at, url in unknown.items()}
        # One row may have found the page for another's path.
        resolver = self._resolver()
        return {
            at: why for at, why in doubts.items() if not self._leads(bare[at], rows[at], resolver)
        }

    def _is_taken(self, url: str) -> bool:
        """Whether a row, a setting, the history or a live page has this very URL."""
        has_rule = urls.ignoring_slash(url) in self._rules or self._occupancy.rule(url)
        return bool(has_rule) or self._occupancy.is_known(url)

    def _leads(self, url: str, row: Row, resolver: Resolver) -> bool:
        """Whether the site or another row says where a URL goes."""
        url = url.partition("#")[0]
        path, query, _ = urls.split(url)
        if self._is_taken(url):
            return True
        if not (query and row.slug):  # in a permalink, it is the query that names the page
            with suppress(NoDestinationError):
                resolver.destination(UrlTarget(self._occupancy.live(path) or url))
                return True
        return False

    def _match_slug(self, url: str, row: Row) -> str:
        """Send a URL to the one page that has its slug. Failing that, say why not."""
        path, query, _ = urls.split(url)
        old = urls.join(path, query) if row.slug else path
        if not (pages := self._namesakes.of(path, row.slug)):
            similar = self._ranker.rank(DeadUrl(path, urls.decode(row.slug))).picks
            return _NO_PAGE.format(f", but is like {listed(similar)}" if similar else "")
        if pages[1:]:
            return _NO_PAGE.format(f", and {listed(pages, most=5)} share its slug")
        if row.has_namesake:
            doubt = "so had another page of the old site"
        elif not (row.slug or _ONLY_JUNK.fullmatch(query)):
            doubt = "the query may name another page"
        elif self._occupancy.entry(old):
            doubt = "the history has the URL for another page"
        elif old in self._site.plan.record.forgotten:
            doubt = "you had the URL forgotten"
        else:
            self._enter(Move(old, UrlTarget(pages[0])))
            self._by_slug.setdefault(old, pages[0])
            return ""
        return _NO_PAGE.format(f": {pages[0]} has its slug, but {doubt}")

    def _list_trees(
        self, folders: dict[int, RedirectRule], moves: dict[int, Move], unplaced: Container[int]
    ) -> dict[int, str]:
        """The message for each row that moves a tree, unless the settings have that tree."""
        rows, messages = self._found.rows, {}
        prefixes = {at: move for at, move in moves.items() if rows[at].span is Span.PREFIX}
        implied = dict(trees.implied(prefixes, self._site))
        for at, advice in trees.advise(folders | implied, self._site):
            is_whole = at in folders or at in unplaced
            what = "is a tree" if is_whole else "is placed, but not the URLs below it"
            if advice:
                messages[at] = rows[at].explained(f"{what}: {advice}")
            elif at in folders:
                self._known += 1
        return messages

    def _enter(self, move: Move) -> Move:
        """Make a row part of the chains. One that keeps its URL only says that it was published."""
        old, target = move
        if target == UrlTarget(old):
            return Move(old, None)
        if target and "#" not in old and not self._occupancy.is_known(old):
            self._rules.setdefault(urls.ignoring_slash(old), RedirectRule(old, target))
        return move

    def _landing(self, move: Move) -> Move | None:
        """No server sees a fragment. A page that only anchors name goes with the first of them."""
        page, target = Anchor(move.old).page_url, move.target
        if target is None or self._is_taken(page):
            return None
        if isinstance(target, PageTarget):
            target = PageTarget(target.owner)
        elif not isinstance(target, Gone):
            target = target_at(target.url.partition("#")[0])
        return self._enter(Move(page, target))

    def _place(self, move: Move, resolver: Resolver) -> str:
        """Add a row's URL, or count it as known. Failing both, say why."""
        old, target = move
        occupancy, path = self._occupancy, urls.split(old)[0]
        first = self._rules.get(urls.ignoring_slash(old))
        if not (target or first or occupancy.entry(old) or occupancy.rule(old)):
            old = path  # a query that no redirect asks for makes no other URL
        try:
            destination = resolver.destination(target or UrlTarget(occupancy.live(old) or old), old)
        except NoDestinationError as error:
            return str(error) if target else _NO_PAGE.format("")
        if why := occupancy.refusal(old, destination, resolver):
            return why
        if first and not leads_to(first.target, destination, resolver):
            return f"goes to {spell_target(first.target)} in an earlier row; keep one of the two"
        if destination and self._is_redirected(destination, old, resolver):
            return f"leads to {destination}, which would be redirected again"
        self._record(old, destination)
        return ""

    def _place_anchor(self, move: Move, resolver: Resolver) -> str:
        anchor, known = Anchor(move.old), self._site.plan.anchor_resolver
        spot = known.spot(anchor)
        if move.target is None:  # a crawler's list: only the page can be placed
            return self._place(Move(anchor.page_url, None), resolver)
        try:
            end = resolver.destination(move.target)
        except NoDestinationError as error:
            return str(error)
        anchor = anchor._replace(target=target_at(end) if end else GONE)
        stored = (e for e in self._site.plan.record.anchors if e.url == anchor.url and e.target)
        earlier = self._anchors.get(anchor.url) or next(stored, None)
        now = spot and known.end(spot)
        if earlier == anchor or (
            now and anchor.target and now == (known.end_of(anchor.target) or end)
        ):
            self._known += 1
            return ""
        if why := anchors.refusal(anchor, self._site):
            return why
        if earlier and earlier.target:
            return f"already goes to {spell_target(earlier.target)}"
        self._anchors[anchor.url] = anchor
        return ""

    def _is_redirected(self, destination: str, old: str, resolver: Resolver) -> bool:
        """A rule with a query answers for a live page too, whatever else the query holds."""
        path, query, _ = urls.split(destination)
        if not query or urls.is_external(destination):
            return False
        old_path, old_query, _ = urls.split(old)
        has_parameters = set(old_query.split("&")) <= set(query.split("&"))
        matches_old = has_parameters and self._occupancy.live(old_path) == path
        return matches_old or not leads_to(UrlTarget(destination), destination, resolver)

    def _record(self, old: str, destination: str | None) -> None:
        occupancy, key = self._occupancy, urls.ignoring_slash(old)
        lost = occupancy.entry(old)
        is_there = not lost and destination and destination == occupancy.live(urls.split(old)[0])
        if is_there or key in self._added or occupancy.is_known(old):
            self._known += 1
        else:
            stored = stored_target(destination, self._site.plan.catalog)
            self._added[key] = lost.url if lost else old, stored

    def _where(self, row: Row) -> str:
        file = row.file or self._source
        return f"{file}:{row.line}" if row.line else file
