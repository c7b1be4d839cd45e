"""The `untracked` setting: pages that come and go, and whose URLs stay out of the history."""

from collections.abc import Iterable

from urlhygiene import urls
from urlhygiene.build.job import Job
from urlhygiene.record.model import Entry, History
from urlhygiene.site.model import Page


def holds(job: Job, page: Page) -> bool:
    """For a page that has not been placed yet."""
    is_untracked = job.settings.is_untracked
    return bool(job.settings.untracked) and is_untracked(job.candidates(page)[0].url)


def without(job: Job, history: History) -> History:
    """A user's redirect from such a URL stays, unless it leads to such a page."""
    is_untracked = job.settings.is_untracked

    def is_kept(entry: Entry) -> bool:
        if entry.settled or not is_untracked(entry.url):
            return True
        latest = entry.alias and entry.owner and history.latest(entry.owner)
        return bool(latest and not is_untracked(latest))

    return history.only(is_kept) if job.settings.untracked else history


def folders(job: Job, pages: Iterable[Page]) -> tuple[str, ...]:
    """The folders of sources that hold no other page. Git need not be asked about them."""
    if not job.settings.untracked:
        return ()
    sources = {page.source: holds(job, page) for page in pages}
    sources |= {owner.source: False for owner in without(job, job.recorded).by_owner}

    def above(wanted: bool) -> set[str]:
        paths = (path for path, is_untracked in sources.items() if is_untracked is wanted)
        return {folder for path in paths for folder in urls.folders(urls.folder(path))}

    return tuple(sorted(above(True) - above(False) - {"/"}))
