"""Caddy, which is handed site after site on loopback. `CADDY` names another build of it."""

import os
import re
import tempfile
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from support.engine import USERS_NEW, USERS_OLD, Engine
from support.servers import Server, free_port, mount, running
from support.tools import program

_ROW = re.compile(r'\t(?:default|~\^\$|"[^"]*") "([^"]*)"')


class CaddyEngine(Engine):
    host = "caddy"

    def __enter__(self):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.admin = free_port()
            self.options = f"{{\nadmin 127.0.0.1:{self.admin}\nauto_https off\n}}\n"
            (folder / "Caddyfile").write_text(self.options)
            binary = os.environ.get("CADDY") or program("caddy")
            command = [binary, "run", "--adapter", "caddyfile", "--config", folder / "Caddyfile"]
            stack.enter_context(running(command, self.admin, folder, env={"HOME": str(folder)}))
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.stack.close()

    def load(self, site_block):
        """Serve this in place of the last site."""
        port = free_port()
        text = f"{self.options}http://127.0.0.1:{port} {{\nbind 127.0.0.1\n{site_block}\n}}\n"
        with closing(HTTPConnection("127.0.0.1", self.admin, timeout=60)) as connection:
            connection.request("POST", "/load", text.encode(), {"Content-Type": "text/caddyfile"})
            response = connection.getresponse()
            report = response.read().decode()
        assert response.status == 200, report
        assert '"error"' not in report, report  # after a warning, the status is 200 regardless
        return Server(port)

    @contextmanager
    def serve(self, root, output, base="", extra="file_server"):
        with tempfile.TemporaryDirectory() as top:
            lines = [
                f"import {root}/caddy-redirects/redirects.caddy",
                f"root * {mount(output, Path(top) / 'www', base)}",
                f"redir {base}{USERS_OLD} {USERS_NEW} 302",
            ]
            yield self.load("\n".join([*lines, extra]))

    def targets(self, root, output):
        maps = (root / "caddy-redirects/redirects.caddy").read_text().partition("\nvars ")[0]
        rows = [line for line in maps.split("\n")[1:] if not re.fullmatch(r"map .* \{|\}", line)]
        values = [_ROW.fullmatch(row)[1] for row in rows]
        return {value[1:] for value in values if value.startswith(("+/", "=/"))}
