"""What an alias such as `latest` loses when it passes to a newer version of the site."""

import posixpath
import shlex
from collections.abc import Iterator, Mapping

from urlhygiene.record.copies import Copy, version_numbers
from urlhygiene.record.model import Record
from urlhygiene.record.targets import GONE
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site
from urlhygiene.support.wording import command, listed


def notices(
    site: Site, versions: Mapping[str, Copy], record: Record, catalog: Catalog, redirects: Redirects
) -> Iterator[str]:
    """No build is told its aliases, so the highest number is taken to get them."""
    *older, newest = sorted({*filter(version_numbers, versions), site.version}, key=version_numbers)
    if not older or newest != site.version:
        return
    previous = versions[older[-1]].record
    served = (url for url, entry in previous.entries.items() if entry.target != GONE)
    dropped = [
        url
        for url in served
        if not (catalog.find(url) or redirects.match(url) or url in record.forgotten)
        if url not in record.urls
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
