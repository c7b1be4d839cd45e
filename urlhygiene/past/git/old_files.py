"""Where git shows downloads and images to have gone."""

from collections.abc import Iterator
from functools import cache

from urlhygiene import urls
from urlhygiene.matching.files import FileTrail
from urlhygiene.past.git.commits import Commits
from urlhygiene.record.model import Record
from urlhygiene.support.values import replace


def follow_files(commits: Commits, record: Record, origin: str) -> dict[str, str | None]:
    """Return each built file's new path, or None for a deleted one that was linked to."""
    reader, layout = commits.reader, commits.reader.layout
    trail = FileTrail(reader.data, reader.content_ids)
    first, *later = [*commits.steps, replace(commits.steps[-1], files=reader.uncommitted[1])]
    steps = [replace(first, is_mainline=True), *later]
    for step in steps:
        assets = {path: after for path, (_, after) in step.files.items() if layout.is_asset(path)}
        trail.see(assets, is_public=step.is_mainline)
    read = cache(lambda text_id: reader.text(text_id).whole)

    def sources(end: int | None = None) -> Iterator[tuple[str, str]]:
        changes = (change for step in steps[:end] for change in step.files.items())
        return ((path, read(now)) for path, (_, now) in changes if now and layout.is_source(path))

    def was_built(path: str) -> bool:
        added, *_, deleted = (at for at, step in enumerate(steps) if path in step.files)
        configs = {step.rules for step in steps[added:deleted] if step.is_mainline}
        return any(each.copies(path, sources(deleted)) for each in configs)

    known = {urls.decode(url).rpartition("/")[2] for url in record.files}
    ends = trail.result(cache(lambda: {text for _, text in sources()}), known, origin)
    return {path: heir for path, heir in ends.items() if was_built(path)}
