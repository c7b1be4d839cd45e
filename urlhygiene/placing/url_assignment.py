"""Shares out URLs. A new page never moves an old one or captures its links."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene import urls
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import GONE, PageTarget
from urlhygiene.site.model import Address, Page
from urlhygiene.site.owner import Owner


class Surroundings(Struct, frozen=True):
    """What has a claim on URLs, besides the record."""

    occupied: Sequence[Address] = ()
    """Files, and pages that are not ours to place."""
    redirecting: Mapping[str, Owner | None] = field(default_factory=dict)
    """Old URLs from settings and front matter, each with its page if that is known."""
    stored: Container[str] | None = None
    """The URLs that some build recorded. A deleted page has no claim on any other."""
    upgraded: Container[Owner] = ()
    """The pages of a lock that an earlier release wrote."""


def assign_urls(
    pages: Iterable[Page], record: Record, rules: SlugRules, around: Surroundings
) -> dict[Owner, Page]:
    """Give each page its first free URL, in a way that the order of the pages cannot affect."""
    options = {}
    for page in pages:
        last = value_of(record.places, record.ids.get(page.owner, ""))
        options[page.owner] = rules.choices(
            page, record.named(page.owner), last, is_upgraded=page.owner in around.upgraded
        )
    board = _Board(record, around)
    for choices in options.values():
        if len(choices) == 1 or board.is_there(choices[0]):
            board.put(choices[0])
    waiting = {owner: choices for owner, choices in options.items() if owner not in board.placed}
    while waiting:
        waiting = {
            owner: free
            for owner, choices in waiting.items()
            if (free := [choice for choice in choices if board.is_free(choice)])
        }
        bids = defaultdict(list)
        for owner, choices in waiting.items():
            bids[urls.ignoring_case(choices[0].url)].append(owner)
        for owners in bids.values():
            published = [owner for owner in owners if record.latest(owner)]
            if len(contenders := published or owners) == 1:
                board.put(waiting.pop(contenders[0])[0])
            waiting |= {owner: waiting[owner][1:] for owner in owners if owner in waiting}
    # With no free URL left, a page takes one that only redirects. If pages still share a URL,
    # that is for the url-collision rule to report.
    stranded = [choices for owner, choices in options.items() if owner not in board.placed]
    for choice in [next(filter(board.is_vacant, choices), choices[-1]) for choices in stranded]:
        board.put(choice)
    return {owner: board.placed[owner] for owner in options}


class _Board:
    """The URLs that are taken or claimed so far."""

    def __init__(self, record: Record, around: Surroundings) -> None:
        self.placed: dict[Owner, Page] = {}
        self._record, self._around = record, around
        self._occupied: set[str] = set()
        self._claims: dict[str, set[Owner | None]] | None = None

    def put(self, page: Page) -> None:
        self.placed[page.owner] = page
        if page.tracked and self._claims is not None:
            self._occupied.update(_names(page.address))

    def is_there(self, page: Page) -> bool:
        """Whether it is at that URL already, so that whoever else wants it is the newcomer."""
        return self._record.latest(page.owner) == page.url

    def is_vacant(self, page: Page) -> bool:
        self._survey()
        return self._occupied.isdisjoint(_names(page.address))

    def is_free(self, page: Page) -> bool:
        rivals = self._survey().get(urls.ignoring_case(page.url), set()) - {page.owner}
        # A translation replaces the copy that stood in for it.
        is_claimed = any(
            not (o and o.is_copy and o.language == page.language and not page.is_copy)
            for o in rivals
        )
        return self.is_there(page) or (self.is_vacant(page) and not is_claimed)

    def _survey(self) -> Mapping[str, set[Owner | None]]:
        """Index all claims. Most builds never need to, as every page stays where it is."""
        if self._claims is None:
            self._claims = defaultdict(set)
            for entry in self._record.entries.values():
                is_recorded = self._around.stored is None or entry.url in self._around.stored
                if entry.target != GONE and (entry.owner or entry.target or is_recorded):
                    self._claims[urls.ignoring_case(entry.url)].add(
                        entry.target.owner if isinstance(entry.target, PageTarget) else entry.owner
                    )
            redirecting = self._around.redirecting.items()
            self._claims |= {urls.ignoring_case(url): {owner} for url, owner in redirecting}
            placed = (page.address for page in self.placed.values() if page.tracked)
            self._occupied = {n for each in (*self._around.occupied, *placed) for n in _names(each)}
        return self._claims


def _names(address: Address) -> tuple[str, str]:
    return urls.ignoring_case(address.url), urls.ignoring_case(urls.from_file(address.file))
