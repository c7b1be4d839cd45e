"""Adds what a snapshot knows to the history, under today's file names.

The history file and the snapshot may each be ahead of the other. A line of the file that the deploy
had seen gives way to the snapshot's. Any other is a later decision, and stands.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import count

from urlhygiene.matching.changes import Renamed
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.fingerprint import Restorer
from urlhygiene.matching.state import PageState, Text
from urlhygiene.past.catching_up import CaughtUp
from urlhygiene.past.departures import Departures, SectionTrail
from urlhygiene.past.snapshot import Snapshot, mark
from urlhygiene.past.texts import Texts
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import Target
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def recall(
    known: CaughtUp, stored: History, snapshot: Snapshot, today: Collection[Owner], texts: Texts
) -> CaughtUp:
    """`known` is what git made of the `stored` history. `today` are the owners of the `texts`."""
    return _Recall(known, stored, snapshot, today, texts).result()


class _Recall:
    def __init__(
        self,
        known: CaughtUp,
        stored: History,
        snapshot: Snapshot,
        today: Collection[Owner],
        texts: Texts,
    ) -> None:
        self._known, self._stored, self._now = known, stored, texts
        self._today = dict.fromkeys(today)
        self._prints, forgotten = snapshot.pages, known.history.forgotten
        self._published = published = snapshot.history.with_lines(
            snapshot.history.lines(), forgotten
        )
        self._decided = published.urls & {
            entry.url
            for entry in set(stored.entries).difference(published.entries)
            if mark(entry) not in snapshot.outdated
        }
        self._ours = {entry.url: entry for entry in (*known.unrecorded, *known.history.entries)}
        self._unfollowed = set(stored.entries)
        self._pages: dict[Owner, list[Entry]] = defaultdict(list)
        for entry in published.entries:
            if entry.owner and entry.owner.has_text:
                self._pages[entry.owner.original].append(entry)
        self._heirs: dict[Owner, Owner] = {}
        self._targets: dict[Owner, Target] = {}
        self._texts: dict[Owner, Text] = {}
        self._changed: dict[Owner, Text] = {}
        self._renamed: list[Renamed] = []

    def result(self) -> CaughtUp:
        self._take_users_word()
        self._compare()
        self._place_the_rest()
        known, published = self._known, self._published
        step = {
            owner: heir._replace(language=owner.language)
            for owner in published.by_owner
            if (heir := self._heirs.get(owner.original, owner.original)) != owner.original
        }
        theirs = published.with_entries(map(self._settled, published.entries)).renamed(step)
        # The file's later lines go along with those of their page that git has not followed.
        shared = {entry.owner for entry in set(known.history.entries) & set(published.entries)}
        ours = known.history.renamed({old: new for old, new in step.items() if old in shared})
        seen = published.urls - self._decided
        lines = [
            *(line for line in theirs.lines() if line.entry.url in seen),
            *(line for line in ours.lines() if line.entry.url not in seen),
        ]
        told = {rename.new for rename in known.renamed} | self._stored.by_owner.keys() - step.keys()
        return replace(
            known,
            history=ours.merged(theirs).with_lines(lines, ours.forgotten),
            departures=self._departures(known.departures),
            renamed=[*known.renamed, *(each for each in self._renamed if each.new not in told)],
            recalled={*known.recalled, *(published.urls - self._stored.urls)},
            texts={**known.texts, **{self._heirs.get(o, o): t for o, t in self._texts.items()}},
        )

    def _departures(self, known: Departures) -> Departures:
        """Where git and the snapshot both know a section's fate, an heir outranks a loss."""
        prints = {self._heirs.get(page, page): each for page, each in self._prints.items()}
        same = self._today.keys() - self._changed.keys()
        now = {page: self._now.sections(page) for page in self._changed}
        prints_of_changed = {page: each for page, each in prints.items() if page not in same}
        restorer = Restorer(
            (each.text for some in now.values() for each in some),
            (part for each in prints_of_changed.values() for _, _, part, _ in each.sections),
        )
        old = {page: restorer.sections(each) for page, each in prints_of_changed.items()}
        trail = SectionTrail[Owner]()
        trail.see(
            {page: (old.get(page, ()), now.get(page, ())) for page in sorted({*old, *now})},
            self._published.anchors,
        )
        found = trail.result(lambda page: page, lambda page, name: True)
        heirs = {
            place: each._replace(was_public=each.was_public or place in found)
            for place, each in known.sections.items()
            if each.heir
        }
        dates = {owner: each.day for owner, each in prints.items() if each.day}
        return replace(
            known, sections={**known.sections, **found, **heirs}, dates={**dates, **known.dates}
        )

    def _settled(self, entry: Entry) -> Entry:
        target = entry.owner and self._targets.get(entry.owner.original)
        return replace(entry, target=target) if target else entry

    def _take_users_word(self) -> None:
        """A page that was moved or retired since the deploy is not looked for."""
        for page in self._pages:
            for word in self._words(page):
                if word.owner and word.settled and word.url in self._decided:
                    self._heirs[page] = word.owner.original

    def _words(self, page: Owner) -> Iterator[Entry]:
        """What a later decision, or git, says of a page's URLs."""
        for entry in reversed(self._pages[page]):
            ours = self._ours.get(entry.url)
            if ours and (entry.url in self._decided or ours not in self._unfollowed):
                yield ours

    def _compare(self) -> None:
        pages = [page for page in self._pages if page in self._prints and page not in self._heirs]
        same = {
            page
            for page in pages
            if page in self._today and self._now.still_fits(page, self._prints[page])
        }
        self._heirs |= {page: page for page in same}
        texts = {page: text for page in self._today if (text := self._now.text(page))}
        self._texts |= {page: texts[page] for page in same}
        self._changed = changed = {page: text for page, text in texts.items() if page not in same}
        old = [page for page in pages if page not in same]
        # Before a page goes to a new one, its unchanged twins show what text is only a template.
        may_move = any(page not in self._today for page in old) and changed.keys() - set(pages)
        later = [*changed.values(), *(texts[page] for page in sorted(same) if may_move)]
        restorer = Restorer(later, map(self._prints.__getitem__, old))
        self._texts |= {page: restorer.restore(self._prints[page]) for page in old}

        def unchanged() -> Sequence[PageState]:
            return [self._state(page) for page in same]

        for was, now, evidence in compare(
            map(self._old_state, old), map(self._state, changed), unchanged
        ):
            self._heirs[was.owner] = now.owner
            if was.owner != now.owner:
                self._renamed.append(Renamed(was.owner, now.owner, evidence))

    def _old_state(self, page: Owner) -> PageState:
        return PageState(
            page,
            partial(self._texts.get, page),
            lambda: self._published.addresses(page)[::-1],
            has_left=page.superseded > 0 or any(entry.settled for entry in self._pages[page]),
        )

    def _state(self, page: Owner) -> PageState:
        return PageState(page, partial(self._now.text, page), partial(self._now.urls, page))

    def _place_the_rest(self) -> None:
        """Pages that no text has shown: those that are gone, and those with no fingerprint."""
        for page in sorted(self._pages.keys() - self._heirs.keys()):
            is_gone = page in self._prints or page.named(page.name) not in self._today
            words = (each for each in self._words(page) if is_gone or each.url not in self._decided)
            word = next((each for each in words if each.owner != page), None)
            if word and word.owner:
                self._heirs[page] = word.owner.original
            elif is_gone and page in self._today:
                self._heirs[page] = self._free_name(page)
            # Retiring a second page of one file and URL gives a line that looks outdated.
            lines = (self._ours.get(entry.url) for entry in self._pages[page] if not entry.settled)
            word = word or next((each for each in lines if each and each.owner == page), None)
            if is_gone and word and word.target and word.owner in (None, page):
                self._targets[page] = word.target

    def _free_name(self, page: Owner) -> Owner:
        taken = {*self._pages, *self._known.history.by_owner, *self._heirs.values()}
        names = (page._replace(superseded=number) for number in count(1))
        return next(name for name in names if name not in taken)
