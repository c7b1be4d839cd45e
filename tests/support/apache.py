"""Debian's Apache. It reads `.htaccess` for each request, so one process serves site after site."""

import os
import re
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from support.engine import USERS_NEW, USERS_OLD, Engine
from support.servers import Answer, Server, free_port, running
from support.tools import program

_MODULES = (
    "mpm_prefork",
    "authz_core",
    "alias",
    "dir",
    "mime",
    "negotiation",
    "rewrite",
    "setenvif",
)
_NOBODY = 65534
_LINE = re.compile(
    r'#.*|<IfModule mod_\w+\.c>|</IfModule>|<If "[^"]*">|</If>|Redirect 410'
    r'|Redirect 301 "([^"]*)"|Rewrite.*'
)


class ApacheEngine(Engine):
    host = "apache"

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.folder.chmod(0o755)
            self.server = Apache(free_port())
            (self.folder / "httpd.conf").write_text(self._config())
            command = [program("apache2"), "-X", "-f", self.folder / "httpd.conf"]
            stack.enter_context(running(command, self.server.port, self.folder))
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.stack.close()

    def _config(self):
        modules = (f"LoadModule {m}_module /usr/lib/apache2/modules/mod_{m}.so" for m in _MODULES)
        user = [f"User #{_NOBODY}", f"Group #{_NOBODY}"] * (os.geteuid() == 0)
        return (
            "\n".join([*modules, *user])
            + f"""
            ServerRoot "{self.folder}"
            ServerName 127.0.0.1
            Listen 127.0.0.1:{self.server.port}
            PidFile pid
            ErrorLog log
            TypesConfig /dev/null
            AddType text/html .html
            DocumentRoot "{self.folder}"
            <VirtualHost *>
                DocumentRoot "{self.folder}/www"
            </VirtualHost>
            <Directory "{self.folder}/www">
                AllowOverride FileInfo Options=MultiViews
            </Directory>
            """
        )

    def add_users_rule(self, output, base):
        (output / ".htaccess").write_text(
            f"RewriteEngine On\nRewriteRule ^{USERS_OLD[1:]}$ {USERS_NEW} [R=302,L]\n"
        )

    @contextmanager
    def serve(self, root, output, base="", extra=""):
        """A copy, since Apache will not run as root, who alone may read root's temporary files."""
        shutil.copytree(output, f"{self.folder}/www{base}")
        with Path(f"{self.folder}/www{base}/.htaccess").open("a") as file:
            file.write(extra)
        try:
            yield self.server
        finally:
            shutil.rmtree(self.folder / "www")

    def targets(self, root, output):
        lines = (output / ".htaccess").read_text().split("\n")[:-1]
        found = {_LINE.fullmatch(line)[1] for line in lines} - {None}
        return {quote(each.encode().decode("unicode_escape").encode("latin-1")) for each in found}

    def can_reach(self, path):
        return not {"?", "#"} & {*path}


class Apache(Server):
    """It encodes a `Location` in a way of its own, and drops a query by ending the path in `?`."""

    def get(self, path):
        status, location = super().get(path)
        if location:
            origin, end, rest = re.fullmatch(r"(\w+://[^/]*)?([^?#]*)(.*)", location).groups("")
            location = origin + quote(unquote_to_bytes(end)) + re.sub(r"^\?(?=#|$)", "", rest)
        return Answer(status, location)
