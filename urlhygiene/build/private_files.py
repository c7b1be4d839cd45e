"""Our own files beside a site's config. They name hidden pages, so none may be published."""

from collections.abc import Iterator

from urlhygiene.hosts.host import OwnFolder
from urlhygiene.lint import baseline
from urlhygiene.record.store import snapshot_name
from urlhygiene.settings.config import OWN_FILE
from urlhygiene.settings.schema import Settings
from urlhygiene.site.sources import clean_name


def private_files(settings: Settings) -> Iterator[str]:
    """Yield their paths from the site's root."""
    lock = clean_name(settings.history)
    yield from (lock, snapshot_name(lock), baseline.FILE, OWN_FILE)
    for host, options in settings.host_options.items():
        if isinstance(options, OwnFolder):
            yield from (clean_name(f"{options.dir}/{file}") for file in host.files)
