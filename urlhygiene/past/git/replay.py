"""Advances the record over a site's commits, one by one."""

from functools import partial
from time import time

from urlhygiene.past.advance import advance
from urlhygiene.past.git.commits import Commits, Step
from urlhygiene.past.git.real_urls import RealUrls
from urlhygiene.past.joining import Past
from urlhygiene.past.memory import Seen
from urlhygiene.past.state import State, Version
from urlhygiene.placing.url_assignment import Surroundings
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import value_of
from urlhygiene.record.targets import PageId
from urlhygiene.site.owner import Owner, OwnerKind
from urlhygiene.support.progress import Progress, silent
from urlhygiene.support.values import replace


class Replay:
    """Plays a site's commits into a `Past`."""

    def __init__(self, past: Past, commits: Commits, today: State, around: Surroundings) -> None:
        self._past, self._commits, self._today, self._around = past, commits, today, around
        self._reader, self._layout = commits.reader, commits.reader.layout
        in_git = {*self._reader.on_disk, *(path for step in commits.steps for path in step.files)}
        self.not_in_git = {owner for owner in today.versions if owner.name not in in_git}
        """Today's pages that git ignores, or that a plugin makes."""
        sources = set(filter(self._layout.is_source, in_git))
        self._unknown = {owner for owner in today.versions if owner.name not in sources}
        """Those, and the pages of files that are no sources, such as notebooks."""
        edited = {path: at for at, step in enumerate(commits.steps) for path in step.files}
        own = filter(None, (today.versions.get(Owner(path)) for path in sources))
        self.real_urls = RealUrls(own, edited)
        self._ids: dict[str, str] = {}
        self._asked: set[PageId] = set()

    def run(
        self, *, is_published: bool, has_states: bool = True, progress: Progress = silent
    ) -> None:
        """With no `has_states`, only the versions of the lock and the snapshot are read."""
        past, previous = self._past, None
        for step in progress(self._commits.steps, "Reading git history"):
            self._read_record(step, previous)
            if has_states and self._layout.suffixes:
                state = self._state(step, previous)
                if previous is None or step.lock is not previous.lock:
                    self.recall_deleted(state)
                counts = is_published and step.is_mainline and self._was_deployed(step, previous)
                state = replace(state, is_published=counts)
                past.record = advance(past.record, state, past.memory, past.sections, self._around)
                if past.sections and not step.is_mainline:
                    past.sections.sources.note_drafts()
                if step is not self._commits.steps[-1]:  # which is only staged
                    past.note_commit(state)
            elif not self._layout.suffixes:
                past.note_commit_by_its_lock(step.lock)
            previous = step

    def _read_record(self, step: Step, previous: Step | None) -> None:
        past = self._past
        past.add_lock(step.lock)
        # Deleting a line of format 1 was how to forget it, so a branch does not bring that back.
        sides = [each for each in step.merged_locks if each.format not in (None, 1)]
        sides = [each for each in sides if not _is_of_another_site(each, step.lock)]
        for side in sides:
            past.add_copy(side)
        if previous is None or step.lock is not previous.lock or sides:
            past.note_committed()
        if change := step.files.get(self._layout.snapshot):
            is_old = previous is None and len(self._commits.steps) > 2
            evidence = self._reader.evidence(change)
            past.add_evidence(evidence, is_old=is_old)
            # A new mark is for a new URL. One for an older URL was brought back by a revert.
            marks = (k for k, (_, m) in evidence.local.items() if not (m.has_left or m.taken_from))
            past.committed_marks.update(previous.lock.urls.intersection(marks) if previous else ())

    def _was_deployed(self, step: Step, previous: Step | None) -> bool:
        record = self._past.record
        # At the edge of a shallow clone, only fingerprints can tell a retitle from a swap.
        if previous is None and self._reader.repository.is_shallow and not record.texts:
            return self._layout.before_lock and not record.is_built
        return self._layout.before_lock or (step.lock.format is not None and record.is_built)

    def _state(self, step: Step, previous: Step | None) -> State:
        sources = {p: after for p, (_, after) in step.files.items() if self._layout.is_source(p)}
        self._ids = {p: each for p, each in (self._ids | sources).items() if each}
        has_same_rules = previous is not None and previous.rules is step.rules
        versions = dict(self._past.memory.versions) if has_same_rules else {}
        for path in sources if has_same_rules else self._ids:
            versions.pop(Owner(path), None)
            if path in self._ids:
                versions[Owner(path)] = self._version(path, self._ids[path], step)
        has_same_record = previous and previous.lock is step.lock and not step.merged_locks
        is_partial = has_same_rules and has_same_record and self._layout.snapshot not in step.files
        changed = set(map(Owner, sources)) if is_partial else None
        is_plain = step.is_plain and changed is not None
        others = {path for path, (_, after) in step.files.items() if after and path not in sources}
        return State(
            versions,
            [OwnerKind.SOURCE],
            self._unknown,
            changed=changed,
            is_plain=is_plain,
            other_files=others,
        )

    def _version(self, path: str, text_id: str, step: Step) -> Version:
        """Take today's own version of a file that has not changed since, which is read already."""
        today = self._today.versions.get(Owner(path))
        is_known = partial(self.real_urls.is_known, path)
        old = partial(Version, Owner(path), rules=step.rules, tells_its_url=is_known)
        if today and self._reader.on_disk.get(path) == text_id:
            return today if today.rules is step.rules else old(lambda: today.text)
        text = self._reader.text(text_id)  # now, so that git fails here if it is going to
        is_committed = self._reader.committed.get(path) == text_id
        ended = int(time()) if is_committed else self._commits.replaced_at.get((path, text_id), 0)
        return old(lambda: text, ended=ended)

    def recall_deleted(self, state: State) -> None:
        """Read the last text of pages that left before the first step, where it is needed."""
        record, memory = self._past.record, self._past.memory

        def is_needed(page_id: PageId) -> bool:
            page = record.page(page_id)
            is_settled = page.fate is not None or page.has_left
            is_missing = page.owner not in state.versions and page.owner not in self._today.versions
            is_original = page.owner == Owner(page.owner.name)
            is_wanted = page_id not in record.texts if is_settled else is_missing
            return is_wanted and is_original and self._layout.is_source(page.owner.name)

        ids = sorted(filter(is_needed, record.pages.keys() - memory.seen.keys() - self._asked))
        self._asked.update(ids)
        for page_id, text_id in self._commits.last_texts(record, ids).items():
            version = self._version(
                record.page(page_id).owner.name, text_id, self._commits.steps[-1]
            )
            evidence = value_of(record.texts, page_id)
            if evidence is None or version.fits(evidence.fingerprint):
                memory.seen[page_id] = Seen(version, evidence)


def _is_of_another_site(side: Copy, lock: Copy) -> bool:
    """Whether two locks have addresses and share none, as when `git subtree` merges a project."""
    theirs, ours = ({e.url for e in each.lines if e.site_line} for each in (side, lock))
    return bool(theirs and ours) and theirs.isdisjoint(ours)
