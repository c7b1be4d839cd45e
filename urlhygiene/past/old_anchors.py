"""Puts into the record where each section went whose id has left its page."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product

from urlhygiene import urls
from urlhygiene.matching.fingerprint import Restorer, digest
from urlhygiene.matching.section_trail import Departure, SectionTrail
from urlhygiene.matching.sections import Changed, Section
from urlhygiene.matching.text import FEWEST_PHRASES
from urlhygiene.past.bystanders import MOST_BYSTANDERS
from urlhygiene.past.memory import Memory
from urlhygiene.past.page_edits import EditFinder, PageEdit, SectionPrints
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
from urlhygiene.support.values import replace

_RECENT_PAGES = 2


class SectionWatch:
    """Compares each page's sections with those that it was last published with."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._finder = memory, EditFinder(memory)
        self._trail = SectionTrail(self._template)
        self._edited: Container[PageId] = ()
        self.candidates: dict[SectionKey, Sequence[PageLink]] = {}
        """For each section that was seen to leave, those that it may have become."""

    def follow(self, record: Record) -> Record:
        losers, self._memory.losers = self._memory.losers, {}
        record = linked(record, losers)
        if losers:
            record = handed_over(record, losers, partial(self._finder.ids, record))
        known = set(self._finder.published) if self._finder.has_begun else record.pages
        edits = dict(self._finder.edits(record))
        self._edited = edits
        departures = self._departures(record, edits)
        if not edits:
            return record
        record = record.put(
            old_anchors=dict.fromkeys(_lines_of_live_ids(record, edits), NoTarget.BACK)
        )
        departures = _with_doubles_joined(departures, record, edits, known)
        went = dict(fate for each in departures for fate in self._fates(record, each))
        lines = dict(line for item in went.items() for line in self._lines(record, *item))
        folded = {
            key for each in departures if each.is_folded for key, _ in self._fates(record, each)
        }
        return shortened(record.put(old_anchors=lines), went, folded)

    def _departures(self, record: Record, edits: Mapping[PageId, PageEdit]) -> list[Departure]:
        later = [each.text for edit in edits.values() for each in edit.now]
        cut = _cut_sections(record) if later else {}
        wanted = [*(edit.recorded for edit in edits.values()), *cut.values()]
        prints = [each.fingerprint for some in wanted for each in some.values()]
        restorer = Restorer(later if prints else (), prints)

        def restored(some: SectionPrints) -> list[Section]:
            return [
                Section(k, s.level, restorer.restore(s.fingerprint), s.is_parent)
                for k, s in some.items()
            ]

        def is_too_late(departure: Departure) -> bool:
            """Whether its heir is on a page that has appeared long after it went."""
            old, heir = departure.section, departure.heir
            last = cut.get(old.page, {}).get(old.section.id)
            since = len(record.texts) - last.lost_among if last and last.lost_among else 0
            return heir is not None and heir.page in self._memory.born and since > _RECENT_PAGES

        found = self._trail.see(
            {
                key: ([*edit.read, *restored(edit.recorded)], edit.now)
                for key, edit in edits.items()
            },
            [(key, each) for key, some in cut.items() for each in restored(some)],
            estimated={(key, name) for key, edit in edits.items() for name in edit.recorded},
        )
        return [each for each in found if not is_too_late(each)]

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

    def _fates(
        self, record: Record, departure: Departure
    ) -> Iterator[tuple[SectionKey, AnchorFate]]:
        """An untranslated page had its anchors in each language's folder too."""
        old, heir, candidates, _ = departure
        for language, page_id in _languages(record, old.page).items():
            section = page_id, old.section.id
            heirs, likely = (
                [_link(record, each, language) for each in some]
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

    def _dead_heir(self, record: Record, section: SectionKey) -> SectionKey | None:
        """Find an heir that was built, and then changed again with no commit in between."""
        heir, lines = record.heir(section), record.anchor_lines(section)
        if any(record.old_anchors[url].revision.is_decision for url in lines):
            return None
        if not (isinstance(heir, PageLink) and heir.fragment and heir.page in record.pages):
            return None
        now = self._finder.published.get(record.ids.get(record.page(heir.page).owner.original, ""))
        is_live = now is None or any(each.id == heir.section[1] for each in now.sections())
        is_known = record.heir(heir.section) or record.is_lost(heir.section)
        return None if is_live or is_known else heir.section


def _lines_of_live_ids(record: Record, edits: Mapping[PageId, PageEdit]) -> Iterator[str]:
    for page_id, edit in edits.items() if record.old_anchors else ():
        for copy, section in product(_languages(record, page_id).values(), edit.now):
            lines = record.anchor_lines((copy, section.id))
            yield from (url for url, fate in lines.items() if fate is not NoTarget.FORGOTTEN)


def _cut_sections(record: Record) -> Mapping[PageId, SectionPrints]:
    """Find the lost sections that the record still has fingerprints of."""
    cut: dict[PageId, dict[str, LastSection]] = defaultdict(dict)
    for anchor in record.anchors:
        page_id, name = section = record.holder(anchor.page_url), anchor.id
        if section in record.sections and record.is_lost(section):
            cut[page_id][name] = record.sections[section].value
    return cut


def _with_doubles_joined(
    departures: list[Departure],
    record: Record,
    edits: Mapping[PageId, PageEdit],
    known: Container[PageId],
) -> list[Departure]:
    """Two branches can each move one section, and a merge keeps one of its two new places.

    So a section with no heir goes to a live one with the same text, if either has moved before, or
    if the live one's page is not among the `known` ones, which earlier states had.
    """
    if all(each.heir for each in departures):
        return departures
    moved = record.heirs | {(e.heir.page, e.heir.section.id) for e in departures if e.heir}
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


def _languages(record: Record, page_id: PageId) -> dict[str, PageId]:
    """Return a page and its copies, by language."""
    page = value_of(record.pages, page_id)
    copies = record.copies_of.get((page.owner, page.has_left), {}) if page else {}
    return {"": page_id, **copies}


def _link(record: Record, section: Changed, language: str) -> PageLink:
    page_id = _languages(record, section.page).get(language, section.page)
    return PageLink(page_id, urls.escape(section.section.id))
