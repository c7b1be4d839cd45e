"""Where git shows downloads and images to have gone."""

from functools import cache

from urlhygiene import urls
from urlhygiene.matching.files import FileTrail
from urlhygiene.past.commits import Commits
from urlhygiene.record.copies import Copy
from urlhygiene.record.facts import Fact, Table
from urlhygiene.record.lock_format import FORMAT
from urlhygiene.record.targets import UrlTarget
from urlhygiene.record.values import RecordedPage
from urlhygiene.site.owner import OwnerKind
from urlhygiene.support.values import replace


def follow_files(commits: Commits, lock: Copy) -> dict[str, str | None]:
    """Return each file's new path, or None for a deleted one that was linked to.

    `lock` is the one on disk.
    """
    reader, layout = commits.reader, commits.reader.layout
    trail = FileTrail(reader.data, reader.content_ids)
    steps = [*commits.steps, replace(commits.steps[-1], files=reader.uncommitted[1], lock=lock)]
    recorded: dict[str, Fact[RecordedPage]] = {}
    last_lock = None
    for step in steps:
        assets = {path: after for path, (_, after) in step.files.items() if layout.is_asset(path)}
        trail.see(assets, is_public=step.is_mainline or step is steps[0])
        if step.lock is not last_lock:
            last_lock, news = step.lock, _later_lines(step.lock, recorded)
            recorded |= news
            trail.note_recorded({path: _heir(fact.value) for path, fact in news.items()})

    @cache
    def texts() -> list[str]:
        changes = (change for step in steps for change in step.files.items())
        ids = {after for path, (_, after) in changes if layout.is_source(path)}
        return [reader.text(each).whole for each in ids if each]

    return trail.result(texts)


def _later_lines(lock: Copy, known: Table[str, RecordedPage]) -> Table[str, RecordedPage]:
    """Find the files that a lock has a later word on, by path. A revert brings back an earlier."""
    return {
        fact.value.owner.name: fact
        for fact in lock.record.pages.values()
        if fact.value.owner.kind is OwnerKind.FILE and fact.value.fate
        if (was := known.get(fact.value.owner.name)) != fact
        if was is None or fact.revision > was.revision or lock.format != FORMAT
    }


def _heir(page: RecordedPage) -> str | None:
    if not isinstance(page.fate, UrlTarget):
        return None
    return page.owner.name.removesuffix(urls.to_file(page.url)) + urls.to_file(page.fate.url)
