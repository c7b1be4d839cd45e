"""The past according to git: first-parent commits, then what is staged, then what is on disk."""

from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from urlhygiene.matching.state import Text
from urlhygiene.past.git_reader import GitReader, rewind
from urlhygiene.past.past import Lock, Step
from urlhygiene.past.plain_edits import PlainRun
from urlhygiene.record.model import History
from urlhygiene.site.owner import Owner
from urlhygiene.support.git import Commit, FileChange
from urlhygiene.support.values import replace


class GitPast:
    def __init__(
        self,
        reader: GitReader,
        commits: Sequence[Commit],
        uncommitted: Sequence[Mapping[str, FileChange]],
        today: Step,
    ) -> None:
        """From just before the newest commits, through them, to `today`'s lock and rules."""
        self._reader, self._layout, self._repository = reader, reader.layout, reader.repository
        self._start = next(iter(commits[-1].parents), "") if commits else self._repository.head
        self._entries = cache(lambda commit: History.of(reader.lock_at(commit).lines).by_owner)
        tree = dict(reader.committed)
        steps = [step for commit in commits for step in self._undo(commit, tree)]
        sources = {path: tree[path] for path in filter(self._layout.is_source, tree)}
        empty = Step({}, today.rules, Lock())
        assets = {path: tree[path] for path in filter(self._layout.is_asset, tree)}
        steps.append(
            replace(self._step(self._start, sources, tree), assets=assets) if self._start else empty
        )
        staged, on_disk = map(self._sources, uncommitted)
        index = Step(staged, today.rules, steps[0].lock, assets=self._assets(uncommitted[0]))
        deleted = {path for step in (*steps, index) for path, t in step.files.items() if not t}
        on_disk = reader.ignored(deleted) | on_disk
        self.steps = [
            *reversed(steps),
            index,
            replace(today, files=on_disk, assets=self._assets(uncommitted[1])),
        ]

    @property
    def is_whole(self) -> bool:
        return not self._repository.is_shallow

    def text(self, text_id: str) -> Text:
        return self._reader.text(text_id)

    def data(self, text_id: str) -> bytes:
        return self._reader.data(text_id)

    def content_ids(self, files: Mapping[str, str]) -> Mapping[str, str]:
        return self._reader.content_ids(files)

    def last_versions(self, paths: Collection[str]) -> Mapping[str, str]:
        deletions = self._repository.deletions(paths, self._start).items()
        found = {path: self._last_text(path, commits) for path, commits in deletions}
        return {path: text_id for path, text_id in found.items() if text_id}

    def _last_text(self, path: str, deletions: Sequence[Commit]) -> str | None:
        """Several pages may have left one file. We want the one that the lock has by its name."""
        wanted = {entry.url for entry in self._entries(self._start).get(Owner(path), ())}
        unrecorded = []
        for commit in deletions:
            entries = self._entries(f"{commit.id}^").get(Owner(path), ())
            urls = {entry.url for entry in entries if not entry.settled}
            if urls & wanted or not wanted:
                return commit.files[path].before
            unrecorded += [] if urls else [commit.files[path].before]
        return next(iter(unrecorded), None)

    def _undo(self, commit: Commit, tree: dict[str, str]) -> list[Step]:
        """A commit as steps, newest first. `tree` has its files, and then those of its parent."""
        step = self._step(commit.id, self._sources(commit.files), tree)
        is_plain = isinstance(commit, PlainRun)
        step = replace(step, assets=self._assets(commit.files), is_plain=is_plain)
        rewind(tree, commit.files)
        if not commit.parents[1:]:
            return [step]
        if step.lock.format or self._layout.lock in commit.files:
            return [replace(step, merged_locks=list(map(self._reader.lock_at, commit.parents[1:])))]
        return [*self._side_steps(commit, step, tree)][::-1] if self._layout.before_lock else [step]

    def _side_steps(self, merge: Commit, step: Step, tree: Mapping[str, str]) -> Iterator[Step]:
        """A merge from before the lock, with the commits that it brought in played one by one.

        On a site that people published from their own clones, either side may have been live.
        """
        played: dict[str, str | None] = {}
        files = ChainMap[str, str | None](played, dict(tree))
        for commit in self._repository.merged_by(merge, self._reader.paths):
            # An edit of a file that the other side has renamed is no new page.
            changes = {p: ids for p, ids in commit.files.items() if files.get(p) or not ids.before}
            played |= self._sources(changes)
            yield replace(step, files=self._sources(changes))
        merged = {**{path: tree.get(path) for path in played}, **step.files}
        yield replace(step, files={path: t for path, t in merged.items() if t != files.get(path)})

    def _step(self, commit: str, files: Mapping[str, str | None], tree: Mapping[str, str]) -> Step:
        lock = self._reader.lock(tree.get(self._layout.lock))
        counts = self._layout.before_lock or lock.format is not None
        is_mainline = self._repository.is_on_default_branch(commit)
        rules = self._reader.rules(commit, tree)
        return Step(files, rules, lock, counts and is_mainline, is_mainline=is_mainline)

    def _assets(self, changes: Mapping[str, FileChange]) -> dict[str, str | None]:
        return {path: after for path, (_, after) in changes.items() if self._layout.is_asset(path)}

    def _sources(self, changes: Mapping[str, FileChange]) -> dict[str, str | None]:
        return {path: after for path, (_, after) in changes.items() if self._layout.is_source(path)}
