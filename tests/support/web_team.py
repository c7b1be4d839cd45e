"""A team that never builds: CI does, in clones of depth 1, with no setting.

Only its answers change the lock. Its host has outages, and may have a cache that is always stale.
"""

import random
import shutil

from support.deploys import CI, PULL_REQUEST
from support.messages import STOPS_FOR_WANT_OF_A_RECORD
from support.oracle import FaultError
from support.team import Team


class WebTeam(Team):
    has_history = False

    def __init__(self, site, seed, host):
        self.host, self.url, self.weather = host, host.url, random.Random(seed)
        host.ignores_query = self.weather.random() < 0.5
        self.adopts_first = self.weather.random() < 0.5
        super().__init__(site, seed)

    def run_build(self, env=None):
        if self.adopts_first and not self.counts["steps"]:
            self.site.build()
        if self.is_main() and self.weather.random() < 0.1:
            self.deploy_in_an_outage()
        result = self.host.deploy(self.site, code=None, env=CI if self.is_main() else PULL_REQUEST)
        shutil.rmtree(self.site.output, ignore_errors=True)
        shutil.copytree(self.host.last.output, self.site.output)
        return result

    def deploy_in_an_outage(self):
        self.counts["outages"] += 1
        self.host.outage = 503, {}, b""
        result = self.host.deploy(self.site, code=None)
        self.host.outage = None
        if STOPS_FOR_WANT_OF_A_RECORD not in result:
            raise FaultError("deploy passes in an outage", result.text)

    def is_main(self):
        head = self.site.root / ".git/HEAD"
        return not head.exists() or head.read_text().endswith("/main\n")

    def note_build(self):
        """A pull request's build leaves nothing for the next one to read."""
        if self.is_main():
            super().note_build()
        else:
            self.knowledge = self.knowledge.after_commit(self.words())

    def check(self, site):
        """Each deploy is remembered, whether or not anyone commits its files."""
        self.note_build()
        super().check(site)

    def note_revert(self):
        """The live site tells only a retired page's URL, so the rest is lost with the files."""
        super().note_revert()
        if self.site.git(
            "diff", "--name-only", "HEAD~1", "--", "urls.lock", "urls.snapshot"
        ).stdout:
            self.oracle.unrecognisable |= self.oracle.retired

    def heed(self, offer, site):
        """A build that passes is live before anyone reads its log."""
        return False
