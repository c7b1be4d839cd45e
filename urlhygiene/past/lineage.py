"""Follows each page through the steps of the past, whatever its file is called."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from urlhygiene.matching.changes import Clue, Evidence
from urlhygiene.matching.comparison import compare
from urlhygiene.matching.state import PageState, Text
from urlhygiene.past.past import Past, Step, UrlRules
from urlhygiene.site.owner import Owner

_RECENT_STEPS = 20
"""With no lock to tell which pages are new, those added this recently count as new."""


class Life(Struct, eq=False):
    """One page, under all its names."""

    path: str
    text_id: str | None
    """None for a page that the past does not hold, such as a generated one."""
    is_alive: bool = True
    born: int = 0
    evidence: Evidence | None = None
    """Of its last rename."""
    is_recorded: bool = False
    """Whether the lock has had a line for it."""
    addresses: frozenset[str] = frozenset()
    """The URLs of those lines."""
    is_settled: bool = False
    """Whether it is gone, and the user has moved or retired it."""
    became: "Life | None" = None
    """The page that it turned out to be, by later evidence or by the user's word."""
    text: Text | None = None
    """That of `text_id`, once it has been read."""

    def final(self) -> "Life":
        return self.became.final() if self.became and not self.is_alive else self


class Lineage:
    def __init__(self, past: Past, earlier_texts: Mapping[str, str]) -> None:
        """`earlier_texts` are the last of pages that had left before the first step."""
        self._earlier_texts = earlier_texts
        self._superseded: dict[tuple[str, int], Life] = {}
        self._past, self._step, self._number = past, past.steps[0], 0
        self.has_sources = any(step.files for step in past.steps)
        files = self._step.files.items()
        self.alive = {path: Life(path, text_id) for path, text_id in files}
        self.gone: list[Life] = []
        """The deleted pages, with which each new one is compared."""
        self._by_path: dict[str, list[Life]] = {path: [life] for path, life in self.alive.items()}

    def text(self, life: Life) -> Text | None:
        if life.text is None and life.text_id:
            life.text = self._past.text(life.text_id)
        return life.text

    def urls(self, life: Life, rules: UrlRules | None = None) -> Sequence[str]:
        """The URLs that a page could take, under the rules of the current step or others."""
        text, rules = self.text(life), rules or self._step.rules
        if text is None:
            return ()
        today, former = rules.urls(life.path, text), rules.former_urls(life.path, text)
        has_stayed = former and former[0] in life.addresses and life.addresses.isdisjoint(today[:1])
        return former if has_stayed else today

    def once_at(self, path: str) -> Sequence[Life]:
        """The pages that have had a file name, in that order."""
        return self._by_path.get(path, ())

    def absent(self, owner: Owner) -> Life:
        """The page that is gone from a file, which may be one that no step has had."""
        path, known = owner.name, self.once_at(owner.name)
        if owner.superseded:
            return self._superseded.setdefault((path, owner.superseded), Life(path, None, False))
        if gone := [life for life in known if not life.is_alive and life.path == path]:
            return gone[-1]
        life = Life(path, self._earlier_texts.get(path), is_alive=False, is_settled=True)
        if not known:
            self._by_path[path] = [life]
            self.gone += [life] if life.text_id else []
        return life

    def advance(self, step: Step, settled: Collection[Life]) -> None:
        """`settled` are the pages that the user moved or retired in this step."""
        rules, self._step, self._number = self._step.rules, step, self._number + 1
        old = [self.alive.pop(path) for path in step.files if path in self.alive]
        new = [Life(path, t, born=self._number) for path, t in step.files.items() if t]
        for life in settled:
            life.is_settled = True
        old += self._put_back(old, new)
        if step.is_plain or self._is_one_edit(old, new, settled):
            for life, place in zip(old, new, strict=True):
                self._put(life, place, None)
            return

        newcomers = self._newcomers() if self._may_have_left(old, new) else []
        for life in newcomers:
            del self.alive[life.path]
        new += newcomers
        announced = self._announced(old, new)
        matches = self._match(old, [life for life in new if life not in announced], rules, settled)
        # A file that was wholly rewritten may rather hold a page that has come back.
        vacant = [
            life for life in new if life not in matches or self._is_rewrite(life, matches[life])
        ]
        matches |= self._match(self.gone, vacant, rules, self.gone)
        for life in old:
            life.is_alive = False
        for place in new:
            life, evidence = matches.get(place, (place, None))
            self._put(life, place, evidence)
        self.gone = [life for life in (*self.gone, *old) if not life.is_alive]

    def _put_back(self, old: list[Life], new: list[Life]) -> list[Life]:
        """Take from the deleted pages those that return to their file with their title.

        If the user has said nothing of the deletion, the two steps are as good as one edit.
        """
        taken = {life.path for life in old}
        added = {life.path: life for life in new if life.path not in taken}
        back = {
            life.path: life
            for life in self.gone
            if life.path in added and not life.is_settled
            if self._state(life).titles & self._state(added[life.path]).titles
        }
        self.gone = [life for life in self.gone if back.get(life.path) is not life]
        return list(back.values())

    def _announced(self, old: list[Life], new: list[Life]) -> set[Life]:
        """The files that a build has recorded as new pages, with no URL of an old one.

        A squashed branch hides the steps by which that build knew them from an old page's heirs.
        """
        before, after = self._past.steps[self._number - 1].lock, self._step.lock
        if before is after or not before.lines or not all(self._step.files.values()):
            return set()
        known = {line.entry.url: line.entry.owner for line in before.lines}
        standing = {line.entry for line in before.lines}
        fresh = [line for line in after.lines if line.entry not in standing]
        handed = {(known[e.url], e.owner) for e, *_ in fresh if e.url in known and not e.settled}
        donors = {was for was, now in handed if was != now}
        firsts = {e.owner for e, first, _ in fresh if first == e.url and not e.settled}
        firsts -= {now for _, now in handed} | ({Owner(life.path) for life in old} - donors)
        texts = [self.text(life) for life in old]
        return {life for life in new if Owner(life.path) in firsts and self.text(life) not in texts}

    def _is_rewrite(self, place: Life, match: tuple[Life, Evidence]) -> bool:
        life, evidence = match
        return (
            bool(self.gone)
            and evidence.clue is Clue.SAME_FILE
            and self._may_have_left([life], [place])
        )

    def _is_one_edit(self, old: list[Life], new: list[Life], settled: Collection[Life]) -> bool:
        is_one = len(old) == len(new) == 1 and old[0].path == new[0].path
        return is_one and old[0] not in settled and not self._may_have_left(old, new)

    def _may_have_left(self, old: list[Life], new: list[Life]) -> bool:
        """Whether a file was deleted, or lost most of its lines."""
        now = {life.path: life for life in new}
        for life in old:
            before, after = self.text(life), life.path in now and self.text(now[life.path])
            if not (before and after) or before.is_rewritten_as(after):
                return True
        return False

    def _newcomers(self) -> list[Life]:
        """Pages that an earlier step added, and that could yet prove to be an old one's heir."""
        has_lock = self._past.steps[self._number - 1].lock.format is not None
        since = 0 if has_lock else max(1, self._number - _RECENT_STEPS)
        new = [life for life in self.alive.values() if not life.is_recorded and life.born >= since]
        return list(filter(self.urls, new))

    def _match(
        self, old: list[Life], new: list[Life], rules: UrlRules, left: Collection[Life]
    ) -> dict[Life, tuple[Life, Evidence]]:
        """For new files, the old page that each holds. Those in `left` go by text alone."""
        if not (old and new):
            return {}
        left = set(left)
        lives = {self._state(life, rules, life in left): life for life in old}
        before = list(lives)
        lives |= {self._state(life): life for life in new}

        def unchanged() -> list[PageState]:
            return [self._state(life) for life in self.alive.values()]

        matches = compare(before, list(lives)[len(before) :], unchanged)
        return {lives[now]: (lives[was], evidence) for was, now, evidence in matches}

    def _put(self, life: Life, place: Life, evidence: Evidence | None) -> None:
        """Put a page in the file that `place` stands for."""
        if life.path != place.path:
            life.evidence = evidence
        if place is not life:
            place.is_alive, place.became = False, life
        others = [each for each in self.once_at(place.path) if each not in (life, place)]
        self._by_path[place.path] = [*others, life]
        life.path, life.text_id, life.text = place.path, place.text_id, place.text
        life.is_alive, life.is_settled = True, False
        self.alive[life.path] = life

    def _state(
        self, life: Life, rules: UrlRules | None = None, has_left: bool = False
    ) -> PageState:
        return PageState(
            Owner(life.path), lambda: self.text(life), lambda: self.urls(life, rules), has_left
        )
