"""Heirs among the sections that were there before, which are otherwise only candidates."""

from collections import defaultdict
from collections.abc import Container, Iterator

from urlhygiene.html.passages import Mark
from urlhygiene.matching.fingerprint import digest
from urlhygiene.matching.likeness import MORE_THAN_STOCK
from urlhygiene.matching.sections.trail import Departure, Edits
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, SectionKey
from urlhygiene.support.values import replace


def with_doubles(
    departures: list[Departure], record: Record, edits: Edits, known: Container[PageId]
) -> list[Departure]:
    """Send an object with no heir to the one other page that has its name.

    And two branches can each move one section, where a merge keeps one of its two new places. So a
    section with no heir goes to a live one with the same text, if either has moved before, or if
    the live one's page is not among the `known` ones, as it is new or has come back.
    """
    if all(each.heir for each in departures):
        return departures
    moved = record.heirs | {each.heir.key for each in departures if each.heir}
    live: dict[str, set[SectionKey]] = defaultdict(set)
    for section, mark, text in _live(record, edits):
        if section[0] in record.urls_of and not record.page(section[0]).has_left:
            live[_sign(section[1], mark, text)].add(section)

    def joined(departure: Departure) -> Departure:
        old, mark = departure.section, departure.section.section.mark
        last = value_of(record.sections, old.key)
        digests = {digest(old.section.text), *([last.fingerprint.digest] if last else ())}
        doubles = {e for each in digests for e in live[_sign(old.section.id, mark, each)]}
        if departure.heir or len(doubles) != 1:
            return departure
        page_id, name = double = doubles.pop()
        is_bystander = page_id in known and moved.isdisjoint({double, old.key})
        text = old.section.text
        is_telling = len(text.phrases) >= MORE_THAN_STOCK * text.wordiness and not is_bystander
        if mark is Mark.OBJECT or is_telling:
            heir = replace(old, page=page_id, section=replace(old.section, id=name))
            return departure._replace(heir=heir)
        return departure

    return list(map(joined, departures))


def _sign(name: str, mark: Mark, text: str) -> str:
    return f"{mark.value} {name if mark is Mark.OBJECT else text}"


def _live(record: Record, edits: Edits) -> Iterator[tuple[SectionKey, Mark, str]]:
    """Yield each section with the digest of its text."""
    for section, (_, last) in record.sections.items():
        if section[0] not in edits and not (record.heir(section) or record.is_lost(section)):
            yield section, last.mark, last.fingerprint.digest
    for page_id, (_, now) in edits.items():
        yield from (((page_id, each.id), each.mark, digest(each.text)) for each in now)
