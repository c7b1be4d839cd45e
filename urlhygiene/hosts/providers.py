"""Which provider a site is deployed to, as far as its builder, address and repository tell."""

import re
from collections.abc import Callable
from typing import NamedTuple

from urlhygiene.site.model import Site
from urlhygiene.support.files import read_if_present
from urlhygiene.support.git_process import nearest_file


class Provider(NamedTuple):
    name: str
    host: str
    """The entry of `hosts` that it reads."""
    domains: tuple[str, ...] = ()
    builders: tuple[str, ...] = ()
    """Variables that only its own builders set."""
    has_own_dialect: bool = False
    """Whether it reads `_redirects` too, where a line for Netlify can void the owner's."""
    is_sure: bool = True
    """False if the sign may be that of a preview, or of a builder alone."""


NETLIFY = Provider("Netlify", "netlify", (".netlify.app",), ("NETLIFY",))
CLOUDFLARE = Provider(
    "Cloudflare", "cloudflare", (".pages.dev", ".workers.dev"), ("CF_PAGES", "WORKERS_CI"), True
)
GITLAB = Provider("GitLab Pages", "html", (".gitlab.io",), has_own_dialect=True)
_ALL = (
    NETLIFY,
    CLOUDFLARE,
    GITLAB,
    Provider("Read the Docs", "html", (".readthedocs.io",), ("READTHEDOCS",)),
    Provider("GitHub Pages", "html", (".github.io",)),
    Provider("Codeberg Pages", "html", (".codeberg.page",), has_own_dialect=True),
)
_WRANGLER = ("wrangler.toml", "wrangler.json", "wrangler.jsonc")


def of(site: Site, is_set: Callable[[str], bool]) -> Provider | None:
    """Return the site's provider, if known. `is_set` tests a variable of the environment."""
    by_builder = (each for each in _ALL if any(map(is_set, each.builders)))
    by_address = (each for each in _ALL if site.url.origin.endswith(each.domains))
    if sure := next(by_builder, None) or next(by_address, None):
        return sure
    if nearest_file(site.root, "netlify.toml"):
        return NETLIFY._replace(is_sure=False)
    wrangler = read_if_present(nearest_file(site.root, *_WRANGLER))
    if re.search(r"\b(?:assets|pages_build_output_dir)\b", wrangler):
        return CLOUDFLARE._replace(is_sure=False)
    return GITLAB._replace(is_sure=False) if is_set("GITLAB_CI") else None
