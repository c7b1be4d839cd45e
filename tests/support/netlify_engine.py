"""Netlify's published matcher, for the tests that run on every host."""

from contextlib import nullcontext

from support.engine import USERS_NEW, USERS_OLD, Engine
from support.servers import Netlify


class NetlifyEngine(Engine):
    host = "netlify"

    def add_users_rule(self, output, base):
        (output / "_redirects").write_text(f"{base}{USERS_OLD} {USERS_NEW} 302\n")

    def serve(self, root, output, base=""):
        return nullcontext(Netlify(output, base))

    def targets(self, root, output):
        rules = [rule for rule in Netlify(output).rules if rule["to"] != USERS_NEW]
        assert {rule["status"] for rule in rules} <= {301, 410}
        return {rule["to"] for rule in rules if rule["status"] == 301}
