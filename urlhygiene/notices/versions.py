"""What an alias such as `latest` loses when it passes to a newer version of the site."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from urlhygiene.build.job import Job
from urlhygiene.record.target import GONE
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.support.wording import command, listed


def notices(job: Job, catalog: Catalog, redirects: Redirects) -> Iterator[str]:
    """No build is told its aliases, so the highest number is taken to get them."""
    site, versions = job.site, job.file.versions
    *older, newest = sorted({*filter(_numbers, versions), site.version}, key=_numbers)
    if not older or newest != site.version:
        return
    previous = versions[older[-1]]
    served = (entry.url for entry in previous.entries if previous.fate(entry).target != GONE)
    dropped = [
        url
        for url in served
        if not (catalog.find(url) or redirects.match(url) or url in job.recorded.forgotten)
        if url not in job.recorded.urls
    ]
    if dropped:
        is_aliased = site.canonical_url.base != site.url.base
        alias = posixpath.basename(site.canonical_url.base) if is_aliased else "latest"
        variable = f"MIKE_DOCS_VERSION={shlex.quote(site.version)}"
        yield (
            f"{listed(f'/{alias}{url}' for url in dropped)} will be lost once {site.version} is "
            f"{alias}, as it lacks a page of {older[-1]}. Run {variable} "
            f"{command('move', '--add', dropped[-1])} <new page>, or `retire --add`."
        )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)]
