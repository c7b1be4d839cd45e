"""Downloads and images that have moved or gone. They enter the history only then."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from urlhygiene import urls
from urlhygiene.changes.file_trail import likeliest
from urlhygiene.changes.model import Clue, Evidence, Renamed
from urlhygiene.history.model import Entry, History
from urlhygiene.history.target import UrlTarget
from urlhygiene.output.links import Link
from urlhygiene.pipeline.inventory import Inventory
from urlhygiene.pipeline.job import Job
from urlhygiene.pipeline.placement import Placement
from urlhygiene.site import file_kinds
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import clean_name


def follow(job: Job, placement: Placement, inventory: Inventory) -> Placement:
    if not job.settings.files:
        return placement
    went, followed = placement.known.departures.files, placement.followed
    # Attachments and static HTML are in the history while they live.
    live = {page.owner for page in inventory.pages}
    recorded = {o for o in placement.history.firsts if o.kind is OwnerKind.FILE}
    renamed = [
        Renamed(owner, owner.named(heir), Evidence(Clue.SAME_TEXT))
        for owner in sorted(recorded - live)
        if (heir := went.get(owner.name)) and owner.named(heir) in live - recorded
    ]
    followed = followed.then({old: new for old, new, _ in renamed}, renamed)
    names = {owner.name for owner in recorded}
    moves = dict(_by_snapshots(job, inventory))
    for old, new in _by_git(job, inventory, {s: to for s, to in went.items() if s not in names}):
        moves[old] = new or moves.get(old)
    entries = list(_entries(job, moves, followed.history, inventory))
    replaced = {entry.url for entry in entries}
    kept = (entry for entry in followed.history.entries if entry.url not in replaced)
    followed = replace(followed, history=followed.history.with_entries([*kept, *entries]))
    return replace(placement, followed=followed, departed_files=entries)


def _by_git(
    job: Job, inventory: Inventory, went: Mapping[str, str | None]
) -> Iterator[tuple[str, str | None]]:
    """Old output files with their new ones. A site may copy a source into several folders."""
    outputs = defaultdict(list)
    for file, source in inventory.assets.items() if went else ():
        outputs[source].append(file)
    for source, heir in went.items():
        old = posixpath.relpath(source, job.site.content)
        if heir is None:
            yield old, None
            continue
        new = posixpath.relpath(heir, job.site.content)
        copies = (file for file in outputs[heir] if f"/{file}".endswith(f"/{new}"))
        yield from ((file.removesuffix(new) + old, file) for file in copies)


def _by_snapshots(job: Job, inventory: Inventory) -> Iterator[tuple[str, str | None]]:
    published = {urls.to_file(url): d for each in job.snapshots for url, d in each.files.items()}
    gone = published.keys() - inventory.assets.keys()
    holders = defaultdict(list)
    for file in filter(file_kinds.is_followed, inventory.assets) if gone else ():
        holders[_digest(job, inventory.assets[file])].append(file)
    for old in sorted(gone):
        if copies := holders[published[old]]:
            yield old, likeliest(old, copies)
        elif file_kinds.is_download(old) and job.environment.could_deploy:
            yield old, None


def _entries(
    job: Job, moves: Mapping[str, str | None], history: History, inventory: Inventory
) -> Iterator[Entry]:
    live = {*inventory.assets, *(page.file for page in inventory.pages)}
    by_url = {entry.url: entry for entry in history.entries} if moves else {}

    def is_decided(url: str, trail: tuple[str, ...] = ()) -> bool:
        """Not for a file that came back and has left again, whose old line is a loop."""
        entry = by_url.get(url)
        if entry is None or url in trail:
            return entry is None and bool(trail) and urls.to_file(url) in live | moves.keys()
        if entry.is_moved_file and isinstance(entry.target, UrlTarget):
            onward = entry.target.url
            return urls.to_file(onward) in live or is_decided(onward, (*trail, url))
        return (
            entry.settled
            or not (entry.owner and entry.owner.kind is OwnerKind.FILE)
            or entry.owner in history.firsts
        )

    for old, new in sorted(moves.items()):
        url = urls.from_file(old)
        is_ours = file_kinds.is_followed(old) and not job.settings.is_untracked(url)
        if is_ours and old not in live and url not in history.forgotten and not is_decided(url):
            owner = Owner(clean_name(f"{job.site.content}/{old}"), OwnerKind.FILE)
            yield Entry(url, owner, target=UrlTarget(urls.from_file(new)) if new else None)


def digests(job: Job, inventory: Inventory, links: Iterable[Link]) -> dict[str, str]:
    """For the snapshot: by URL, those of the site's own files that some links lead to."""
    linked = {link.destination.file for link in links} if job.settings.files else set()
    linked -= {page.file for page in inventory.pages}
    files = sorted(
        file for file in inventory.assets if file in linked and file_kinds.is_followed(file)
    )
    found = {urls.from_file(file): _digest(job, inventory.assets[file]) for file in files}
    return {url: digest for url, digest in found.items() if digest}


def _digest(job: Job, source: str) -> str:
    """Nothing for a theme's file."""
    path = job.tree.find(source)
    if not (path and path.is_file()):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
