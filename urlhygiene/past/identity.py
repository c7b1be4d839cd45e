"""Brings each recorded page to the name that it has in a state."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from urlhygiene.matching.changes import Candidate, Lost, Trace
from urlhygiene.past.memory import Memory, Seen
from urlhygiene.past.search.finding import Search
from urlhygiene.past.state import State
from urlhygiene.placing.slug_rules import SlugRules
from urlhygiene.record import editing
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.public.masking import masked_path
from urlhygiene.record.spelling import read_owner
from urlhygiene.record.targets import PageId, SectionKey
from urlhygiene.record.values import LastSection, RecordedPage
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def identify(record: Record, state: State, memory: Memory) -> Record:
    """Rename the pages that the state has elsewhere, and mark those that have left it."""
    record = _with_stand_ins(record, state, memory)
    search = Search(record, state, memory).run()
    names = {page_id: owner for page_id, (owner, _) in search.found.items()}
    pages = {page_id: _found_in(record, page_id, owner) for page_id, owner in names.items()}
    left = [page_id for page_id in search.missing if _has_left(record, page_id, state, memory)]
    pages |= {page_id: replace(record.page(page_id), has_left=True) for page_id in left}

    memory.touched = {}
    for page_id in left:
        if was := memory.last_version(record, page_id, state):
            memory.seen[page_id] = Seen(was, value_of(record.texts, page_id))
        memory.touched[page_id] = was
    for page_id, owner in (*((k, o) for o, k in search.unchanged.items()), *names.items()):
        seen, now = memory.seen.get(page_id), state.versions[owner]
        if owner.has_text:
            memory.seen[page_id] = Seen(now, value_of(record.texts, page_id))
            if not seen or seen.version is not now or record.page(page_id).has_left:
                memory.touched[page_id] = seen.version if seen else None
                memory.had |= {hash(seen.version.text): page_id} if seen else {}
    for page_id, (owner, evidence) in search.found.items():
        if owner != record.page(page_id).owner or page_id not in memory.evidence:
            memory.evidence[page_id] = evidence
    memory.versions = state.versions
    memory.edited.update(memory.touched)
    record = editing.without_stand_ins(record, names.keys() - search.twins.keys())
    return _united(with_copies(record, pages), search.twins, memory)


def _found_in(record: Record, page_id: PageId, owner: Owner) -> RecordedPage:
    page, had = record.page(page_id), tuple(sorted(record.urls_of.get(page_id, ())))
    inherited = had if had[1:] and page.owner != owner else page.inherited
    return replace(page, owner=owner, has_left=False, inherited=inherited)


def _has_left(record: Record, page_id: PageId, state: State, memory: Memory) -> bool:
    """Whether a page that was not found is gone, and not just unknown to this state."""
    owner = record.page(page_id).owner
    was_there = page_id in memory.seen or page_id in record.texts or owner in memory.versions
    return owner in state.versions or (state.is_gone(owner) if state.is_gone else was_there)


def with_copies(record: Record, pages: Mapping[PageId, RecordedPage]) -> Record:
    """Put new facts about pages. Their copies in other languages go along."""
    copies = {
        copy: replace(
            record.page(copy),
            owner=Owner(now.owner.name, was.owner.kind, language),
            has_left=now.has_left,
        )
        for page_id, now in pages.items()
        if (was := record.page(page_id)) != now
        for language, copy in record.copies_of.get((was.owner, was.has_left), {}).items()
    }
    return record.put(pages={**copies, **pages})


def _united(record: Record, twins: Mapping[PageId, PageId], memory: Memory) -> Record:
    """Make one page of each pair. It has the older one's first URL, and the id that a lock has."""
    pages, heirs = dict[PageId, RecordedPage](), dict[PageId, PageId]()
    for older, newer in twins.items():
        newer = heirs.get(newer, newer)
        old, new = record.page(older), pages.get(newer) or record.page(newer)
        is_stored = [
            any(c.knows(k, p) for c in memory.copies[:2]) for k, p in ((older, old), (newer, new))
        ]
        is_only_named = bool(old.url) and not (new.url or old.fate)
        is_older_kept = is_stored == [True, False] or is_only_named
        kept, dropped = (older, newer) if is_older_kept else (newer, older)
        pages[kept] = replace(
            new,
            url=old.url if is_only_named else new.url,
            first=old.first or new.first,
            first_date=old.first_date or new.first_date,
            feed_ids=old.feed_ids or new.feed_ids,
        )
        heirs = {key: kept if heir == dropped else heir for key, heir in heirs.items()}
        heirs[dropped] = kept
        if newer in memory.seen:
            memory.seen[kept] = Seen(memory.seen[newer].version, value_of(record.texts, kept))
            memory.edited.add(kept)
        if older in memory.evidence:
            memory.evidence[kept] = memory.evidence[older]
        if place := value_of(record.places, newer):
            record = record.put(places={kept: place})
    return editing.unite(record.put(pages=pages), heirs)


def _with_stand_ins(record: Record, state: State, memory: Memory) -> Record:
    """Follow the pages that an adapter knows to have become others, with no comparison."""
    names = state.versions if state.changed is None else state.changed
    versions = filter(None, map(state.versions.get, names))
    pages = [each.given for each in versions if each.given and each.given.tracked]
    if not pages:
        return record
    ids = {page.owner: key for key, (_, page) in sorted(record.pages.items())} | dict(record.ids)
    # What was found in a built folder is named by its file there.
    by_file = {owner.name: owner for owner in record.ids if not owner.source}
    by_mask = {o.named(masked_path(o.name)): o for o in ids if o.is_masked}
    renamed, twins, sections = {}, {}, dict[SectionKey, LastSection]()
    for page in pages:
        for name in _former_names(page, by_file):
            old = by_mask.get(name.named(masked_path(name.name)), name) if by_mask else name
            if old in ids and old not in state.versions:
                page_id = ids.pop(old)
                moved = replace(record.page(page_id), owner=page.owner, has_left=False)
                heir = record.ids.get(page.owner)
                if heir and record.page(heir).sent_to == page_id:  # the user has named its new URL
                    renamed[heir] = replace(record.page(heir), has_left=True)
                elif heir:
                    twins[page_id] = heir
                    if name in page.stands_in_for and heir not in memory.born:  # it has a feed id
                        moved = editing.with_start_of(moved, record.page(heir))
                renamed[page_id] = moved
                memory.seen.pop(page_id, None)
                if old.is_copy:  # it had the sections of its original
                    had = (e for e in record.sections.items() if e[0][0] == ids.get(old.original))
                    sections |= {(page_id, name): fact.value for (_, name), fact in had}
    texts = {key: fact for key, fact in record.texts.items() if key not in renamed}
    record = (
        replace(record.put(pages=renamed, sections=sections), texts=texts) if renamed else record
    )
    return _united(record, twins, memory)


def _former_names(page: Page, by_file: Mapping[str, Owner]) -> Iterator[Owner]:
    yield from page.stands_in_for
    if ":" in page.source:  # format 1 spelled `re:invent.md` like a copy in another language
        yield read_owner(page.source)
    if page.native.file in by_file:
        yield by_file[page.native.file]


def doubt(
    record: Record, pages: Sequence[Page], rules: SlugRules, known: Collection[PageId]
) -> dict[PageId, Lost]:
    """Find the pages whose URL another page now wants, where no old text shows why.

    Either their titles changed, or their files have changed hands.
    """
    options = {
        p.owner: [e.url for e in rules.options(p)] for p in pages if p.tracked and not p.is_copy
    }
    latest = {owner: record.latest(owner) for owner in options}
    unplaced = [owner for owner in options if latest[owner] not in options[owner]]
    wanting = {options[owner][0]: owner for owner in unplaced}
    return {
        record.ids[owner]: Lost(Trace.UNVERIFIED, (Candidate(wanting[url]), Candidate(owner)))
        for owner in unplaced
        if (url := latest[owner]) and url in wanting and record.ids[owner] not in known
    }
