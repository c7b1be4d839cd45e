"""Finds the marked URLs and sections that a commit or a deploy has had after all."""

from collections.abc import Iterator

from urlhygiene import urls
from urlhygiene.matching.text import words
from urlhygiene.past.memory import Memory
from urlhygiene.past.state import State, Version
from urlhygiene.record.facts import value_of
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.record.targets import PageId, SectionKey
from urlhygiene.record.values import LocalMark
from urlhygiene.slugs import tidy


def key_of(section: SectionKey) -> str:
    return f"{section[0]}#{urls.escape(section[1])}"


def section_of(key: str) -> SectionKey | None:
    """Return None for the mark of a URL."""
    page_id, _, name = key.partition("#")
    return (page_id, urls.decode(name)) if name else None


def _pages_of(key: str, record: Record) -> list[PageId]:
    """Return the page that a mark is about, or for a listing its posts."""
    section = section_of(key)
    page = value_of(record.pages, page_id := section[0] if section else record.holder(key))
    return [each for each in (page and page.posts) or [page_id] if each in record.pages]


def sources_of(key: str, record: Record) -> list[str]:
    return [record.page(each).owner.source for each in _pages_of(key, record)]


def heads_of(key: str, record: Record, memory: Memory) -> str:
    """Hash the names and the front matter that a mark's sources were last seen with, if any."""
    seen = filter(None, map(memory.seen.get, _pages_of(key, record)))
    heads = [f"{each.version.owner.name} {each.version.head}" for each in seen]
    return token(*heads) if heads else ""


def in_state(key: str, lock: Record, state: State, memory: Memory) -> bool:
    """Whether a commit may have had what is marked. In doubt it did, so that no URL is lost."""
    section = section_of(key)
    page_id = section[0] if section else lock.holder(key)
    if page_id not in lock.pages:
        return False
    page, seen = lock.page(page_id), memory.seen.get(page_id)
    if not page.owner.has_text:
        posts = (lock.page(post).owner for post in page.posts if post in lock.pages)
        found = filter(None, map(state.versions.get, posts))
        mark = lock.local[key].value
        return any(_may_be_listed(each, key, mark) and not each.is_held_back for each in found)
    owners = {page.owner, *([seen.version.owner] if seen else [])}
    versions = (e for e in map(state.versions.get, owners) if e and not e.is_held_back)
    if section:
        return any(each.id == section[1] for version in versions for each in version.sections())
    if key == page.url and page.owner.name in state.other_files:
        return True
    last, text = value_of(lock.places, page_id), value_of(lock.texts, page_id)
    title = text.fingerprint.title if text else ""
    is_named_by_its_source = _is_named(page.url, f"{page.owner.name} {title}")
    return any(
        each.page is None
        or key in each.urls(page)
        or key == each.rules.slugs.choices(each.page, page, last)[0].url
        or (not each.tells_its_url() and (_names(each, key) or not is_named_by_its_source))
        for each in versions
    )


def _may_be_listed(post: Version, url: str, mark: LocalMark) -> bool:
    """Whether a post is as it was when a listing was marked, or names the listing at that URL."""
    return _names(post, url) or token(url, post.digest) == mark.token


def _names(source: Version, url: str) -> bool:
    return _is_named(url, f"{source.owner.name} {source.head}")


def _is_named(url: str, text: str) -> bool:
    """Whether a text has all the words of a URL's last part."""
    slug = urls.decode("".join(urls.segments(url)[-1:])).partition(".")[0]
    return {*words(slug)} <= {*words(tidy(text))}


def in_record(marks: Record, record: Record) -> Iterator[str]:
    """Yield the marks of what a deploy's record has."""
    for key, (_, mark) in marks.local.items():
        section = section_of(key)
        has_section = section and (section in record.sections or record.anchor_lines(section))
        is_anothers = mark.taken_from and record.holder(key) == mark.taken_from
        if has_section or (key in record.urls and not is_anothers):
            yield key
