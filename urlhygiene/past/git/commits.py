"""The past according to git: first-parent commits, and then what is staged."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, field

from urlhygiene.past.git.plain_edits import PlainRun
from urlhygiene.past.git.pulls import pulled
from urlhygiene.past.git.reader import GitReader, rewind
from urlhygiene.past.git.url_rules import SourceRules
from urlhygiene.record.copies import Copy
from urlhygiene.record.model import Record
from urlhygiene.record.spelling import owner_word
from urlhygiene.record.targets import PageId
from urlhygiene.support.git import Commit, FileChange
from urlhygiene.support.values import replace


class Step(Struct, frozen=True):
    files: Mapping[str, FileChange]
    """What it changed. The first step adds every file."""
    rules: SourceRules
    lock: Copy = field(default_factory=Copy)
    is_mainline: bool = False
    """Whether it is on the default branch, or on one that is deployed."""
    merged_locks: Sequence[Copy] = ()
    is_plain: bool = False


class Commits:
    def __init__(self, reader: GitReader, commits: Sequence[Commit], rules: SourceRules) -> None:
        """Go from just before some commits, newest first, to the index. `rules` are today's."""
        self.reader, self._repository = reader, reader.repository
        self._start = next(iter(commits[-1].parents), "") if commits else self._repository.head
        self.replaced_at = {
            (path, before): commit.time
            for commit in reversed(commits)
            for path, (before, _) in commit.files.items()
        }
        """When each version of a file was last replaced or deleted."""
        tree = dict(reader.committed)
        steps = [step for commit in commits for step in self._undo(commit, tree)]
        added = {path: FileChange(None, text_id) for path, text_id in tree.items()}
        steps.append(self._step(self._start, added, tree) if self._start else Step({}, rules))
        staged = {
            p: each for p, each in reader.uncommitted[0].items() if p not in reader.layout.own_files
        }
        self.steps = [*reversed(steps), Step(staged, rules, steps[0].lock)]

    def last_texts(self, record: Record, ids: Sequence[PageId]) -> dict[PageId, str]:
        """Find the last text of pages whose files were deleted before the first step."""
        paths = {page_id: record.page(page_id).owner.name for page_id in ids}
        deletions = self._repository.deletions(set(paths.values()), self._start)
        found = {
            k: self._last_text(record, k, deletions[path])
            for k, path in paths.items()
            if path in deletions
        }
        return {page_id: text_id for page_id, text_id in found.items() if text_id}

    def _last_text(
        self, record: Record, page_id: PageId, deletions: Sequence[Commit]
    ) -> str | None:
        """Several pages may have left one file. The lock of the time tells which this one is."""
        owner, unrecorded = record.page(page_id).owner, []
        for commit in deletions:
            lock = self.reader.lock_at(f"{commit.id}^")
            its = [line for line in lock.lines if line.name == owner_word(owner)]
            held = {line.url for line in its if not (line.target or "left" in line.notes)}
            own = set(record.urls_of.get(page_id, ()))
            if held & own:
                return commit.files[owner.name].before
            if not held and own.isdisjoint(line.url for line in its):  # or it had left by then
                unrecorded.append(commit.files[owner.name].before)
        return next(iter(unrecorded), None)

    def _undo(self, commit: Commit, tree: dict[str, str]) -> list[Step]:
        """Make steps of a commit, newest first. `tree` has its files, and then its parent's."""
        step = replace(
            self._step(commit.id, commit.files, tree), is_plain=isinstance(commit, PlainRun)
        )
        rewind(tree, commit.files)
        layout, sides = self.reader.layout, commit.parents[1:]
        if sides and (step.lock.format or layout.lock in commit.files):
            step = replace(step, merged_locks=list(map(self.reader.lock_at, sides)))
            live = pulled(self.reader, commit, tree)
        else:  # people may have published from their own clones, so either side may have been live
            is_read = sides and layout.before_lock
            live = self._repository.merged_by(commit, self.reader.paths) if is_read else []
        return [*self._side_steps(live, step, tree)][::-1] if live else [step]

    def _side_steps(
        self, commits: Sequence[Commit], step: Step, tree: Mapping[str, str]
    ) -> Iterator[Step]:
        """Play the commits that a merge brought in one by one, and then what is left of it."""
        before = replace(step, lock=self.reader.lock(tree.get(self.reader.layout.lock)))
        played: dict[str, str | None] = {}
        files = ChainMap[str, str | None](played, dict(tree))
        for commit in commits:
            # An edit of a file that the other side has renamed is no new page.
            changes = {p: ids for p, ids in commit.files.items() if files.get(p) or not ids.before}
            played |= {path: after for path, (_, after) in changes.items()}
            yield replace(before, files=changes, merged_locks=())
        merged = {path: tree.get(path) for path in played} | {
            p: ids.after for p, ids in step.files.items()
        }
        rest = {
            p: FileChange(files.get(p), now) for p, now in merged.items() if now != files.get(p)
        }
        yield replace(step, files=rest)

    def _step(self, commit: str, files: Mapping[str, FileChange], tree: Mapping[str, str]) -> Step:
        reader = self.reader
        lock = reader.lock(tree.get(reader.layout.lock))
        is_mainline = reader.layout.is_deployed or self._repository.default_branch.has(commit)
        return Step(files, reader.rules(commit, tree), lock, is_mainline)
