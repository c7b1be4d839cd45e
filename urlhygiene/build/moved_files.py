"""Downloads and images that have moved or gone. They enter the history only then."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.inventory import Inventory
from urlhygiene.build.job import Job
from urlhygiene.build.placement import Placement
from urlhygiene.matching.changes import Clue, Evidence, Renamed
from urlhygiene.past.departures import FileDeparture
from urlhygiene.past.file_trail import likeliest
from urlhygiene.record.model import Entry, History
from urlhygiene.record.target import UrlTarget
from urlhygiene.site import file_kinds
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.site.sources import clean_name
from urlhygiene.support.values import replace


class _Move(NamedTuple):
    old: str
    new: str | None
    """Both are URLs. None for a download that was deleted."""
    outdates: Collection[Entry]
    """The history's entries from before the move."""


def follow(job: Job, placement: Placement, inventory: Inventory) -> Placement:
    if not job.settings.files:
        return placement
    went, followed = placement.known.departures.files, placement.followed
    # Attachments and static HTML are in the history while they live.
    live = {page.owner for page in inventory.pages}
    recorded = {owner for owner in placement.history.firsts if owner.kind is OwnerKind.FILE}
    renamed = [
        Renamed(owner, owner.named(heir), Evidence(Clue.SAME_TEXT))
        for owner in sorted(recorded - live)
        if owner.name in went and (heir := went[owner.name].heir)
        if owner.named(heir) in live - recorded
    ]
    followed = followed.then({old: new for old, new, _ in renamed}, renamed)
    names = {owner.name for owner in recorded}
    others = {source: each for source, each in went.items() if source not in names}
    moves = [*_by_snapshots(job, inventory), *_by_git(job, inventory, others)]
    entries = _entries(job, moves, followed.history, inventory)
    kept = (entry for entry in followed.history.entries if entry.url not in entries)
    history = followed.history.with_entries([*kept, *entries.values()])
    new = set(entries.values()).difference(followed.history.entries)
    return replace(placement, followed=replace(followed, history=history), departed_files=list(new))


def _by_git(job: Job, inventory: Inventory, went: Mapping[str, FileDeparture]) -> Iterator[_Move]:
    """A site may copy a source into the folder of each language."""
    outputs = defaultdict(list)
    for file, source in inventory.assets.items() if went else ():
        outputs[source].append(file)
    for source, (heir, entries) in went.items():
        old, before = (
            posixpath.relpath(source, job.site.content),
            _file_entries(entries),
        )
        if heir is None:
            yield _Move(urls.from_file(old), None, before)
            continue
        new = posixpath.relpath(heir, job.site.content)
        for file in (file for file in outputs[heir] if f"/{file}".endswith(f"/{new}")):
            yield _Move(urls.from_file(file.removesuffix(new) + old), urls.from_file(file), before)


def _by_snapshots(job: Job, inventory: Inventory) -> Iterator[_Move]:
    for snapshot in job.snapshots:
        gone = [url for url in snapshot.files if urls.to_file(url) not in inventory.assets]
        holders, before = defaultdict(list), _file_entries(snapshot.history.entries)
        for file in filter(file_kinds.is_followed, inventory.assets) if gone else ():
            holders[_digest(job, inventory.assets[file])].append(urls.from_file(file))
        for url in gone:
            if copies := holders[snapshot.files[url]]:
                yield _Move(url, likeliest(url, copies), before)
            elif file_kinds.is_download(url[1:]) and (
                snapshot.is_committed or job.environment.could_deploy
            ):
                yield _Move(url, None, before)


def _file_entries(entries: Iterable[Entry]) -> set[Entry]:
    return {entry for entry in entries if entry.owner and entry.owner.kind is OwnerKind.FILE}


def _entries(
    job: Job, moves: Sequence[_Move], history: History, inventory: Inventory
) -> dict[str, Entry]:
    """By URL. A line that was written after a move is a decision on it, and stands."""
    live = {*inventory.assets, *(page.file for page in inventory.pages)}
    stored = history.deciding(()) if moves else {}
    found: dict[str, Entry] = {}
    for old, new, outdates in sorted(moves, key=lambda move: move.new is not None):
        file, entry = urls.to_file(old), stored.get(old)
        is_ours = file_kinds.is_followed(file) and not job.settings.is_untracked(old)
        is_question = (
            entry and not entry.settled and not entry.alias and entry.owner not in history.firsts
        )
        is_open = entry is None or is_question or (new and entry in outdates)
        if is_ours and is_open and file not in live and old not in history.forgotten:
            owner, target = (
                Owner(clean_name(f"{job.site.content}/{file}"), OwnerKind.FILE),
                UrlTarget(new) if new else None,
            )
            found[old] = Entry(old, owner, target=target)
            # Its earlier URLs go straight there too, as another file may take the one between.
            earlier = (e for e in outdates if e.target == UrlTarget(old) and stored.get(e.url) == e)
            found = {
                e.url: replace(e, target=target) for e in earlier if new not in (None, e.url)
            } | found
    return found


def digests(job: Job, inventory: Inventory, linked: Iterable[str | None]) -> dict[str, str]:
    """For a snapshot: by URL, those of the site's own files that are `linked` to."""
    linked = set(linked if job.settings.files else ()) - {page.file for page in inventory.pages}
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
