"""Compares each page's sections with those that it was last published with."""

from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from itertools import islice

from urlhygiene.html.passages import Mark
from urlhygiene.matching.fingerprint import Restorer
from urlhygiene.matching.sections.model import Body, Changed, Section
from urlhygiene.matching.sections.numbering import numbered, shifted
from urlhygiene.matching.sections.trail import Departure, Edits, SectionTrail
from urlhygiene.past.memory import Memory
from urlhygiene.past.search.bystanders import MOST_BYSTANDERS
from urlhygiene.past.sections.built import Built, Recorded, lost_sections, recorded_sections
from urlhygiene.past.sections.doubles import with_doubles
from urlhygiene.past.sections.labels import common_labels, with_labels
from urlhygiene.past.sections.lines import AnchorLines
from urlhygiene.past.sections.sources import SourceEdits
from urlhygiene.record.anchor_editing import after_shifts, handed_over, linked
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, PageLink, SectionKey
from urlhygiene.record.values import LastSection
from urlhygiene.site.model import Shift
from urlhygiene.support.values import replace

_RECENT_PAGES = 2


class SectionWatch:
    def __init__(self, memory: Memory) -> None:
        self._memory, self.sources = memory, SourceEdits(memory)
        self._trail = SectionTrail(self._template)
        self._edited: Container[PageId] = ()
        self.candidates: dict[SectionKey, Sequence[PageLink]] = {}
        """For each section that was seen to leave, those that it may have become."""
        self.shifts: list[Shift] = []

    def follow_sources(self, record: Record) -> Record:
        """Compare the sources of the last state with those of the published one before it."""
        record, sources = self._with_urls_handed_over(record), self.sources
        known = sources.known_pages(record)
        edits = dict(sources.edits(record))

        def ids(page_id: PageId) -> Collection[str] | None:
            now = sources.published.get(page_id)
            return {each.id for each in now.sections()} if now else None

        departures = with_doubles(self._departures(record, edits), record, edits, known)
        return self._note(AnchorLines(record, ids), edits, departures)

    def follow_build(
        self,
        record: Record,
        built: Built,
        stored: Record,
        latest: Record,
        deployed: Collection[SectionKey],
    ) -> Record:
        """Compare the built pages with the record, for all that their sources have not settled."""

        def ids(page_id: PageId) -> Collection[str] | None:
            now = built.get(record.page(page_id).owner)
            return now.ids if now else None

        lines, recorded = AnchorLines(record, ids), recorded_sections(record)

        def is_open(section: SectionKey) -> bool:
            is_draft = section in self.sources.drafts and section not in deployed
            has_links = section in record.heirs or (section[0] in record.urls_of and not is_draft)
            is_settled = record.is_lost(section) or record.heir(section)
            return has_links and (not is_settled or bool(lines.unknown_heir(section)))

        edits = _restored(dict(_changed_pages(record, recorded, built, is_open)))
        moves: dict[SectionKey, str] = {}
        for page_id, (old, now) in edits.items():
            shifts = list(_shifts(record, page_id, old, now))
            self.shifts += shifts
            moves |= {(page_id, each.id): each.moved_to for each in shifts if each.moved_to}
        lines = replace(lines, record=after_shifts(record, latest, moves))
        departures = [each for each in self._departures(record, edits) if not self._is_judged(each)]
        departures = with_doubles(departures, record, edits, _last_live(stored, deployed))
        return self._note(lines, edits, with_labels(departures, record, recorded, ids))

    def _with_urls_handed_over(self, record: Record) -> Record:
        losers, self._memory.losers = self._memory.losers, {}
        record, recorded = linked(record, losers), recorded_sections(record) if losers else {}

        def ids(page_id: PageId) -> set[str]:
            return {*self.sources.ids(page_id), *recorded.get(page_id, ())} - {""}

        return handed_over(record, losers, ids) if losers else record

    def _note(self, lines: AnchorLines, edits: Edits, departures: Sequence[Departure]) -> Record:
        departures = list(map(self._without_hidden_heir, departures))
        self.candidates |= lines.candidates(departures)
        return lines.record_with(edits, departures)

    def _without_hidden_heir(self, departure: Departure) -> Departure:
        """Call a section lost that went to a hidden page, so that older anchors wait for it."""
        heir = departure.heir
        seen = heir and heir.page != departure.section.page and self._memory.seen.get(heir.page)
        if heir and seen and seen.version.page and seen.version.page.is_hidden:
            return Departure(departure.section, None, [heir])
        return departure

    def _is_judged(self, departure: Departure) -> bool:
        """Whether the sources show both ends, and did not find the one to be the other."""
        old, heir = departure.section, departure.heir
        is_seen_to_go = old.key in self.candidates and old.key in self.sources.shown
        is_late = heir is not None and heir.step != old.step
        return bool(
            heir and is_seen_to_go and is_late and heir.section.id in self.sources.ids(heir.page)
        )

    def _departures(self, record: Record, edits: Edits) -> list[Departure]:
        self._edited, later = edits, [each for _, now in edits.values() for each in now]
        cut = lost_sections(record) if later and record.sections else {}
        restorer = Restorer((e.text for e in later), (e.fingerprint for e in cut.values()))

        def is_too_late(departure: Departure) -> bool:
            """Whether its heir is on a page that has appeared long after it went."""
            last, heir = cut.get(departure.section.key), departure.heir
            if not (last and last.lost_among and heir) or last.mark is Mark.OBJECT:
                return False
            since = len(record.texts) - last.lost_among
            return heir.page in self._memory.born and since > _RECENT_PAGES

        lost = [(key[0], _section(key[1], each, restorer)) for key, each in cut.items()]
        departures = self._trail.see(edits, lost, common_labels(record) if edits else ())
        return [each for each in departures if not is_too_late(each)]

    def _template(self, old: Changed) -> set[int]:
        """Find a section's phrases on unchanged pages, but for hidden ones and its own copies."""
        seen, phrases = self._memory.seen, old.section.text.phrases
        own = seen[old.page].version.text if old.page in seen else None
        live = (
            each.version.text
            for page_id, each in reversed(seen.items())
            if page_id != old.page and page_id not in self._edited
            if self._memory.versions.get(each.version.owner) is each.version
            if not (each.version.given and each.version.given.is_hidden)
        )
        texts = filter(None, islice(live, MOST_BYSTANDERS))
        others = (e for e in texts if not (own and own.title and e.title == own.title))
        return set[int]().union(*(phrases & each.phrases for each in others))


def _last_live(stored: Record, deployed: Collection[SectionKey]) -> set[PageId]:
    """Return the pages that were live. A command may have put one back into the lock since."""
    if deployed:
        return {page_id for page_id, _ in deployed}
    return {key for key, (_, page) in stored.pages.items() if not (page.has_left or page.fate)}


def _changed_pages(
    record: Record,
    recorded: Mapping[PageId, Recorded],
    built: Built,
    is_open: Callable[[SectionKey], bool],
) -> Iterator[tuple[PageId, tuple[Recorded, Sequence[Section]]]]:
    for page_id, (_, page) in sorted(record.pages.items()):
        old = {k: each for k, each in recorded.get(page_id, {}).items() if is_open((page_id, k))}
        now, text = built.get(page.owner), value_of(record.texts, page_id)
        if page.has_left and old:
            yield page_id, (old, ())
        elif now and not page.has_left and not now.has(old, text.outline if text else ""):
            yield page_id, (old, now.sections)


def _restored(pages: Mapping[PageId, tuple[Recorded, Sequence[Section]]]) -> Edits:
    """Make texts of the fingerprints. Where no id has changed, only those that may shift matter."""
    if all(old.keys() == {each.id for each in now} for old, now in pages.values()):
        pages = {key: each for key, each in pages.items() if numbered(each[0])}
    prints = [each.fingerprint for old, _ in pages.values() for each in old.values()]
    later = (each.text for _, now in pages.values() for each in now)
    restorer = Restorer(later, prints)
    return {
        page_id: ([_section(name, each, restorer) for name, each in old.items()], now)
        for page_id, (old, now) in pages.items()
    }


def _section(name: str, last: LastSection, restorer: Restorer) -> Section:
    def read() -> Body:
        return Body(restorer.restore(last.fingerprint), last.is_parent)

    return Section(name, last.level, read, last.mark)


def _shifts(
    record: Record, page_id: PageId, old: Sequence[Section], now: Sequence[Section]
) -> Iterator[Shift]:
    headings, could_shift = [e.heading for e in now if e.heading], numbered({e.id for e in old})
    for name, heir in shifted(old, now).items():
        had_links = name not in could_shift or record.sections[page_id, name].value.is_linked
        is_in_series = len(set(headings)) < len(headings)
        yield Shift(
            record.page(page_id).owner, name, heir.id if heir else "", had_links, is_in_series
        )
