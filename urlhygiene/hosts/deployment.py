"""What a host's writer is given."""

from collections.abc import Collection
from dataclasses import dataclass

from urlhygiene.files import Folder
from urlhygiene.model import Site
from urlhygiene.redirects import Redirects
from urlhygiene.served import Served


@dataclass(frozen=True)
class Deployment:
    site: Site
    served: Served
    redirects: Redirects
    hosts: Collection[str]
    """All the outputs that this build writes."""
    output: Folder
    nginx_folder: Folder
    normalize: bool = False
