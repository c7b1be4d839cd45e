"""Shares out URLs. A new page never moves an old one or captures its links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.record.model import History
from urlhygiene.record.target import GONE, PageTarget, Target
from urlhygiene.site.model import Address, Page
from urlhygiene.site.owner import Owner


class Surroundings(Struct, frozen=True):
    """What else has a claim on URLs."""

    history: History
    occupied: Iterable[Address]
    """Files, and pages that are not ours to place."""
    redirecting: Mapping[str, Owner | None]
    """Old URLs outside the history, each with the page that it leads to, if that is known."""


Options = Mapping[Owner, Sequence[Page]]


def allot(options: Options, former: Options, around: Surroundings) -> dict[Owner, Page]:
    """Give each page its first free URL, in a way that the order of the pages cannot affect.

    A page keeps to its `former` options, those of older slug rules, if they leave it where it is.
    """
    board = _Board(around, options)
    for owner, choices in options.items():
        if len(choices) == 1 and owner not in former:
            board.put(choices[0])
    kept = {owner: choices for owner, choices in former.items() if board.would_stay(choices)}
    options = {**options, **kept}
    for owner in former:
        if len(options[owner]) == 1:
            board.put(options[owner][0])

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
            published = [owner for owner in owners if around.history.latest(owner)]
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

    def __init__(self, around: Surroundings, options: Options) -> None:
        self.placed: dict[Owner, Page] = {}
        self._history, self._options = around.history, options
        self._occupied = {name for address in around.occupied for name in _names(address)}
        self._entries = around.history.deciding(options)
        self._claims: dict[str, set[Owner | None]] = defaultdict(set)
        for entry in self._entries.values():
            target = around.history.fate(entry).target
            if target != GONE:
                self._claims[urls.ignoring_case(entry.url)].add(_claimant(entry.owner, target))
        self._claims |= {
            urls.ignoring_case(url): {owner} for url, owner in around.redirecting.items()
        }

    def put(self, page: Page) -> None:
        self.placed[page.owner] = page
        if page.tracked:
            self._occupied.update(_names(page.address))

    def is_vacant(self, page: Page) -> bool:
        return self._occupied.isdisjoint(_names(page.address))

    def would_stay(self, choices: Sequence[Page]) -> bool:
        first = next(filter(self.is_free, choices), choices[-1])
        return first.url == self._history.latest(first.owner)

    def is_free(self, page: Page) -> bool:
        if self._history.latest(page.owner) == page.url:
            # It is there already, and whoever else wants the URL is the newcomer. Only a merge
            # can leave two pages that were both there.
            holder = self._entries[page.url].owner
            wanted = (option.url for option in self._options.get(holder or page.owner, ()))
            return holder == page.owner or page.url not in wanted
        return self.is_vacant(page) and self._claims[urls.ignoring_case(page.url)] <= {page.owner}


def _claimant(owner: Owner | None, target: Target | None) -> Owner | None:
    """A page that we parted from its file is that file's again, if the user moves it there."""
    is_back = owner and isinstance(target, PageTarget) and target.owner == owner.named(owner.name)
    return owner.named(owner.name) if owner and is_back else owner


def _names(address: Address) -> tuple[str, str]:
    return urls.ignoring_case(address.url), urls.ignoring_case(urls.from_file(address.file))
