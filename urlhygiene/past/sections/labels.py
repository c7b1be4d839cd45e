"""A heading and its labels name one place, so each that has no heir goes with another."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from urlhygiene import urls
from urlhygiene.html.passages import Mark
from urlhygiene.matching.sections.trail import Departure
from urlhygiene.past.sections.built import Recorded
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, SectionKey
from urlhygiene.support.values import replace


def with_labels(
    departures: list[Departure],
    record: Record,
    recorded: Mapping[PageId, Recorded],
    ids: Callable[[PageId], Collection[str] | None],
) -> list[Departure]:
    """`ids` gives those that a page has now."""
    followed = {each.section.key for each in departures if each.heir}
    twins = {page: _twins(recorded.get(page, {})) for page in {e.section.page for e in departures}}

    def leads_on(section: SectionKey) -> bool:
        is_live = not record.page(section[0]).has_left and section[1] in (ids(section[0]) or ())
        return is_live or section in followed or record.heir(section) is not None

    def joined(departure: Departure) -> Departure:
        old = departure.section
        others = () if departure.heir else twins[old.page].get(old.section.id, ())
        name = next((each for each in others if leads_on((old.page, each))), None)
        heir = replace(old, section=replace(old.section, id=name)) if name else departure.heir
        return departure._replace(heir=heir)

    return list(map(joined, departures))


def _twins(page: Recorded) -> dict[str, list[str]]:
    """Return for each id the others at its place, the heading first. Its labels come before it."""
    twins, labels = dict[str, list[str]](), list[str]()
    for name, section in page.items():
        if section.mark is Mark.LABEL and section.level:
            labels.append(name)
        elif section.level:
            # A label's own heading may have left the record.
            place = [name, *(each for each in labels if page[each].level == section.level)]
            twins |= {each: [other for other in place if other != each] for each in place}
            labels = []
    return twins


def common_labels(record: Record) -> set[str]:
    """Return the labels that several pages of one folder have. Translations lie in others."""
    times = Counter(
        (urls.folder(urls.ignoring_slash(record.page(page_id).url)), name)
        for (page_id, name), (_, last) in record.sections.items()
        if last.mark is Mark.LABEL and page_id in record.pages
        if not record.is_lost((page_id, name))
    )
    return {name for (_, name), number in times.items() if number > 1}
