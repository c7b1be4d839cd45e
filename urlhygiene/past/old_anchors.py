"""Puts into the record where each section went whose id has left its page."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.matching.fingerprint import Restorer, digest
from urlhygiene.matching.section_trail import Departure, SectionTrail
from urlhygiene.matching.sections import Changed, Section
from urlhygiene.matching.text import FEWEST_PHRASES
from urlhygiene.past.evidence import outline_of, recorded_sections
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.anchor_editing import handed_over, linked, shortened
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import (
    AnchorFate,
    NoTarget,
    PageId,
    PageLink,
    SectionKey,
)
from urlhygiene.record.values import LastSection
from urlhygiene.site.model import Status
from urlhygiene.support.values import replace

_Fingerprints = Mapping[str, LastSection]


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
        self.candidates: dict[SectionKey, Sequence[PageLink]] = {}
        """For each section that was seen to leave, those that it may have become."""

    def follow(self, record: Record) -> Record:
        if self._sorted[0] is not record.sections:
            self._sorted = record.sections, recorded_sections(record)
        losers, self._memory.losers = self._memory.losers, {}
        record = linked(record, losers)
        if losers:
            record = handed_over(record, losers, self._ids)
        known = set(self._published) if self._has_begun else record.pages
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
            for url, fate in record.anchor_lines((each, section.id)).items()
            if fate is not NoTarget.FORGOTTEN
        }
        record = record.put(old_anchors=back)
        departures = _with_doubles_joined(departures, record, edits, known)
        went = dict(fate for each in departures for fate in self._fates(record, each))
        lines = dict(line for item in went.items() for line in self._lines(record, *item))
        return shortened(record.put(old_anchors=lines), went) if edits else record

    def _recorded(self, page_id: PageId) -> _Fingerprints:
        return self._sorted[1].get(page_id, {})

    def _ids(self, page_id: PageId) -> set[str]:
        """Return those that a page has, and those that it was last published with."""
        seen = self._memory.seen.get(page_id)
        read = [*_sections(self._published.get(page_id)), *_sections(seen and seen.version)]
        return {*(each.id for each in read), *self._recorded(page_id)} - {""}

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
        self, record: Record, page_id: PageId, now: Version | None, heirs: set[SectionKey]
    ) -> _Edit | None:
        """Say how a page has changed, if it has. `heirs` are the sections that anchors lead to."""
        was, text = self._published.get(page_id), value_of(record.texts, page_id)

        def is_on_page(name: str) -> bool:
            section = page_id, name
            if page_id not in record.urls_of:  # no line can say that it has left
                return section in heirs
            is_cut = record.is_lost(section) and page_id not in self._away
            return not (is_cut or record.heir(section))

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
        read = [e for e in was.sections() if not _went_on(record, (page_id, e.id))]
        is_whole = len(read) == len(was.sections()) and page_id not in self._away
        if now and was.digest == now.digest and is_whole and not built:
            return None
        names = {each.id for each in read}
        return _Edit(read, {k: each for k, each in built.items() if k not in names}, _sections(now))

    def _is_new(self, record: Record, page_id: PageId) -> bool:
        memory, page = self._memory, record.page(page_id)
        if page_id in memory.born:
            return self._has_begun or bool(memory.copies)
        return self._has_begun and not any(copy.knows(page_id, page) for copy in memory.copies[:1])

    def _cut_sections(self, record: Record) -> Mapping[PageId, _Fingerprints]:
        """Find the lost sections that the record still has fingerprints of."""
        cut: dict[PageId, dict[str, LastSection]] = defaultdict(dict)
        for anchor in record.anchors:
            page_id, name = section = record.holder(anchor.page_url), anchor.id
            if section in record.sections and record.is_lost(section):
                cut[page_id][name] = record.sections[section].value
        return cut

    def _fates(
        self, record: Record, departure: Departure
    ) -> Iterator[tuple[SectionKey, AnchorFate]]:
        """An untranslated page had its anchors in each language's folder too."""
        old, heir, candidates = departure
        for language, page_id in _languages(record, old.page).items():
            section = page_id, old.section.id
            heirs, likely = (
                [_link(record, each, language) for each in some if self._may_lead_to(old, each)]
                for some in ([heir] if heir else [], candidates)
            )
            self.candidates[section] = likely
            fate = next(filter(record.url_of, heirs), NoTarget.LOST)
            yield section, fate
            if dead := self._dead_heir(record, section):
                yield dead, fate

    def _lines(
        self, record: Record, section: SectionKey, fate: AnchorFate
    ) -> Iterator[tuple[str, AnchorFate]]:
        """Yield the lines to write for a section. What a build or the user has settled stands."""
        known = record.anchor_lines(section)
        if known and (not record.heir(section) or self._dead_heir(record, section)):
            yield from ((url, fate) for url, was in known.items() if was is not NoTarget.FORGOTTEN)
        elif not known and (url := record.url_of(PageLink(section[0], urls.escape(section[1])))):
            yield url, fate

    def _may_lead_to(self, old: Changed, new: Changed) -> bool:
        """A link from another page would give away one that is hidden."""
        version = self._published.get(new.page)
        page = version.page if version and new.page != old.page else None
        return page is None or (page.status is Status.LISTED and not page.meta.noindex)

    def _dead_heir(self, record: Record, section: SectionKey) -> SectionKey | None:
        """Find an heir that was built, and then changed again with no commit in between."""
        heir, lines = record.heir(section), record.anchor_lines(section)
        if any(record.old_anchors[url].revision.is_decision for url in lines):
            return None
        if not (isinstance(heir, PageLink) and heir.fragment and heir.page in record.pages):
            return None
        now = self._published.get(record.ids.get(record.page(heir.page).owner.original, ""))
        is_live = now is None or any(each.id == heir.section[1] for each in now.sections())
        is_known = record.heir(heir.section) or record.is_lost(heir.section)
        return None if is_live or is_known else heir.section


def _with_doubles_joined(
    departures: list[Departure],
    record: Record,
    edits: Mapping[PageId, _Edit],
    known: Container[PageId],
) -> list[Departure]:
    """Two branches can each move one section, and a merge keeps one of its two new places.

    So a section with no heir goes to a live one with the same text, if either has moved before, or
    if the live one's page is not among the `known` ones, which earlier states had.
    """
    if all(each.heir for each in departures):
        return departures
    moved = _heirs(record) | {(e.heir.page, e.heir.section.id) for e in departures if e.heir}
    live = defaultdict(set)
    for section, (_, last) in record.sections.items():
        if section[0] not in edits and not (record.heir(section) or record.is_lost(section)):
            live[last.fingerprint.digest].add(section)
    for page_id, edit in edits.items():
        for each in edit.now:
            live[digest(each.text)].add((page_id, each.id))

    def joined(departure: Departure) -> Departure:
        old = departure.section
        last = value_of(record.sections, (old.page, old.section.id))
        digests = {digest(old.section.text), last and last.fingerprint.digest}
        doubles = {e for each in digests if each for e in live[each] if e[0] in record.urls_of}
        doubles = {each for each in doubles if not record.page(each[0]).has_left}
        if departure.heir or len(doubles) != 1 or len(old.section.text.phrases) < FEWEST_PHRASES:
            return departure
        page_id, name = double = doubles.pop()
        if page_id in known and moved.isdisjoint({double, (old.page, old.section.id)}):
            return departure
        heir = replace(old, page=page_id, section=replace(old.section, id=name))
        return departure._replace(heir=heir)

    return list(map(joined, departures))


def _sections(version: Version | None) -> Sequence[Section]:
    return version.sections() if version else ()


def _went_on(record: Record, section: SectionKey) -> bool:
    """Whether the record has followed a section already, to one that it can describe."""
    heir = record.heir(section)
    return isinstance(heir, PageLink) and heir.section in record.sections


def _heirs(record: Record) -> set[SectionKey]:
    return {fate.section for _, fate in record.old_anchors.values() if isinstance(fate, PageLink)}


def _languages(record: Record, page_id: PageId) -> dict[str, PageId]:
    """Return a page and its copies, by language."""
    page = value_of(record.pages, page_id)
    copies = record.copies_of.get((page.owner, page.has_left), {}) if page else {}
    return {"": page_id, **copies}


def _link(record: Record, section: Changed, language: str) -> PageLink:
    page_id = _languages(record, section.page).get(language, section.page)
    return PageLink(page_id, urls.escape(section.section.id))
