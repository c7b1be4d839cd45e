"""Marks the URLs and sections of uncommitted work, and brings earlier marks up to date."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from urlhygiene.build.local_work import LocalWork
from urlhygiene.past import local_marks
from urlhygiene.past.local_marks import heads_of, sources_of
from urlhygiene.record.model import Record
from urlhygiene.record.public.bundle import token
from urlhygiene.record.values import LocalMark
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.values import replace


class Marker(Struct, frozen=True):
    local: LocalWork
    planned: Record
    catalog: Catalog

    def record(self, config_files: Collection[str], *, has_sources: bool, adds: bool) -> Record:
        """Return the planned record with its marks. Unless it `adds`, it only updates them."""
        local, old = self.local, self.local.lock.local
        new = self._new(config_files) if has_sources else self._new_without_sources()
        live, left = dict(new) if adds else {}, {}
        for key in old.keys() - local.shown:
            mark = old[key].value
            if self._is_live(key):
                live[key] = replace(mark, has_left=False, next_url="")
            elif (key in local.unpublished or mark.is_lifted) and self._is_needed(key, mark):
                left[key] = mark if local.waits(key) else self._left(key, mark)
        is_lifted = local.is_public and adds
        marks = left | {
            key: replace(self._with_hold(key, mark), is_lifted=mark.is_lifted or is_lifted)
            for key, mark in live.items()
        }
        table = replace(self.planned, local=old).put(local=marks).local
        return replace(self.planned, local={key: table[key] for key in marks})

    def _with_hold(self, key: str, mark: LocalMark) -> LocalMark:
        days = (self.local.early.get(each, "") for each in sources_of(key, self.planned))
        until = min(days, default="")
        held = until and heads_of(key, self.planned, self.local.caught_up.past.memory)
        return replace(mark, until=until, held=held)

    def _left(self, key: str, mark: LocalMark) -> LocalMark:
        went = "".join(self.planned.addresses(self.planned.holder(key))[-1:])
        until = mark.until or self._with_hold(key, mark).until
        return replace(mark, has_left=True, next_url=mark.next_url or went, until=until)

    def _is_live(self, key: str) -> bool:
        if section := local_marks.section_of(key):
            record, seen = self.planned, self.local.caught_up.past.memory.seen.get(section[0])
            is_built = section[0] in record.pages and not record.page(section[0]).has_left
            is_built = is_built and not self.local.waits(key)
            return bool(is_built and seen and section[1] in {e.id for e in seen.version.sections()})
        return key in self.catalog.file_at

    def _is_needed(self, key: str, mark: LocalMark) -> bool:
        """Whether the lock or git could still bring back what has left."""
        record, section = self.planned, local_marks.section_of(key)
        if mark.taken_from:
            return record.holder(key) != mark.taken_from
        is_recorded = key in record.urls or key in self.local.caught_up.committed_urls
        return (
            is_recorded or self.local.waits(key) or bool(section and record.anchor_lines(section))
        )

    def _new(self, config_files: Collection[str]) -> Iterator[tuple[str, LocalMark]]:
        """Mark the URLs and sections that today's uncommitted work adds."""
        record, caught_up, early = self.planned, self.local.caught_up, self.local.early
        past, uncommitted = caught_up.past, {*caught_up.uncommitted, *early}
        has_new_config = not uncommitted.isdisjoint(config_files)
        unseen = (page for page in self.catalog.listed if page.owner in caught_up.not_in_git)
        lacks_a_file = self.local.tree.lacks  # a plugin makes the same pages in CI
        yield from self._new_in_doubt(page for page in unseen if not lacks_a_file(page.owner))
        for owner, page in self.catalog.by_owner.items() if uncommitted else ():
            seen, url = past.memory.seen.get(page_id := record.ids.get(owner, "")), page.url
            is_theirs = page.members and all(post.source in uncommitted for post in page.members)
            if is_theirs and _lists_by_name(owner) and url not in past.record.urls:
                post = past.memory.seen.get(record.ids.get(min(page.members), ""))
                yield url, LocalMark(token(url, post.version.digest if post else ""))
            if not (owner.has_text and seen) or owner in caught_up.not_in_git:
                continue
            is_edited, digest = owner.source in uncommitted, seen.version.digest
            is_new = url not in past.record.urls or owner.source in early
            is_moved = has_new_config and url != page.native.url
            former = self._former_holder(page) if is_edited else ""
            if former or (is_new and url not in past.stored.urls and (is_edited or is_moved)):
                yield url, LocalMark(token(url, digest), taken_from=former)
            sections = seen.version.sections() if is_edited and past.sections else ()
            for section in ((page_id, each.id) for each in sections if each.id):
                if section not in past.stored.sections and not record.anchor_lines(section):
                    key = local_marks.key_of(section)
                    yield key, LocalMark(token(key, digest))

    def _new_in_doubt(self, listed: Iterable[Page]) -> Iterator[tuple[str, LocalMark]]:
        """Mark the new URLs of pages that no commit will show, such as those that git ignores.

        Any of them may be deployed. Only a deploy's record can show that it was not, so an
        unlisted page, which no record has, gets no mark.
        """
        for page in listed:
            if page.url not in self.local.caught_up.past.stored.urls:
                yield page.url, LocalMark(token(page.url), is_lifted=True)

    def _new_without_sources(self) -> Iterator[tuple[str, LocalMark]]:
        """Mark each new URL, and the ids that leave a page which only a laptop has had."""
        record, local = self.planned, self.local
        yield from self._new_in_doubt(self.catalog.listed)
        marked = local.lock.local.keys() - local.shown
        for anchor in record.anchors:
            page_id = record.holder(anchor.page_url)
            if page_id in record.pages and record.page(page_id).first in marked:
                key = local_marks.key_of((page_id, anchor.id))
                yield key, LocalMark(token(key), has_left=True, is_lifted=True)

    def _former_holder(self, page: Page) -> str:
        """Return the page that has just lost a published old URL to this one, if any has."""
        holder = self.local.caught_up.past.record.holder(page.url)
        is_other = holder != self.planned.holder(page.url) and holder in self.planned.urls_of
        return holder if is_other and page.url not in self.local.unpublished else ""


def _lists_by_name(owner: Owner) -> bool:
    """Whether it is a tag, a category, an author or an archive, or the feed of one."""
    return owner.kind is not OwnerKind.TEMPLATE and not owner.is_main_feed
