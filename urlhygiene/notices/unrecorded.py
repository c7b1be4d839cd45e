"""What a build does with the URLs that only the past knows, and says of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.job import Job
from urlhygiene.past.catching_up import CaughtUp
from urlhygiene.record.format import name_of, spell_owner
from urlhygiene.record.model import Entry, History
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace
from urlhygiene.support.wording import count, listed


class Unrecorded(NamedTuple):
    usable: Sequence[Entry]
    """Their pages are live, or are in the history and share its fate."""
    orphaned: Sequence[Entry]
    """Their pages came and went with no build to see them."""
    taken: Sequence[Entry]
    """A page is there now, which may be another."""


def sort_out(unrecorded: History, history: History, catalog: Catalog) -> Unrecorded:
    """None of them may fail a build, so one whose page is lost waits until that is settled."""
    known = {urls.ignoring_slash(url) for url in history.urls}
    usable, orphaned, taken = [], [], []
    for entry in with_copies(unrecorded.entries, catalog):
        siblings = history.by_owner.get(entry.owner, ()) if entry.owner else ()
        if urls.ignoring_slash(entry.url) in known:
            continue
        if catalog.find(entry.url):
            taken.append(entry)
        elif entry.owner in catalog.by_owner or any(each.settled for each in siblings):
            usable.append(entry)
        elif not siblings:
            orphaned.append(entry)
    return Unrecorded(usable, orphaned, taken)


def with_copies(entries: Iterable[Entry], catalog: Catalog) -> Iterator[Entry]:
    """Git knows a source's own URL. An untranslated page had it in each language's folder too."""
    folders = defaultdict(list)
    for copy in catalog.by_owner.values():
        original = catalog.by_owner.get(Owner(copy.owner.name)) if copy.is_copy else None
        if original and copy.url.endswith(original.url):
            folders[original.owner].append((copy.url.removesuffix(original.url), copy.owner))
    for entry in entries:
        yield entry
        for folder, owner in folders[entry.owner] if entry.owner else ():
            yield replace(entry, url=folder + entry.url, owner=owner)


def notices(
    job: Job, known: CaughtUp, found: Unrecorded, catalog: Catalog, redirects: Redirects
) -> Iterator[str]:
    if restored := [url for url in known.restored if not job.settings.is_untracked(url)]:
        yield (
            f"{job.file.name} had lost {count(len(restored), 'URL')}, now back from git: "
            f"{listed(restored)}. To drop one that was never public: urlhygiene forget <URL>"
        )
    if caught := [entry.url for entry in found.usable]:
        yield (
            f"Caught up with {count(len(caught), 'URL')} from commits that no build recorded: "
            f"{listed(caught)}."
        )
    if orphaned := [entry.url for entry in found.orphaned]:
        yield (
            f"{listed(orphaned)} came and went in commits that no build recorded. For any that "
            "matter, run `urlhygiene move --add` or `retire --add`; for the rest, `forget`."
        )
    earlier = {entry.url: entry.owner for entry in found.taken} | dict(known.last_holders)
    for url, owner in earlier.items():
        redirect = None if url in catalog.file_at else redirects.match(url)
        path = urls.split(redirect.target or "")[0] if redirect else url
        page = catalog.page_of.get(catalog.find(path) or "") if path else None
        if owner and page and page.owner != owner._replace(language=page.owner.language):
            verb = "leads to" if redirect else "shows"
            yield f"{url} belonged to {spell_owner(owner)}, and now {verb} {name_of(page)}."


def of_snapshots(job: Job, taken: Collection[str], left_out: Sequence[str]) -> Iterator[str]:
    if taken and not job.environment.is_ci:
        yield (
            f"The live site has {count(len(taken), 'URL')} that {job.file.name} lacked: "
            f"{listed(sorted(taken))}."
        )
    if left_out:
        yield (
            f"The live site has {listed(left_out)}, whose page this checkout lacks. If it is not "
            "just behind, a deploy will stop until you run `urlhygiene move` or `retire`."
        )
