"""Cloudflare's published engines for Pages and for Workers."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from support.engine import USERS_NEW, USERS_OLD, Engine
from support.servers import Answer
from support.tools import NODE_FOLDER, node


class PagesEngine(Engine):
    host, name = "cloudflare", "pages"
    longest_rule = 1000

    def __enter__(self):
        self.home = tempfile.TemporaryDirectory()
        quiet = {"WRANGLER_SEND_METRICS": "false", "XDG_CONFIG_HOME": self.home.name}
        self.process = subprocess.Popen(
            [node(), str(NODE_FOLDER / "cloudflare.js")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=self.home.name,
            env={**os.environ, **quiet},
        )
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=30)
        self.home.cleanup()

    def ask(self, **question):
        print(json.dumps(question), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def get(self, path):
        return Answer(*self.ask(path=path))

    def spell(self, path):
        return quote(path, "/!*'()")

    def add_users_rule(self, output, base):
        (output / "_redirects").write_text(f"{base}{USERS_OLD} {USERS_NEW} 302\n")

    @contextmanager
    def serve(self, root, output, base="", **config):
        """Fails on a line that Cloudflare does not take."""
        with tempfile.TemporaryDirectory() as top:
            shutil.copytree(output, top + base, dirs_exist_ok=True)
            Path(top + base, "_redirects").rename(Path(top, "_redirects"))
            Path(top, "404.html").touch()  # with none, Pages shows the home page for any URL
            assert self.ask(engine=self.name, directory=top, config=config) == []
            yield self

    def targets(self, root, output):
        lines = (output / "_redirects").read_text().splitlines()
        rules = [line.split(" ") for line in lines if not line.startswith("# ")]
        assert {status for _, target, status in rules if target != USERS_NEW} <= {"301"}
        return {target for _, target, _ in rules} - {USERS_NEW}


class WorkersEngine(PagesEngine):
    name = "workers"
