"""Importing another `urls.lock`."""

from urlhygiene.commands.editing import followed_history
from urlhygiene.commands.importing.result import Imported
from urlhygiene.history.format import spell_owner
from urlhygiene.history.model import History
from urlhygiene.history.reconcile import adopt
from urlhygiene.pipeline.dry_run import DryRun


def merge(other: History, site: DryRun) -> Imported:
    ours, pages = followed_history(site), site.plan.catalog.by_owner
    owners = {entry.url: entry.owner for entry in ours.entries}
    # What the other file calls by a name that we have since followed.
    renames = {
        entry.owner: owner
        for entry in other.entries
        if (owner := owners.get(entry.url)) and entry.owner
        if entry.owner not in pages and entry.owner not in ours.by_owner
    }
    other = other.renamed(renames)
    new = [
        entry
        for entry in other.entries
        if entry.url not in ours.forgotten
        if entry.url not in owners or (entry.owner in pages and owners[entry.url] not in pages)
    ]
    history = ours.merged(other.with_entries(new))
    if not ours.built and other.built:
        history = adopt(
            history, (page for page in pages.values() if page.owner not in other.by_owner)
        )
    added = len(history.entries) - len(ours.entries)
    unplaced = [
        f"{entry.url} was added, but its page {spell_owner(entry.owner)} is not here. "
        "Move or retire it."
        for entry in new
        if entry.owner and entry.owner not in pages and not history.fate(entry).settled
    ]
    return Imported(history, added, len(other.entries) - len(new), unplaced)
