"""Finds the marked URLs and sections that a commit or a deploy has had after all."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import State
from urlhygiene.record.model import Record
from urlhygiene.record.targets import SectionKey


def key_of(section: SectionKey) -> str:
    return f"{section[0]}#{urls.escape(section[1])}"


def section_of(key: str) -> SectionKey | None:
    """Return None for the mark of a URL."""
    page_id, _, name = key.partition("#")
    return (page_id, urls.decode(name)) if name else None


def in_state(key: str, lock: Record, state: State, memory: Memory) -> bool:
    """Whether a commit may have had what is marked. In doubt it did, so that no URL is lost."""
    section = section_of(key)
    page_id = section[0] if section else lock.holder(key)
    if page_id not in lock.pages:
        return False
    page, seen = lock.page(page_id), memory.seen.get(page_id)
    owners = {page.owner, *([seen.version.owner] if seen else [])}
    versions = filter(None, map(state.versions.get, owners))
    if section:
        return any(each.id == section[1] for version in versions for each in version.sections())
    return any(version.page is None or key in version.urls(page) for version in versions)


def in_record(marks: Record, record: Record) -> Iterator[str]:
    """Yield the marks of what a deploy's record has."""
    for key in marks.local:
        section = section_of(key)
        has_section = section and (section in record.sections or record.anchor_lines(section))
        if has_section or key in record.urls:
            yield key
