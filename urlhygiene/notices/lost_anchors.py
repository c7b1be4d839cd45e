"""What to tell the user about anchors that lead nowhere."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from urlhygiene import urls
from urlhygiene.record.spelling import shown_target
from urlhygiene.record.targets import GONE, Anchor, UrlTarget
from urlhygiene.redirects.anchors import AnchorResolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support.wording import command, listed

_MOST_TOLD_SINGLY = 10
_Loss = tuple[Anchor, Sequence[str]]
"""An anchor, with the URLs that it may have become."""


def lost(
    anchors: Iterable[Anchor],
    found: Mapping[str, Sequence[str]],
    seen: Iterable[Anchor],
    resolver: AnchorResolver,
    catalog: Catalog,
    rank: Callable[[str, str, Sequence[str]], Sequence[str]],
) -> Iterator[Problem]:
    """Report each lost anchor that no commit or deploy has `seen`. `found` has its candidates."""
    told = {resolver.spot(each) for each in seen if each.target is None}
    candidates = {resolver.spot(Anchor(url)): some for url, some in found.items() if some}
    by_page: dict[str, list[_Loss]] = defaultdict(list)
    for anchor in sorted((each for each in anchors if each.target is None), key=str):
        spot = resolver.spot(anchor)
        if not (spot is None or spot in told or resolver.is_settled(spot)):
            told.add(spot)
            ends = (resolver.end_of(UrlTarget(each)) for each in candidates.get(spot, ()))
            url = catalog.url_of(spot[0])
            by_page[url].append((anchor, list(filter(None, ends))))
    are_many = sum(map(len, by_page.values())) > _MOST_TOLD_SINGLY
    for url, found_there in by_page.items():
        first, rest = found_there[:_MOST_TOLD_SINGLY], found_there[_MOST_TOLD_SINGLY:]
        losses = [*((each, rank(url, each.id, leads)) for each, leads in first), *rest]
        if are_many and losses[1:]:
            yield _of_page(url, losses)
        else:
            yield from (_of_anchor(url, *each) for each in losses)


def _of_anchor(url: str, anchor: Anchor, heirs: Sequence[str]) -> Problem:
    hint = f" It may have become {' or '.join(heirs)}." if heirs else ""
    message = f"{anchor.url} was published, and its section is gone.{hint}"
    return Problem("anchor-lost", url, message, _fixes(anchor, heirs), subject=f"#{anchor.id}")


def _of_page(url: str, losses: Sequence[_Loss]) -> Problem:
    names = [f"#{anchor.id}" for anchor, _ in losses]
    message = f"{url} has lost {len(names):,} published ids: {listed(names, _MOST_TOLD_SINGLY)}."
    anchor, heirs = max(losses, key=lambda each: bool(each[1]))
    fix = f"`{command('history', url)}` lists them all. To settle one:\n{_fixes(anchor, heirs)}"
    return Problem("anchor-lost", url, message, fix, subject=f"{names[0]}+{len(names) - 1}")


def _fixes(anchor: Anchor, heirs: Sequence[str]) -> str:
    moves = [command("move", anchor.url, heir) for heir in heirs]
    moves = moves or [f"{command('move', anchor.url)} <page#id>"]
    removed = f"removed:  {command('retire', anchor.url)}"
    return "\n".join([*(f"moved:    {each}" for each in moves), removed])


def overshadowed(anchors: Iterable[Anchor], resolver: AnchorResolver) -> Iterator[Problem]:
    """Report the ids of merged pages that their new page has for another section."""
    for anchor in filter(resolver.overshadows, anchors):
        other = resolver.end_of(UrlTarget(anchor.url))
        end = anchor.target and resolver.end_of(anchor.target)
        message = f"{anchor.url} now shows another section, {other}. The old one is at {end}."
        fix = "One id cannot lead to both. Correct the links that you know of."
        yield Problem("anchor-shifted", anchor.page_url, message, fix, subject=f"#{anchor.id}")


def dead_ends(
    rules: Collection[Anchor],
    recorded: Collection[Anchor],
    committed: Collection[Anchor],
    resolver: AnchorResolver,
) -> Iterator[Problem]:
    """Report rules and uncommitted anchors whose target is missing, and not known to be lost."""
    seen = {each.url for each in committed}
    known = {resolver.spot(each) for each in (*rules, *recorded)}
    for anchor in (*rules, *(each for each in recorded if each.url not in seen)):
        target, spot = anchor.target, resolver.spot(anchor)
        if target is None or target == GONE or (spot and resolver.is_settled(spot)):
            continue
        message = (
            f"the redirect from {anchor.url} leads to {shown_target(target)}, which does not exist."
        )
        end = resolver.landing(target)
        if end is None and anchor in rules:
            yield Problem(
                "redirect", anchor.page_url, message, "Correct it in the redirects setting."
            )
        elif spot and end and not urls.is_external(end) and resolver.spot(Anchor(end)) not in known:
            fix = "Correct the redirect, or put the id back."
            yield Problem("link-anchor", anchor.page_url, message, fix, subject=f"#{anchor.id}")
