"""What a build says of the URLs that the lock lacked, and of those that have changed hands."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from urlhygiene import urls
from urlhygiene.record.facts import Table
from urlhygiene.record.lock_format import Line
from urlhygiene.record.model import Entry, Record
from urlhygiene.record.spelling import name_of, parse_owner, shown
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.wording import command, count, listed

V = TypeVar("V")


def of_lock(name: str, restored: Collection[str]) -> Iterator[str]:
    if restored:
        yield (
            f"{name} had lost {count(len(restored), 'URL')}, now back from git: "
            f"{listed(sorted(restored))}. To drop one that was never public: "
            "urlhygiene forget <URL>"
        )


def of_reverts(name: str, lock: Record, stored: Record) -> Iterator[str]:
    """Name the URLs whose decision a commit took out of the lock, perhaps only in a conflict."""

    def reverted(written: Table[str, V], joined: Table[str, V]) -> Iterator[str]:
        """A line that is edited by hand counts as one decision, and a revert follows another."""
        for key, (revision, value) in written.items():
            now = joined.get(key)
            if now and now.revision.decisions > revision.decisions + 1 and now.value == value:
                yield key

    pages = (lock.page(page_id).url for page_id in reverted(lock.pages, stored.pages))
    if undone := sorted({*pages, *reverted(lock.holders, stored.holders)} - {""}):
        yield (
            f"A commit took {name} back to an earlier line for {listed(undone)}, which now holds. "
            "If no revert was meant, run the later move, retire or forget again."
        )


def of_unseen_reverts(name: str, lock: Record, joined: Record) -> Iterator[str]:
    """Name the URLs that only the live site says were moved. Git would have shown a revert."""

    def moved(record: Record) -> Iterator[str]:
        for url, entry in record.entries.items():
            is_sent = entry.target and entry.page and record.pages[entry.page_id].revision.decisions
            if is_sent or record.holders[url].revision.is_decision:
                yield url

    decided = {*moved(lock), *lock.forgotten}
    pages = {joined.holder(url) for url in decided} - {""}
    unknown = (url for url in moved(joined) if url not in decided)
    if sent := [url for url in unknown if joined.holder(url) not in pages]:
        yield (
            f"The live site has a move of {listed(sent)} that {name} lacks. It still holds, as a "
            "shallow clone cannot see a revert. Move or retire each anew, as in: "
            + command("retire", sent[0], "--add")
        )


def of_commits(caught: Collection[str], orphaned: Collection[str]) -> Iterator[str]:
    if caught:
        yield (
            f"Caught up with {count(len(caught), 'URL')} from commits that no build recorded: "
            f"{listed(sorted(caught))}."
        )
    if orphaned:
        yield (
            f"{listed(sorted(orphaned))} came and went in commits that no build recorded. Move, "
            f"retire or forget each, as in: {command('retire', min(orphaned), '--add')}"
        )


def of_live_site(name: str, taken: Collection[str], left_out: Collection[str]) -> Iterator[str]:
    if taken:
        number = count(len(taken), "URL")
        yield f"The live site has {number} that {name} lacked: {listed(sorted(taken))}."
    if left_out:
        yield (
            f"The live site has {listed(sorted(left_out))}, whose page this checkout lacks. If it "
            "is not just behind, a deploy will stop until you move or retire that."
        )


def of_local_work(left: Collection[str], record: Record) -> Iterator[str]:
    """Say once what becomes of URLs that went before any commit had them."""
    if redirected := [url for url in left if url in record.urls]:
        url = redirected[0]
        page = shown(record.page(record.holder(url)).owner)
        yield (
            f"No commit had {listed(redirected)}, so a build for the public leaves that out. "
            f"If it was public: {command('move', url, page)}"
        )
    if gone := [url for url in left if url not in record.urls]:
        yield (
            f"No commit had {listed(gone)}, which is gone and counts as never published. "
            f"If it was public: {command('retire', gone[0], '--add')}"
        )


def of_takeovers(taken: Mapping[str, Entry], record: Record, catalog: Catalog) -> Iterator[str]:
    """Name each URL that has gone to another page."""
    for url, was in sorted(taken.items()):
        now = record.entries.get(url)
        if not (now and now.page) or now.page_id == was.page_id:
            continue
        page = catalog.by_owner.get(now.owner) if now.owner else None
        if page and was.owner and was.owner.is_copy and was.owner.language == page.language:
            continue  # a translation replaces the copy that stood in for it
        before = f"belonged to {shown(was.page.owner)}" if was.page else "was a redirect"
        if was.page and was.page.owner.is_masked:
            before = "belonged to another page"
        if was.page and was.page.owner == now.page.owner:
            before = "belonged to an earlier page in that file"
        if page is None:
            yield f"{url} {before}, until a commit gave it to {shown(now.page.owner)}."
        else:
            is_there = urls.ignoring_slash(page.url) == urls.ignoring_slash(url)
            yield f"{url} {before}, and now {'shows' if is_there else 'leads to'} {name_of(page)}."


def of_merge(lines: Iterable[Line], record: Record, catalog: Catalog) -> Iterator[str]:
    """Name each URL that a merge has left in the lock for two pages."""
    claims = defaultdict(list)
    for line in lines:
        if line.name:
            claims[line.url].append(line)
    for url, rivals in claims.items():
        entry = record.entries.get(url) if len(rivals) > 1 else None
        page = catalog.by_owner.get(entry.owner) if entry and entry.owner else None
        if page is None:
            continue
        verb, winner = "shows" if page.url == url else "leads to", name_of(page)
        for line in rivals:
            known = record.pages.get(line.note("id"))
            loser = known.value.owner if known else parse_owner(line.name)
            if known and known.value.has_left and loser == page.owner:
                yield f"{url} belonged to an earlier page in that file, and now {verb} {winner}."
            if loser == page.owner or not (line.target or loser in catalog.by_owner):
                continue
            name = shown(loser)
            if page.url == url or loser not in catalog.by_owner:
                yield f"{url} belonged to {name}, and now {verb} {winner}."
            else:
                yield (
                    f"{url} was recorded for both {winner} and {name}, and goes to the first. "
                    f"To change that: {command('move', url, name)}"
                )
