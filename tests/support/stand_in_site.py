"""A site that the stand-in generator builds, in the test's own process."""

import os
from unittest.mock import patch

from support import stand_in
from support.in_process import InProcessMkDocs
from support.sites import Result, environment


class StandIn(InProcessMkDocs):
    """It has the files of an MkDocs site, so a seed plays the same history on both."""

    def build(self, code=0, env=None):
        with patch.dict(os.environ, environment(**env or {}), clear=True):
            result = Result(*stand_in.build(self.root, self.output), "")
        assert code in (None, result.code), result
        return result

    def cli(self, *arguments):
        with patch("mkdocs_urlhygiene.dry_run.dry_run", stand_in.dry_run):
            return super().cli(*arguments)
