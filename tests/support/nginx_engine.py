"""nginx, for the tests that run on every host."""

import re

from support.engine import USERS_NEW, USERS_OLD, Engine
from support.servers import nginx

_LINE = re.compile(r'|#.*|\}|map "[^"]*" \$\w+ \{| +(?:default|"[^"]*") "([^"]*)";')


class NginxEngine(Engine):
    host = "nginx"
    variants = ({}, {"normalize": True})

    def serve(self, root, output, base="", extra=""):
        users = f"location = {base}{USERS_OLD} {{ return 302 {USERS_NEW}; }}"
        return nginx(root / "nginx-redirects", output, base, users + extra)

    def targets(self, root, output):
        lines = (root / "nginx-redirects/maps.conf").read_text().split("\n")
        values = [_LINE.fullmatch(line)[1] or "" for line in lines]
        return {value.partition("$")[0] for value in values if value.startswith("/")}
