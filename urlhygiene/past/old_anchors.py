"""Puts into the record where each section went whose id has left its page."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.matching.fingerprint import Restorer
from urlhygiene.matching.section_trail import Departure, SectionTrail
from urlhygiene.matching.sections import Changed, Section
from urlhygiene.past import handover
from urlhygiene.past.evidence import anchor_lines, outline_of, recorded_sections
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import NoTarget, PageId, PageLink, StoredTarget, UrlTarget
from urlhygiene.record.values import LastSection
from urlhygiene.site.model import Status

_Fingerprints = Mapping[str, LastSection]
_Lines = Iterator[tuple[str, StoredTarget | NoTarget]]


class _Edit(NamedTuple):
    read: Sequence[Section]
    """The sections that a page had, from its old text."""
    recorded: _Fingerprints
    """More that it had, of which only fingerprints are left."""
    now: Sequence[Section]


class SectionWatch:
    """Compares each page's sections with those that it was last published with."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._trail = memory, SectionTrail()
        self._published: dict[PageId, Version] = {}
        self._away: set[PageId] = set()
        """The pages that were gone when they were last looked at."""
        self._has_begun = False
        self._sorted: tuple[object, Mapping[PageId, _Fingerprints]] = None, {}
        self.candidates: dict[str, Sequence[str]] = {}
        """For each anchor that was seen to leave, the URLs that it may have become."""

    def follow(self, record: Record) -> Record:
        if self._sorted[0] is not record.sections:
            self._sorted = record.sections, recorded_sections(record)
        record = self._with_forwards(record)
        edits = dict(self._edits(record))
        later = [each.text for edit in edits.values() for each in edit.now]
        cut = self._cut_sections(record) if later else {}
        wanted = [*(edit.recorded for edit in edits.values()), *cut.values()]
        prints = [each.fingerprint for some in wanted for each in some.values()]
        restorer = Restorer(later if prints else (), prints)

        def restored(some: _Fingerprints) -> list[Section]:
            return [
                Section(k, s.level, restorer.restore(s.fingerprint), s.is_parent)
                for k, s in some.items()
            ]

        departures = self._trail.see(
            {
                key: ([*edit.read, *restored(edit.recorded)], edit.now)
                for key, edit in edits.items()
            },
            [(key, each) for key, some in cut.items() for each in restored(some)],
            estimated={(key, name) for key, edit in edits.items() for name in edit.recorded},
        )
        back = {
            url: NoTarget.BACK
            for page_id, edit in (edits.items() if record.old_anchors else ())
            for each in _languages(record, page_id).values()
            for section in edit.now
            for url in anchor_lines(record, each, section.id)
        }
        record = record.put(old_anchors=back)
        return record.put(
            old_anchors=dict(line for e in departures for line in self._lines(record, e))
        )

    def _recorded(self, page_id: PageId) -> _Fingerprints:
        return self._sorted[1].get(page_id, {})

    def _with_forwards(self, record: Record) -> Record:
        """Keep the deep links of each URL that has gone to another page."""
        lines: dict[str, PageLink] = {}
        for url, page_id in self._memory.losers:
            ids = [each.id for each in _sections(self._published.get(page_id))]
            lines |= handover.forwarded([url], page_id, [*ids, *self._recorded(page_id)])
        self._memory.losers = []
        return record.put(
            old_anchors={u: to for u, to in lines.items() if not _has_heir(record, u)}
        )

    def _edits(self, record: Record) -> Iterator[tuple[PageId, _Edit]]:
        memory = self._memory
        # Where two ids have proved to be one page, the one that is left takes over.
        for dropped in self._published.keys() - record.pages.keys():
            version = self._published.pop(dropped)
            if (heir := record.ids.get(version.owner)) and heir not in memory.born:
                self._published.setdefault(heir, version)
        # A command may have saved a deletion that no state has shown.
        known = {*self._published, *self._sorted[1]}.intersection(record.pages) - self._away
        memory.edited.update(key for key in known if record.page(key).has_left)
        heirs = _heirs(record) if memory.edited else set()
        for page_id in sorted(memory.edited & record.pages.keys()):
            page, seen = record.page(page_id), memory.seen.get(page_id)
            now = (
                seen.version
                if seen and seen.version.owner == page.owner and not page.has_left
                else None
            )
            if now and now.given and not now.page:  # a draft's sections are not public
                continue
            if now is None and (page_id in self._away or not page.has_left):
                continue
            if now is None and seen and not self._recorded(page_id):
                self._published.setdefault(page_id, seen.version)
            if edit := self._edit(record, page_id, now, heirs):
                yield page_id, edit
            if now:
                self._published[page_id] = now
                self._away.discard(page_id)
            else:
                self._away.add(page_id)
        memory.edited, self._has_begun = set(), True

    def _edit(
        self, record: Record, page_id: PageId, now: Version | None, heirs: set[tuple[PageId, str]]
    ) -> _Edit | None:
        """Say how a page has changed, if it has. `heirs` are the sections that anchors lead to."""
        was, text = self._published.get(page_id), value_of(record.texts, page_id)

        def is_on_page(name: str) -> bool:
            lines = anchor_lines(record, page_id, name)
            return not lines or (
                page_id in self._away and not any(_has_heir(record, u) for u in lines)
            )

        recorded = {
            name: each for name, each in self._recorded(page_id).items() if is_on_page(name)
        }
        if was is None and now and self._is_new(record, page_id):
            return _Edit((), {}, now.sections())
        if was is None:
            is_same = (
                now
                and text
                and (now.digest, outline_of(recorded)) == (text.fingerprint.digest, text.outline)
            )
            is_known = text or recorded
            return (
                _Edit((), recorded, _sections(now))
                if is_known and (not is_same or page_id in self._away)
                else None
            )
        # A section that only a build on a branch has had counts too, if an anchor leads to it.
        built = {name: each for name, each in recorded.items() if (page_id, name) in heirs}
        read = [e for e in was.sections() if not self._went_on(record, page_id, e.id)]
        is_whole = len(read) == len(was.sections()) and page_id not in self._away
        if now and was.digest == now.digest and is_whole and not built:
            return None
        names = {each.id for each in read}
        return _Edit(read, {k: each for k, each in built.items() if k not in names}, _sections(now))

    def _went_on(self, record: Record, page_id: PageId, name: str) -> bool:
        """Whether the record has followed a section already, to one that it can describe."""
        targets = (record.old_anchors[url].value for url in anchor_lines(record, page_id, name))
        return any(_section_at(record, each) in record.sections for each in targets)

    def _is_new(self, record: Record, page_id: PageId) -> bool:
        memory, page = self._memory, record.page(page_id)
        if page_id in memory.born:
            return self._has_begun or bool(memory.copies)
        return self._has_begun and not any(copy.knows(page_id, page) for copy in memory.copies[:1])

    def _cut_sections(self, record: Record) -> dict[PageId, _Fingerprints]:
        """Find the lost sections that the record still has fingerprints of."""
        cut: dict[PageId, dict[str, LastSection]] = {}
        for url, (_, target) in record.old_anchors.items():
            key = _section_at(record, UrlTarget(url))
            if target is NoTarget.LOST and key in record.sections:
                cut.setdefault(key[0], {})[key[1]] = record.sections[key].value
        return dict(cut)

    def _lines(self, record: Record, departure: Departure) -> _Lines:
        """An untranslated page had its anchors in each language's folder too."""
        old, heir, candidates = departure
        heir = heir if heir and self._may_lead_to(old, heir) else None
        candidates = [each for each in candidates if self._may_lead_to(old, each)]
        for language, page_id in _languages(record, old.page).items():
            page_url = next(reversed(record.addresses(page_id)), None)
            known = anchor_lines(record, page_id, old.section.id, with_all=True)
            new = heir and _url_of(record, heir, language)
            target: UrlTarget | NoTarget = UrlTarget(new) if new else NoTarget.LOST
            for url in known or ([f"{page_url}#{urls.escape(old.section.id)}"] if page_url else []):
                self.candidates[url] = list(
                    filter(None, (_url_of(record, e, language) for e in candidates))
                )
                line = value_of(record.old_anchors, url)
                if url not in known or line in (NoTarget.BACK, NoTarget.LOST):
                    yield url, target
                elif isinstance(line, UrlTarget) and self._is_dead_end(record, url, line):
                    # Its heir was built, and then changed again with no commit in between.
                    yield from ((each, target) for each in (url, line.url))
            if new and not page_url:  # no line can name that page
                earlier = handover.leading_to(record, page_id, old.section.id)
                yield from ((each, target) for each in earlier)

    def _may_lead_to(self, old: Changed, new: Changed) -> bool:
        """A link from another page would give away one that is hidden."""
        version = self._published.get(new.page)
        page = version.page if version and new.page != old.page else None
        return page is None or (page.status is Status.LISTED and not page.meta.noindex)

    def _is_dead_end(self, record: Record, url: str, target: UrlTarget) -> bool:
        page_id, name = _section_at(record, target)
        if record.old_anchors[url].revision.is_decision or not (name and page_id in record.pages):
            return False
        now = self._published.get(record.ids.get(record.page(page_id).owner.original, ""))
        is_live = now is None or any(each.id == name for each in now.sections())
        return not (is_live or anchor_lines(record, page_id, name))


def _sections(version: Version | None) -> Sequence[Section]:
    return version.sections() if version else ()


def _has_heir(record: Record, url: str) -> bool:
    line = value_of(record.old_anchors, url)
    return not (
        line in (None, NoTarget.BACK, NoTarget.LOST) or (line and handover.is_forward(url, line))
    )


def _heirs(record: Record) -> set[tuple[PageId, str]]:
    return {_section_at(record, target) for _, target in record.old_anchors.values()}


def _section_at(record: Record, target: StoredTarget | NoTarget) -> tuple[PageId, str]:
    path, _, fragment = target.url.partition("#") if isinstance(target, UrlTarget) else ("", "", "")
    return record.holder(path), urls.decode(fragment)


def _languages(record: Record, page_id: PageId) -> dict[str, PageId]:
    """Return a page and its copies, by language."""
    page = value_of(record.pages, page_id)
    copies = record.copies_of.get((page.owner, page.has_left), {}) if page else {}
    return {"": page_id, **copies}


def _url_of(record: Record, section: Changed, language: str) -> str | None:
    page_id = _languages(record, section.page).get(language, section.page)
    url = next(reversed(record.addresses(page_id)), None)
    return url and urls.join(url, fragment=urls.escape(section.section.id))
