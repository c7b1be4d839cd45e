"""Keeps the record's fingerprints up to date, and rewrites as few of them as it can."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b

from urlhygiene.matching.fingerprint import OF_BUILT_PAGES, Fingerprint
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId
from urlhygiene.record.values import LastSection, LastText
from urlhygiene.support.values import replace

_IsStale = Callable[[Fingerprint, Fingerprint], bool]


def note_texts(
    record: Record, memory: Memory, *, with_sections: bool, is_exact: bool = False
) -> Record:
    """Fingerprint each page as it was last seen. One that is gone may yet return.

    Small edits are passed over, unless it `is_exact`, as a copy that nobody commits can be.
    """

    def is_stale(old: Fingerprint, new: Fingerprint) -> bool:
        return old.digest != new.digest if is_exact else old.is_outdated_by(new)

    recorded, texts = recorded_sections(record), {}
    sections: dict[tuple[PageId, str], LastSection] = {}
    for page_id, (_, page) in record.pages.items():
        seen, last = memory.seen.get(page_id), value_of(record.texts, page_id)
        old = recorded.get(page_id, {}) if with_sections else {}
        version = seen.version if seen and last in (None, seen.evidence) else None
        # A section that is cut in one commit may be pasted in the next.
        lost = {
            name: replace(each, lost_among=each.lost_among or len(record.texts))
            for name, each in old.items()
            if record.is_lost((page_id, name))
        }
        now = live = {k: s for k, s in old.items() if not (k in lost or record.heir((page_id, k)))}
        is_same = (
            last
            and version
            and (last.fingerprint.digest, last.outline) == (version.digest, outline_of(live))
        )
        if version and with_sections and not is_same:
            now = _sections(version, old, is_stale)
            if old and page.has_left:  # it keeps those that were built, and those that are heirs
                now = {k: s for k, s in now.items() if (page_id, k) in record.heirs} | live
        if version and (text := _text(version, last, outline_of(now), is_stale)):
            texts[page_id] = replace(text, owner=page.owner)
        sections |= {(page_id, name): each for name, each in {**lost, **now}.items()}
    record = record.put(texts=texts, sections=sections)
    return replace(record, sections={key: record.sections[key] for key in sections})


def _text(
    version: Version, last: LastText | None, outline: str, is_stale: _IsStale
) -> LastText | None:
    is_of_html = version.rules.sampling is OF_BUILT_PAGES
    if last and last.is_of_html == is_of_html and last.outline:
        if last.fingerprint.digest == version.digest:
            return last
        if version.fingerprint and not is_stale(last.fingerprint, version.fingerprint):
            return last
    if version.fingerprint is None:
        return None
    known = last or LastText(version.owner, version.fingerprint)
    return replace(known, fingerprint=version.fingerprint, outline=outline, is_of_html=is_of_html)


def _sections(
    version: Version, old: Mapping[str, LastSection], is_stale: _IsStale
) -> dict[str, LastSection]:
    found, today = {}, version.sections()
    positions = _positions([old[each.id].position if each.id in old else None for each in today])
    for each, position in zip(today, positions, strict=True):
        fingerprint = Fingerprint.of(each.text, version.rules.sampling, is_section=True)
        if each.id in old and not is_stale(old[each.id].fingerprint, fingerprint):
            fingerprint = old[each.id].fingerprint
        found[each.id] = LastSection(position, each.level, each.is_parent, fingerprint)
    return found


def _positions(known: Sequence[float | None]) -> list[float]:
    """Number sections in their order. Each keeps its number, if that is still in order."""
    numbers: list[float] = []
    for at, own in enumerate(known):
        last = numbers[-1] if numbers else -1.0
        if own is None or own <= last:
            following = next((e for e in known[at + 1 :] if e is not None and e > last), last + 2)
            own = (last + following) / 2
        numbers.append(own)
    return numbers


def recorded_sections(record: Record) -> dict[PageId, dict[str, LastSection]]:
    """Return each page's sections in their order, by id."""
    grouped: dict[PageId, dict[str, LastSection]] = defaultdict(dict)
    for (page_id, name), (_, each) in sorted(
        record.sections.items(), key=lambda i: (i[1].value.position, i[0])
    ):
        if page_id in record.pages:
            grouped[page_id][name] = each
    return dict(grouped)


def outline_of(ids: Iterable[str]) -> str:
    return blake2b(ascii(sorted(ids)).encode(), digest_size=4).hexdigest()
