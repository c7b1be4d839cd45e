"""What a host's writer is given."""

from collections.abc import Collection
from dataclasses import dataclass

from urlhygiene.redirects.model import Redirects
from urlhygiene.site.catalog import Catalog
from urlhygiene.site.model import Site
from urlhygiene.support.files import Folder


@dataclass(frozen=True)
class Deployment:
    site: Site
    catalog: Catalog
    redirects: Redirects
    hosts: Collection[str]
    """All the outputs that this build writes."""
    output: Folder
    nginx_folder: Folder
    normalize: bool = False
