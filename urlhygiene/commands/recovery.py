"""`recover`: the URLs that pages had before the plugin, worked out from git."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.commands.editing import followed_history
from urlhygiene.errors import UserError
from urlhygiene.history.model import Entry, History
from urlhygiene.pipeline.dry_run import DryRun
from urlhygiene.site.front_matter import YAML_BLOCK
from urlhygiene.site.model import Page
from urlhygiene.site.owner import Owner
from urlhygiene.support.git import Change, Repository
from urlhygiene.support.progress import Progress

_BATCH = 200


class _Version(NamedTuple):
    path: str
    blob: str
    owner: str | None
    """The page that it became. None if it was deleted."""


@dataclass(frozen=True)
class Recovered:
    history: History
    added: Mapping[str, Page]
    deleted: Mapping[str, str]
    """The source of each URL whose page no longer exists."""
    is_shallow: bool


def recover(site: DryRun, since: str | None, progress: Progress) -> Recovered:
    job, plan = site.job, site.plan
    repository = job.repository
    if repository is None:
        raise UserError(f"{job.site.root} is not in a git repository, so there is nothing to read.")
    pathspecs = [f":(glob){job.site.content}/**/*{suffix}" for suffix in site.suffixes]
    changes = repository.changes(
        pathspecs, "--find-renames", "-l0", revisions=_limit(repository, since)
    )
    fates: dict[str, str | None] = {
        page.source: page.source
        for owner, page in plan.catalog.by_owner.items()
        if owner == Owner(page.source)
    }
    fates |= {old.name: new.name for old, new, _ in plan.changes.renamed if new == Owner(new.name)}
    versions = list(dict.fromkeys(_versions(changes, fates, _ours(repository, job.file.name))))

    recorded = {urls.ignoring_slash(entry.url) for entry in plan.history.entries}
    added: dict[str, Entry] = {}
    deleted: dict[str, str] = {}
    locate = cache(site.locate)
    batches = [versions[at : at + _BATCH] for at in range(0, len(versions), _BATCH)]
    for batch in progress(batches, "Reading git history"):
        texts = repository.texts(version.blob for version in batch)
        for path, blob, owner in batch:
            url = locate(path, _head(texts.get(blob, "")))
            # The newest page to have had a URL is the one that its visitors expect.
            if (
                not url
                or url in added
                or urls.ignoring_slash(url) in recorded
                or not _is_usable(url)
            ):
                continue
            if plan.catalog.find(url) or plan.redirects.match(url):
                continue
            if owner is None:
                deleted.setdefault(url, path)
            elif url not in deleted:
                added[url] = Entry(url, Owner(owner), alias=True)
    history = followed_history(site)
    return Recovered(
        history.with_entries([*added.values(), *history.entries]),
        {url: plan.catalog.by_owner[e.owner] for url, e in added.items() if e.owner},
        deleted,
        repository.is_shallow,
    )


def _limit(repository: Repository, since: str | None) -> list[str]:
    if since is None:
        return ["HEAD"]
    if not since.startswith("-") and repository.commits("-1", since):
        return [f"{since}..HEAD"]
    # git takes any text for a date, and a typo for "now".
    if re.fullmatch(r"\d{4}-\d\d-\d\d", since):
        return [f"--since={since}T00:00:00", "HEAD"]
    if re.fullmatch(r"\d+[ .](day|week|month|year)s?[ .]ago", since):
        return [f"--since={since}", "HEAD"]
    raise UserError(f"--since {since}: give a commit, a tag, or a date such as 2024-01-31.")


def _ours(repository: Repository, history_file: str) -> set[str]:
    """The commits from the history's first on, whose URLs were ours and are recorded."""
    additions = repository.changes([history_file], "--diff-filter=A")
    if not additions:
        return set()
    first = additions[-1].commit
    return {first, *repository.commits("--ancestry-path", f"{first}..HEAD")}


def _versions(
    changes: Sequence[Change], fates: dict[str, str | None], ours: set[str]
) -> Iterator[_Version]:
    """Walk back in time, keeping track of what became of the file at each path."""
    added: dict[str, str | None] = {}
    renamed: dict[str, str | None] = {}
    for at, (commit, old_path, old_blob, path, blob) in enumerate(changes):
        # A later file at a deleted one's path is the same page only if it was restored as it was.
        is_restored = old_path is not None and added.get(old_path) == old_blob
        owner = fates.get(path or old_path or "") if path or is_restored else None
        if path and not old_path:
            added[path] = blob
        if old_path and old_path != path:
            renamed[old_path] = owner
        if commit not in ours:
            if path and blob:
                yield _Version(path, blob, owner)
            if old_path and old_blob:
                yield _Version(old_path, old_blob, owner)
        # One commit can rename a to b and b to c, so its renames take effect together.
        if at + 1 == len(changes) or changes[at + 1].commit != commit:
            fates |= renamed
            renamed = {}


def _head(text: str) -> str:
    """Enough of a source to tell its URL, so that most of its versions look alike."""
    block = YAML_BLOCK.match(text)
    start = block.end() if block else 0
    paragraphs = re.split(r"\n\s*\n", text[start:].lstrip("\n"), maxsplit=3)
    return text[:start] + "\n\n".join(paragraphs[: 1 if block else 3]) + "\n"


def _is_usable(url: str) -> bool:
    try:
        return urls.parse(url) == url
    except UserError:
        return False
