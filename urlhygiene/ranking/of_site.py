"""The ranker of one site, and what it is told of a lost page."""

from collections.abc import Callable, Collection

from urlhygiene.matching.changes import Lost
from urlhygiene.matching.text import Text
from urlhygiene.ranking.offers import Move, Offer, listed_pages
from urlhygiene.ranking.ranker import DeadUrl, Ranker
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page


def ranker_of(
    catalog: Catalog,
    moves: Collection[Move],
    ids: Callable[[str], Collection[str]] = lambda file: (),
    text: Callable[[Page], Text | None] = lambda page: None,
) -> Ranker:
    """`ids` gives those of an output file."""

    def read(offer: Offer) -> str:
        found = offer.page and text(offer.page)
        return found.body if found else ""

    return Ranker(
        listed_pages(catalog, moves), moves, lambda e: ids(e.page.file) if e.page else (), read
    )


def dead_url(url: str, lost: Lost, catalog: Catalog) -> DeadUrl:
    pages = catalog.by_owner
    leads = {pages[each.owner].url: each.share for each in lost.candidates if each.owner in pages}
    if not lost.text:
        return DeadUrl(url, leads=leads)
    return DeadUrl(url, lost.text.title, lost.text.body, leads)
