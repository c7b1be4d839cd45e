"""Where git shows downloads and images to have gone."""

import posixpath
from functools import cache

from urlhygiene import urls
from urlhygiene.matching.files import FileTrail, is_named
from urlhygiene.past.git.commits import Commits, Step
from urlhygiene.record.model import Record
from urlhygiene.support.values import replace


def follow_files(commits: Commits, record: Record) -> dict[str, str | None]:
    """Return each built file's new path, or None for a deleted one that was linked to."""
    reader, layout = commits.reader, commits.reader.layout
    trail = FileTrail(reader.data, reader.content_ids)
    steps = [*commits.steps, replace(commits.steps[-1], files=reader.uncommitted[1])]

    def is_public(step: Step) -> bool:
        return step.is_mainline or step is steps[0]

    for step in steps:
        assets = {path: after for path, (_, after) in step.files.items() if layout.is_asset(path)}
        trail.see(assets, is_public=is_public(step))

    read = cache(lambda text_id: reader.text(text_id).whole)

    @cache
    def texts(end: int | None = None) -> list[str]:
        changes = (change for step in steps[:end] for change in step.files.items())
        ids = {after for path, (_, after) in changes if layout.is_source(path)}
        return [read(each) for each in ids if each]

    def was_built(path: str) -> bool:
        first, *_, last = (at for at, step in enumerate(steps) if path in step.files)
        configs = {step.rules for step in steps[first:last] if is_public(step)}
        name = posixpath.basename(path)
        return any(each.copies(path, lambda: is_named(name, texts(last))) for each in configs)

    ends = trail.result(texts, {urls.decode(url).rpartition("/")[2] for url in record.files})
    return {path: heir for path, heir in ends.items() if was_built(path)}
