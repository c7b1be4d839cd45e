"""Where a build runs. A service that deploys may remember URLs, and want a report of its own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from urlhygiene.errors import UserError
from urlhygiene.history.model import History
from urlhygiene.hosts.host import Deployment
from urlhygiene.lint.findings import Finding
from urlhygiene.reporting.report import Report
from urlhygiene.site.model import Site


class Recalled(NamedTuple):
    history: History = History()
    notices: Sequence[str] = ()


class Environment:
    """A laptop or a plain CI job, where the history file is the only memory."""

    may_save = True
    """False for a build that will not become the live site."""
    can_commit = True
    """Whether a changed history file outlives the build."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        locked = variables.get("URLHYGIENE_LOCKED", "").lower()
        self.is_locked = locked not in ("", "0", "false", "no", "off")
        self.is_ci = bool(variables.get("CI"))

    def adjust(self, site: Site) -> Site:
        """The site with what only the service knows of its address."""
        return site

    def recall(self, site: Site) -> Recalled:
        """What earlier deploys published, which the history file may lack."""
        return Recalled()

    def remember(self, history: History, deployment: Deployment) -> None:
        """Keep what a build that passed has published, for `recall`."""

    def advise(self, failed: Sequence[Finding], site: Site) -> Iterable[str]:
        return ()

    def tell(self, outcome: Report | UserError) -> None:
        """Pass on how the build ended."""
