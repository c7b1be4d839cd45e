"""A team that never builds: CI does, in clones of depth 1, with only the live site to remember."""

import shutil

from support.deploys import CI, PULL_REQUEST
from support.team import SETTINGS, Team


class WebTeam(Team):
    def __init__(self, site, seed, host):
        self.host, self.settings = host, SETTINGS | {"published": host.url}
        super().__init__(site, seed)

    def run_build(self):
        is_new = not (self.site.root / ".git").exists()
        is_main = is_new or self.site.git("branch", "--show-current").stdout == "main\n"
        result = self.host.deploy(self.site, code=None, env=CI if is_main else PULL_REQUEST)
        shutil.rmtree(self.site.output, ignore_errors=True)
        shutil.copytree(self.host.last.output, self.site.output)
        return result
