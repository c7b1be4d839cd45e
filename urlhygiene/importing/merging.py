"""Importing another `urls.lock`."""

from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.netlify import PUBLISHED
from urlhygiene.commands.editing import followed_history
from urlhygiene.errors import UserError
from urlhygiene.importing.limits import excess
from urlhygiene.importing.occupancy import Occupancy
from urlhygiene.importing.result import Imported
from urlhygiene.record import format as lock_format
from urlhygiene.record.format import spell_owner
from urlhygiene.record.model import Entry, History
from urlhygiene.record.reconcile import adopt, reconcile
from urlhygiene.redirects.derivation import derive
from urlhygiene.redirects.resolver import NoDestinationError, Resolver
from urlhygiene.site.owner import Owner
from urlhygiene.support import records


def merge(text: str, source: str, site: DryRun) -> Imported:
    ours, pages = followed_history(site), site.plan.catalog.by_owner
    other, unplaced = _read(text, source, site.job.site.version)
    other = other.renamed(_renames(other, ours, site))
    owners = {entry.url: entry.owner for entry in ours.entries}
    occupancy = Occupancy(site)

    def is_free(url: str) -> bool:
        return url not in site.plan.history.urls and not occupancy.live(url)

    new = [
        entry
        for entry in other.entries
        if entry.url not in ours.forgotten
        if (owners.get(entry.url) not in pages if entry.owner in pages else is_free(entry.url))
    ]
    known = set(other.entries) - set(new)

    # This site's deploys fail for the lost URLs of its published copy, until they are settled.
    takes_lost = urls.split(source)[0].endswith(PurePosixPath(PUBLISHED).name)
    refused = dict(_clashes(other, set(new), occupancy, site))
    while True:  # leaving one entry out can strand another
        new = [entry for entry in new if entry not in refused]
        lost, faults = _failures(other.with_entries(new), site)
        for entry, page in lost.items() if not takes_lost else ():
            why = f"belongs to {page}, which is not here; move or retire it with --add"
            faults[entry] = f"{entry.url} {why}."
        if not faults:
            break
        refused |= faults
    unplaced += (f"{source}: {why}" for why in refused.values())
    unplaced += (
        f"{entry.url} was added, but its page {page} is not here. Move or retire it."
        for entry, page in lost.items()
    )

    history = ours.merged(other.with_entries(new))
    if not ours.built and other.firsts.keys() & history.by_owner.keys():
        history = adopt(
            history, (page for page in pages.values() if page.owner not in other.by_owner)
        )
    added = len(history.entries) - len(ours.entries)
    return Imported(history, added, len(known - refused.keys()), unplaced)


def _read(text: str, source: str, version: str) -> tuple[History, list[str]]:
    """One version's history, and a message for each line that cannot be read."""
    found, unread = [], []
    is_format_1 = lock_format.format_of(text) == 1
    for number, words in records.read(text, source, "history", lock_format.FORMAT):
        try:
            found.append(lock_format.parse_line(words, is_format_1=is_format_1))
        except UserError as error:
            unread.append(f"{source}:{number}: {error}")
    return lock_format.assemble([record for its, record in found if its == version]), unread


def _renames(other: History, ours: History, site: DryRun) -> dict[Owner, Owner]:
    """Our names for the pages that the other file knows by others, told by a shared URL."""
    pages = site.plan.catalog.by_owner
    owners = {entry.url: entry.owner for entry in site.plan.history.entries}
    return {
        stranger: owner
        for stranger, entries in other.by_owner.items()
        if stranger not in pages and stranger not in ours.by_owner
        for entry in entries
        if not entry.settled and (owner := owners.get(entry.url))
    }


def _clashes(
    other: History, new: Container[Entry], occupancy: Occupancy, site: DryRun
) -> Iterator[tuple[Entry, str]]:
    """The redirects that were chosen there and would overrule this site, with the reasons.

    A page's former address is no choice, and may have gone to another page since.
    """
    plan = site.plan
    resolver = Resolver(other.merged(plan.history), plan.catalog, site.job.rules)
    for entry in other.entries:
        why = ""
        if entry.settled and entry.owner in plan.catalog.by_owner:
            # A build would take the page for a newcomer in a retired page's file.
            why = "was moved or retired there, but its page is still here" if entry in new else ""
        elif (entry.settled or entry.alias) and (step := resolver.step(entry)):
            with suppress(NoDestinationError):  # `_failures` finds those
                destination = resolver.destination(step)
                why = occupancy.clash(entry.url, destination, resolver)
                why = why or excess(entry.url, destination, site)
        if why:
            yield entry, f"{entry.url} {why}."


def _failures(new: History, site: DryRun) -> tuple[dict[Entry, str], dict[Entry, str]]:
    """The entries that a build would find lost, with their pages, and faulty, with the reasons."""
    plan = site.plan
    history = reconcile(plan.history.merged(new), plan.catalog.pages, {}).history
    derived = derive(history, plan.catalog, site.job.rules)
    lost = set(derived.lost)
    faults = {problem.url: problem.message for problem in derived.problems}
    return (
        {entry: spell_owner(entry.owner) for entry in new.entries if entry.owner and entry in lost},
        {entry: faults[entry.url] for entry in new.entries if entry.url in faults},
    )
