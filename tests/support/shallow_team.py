"""A team whose laptops and CI have clones of depth 1, and which commits the lock.

Such a clone knows only what the last commit holds. So the team deploys no commit that lacks a
build's files, and builds a merge or a revert before it commits that.
"""

import shutil
from contextlib import contextmanager

from support.deep_team import DeepTeam
from support.deploys import CI
from support.oracle import FaultError
from support.visitor import Visitor


class ShallowTeam(DeepTeam):
    has_history = False
    cloned_head = None

    def run_build(self, env=None):
        with self.in_shallow_clone():
            return super().run_build(env)

    def run_command(self, *arguments):
        with self.in_shallow_clone():
            return super().run_command(*arguments)

    def conclude(self):
        pass

    def deploy_unbuilt(self):
        pass

    def publish(self):
        """CI's build is the one that visitors get."""
        self.settle()
        self.log.append(" deploy")
        if (result := self.build(CI)).code:
            raise FaultError("CI fails what a laptop passed", result.text)
        self.check(Visitor(self.site.output))
        self.site.git("checkout", "-q", "--", ".")

    @contextmanager
    def in_shallow_clone(self):
        """Give the working tree the repository of a clone, for as long as this lasts."""
        own = self.site.root / ".git"
        if not own.exists():
            yield
            return
        whole, shallow = self.site.root.with_name("whole.git"), self.shallow_repository()
        own.rename(whole)
        shallow.rename(own)
        try:
            yield
        finally:
            own.rename(shallow)
            whole.rename(own)

    def shallow_repository(self):
        """Clone each commit once. CI is the first to build main's, so its clone is always new."""
        clone = self.site.root.with_name("clone")
        head = self.site.git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").stdout
        if head != self.cloned_head:
            shutil.rmtree(clone, ignore_errors=True)
            self.site.git("clone", "-q", "--depth=1", "--template=", self.site.root.as_uri(), clone)
            # It names the branch that was cloned, which need not be the default one.
            (clone / ".git/refs/remotes/origin/HEAD").unlink()
            self.cloned_head = head
        return clone / ".git"
