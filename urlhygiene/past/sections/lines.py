"""Puts into the record where each section went whose id has left its page."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct

from urlhygiene import urls
from urlhygiene.matching.sections.model import Changed
from urlhygiene.matching.sections.trail import Departure, Edits
from urlhygiene.record.anchor_editing import shortened
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import AnchorFate, NoTarget, PageId, PageLink, SectionKey
from urlhygiene.support.values import replace


class AnchorLines(Struct, frozen=True):
    record: Record
    ids: Callable[[PageId], Collection[str] | None]
    """Gives those that a page has now, if that is known."""

    def record_with(self, edits: Edits, departures: Sequence[Departure]) -> Record:
        if not edits:
            return self.record
        live = list(self._live(edits))
        back = dict.fromkeys(self._lines_about(live), NoTarget.BACK)
        lines = replace(self, record=self.record.put(old_anchors=back))
        # The links that went along with a section come back with it, as after a revert.
        went: dict[SectionKey, AnchorFate] = {
            dead: PageLink(page_id, urls.escape(name))
            for page_id, name in (live if back else ())
            if (dead := self.unknown_heir((page_id, name)))
        }
        return lines.record_with_fates(departures, went) if departures or went else lines.record

    def candidates(self, departures: Iterable[Departure]) -> dict[SectionKey, list[PageLink]]:
        return {
            (page_id, each.section.section.id): [self._link(e, language) for e in each.candidates]
            for each in departures
            for language, page_id in self._languages(each.section.page).items()
        }

    def unknown_heir(self, section: SectionKey) -> SectionKey | None:
        """Return the id that a section leads to, if it is gone and the record does not know it."""
        dead = self._dead_heir(section)
        return None if dead in self.record.sections else dead

    def record_with_fates(
        self, departures: Sequence[Departure], went: Mapping[SectionKey, AnchorFate]
    ) -> Record:
        went = {**went, **dict(fate for each in departures for fate in self._fates(each))}
        lines = dict(line for item in went.items() for line in self._lines(*item))
        folded = {key for each in departures if each.is_folded for key, _ in self._fates(each)}
        return shortened(self.record.put(old_anchors=lines), went, folded)

    def _fates(self, departure: Departure) -> Iterator[tuple[SectionKey, AnchorFate]]:
        """An untranslated page had its anchors in each language's folder too."""
        old, heir = departure.section, departure.heir
        for language, page_id in self._languages(old.page).items():
            section, link = (page_id, old.section.id), heir and self._link(heir, language)
            fate = link if link and self.record.url_of(link) else NoTarget.LOST
            yield section, fate
            if dead := self._dead_heir(section):
                yield dead, fate

    def _lines(self, section: SectionKey, fate: AnchorFate) -> Iterator[tuple[str, AnchorFate]]:
        """Yield the lines to write for a section. What a build or the user has settled stands."""
        record, known = self.record, self.record.anchor_lines(section)
        url = None if known else record.url_of(PageLink(section[0], urls.escape(section[1])))
        if known and (not record.heir(section) or self._dead_heir(section)):
            yield from ((old, fate) for old, was in known.items() if was is not NoTarget.FORGOTTEN)
        elif url and len(urls.encode(url)) <= urls.MAX_LENGTH:  # a whole paragraph can be a heading
            yield url, fate

    def _dead_heir(self, section: SectionKey) -> SectionKey | None:
        """Find an heir that was built, and then changed again with no commit in between."""
        record = self.record
        heir, lines = record.heir(section), record.anchor_lines(section)
        if any(record.old_anchors[url].revision.is_decision for url in lines):
            return None
        if not (isinstance(heir, PageLink) and heir.fragment and heir.page in record.pages):
            return None
        if record.heir(heir.section) or record.is_lost(heir.section):
            return None
        original = record.ids.get(record.page(heir.page).owner.original)
        ids = self.ids(original) if original else None
        return None if ids is None or heir.section[1] in ids else heir.section

    def _live(self, edits: Edits) -> Iterator[SectionKey]:
        for page_id, (_, now) in edits.items() if self.record.old_anchors else ():
            yield from product(self._languages(page_id).values(), (each.id for each in now))

    def _lines_about(self, sections: Iterable[SectionKey]) -> Iterator[str]:
        for lines in map(self.record.anchor_lines, sections):
            yield from (url for url, fate in lines.items() if fate is not NoTarget.FORGOTTEN)

    def _languages(self, page_id: PageId) -> dict[str, PageId]:
        """Return a page and its copies, by language."""
        page = value_of(self.record.pages, page_id)
        copies = self.record.copies_of.get((page.owner, page.has_left), {}) if page else {}
        return {"": page_id, **copies}

    def _link(self, section: Changed, language: str) -> PageLink:
        page_id = self._languages(section.page).get(language, section.page)
        return PageLink(page_id, urls.escape(section.section.id))
