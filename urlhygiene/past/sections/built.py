"""The sections of today's built pages, and those that the record has of the last build's."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence, Set
from functools import cached_property
from hashlib import blake2b

from msgspec import Struct

from urlhygiene.html.passages import Mark
from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, Fingerprint, Sampling, digest
from urlhygiene.matching.sections.model import Section
from urlhygiene.matching.sections.numbering import numbered
from urlhygiene.past.evidence import is_stale
from urlhygiene.past.state import Version
from urlhygiene.record.facts import Revision, value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, SectionKey
from urlhygiene.record.values import LastSection
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace

_LOOK_AHEAD = 40
"""How many new sections in a row can take numbers between two old ones."""

Recorded = Mapping[str, LastSection]
"""A page's sections in their order, by id."""


class BuiltPage(Struct, dict=True):
    """It is cut into sections only if its content is not what the record last saw."""

    content_digest: str
    ids: Collection[str]
    """All that it has, with those that are no sections."""
    read: Callable[[], Sequence[Section]]
    sampling: Sampling

    @cached_property
    def sections(self) -> Sequence[Section]:
        return self.read()

    def outline(self, ids: Iterable[str]) -> str:
        both = self.content_digest, sorted(ids)
        return blake2b(ascii(both).encode(), digest_size=4).hexdigest()

    def has(self, recorded: Recorded, outline: str) -> bool:
        """Whether it has just these sections, word for word."""
        had = {name: each.fingerprint.digest for name, each in recorded.items()}
        return outline == self.outline(had) or had == {e.id: digest(e.text) for e in self.sections}


Built = Mapping[Owner, BuiltPage]


def recorded_sections(record: Record) -> dict[PageId, Recorded]:
    grouped: dict[PageId, dict[str, LastSection]] = defaultdict(dict)
    for (page_id, name), (_, each) in sorted(
        record.sections.items(), key=lambda i: (i[1].value.position, i[0])
    ):
        if page_id in record.pages:
            grouped[page_id][name] = each
    return dict(grouped)


def lost_sections(record: Record) -> Mapping[SectionKey, LastSection]:
    """Find the lost sections that the record still has fingerprints of."""
    keys = ((record.holder(each.page_url), each.id) for each in record.anchors)
    return {k: record.sections[k].value for k in keys if k in record.sections and record.is_lost(k)}


def note_sections(
    record: Record, built: Built, sources: Mapping[PageId, Version], *, is_exact: bool = False
) -> Record:
    """Fingerprint the sections that have changed. Small edits count only if it `is_exact`.

    `sources` has the last published text of pages, for those that are gone and may return.
    """
    recorded, texts = recorded_sections(record), {}
    sections: dict[SectionKey, LastSection] = {}
    awaited = {each.fingerprint.digest for each in lost_sections(record).values()}
    for page_id, (_, page) in record.pages.items():
        old, text = recorded.get(page_id, {}), value_of(record.texts, page_id)
        # A section that is cut in one commit may be pasted in the next.
        lost = {
            name: replace(each, lost_among=each.lost_among or len(record.texts))
            for name, each in old.items()
            if record.is_lost((page_id, name))
        }
        now = live = {k: s for k, s in old.items() if not (k in lost or record.heir((page_id, k)))}
        today = None if page.has_left else built.get(page.owner)
        if today and not (text and text.outline == today.outline(live)):
            is_of_old_format = any(record.sections[page_id, k].revision == Revision() for k in old)
            now = _fingerprinted(today.sections, today.sampling, old, is_exact or is_of_old_format)
            if text and (now != old or is_exact or not text.outline):
                texts[page_id] = replace(text, outline=today.outline(now))
        elif page.has_left and (last := sources.get(page_id)):  # no build may have seen it all
            shown = _fingerprinted(last.sections(), last.rules.sampling, old, is_exact=False)
            unseen = _unseen(shown, live, awaited)
            now = {k: s for k, s in unseen.items() if not record.anchor_lines((page_id, k))} | live
        sections |= {(page_id, name): each for name, each in {**lost, **now}.items()}
    record = record.put(texts=texts, sections=sections)
    return replace(record, sections={key: record.sections[key] for key in sections})


def _unseen(shown: Recorded, live: Recorded, awaited: Set[str]) -> Recorded:
    """Pick the sections of a deleted page's last source that no build has had under any id.

    The others must count as new if the page comes back, so that their old ids are led to them.
    """
    known = {each.fingerprint.digest for each in live.values()} | awaited
    renamed = [each.fingerprint for name, each in live.items() if name not in shown]
    return {
        name: each
        for name, each in shown.items()
        if each.fingerprint.digest not in known
        if all(old.is_outdated_by(each.fingerprint) for old in renamed)
    }


def note_links(record: Record, linked: Container[tuple[Owner, str]]) -> Record:
    """Record which of the ids that may shift have links, so that later links are told from them."""
    flags = {
        key: replace(each, is_linked=not each.is_linked)
        for key, (_, each) in record.sections.items()
        if each.is_linked != ((record.page(key[0]).owner, key[1]) in linked)
    }
    return record.put(sections=flags)


def _fingerprinted(
    today: Sequence[Section], of_headings: Sampling, old: Recorded, is_exact: bool
) -> dict[str, LastSection]:
    found = {}
    positions = _positions([old[each.id].position if each.id in old else None for each in today])
    digests = {each.id: digest(each.text) for each in today}
    # Where ids may have shifted, a small difference is another section and no typo.
    had = {name: each.fingerprint.digest for name, each in old.items()}
    is_in_order = {*had.values()}.isdisjoint(text for _, text in digests.items() - had.items())
    shifting = () if is_in_order and digests.keys() == old.keys() else numbered(digests)
    for each, position in zip(today, positions, strict=True):
        last = old.get(each.id)
        sampling = of_headings if each.mark is Mark.HEADING else OF_BUILT_PAGES
        if last and last.fingerprint.digest == digests[each.id]:
            fingerprint = last.fingerprint
        else:
            fingerprint = Fingerprint.of(each.text, sampling, is_section=True)
        if last and not is_stale(last.fingerprint, fingerprint, is_exact or each.id in shifting):
            fingerprint = last.fingerprint
        notes = 0, each.mark, bool(last and last.is_linked)
        found[each.id] = LastSection(position, each.level, each.is_parent, fingerprint, *notes)
    return found


def _positions(known: Sequence[float | None]) -> list[float]:
    """Number sections in their order. Each keeps its number, if that is still in order."""
    numbers: list[float] = []
    for at, own in enumerate(known):
        last = numbers[-1] if numbers else -1.0
        if own is None or own <= last:
            later = (known[n] for n in range(at + 1, min(len(known), at + _LOOK_AHEAD)))
            own = (last + next((e for e in later if e is not None and e > last), last + 2)) / 2
        numbers.append(own)
    return numbers
