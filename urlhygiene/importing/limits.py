"""Redirects that are sound, but too large for a build to write."""

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.errors import UserError
from urlhygiene.hosts import nginx
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.site.catalog import Catalog

_MOST_FOLDERS = 100
_ALWAYS_FITS = 200
"""Characters of two encoded URLs, below which no rule is too long."""


def excess(old: str, destination: str | None, site: DryRun) -> str:
    """Why a build could not write this redirect, if it could not."""
    path = urls.split(old)[0]
    if path.count("/") > _MOST_FOLDERS:
        return f"is over {_MOST_FOLDERS} folders deep; shorten it"
    is_long = len(urls.encode(old) + urls.encode(destination or "")) > _ALWAYS_FITS
    if is_long and nginx.HOST in site.job.settings.host_options:
        redirect = Redirect(old, destination, paths=tuple(urls.spellings(path)))
        try:
            nginx.render(Redirects([redirect]), Catalog([], []), site.job.site.url)
        except UserError:
            return "is too long for nginx; shorten it, or take nginx out of the hosts setting"
    return ""
