"""What to tell the user about anchors that lead nowhere."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from urlhygiene import urls
from urlhygiene.record.spelling import spell_target
from urlhygiene.record.targets import GONE, Anchor, UrlTarget
from urlhygiene.redirects.anchors import AnchorResolver
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Problem
from urlhygiene.support.wording import command


def lost(
    anchors: Iterable[Anchor],
    found: Mapping[str, Sequence[str]],
    committed: Iterable[Anchor],
    resolver: AnchorResolver,
    catalog: Catalog,
) -> Iterator[Problem]:
    """Report each once: one that is in a committed lock has been seen. `found` has candidates."""
    told = {resolver.spot(each) for each in committed if each.target is None}
    candidates = {resolver.spot(Anchor(url)): some for url, some in found.items() if some}
    for anchor in sorted((each for each in anchors if each.target is None), key=str):
        spot = resolver.spot(anchor)
        if spot is None or spot in told or resolver.is_settled(spot):
            continue
        told.add(spot)
        heirs = list(
            filter(None, (resolver.end_of(UrlTarget(c)) for c in candidates.get(spot, ())))
        )
        hint = f" It may have become {' or '.join(heirs)}." if heirs else ""
        moves = [command("move", anchor.url, heir) for heir in heirs]
        moves = moves or [f"{command('move', anchor.url)} <page#id>"]
        fixes = [
            *(f"moved:    {each}" for each in moves),
            f"removed:  {command('retire', anchor.url)}",
        ]
        message = f"{anchor.url} was published, and its section is gone.{hint}"
        yield Problem(
            "anchor-lost",
            catalog.url_of(spot[0]),
            message,
            "\n".join(fixes),
            subject=f"#{anchor.id}",
        )


def dead_ends(
    rules: Collection[Anchor],
    recorded: Collection[Anchor],
    committed: Collection[Anchor],
    resolver: AnchorResolver,
) -> Iterator[Problem]:
    """Rules and new lines that lead to what does not exist, and is not known to be lost."""
    seen = {each.url for each in committed}
    known = {resolver.spot(each) for each in (*rules, *recorded)}
    for anchor in (*rules, *(each for each in recorded if each.url not in seen)):
        target, spot = anchor.target, resolver.spot(anchor)
        if target is None or target == GONE or (spot and resolver.is_settled(spot)):
            continue
        message = (
            f"the redirect from {anchor.url} leads to {spell_target(target)}, which does not exist."
        )
        end = resolver.landing(target)
        if end is None and anchor in rules:
            yield Problem(
                "redirect", anchor.page_url, message, "Correct it in the redirects setting."
            )
        elif spot and end and not urls.is_external(end) and resolver.spot(Anchor(end)) not in known:
            fix = "Correct the redirect, or put the id back."
            yield Problem("link-anchor", anchor.page_url, message, fix, subject=f"#{anchor.id}")
