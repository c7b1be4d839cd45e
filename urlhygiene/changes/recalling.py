"""Adds what a snapshot knows to the history, under today's file names.

The history file and the snapshot may each be ahead of the other. A line of the file that the deploy
had seen gives way to the snapshot's. Any other is a later decision, and stands.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from urlhygiene.changes.catching_up import CaughtUp
from urlhygiene.changes.comparison import compare
from urlhygiene.changes.departures import Departures, SectionTrail
from urlhygiene.changes.fingerprint import Restorer, digest
from urlhygiene.changes.model import Renamed
from urlhygiene.changes.past import UrlRules
from urlhygiene.changes.snapshot import Snapshot, mark
from urlhygiene.changes.state import PageState, Text
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import Target
from urlhygiene.site.owner import Owner, OwnerKind


def recall(
    known: CaughtUp, stored: History, snapshot: Snapshot, today: Mapping[str, Text], rules: UrlRules
) -> CaughtUp:
    """`known` is what git made of the `stored` history. `today` has each source's text."""
    return _Recall(known, stored, snapshot, today, rules).result()


class _Recall:
    def __init__(
        self,
        known: CaughtUp,
        stored: History,
        snapshot: Snapshot,
        today: Mapping[str, Text],
        rules: UrlRules,
    ) -> None:
        self._known, self._stored, self._today, self._rules = known, stored, today, rules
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
            if entry.owner and entry.owner.kind is OwnerKind.SOURCE:
                self._pages[entry.owner.original].append(entry)
        self._heirs: dict[Owner, Owner] = {}
        self._targets: dict[Owner, Target] = {}
        self._texts: dict[Owner, Text] = {}
        self._changed: dict[str, Text] = {}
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
        same = {Owner(path) for path in self._today.keys() - self._changed.keys()}
        now = {Owner(p): self._rules.sections(p, text) for p, text in self._changed.items()}
        restorer = Restorer(each.text for some in now.values() for each in some)
        old = {o: restorer.sections(each) for o, each in prints.items() if o not in same}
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
            if not page.superseded and page.name in self._today
            if digest(self._today[page.name]) == self._prints[page].digest
        }
        self._heirs |= {page: page for page in same}
        self._texts |= {page: self._today[page.name] for page in same}
        self._changed = changed = {
            path: text for path, text in self._today.items() if Owner(path) not in same
        }
        restorer = Restorer(changed.values())
        old = [page for page in pages if page not in same]
        self._texts |= {page: restorer.restore(self._prints[page]) for page in old}

        def unchanged() -> Sequence[PageState]:
            return [self._state(page.name) for page in same]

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

    def _state(self, path: str) -> PageState:
        text = self._today[path]
        return PageState(Owner(path), lambda: text, partial(self._rules.urls, path, text))

    def _place_the_rest(self) -> None:
        """Pages that no text has shown: those that are gone, and those with no fingerprint."""
        for page in sorted(self._pages.keys() - self._heirs.keys()):
            is_gone = page in self._prints or page.name not in self._today
            words = (each for each in self._words(page) if is_gone or each.url not in self._decided)
            word = next((each for each in words if each.owner != page), None)
            if word and word.owner:
                self._heirs[page] = word.owner.original
            elif is_gone and page.name in self._today and not page.superseded:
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
