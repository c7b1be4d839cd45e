"""The history, brought up to today's file names, with the URLs that only the past knows."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene.matching.changes import Renamed
from urlhygiene.matching.state import Text
from urlhygiene.past.departures import Departures
from urlhygiene.past.ledger import Ledger, Meaning
from urlhygiene.past.naming import OwnerNames
from urlhygiene.past.past import Past
from urlhygiene.past.replay import replay
from urlhygiene.past.watching import Watch, Watcher
from urlhygiene.record.model import Entry, History
from urlhygiene.site.owner import Owner
from urlhygiene.support.progress import Progress, silent


class CaughtUp(Struct, frozen=True):
    history: History
    renamed: Sequence[Renamed] = ()
    restored: Collection[str] = ()
    """The URLs that the lock had lost. They are in `history` again."""
    unrecorded: Sequence[Entry] = ()
    """Published URLs that no lock has had. They are not in `history`, as they may fail nothing."""
    last_holders: Mapping[str, Owner] = field(default_factory=dict)
    """Who last had each URL that may have changed hands with no build to say so."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The file that each unrecorded URL was published from."""
    past: Past | None = None
    text_ids: Mapping[Owner, str] = field(default_factory=dict)
    departures: Departures = field(default_factory=Departures)
    recalled: Collection[str] = ()
    """The URLs that a snapshot has and the lock lacks. They are in `history`."""
    texts: Mapping[Owner, Text] = field(default_factory=dict)
    """What a snapshot knows of each page's last text."""

    def old_texts(self, owners: Collection[Owner]) -> dict[Owner, Text]:
        """The last known text of pages that are gone, moved or retired."""
        recalled = {
            owner: self.texts[owner.original] for owner in owners if owner.original in self.texts
        }
        if not (self.past and owners):
            return recalled
        ids = {owner: self.text_ids[owner] for owner in owners if owner in self.text_ids}
        unknown = [
            owner for owner in owners if owner.source and owner not in ids and not owner.superseded
        ]
        earlier = self.past.last_versions({owner.name for owner in unknown})
        ids |= {owner: earlier[owner.name] for owner in unknown if owner.name in earlier}
        return recalled | {owner: self.past.text(text_id) for owner, text_id in ids.items()}


def catch_up(
    history: History,
    past: Past,
    watch: Watch,
    *,
    adds_urls: bool = True,
    progress: Progress = silent,
) -> CaughtUp:
    """`history` is that of the past's last step."""
    watcher = Watcher(past, watch)
    lineage, ledger = replay(past, watcher, progress)
    dropped = history.urls | ledger.forgotten | ledger.deleted
    missing = [each for url, each in ledger.last.items() if adds_urls and url not in dropped]
    meanings = [*missing, *ledger.standing.values()]
    names = OwnerNames(lineage, ledger, meanings)
    lines = [names.line(each) for each in meanings]

    shown = {url: page.final() for url, page in ledger.shown.items() if adds_urls}
    # A recorded URL that another page has had since goes to that page, if it still exists.
    pages = {
        url: each.page.final()
        for each in meanings
        if (url := each.line.entry.url) in shown and each.page
        if each.page.final() is not shown[url]
    }
    holders = {url: shown[url] for url in pages}
    reassigned = {
        url: Entry(url, Owner(page.path), alias=True)
        for url, page in holders.items()
        if page.is_alive and not (pages[url].is_alive and url in lineage.urls(pages[url]))
    }
    holders |= {url: pages[url] for url in reassigned}
    now = history.with_lines(lines, ledger.forgotten)
    now = now.with_entries(dict.fromkeys(reassigned.get(e.url, e) for e in now.entries))
    unrecorded = [
        Entry(url, names.of(page, Owner(page.path)), alias=True)
        for url, page in shown.items()
        if url not in dropped and url not in now.urls
    ]
    return CaughtUp(
        now,
        sorted(set(_renames(meanings, ledger)), key=lambda each: each.new),
        [each.line.entry.url for each in missing],
        unrecorded,
        {url: names.of(page.final(), Owner("")) for url, page in holders.items()},
        ledger.shown_in,
        past,
        names.text_ids,
        watcher.result(lambda page: names.of(page, Owner(""))),
    )


def _renames(meanings: Sequence[Meaning], ledger: Ledger) -> Iterator[Renamed]:
    """Those that the lock has not recorded."""
    for each in meanings:
        owner, page = each.line.entry.owner, each.page and each.page.final()
        is_news = owner and page and owner.name == ledger.recorded_as.get(page) != page.path
        if owner and page and is_news and page.is_alive and page.evidence:
            yield Renamed(owner, owner.named(page.path), page.evidence)
