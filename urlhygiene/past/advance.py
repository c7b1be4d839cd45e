"""`advance`: brings the record from one state of a site to the next.

A build calls its two halves, `find_pages` and `record_pages`, with the rendering between them.
"""

from collections.abc import Collection, Iterator

from urlhygiene.past.identity import identify
from urlhygiene.past.memory import Memory
from urlhygiene.past.publishing import note_old_dates, note_places, publish
from urlhygiene.past.sections.watch import SectionWatch
from urlhygiene.past.state import State, Version
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.placing.url_assignment import Surroundings, assign_urls
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.site.model import Page


def advance(
    record: Record,
    state: State,
    memory: Memory,
    sections: SectionWatch | None = None,
    around: Surroundings | None = None,
) -> Record:
    """Find each page in a state, and if that was published, record its URL and its lost anchors."""
    record = find_pages(record, state, memory)
    if state.is_published and (versions := list(_may_have_moved(record, state, memory))):
        rules = versions[0].rules.slugs
        pages = (each.page for each in versions if each.page and each.tells_its_url())
        placed = assign_urls(pages, record, rules, around or Surroundings()).values()
        # No build lets a page move to a hidden URL unasked, so that one was never deployed.
        live = [p for p in placed if not p.is_hidden or record.latest(p.owner) in (None, p.url)]
        record = record_pages(record, live, rules, memory)
    # The first state is what the later ones are compared with, even if nobody published it.
    if sections and (state.is_published or memory.step == 1):
        record = sections.follow_sources(record)
    return record.pruned() if memory.taken else record


def find_pages(record: Record, state: State, memory: Memory) -> Record:
    """Give each recorded page the name that it has in a state."""
    memory.step += 1
    return note_old_dates(identify(record, state, memory), memory)


def record_pages(
    record: Record, pages: Collection[Page], rules: SlugRules, memory: Memory
) -> Record:
    """Record placed pages as published."""
    return note_places(publish(record, pages, memory), pages, rules)


def _may_have_moved(record: Record, state: State, memory: Memory) -> Iterator[Version]:
    """Skip the pages that cannot have a new URL, since asking the generator is slow."""
    for owner in state.versions if state.changed is None else state.changed:
        now, page_id = state.versions.get(owner), record.ids.get(owner)
        if now is None or not (page_id is None or page_id in memory.touched):
            continue
        if page_id is None or record.page(page_id).fate or not record.latest(owner):
            yield now
        elif was := memory.touched[page_id]:
            if (was.owner, was.rules, was.head) != (now.owner, now.rules, now.head):
                yield now
        elif text := value_of(record.texts, page_id):
            if (text.owner, text.fingerprint.digest) != (owner, now.digest):
                yield now
        elif memory.step > 1:
            yield now
