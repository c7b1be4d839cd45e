"""MkDocs and our commands in the test's own process, for tests that need thousands of builds."""

import io
import logging
import os
from unittest.mock import patch

from click.testing import CliRunner
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from support.sites import MkDocs, Result, environment
from urlhygiene.cli import main


class InProcessMkDocs(MkDocs):
    def build(self, code=0, env=None):
        log, handler = logging.getLogger("mkdocs"), logging.StreamHandler(io.StringIO())
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        log.propagate = False
        config = load_config(str(self.root / self.config_name))
        config.plugins.on_startup(command="build", dirty=False)
        try:
            with patch.dict(os.environ, environment(**env or {}), clear=True):
                build(config)
            status = 0
        except Abort:
            status = 1
        finally:
            log.removeHandler(handler)
        result = Result(status, handler.stream.getvalue(), "")
        assert code in (None, status), result
        return result

    def cli(self, *arguments):
        config = str(self.root / self.config_name)
        with patch.dict(os.environ, environment(), clear=True):
            done = CliRunner().invoke(main, ["-f", config, *arguments], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return Result(0, done.output, done.stdout)
