"""Where git shows downloads and images to have gone."""

from functools import cache

from urlhygiene import urls
from urlhygiene.matching.files import FileTrail
from urlhygiene.past.git.commits import Commits
from urlhygiene.record.model import Record
from urlhygiene.support.values import replace


def follow_files(commits: Commits, record: Record) -> dict[str, str | None]:
    """Return each file's new path, or None for a deleted one that was linked to."""
    reader, layout = commits.reader, commits.reader.layout
    trail = FileTrail(reader.data, reader.content_ids)
    steps = [*commits.steps, replace(commits.steps[-1], files=reader.uncommitted[1])]
    for step in steps:
        assets = {path: after for path, (_, after) in step.files.items() if layout.is_asset(path)}
        trail.see(assets, is_public=step.is_mainline or step is steps[0])

    @cache
    def texts() -> list[str]:
        changes = (change for step in steps for change in step.files.items())
        ids = {after for path, (_, after) in changes if layout.is_source(path)}
        return [reader.text(each).whole for each in ids if each]

    return trail.result(texts, {urls.decode(url).rpartition("/")[2] for url in record.files})
