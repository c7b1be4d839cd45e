"""One stored copy of the record: the files on disk, a version of them in git, or a deploy's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

from msgspec import Struct, field

from urlhygiene.record import lock_format, old_formats, snapshot_format
from urlhygiene.record.facts import Fact
from urlhygiene.record.lock_format import Line
from urlhygiene.record.model import Record, join
from urlhygiene.record.old_formats import OldEvidence
from urlhygiene.record.targets import NoTarget, PageId, PageLink
from urlhygiene.record.values import RecordedPage
from urlhygiene.support.values import replace


class Copy(Struct, frozen=True, dict=True):
    numbered: Record = field(default_factory=Record)
    """The facts that have revisions."""
    lines: Sequence[Line] = ()
    """All of the lock's. Those with no revisions are converted as they are joined."""
    old_evidence: OldEvidence = OldEvidence()
    format: int | None = None
    """The lock's. None if there is no lock."""

    @classmethod
    def of(cls, record: Record) -> "Copy":
        return cls(record, format=lock_format.FORMAT)

    @cached_property
    def record(self) -> Record:
        return self.joined_to(Record(), earlier=Copy())

    @cached_property
    def urls(self) -> frozenset[str]:
        """Every URL and anchor that it has a line for, forgotten ones too."""
        numbered = self.numbered
        return frozenset(
            [*numbered.holders, *numbered.old_anchors, *(e.url for e in self.lines if e.url)]
        )

    def knows(self, page_id: PageId, page: RecordedPage) -> bool:
        return page_id in self.numbered.pages or page.first in self._unnumbered_firsts

    def joined_to(self, record: Record, earlier: "Copy | None" = None) -> Record:
        """Join this copy to a record. `earlier` is the version of its files before this one."""
        record = join(record, self.numbered)
        if earlier:
            record = record.put(by_user=True, **self._users_edits(earlier, record))
            record = self._with_outvoted_lines(record)
        if earlier and earlier.format == 1 and self.format:  # deleting a line was how to forget
            record = record.without_urls(earlier.urls - self.urls)
        known = earlier._unnumbered if earlier else None  # noqa: SLF001
        return old_formats.converted(record, self._unnumbered, self.old_evidence, known).pruned()

    def _users_edits(self, earlier: "Copy", joined: Record) -> dict[str, dict[object, object]]:
        """Find the lines that were edited by hand, and those whose decision was reverted."""
        kept = {line.words for line in self.lines}  # a merge keeps the lines of both sides
        gone = lock_format.record_of(
            e for e in earlier.lines if e.is_numbered and e.words not in kept
        )
        ours, theirs, replaced, known = (
            each.tables() for each in (self._retargeted(earlier), earlier.numbered, gone, joined)
        )
        have_parted = cache(lambda: _have_parted(self.numbered, earlier.numbered))

        def counts(was: Fact[Any], now: Fact[Any], best: Fact[Any]) -> bool:
            if was.revision.decisions > now.revision.decisions:
                return not have_parted()
            is_reapplied = now.revision.is_decision and best.value == was.value  # a revert's revert
            return was.revision == now.revision or is_reapplied

        return {
            name: {
                key: _undone(was.value, now.value) if was.revision > now.revision else now.value
                for key, was in replaced[name].items()
                if (now := ours[name].get(key)) and was == theirs[name].get(key)
                if was.value != now.value and counts(was, now, known[name].get(key, now))
            }
            for name in ("pages", "holders", "old_anchors")
        }

    def _with_outvoted_lines(self, record: Record) -> Record:
        """Where one side of a merge sent a page or an anchor away, that counts.

        The other side may have seen it come back, but only the merged sources can show that.
        """
        ours = self.numbered
        if len(self.lines) <= len(ours.holders) + len(ours.old_anchors) + len(ours.site_lines):
            return record
        sent = lock_format.record_of(e for e in self.lines if e.target and e.is_numbered)
        pages = {
            page_id: replace(now.value, fate=page.fate)
            for page_id, (revision, page) in sent.pages.items()
            if page.fate and (now := ours.pages[page_id]) == record.pages[page_id]
            if revision.is_decision and revision.decisions == now.revision.decisions
            if not now.value.fate
        }
        anchors = {
            url: fate
            for url, (_, fate) in sent.old_anchors.items()
            if ours.old_anchors[url] == record.old_anchors[url]
            if ours.old_anchors[url].value is NoTarget.BACK
        }
        return record.put(pages=pages, old_anchors=anchors)

    def _retargeted(self, earlier: "Copy") -> Record:
        """Where someone has typed another name before a target's id, go by the name."""
        links = {f"{line.name}@{line.note('id')}" for line in (*self.lines, *earlier.lines)}
        names = {line.name for line in self.lines}

        def is_retyped(line: Line) -> bool:
            link = line.note("to").partition("#")[0]
            # A revert can bring back a name that the page has left, and that no other has.
            if (
                not isinstance(line.target, PageLink)
                or link in links
                or link.rpartition("@")[0] not in names
            ):
                return False
            rest = [word for word in line.words if not word.startswith("to=")]
            olds = (e for e in earlier.lines if e.url == line.url and e.words != line.words)
            return any(set(rest) <= set(old.words) for old in olds)

        if not any(map(is_retyped, self.lines)):
            return self.numbered
        lines = (lock_format.by_name(line) if is_retyped(line) else line for line in self.lines)
        return lock_format.record_of(line for line in lines if line.is_numbered)

    @cached_property
    def _unnumbered(self) -> list[Line]:
        return [line for line in self.lines if not line.is_numbered]

    @cached_property
    def _unnumbered_firsts(self) -> set[str]:
        return {line.first for line in self._unnumbered} - {""}


def _have_parted(one: Record, other: Record) -> bool:
    """Whether each of two locks has work that the other lacks.

    The later is then one side of a conflict, and what it lacks of the earlier was not reverted.
    """
    these, those = one.holders.keys(), other.holders.keys()
    return bool(these - those and those - these) or any(
        (rival := theirs.get(key)) and rival.revision == fact.revision and rival != fact
        for ours, theirs in ((one.pages, other.pages), (one.old_anchors, other.old_anchors))
        for key, fact in ours.items()
    )


def _undone(decided: object, older: object) -> object:
    """Take back a page's fate, and no more: its file may have changed since the older line."""
    if isinstance(decided, RecordedPage) and isinstance(older, RecordedPage) and decided.fate:
        return replace(decided, fate=older.fate)
    return older


def by_version(lines: Iterable[Line], number: int | None, snapshot: str = "") -> dict[str, Copy]:
    """Sort a lock's lines and a snapshot's by version of the site. Most have one, named `""`."""
    found: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        found[line.version].append(line)
    rows, snapshot_number = snapshot.split("\n"), snapshot_format.format_of(snapshot)
    evidence = snapshot_format.parse(rows if snapshot_number == snapshot_format.FORMAT else ())
    old = old_formats.read_snapshot(rows if snapshot_number == 1 else ())
    copies = {}
    for version in sorted({"", *found, *evidence}):
        decisions = lock_format.record_of(line for line in found[version] if line.is_numbered)
        numbered = join(decisions, evidence.get(version, Record()))
        copies[version] = Copy(numbered, found[version], OldEvidence() if version else old, number)
    return copies
