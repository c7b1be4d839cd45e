"""Finds the page for each row of a list of old URLs."""

from dataclasses import replace

from urlhygiene import urls
from urlhygiene.commands import anchors
from urlhygiene.commands.editing import alias_entry, followed_history, stored_target
from urlhygiene.commands.importing.limits import excess
from urlhygiene.commands.importing.result import Imported
from urlhygiene.commands.importing.rows import RedirectList, Row
from urlhygiene.commands.importing.spelling import Move, Speller
from urlhygiene.commands.importing.standing import Standing, leads_to
from urlhygiene.errors import UserError
from urlhygiene.history.anchors import Anchor
from urlhygiene.history.format import spell_target
from urlhygiene.history.model import Entry
from urlhygiene.history.target import GONE, Gone, PageTarget, UrlTarget, target_at
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.redirects.rules import RedirectRule


class Placer:
    def __init__(self, site: DryRun, source: str, found: RedirectList) -> None:
        self._site, self._source, self._found = site, source, found
        self._standing = Standing(site)
        self._rules: dict[str, RedirectRule] = {}
        """The first row for each URL that the site has no use for. Chains run through these."""
        self._added: dict[str, Entry] = {}
        self._anchors: dict[str, Anchor] = {}
        self._known = 0

    def run(self) -> Imported:
        plan, rows = self._site.plan, self._found.rows
        speller = Speller(self._site, self._found)
        moves: dict[int, Move] = {}
        faults: dict[int, str] = {}
        for at, row in enumerate(rows):
            try:
                moves[at] = self._enter(speller.read(row))
            except UserError as error:
                faults[at] = str(error)
        landings = {at: self._landing(move) for at, move in moves.items() if "#" in move.old}
        rules = [*self._rules.values(), *self._site.job.rules]
        resolver = Resolver(plan.history, plan.catalog, rules)
        for at, move in moves.items():
            place, landing = self._place_anchor if at in landings else self._place, landings.get(at)
            if why := (landing and self._place(landing, resolver)) or place(move, resolver):
                faults[at] = f"{rows[at].old[:200]} {why}."

        history, added = followed_history(self._site), self._added.values()
        replaced = {entry.url for entry in added}
        kept = [entry for entry in history.entries if entry.url not in replaced]
        unplaced = [f"{self._where(rows[at])}: {faults[at]}" for at in sorted(faults)]
        history = history.with_entries([*kept, *added]).with_anchors(self._anchors.values())
        return Imported(history, len(added) + len(self._anchors), self._known, unplaced)

    def _enter(self, move: Move) -> Move:
        """Make a row part of the chains. One that keeps its URL only says that it was published."""
        old, target = move
        if target == UrlTarget(old):
            return Move(old, None)
        if target and "#" not in old and not self._standing.is_known(old):
            self._rules.setdefault(urls.ignoring_slash(old), RedirectRule(old, target))
        return move

    def _landing(self, move: Move) -> Move | None:
        """No server sees a fragment. A page that only anchors name goes with the first of them."""
        page, target = Anchor(move.old).page_url, move.target
        is_known = self._standing.is_known(page) or self._standing.rule(page)
        if target is None or is_known or urls.ignoring_slash(page) in self._rules:
            return None
        if isinstance(target, PageTarget):
            target = PageTarget(target.owner)
        elif not isinstance(target, Gone):
            target = target_at(target.url.partition("#")[0])
        return self._enter(Move(page, target))

    def _place(self, move: Move, resolver: Resolver) -> str:
        """Add a row's URL, or count it as known. Failing both, say why."""
        old, target = move
        standing, path = self._standing, urls.split(old)[0]
        first = self._rules.get(urls.ignoring_slash(old))
        if not (target or first or standing.entry(old) or standing.rule(old)):
            old = path  # a query that no redirect asks for makes no other URL
        try:
            destination = resolver.destination(target or UrlTarget(standing.live(old) or old), old)
        except NoDestinationError as error:
            return str(error) if target else "has no page; move or retire it with --add"
        if why := standing.clash(old, destination, resolver) or excess(
            old, destination, self._site
        ):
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
        stored = (each for each in self._site.plan.history.anchors if each.url == anchor.url)
        earlier = self._anchors.get(anchor.url) or next(
            (each for each in stored if each.target), None
        )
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
        matches_old = has_parameters and self._standing.live(old_path) == path
        return matches_old or not leads_to(UrlTarget(destination), destination, resolver)

    def _record(self, old: str, destination: str | None) -> None:
        standing, key = self._standing, urls.ignoring_slash(old)
        lost = standing.entry(old)
        is_there = not lost and destination and destination == standing.live(urls.split(old)[0])
        if is_there or key in self._added or standing.is_known(old):
            self._known += 1
        else:
            stored = stored_target(destination, self._site.plan.catalog)
            self._added[key] = replace(lost, target=stored) if lost else alias_entry(old, stored)

    def _where(self, row: Row) -> str:
        file = row.file or self._source
        return f"{file}:{row.line}" if row.line else file
