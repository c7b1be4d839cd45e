"""A static host on loopback, and CI that deploys to it from fresh clones."""

import re
import shlex
import shutil
from contextlib import contextmanager
from copy import copy
from urllib.parse import unquote, urljoin

from support.servers import mock_site, refresh_target

CI = {"CI": "true"}
PULL_REQUEST = {**CI, "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"}
WHOLE = ("--no-single-branch",)
"""Options for a clone with history."""


def github_push(branch="main"):
    return {**PULL_REQUEST, "GITHUB_EVENT_NAME": "push", "GITHUB_REF": f"refs/heads/{branch}"}


def run_printed(site, result, verb, page=""):
    """Run the first command of a kind that a build has printed, as a shell would."""
    found = re.search(rf"(?:(\w+)=(\S+) )?urlhygiene ({verb} (?:--add )?/.*)", result.text)
    arguments = shlex.split(found[3].replace("<new page>", page))
    return site.cli(*arguments, env={found[1]: found[2]} if found[1] else {})


class Pages:
    """Like GitHub Pages: no redirect file, no dot-folder, and a cache that ignores headers."""

    def __init__(self, folder):
        self.folder, self.requests = folder, []
        self.outage = None
        """An answer for every path, or a function that gives one."""
        self.ignores_query = False
        """Whether the cache knows a file by its path alone, and so has a stale copy for ever."""
        self._cache, self._runs = {}, 0

    def answer(self, target):
        self.requests.append(target)
        path = target.partition("?")[0]
        if self.outage:
            return self.outage(path) if callable(self.outage) else self.outage
        key, file = path if self.ignores_query else target, self.file(path)
        if key in self._cache:
            status, _, body = self._cache[key]
            return status, {"Age": 60}, body
        found = (200, {}, file.read_bytes()) if file.is_file() else (404, {}, b"")
        return self._cache.setdefault(key, found)

    def file(self, url):
        return self.folder / (unquote(url[1:]) + "index.html" * url.endswith("/"))

    def checkout(self, site, *options):
        self._runs += 1
        clone = copy(site)
        clone.clone(self.folder.with_name(f"run-{self._runs}"), *options)
        return clone

    def deploy(self, site, *options, code=0, env=CI, arguments=()):
        """Commit the sources, build a clone, and upload it if it passes. By default, of depth 1."""
        site.commit()
        self.last = self.checkout(site, *(options or ("--depth", "1")))
        result = self.last.build(*arguments, code=code, env=env)
        if result.code == 0 and env != PULL_REQUEST:
            self.upload(self.last)
        return result

    def upload(self, site):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(site.output, self.folder, ignore=shutil.ignore_patterns(".*"))

    def text_at(self, url):
        """Of the page that a visitor ends on, after one refresh at most."""
        if 'http-equiv="refresh"' in self.file(url).read_text():
            url = urljoin(url, refresh_target(self.file(url)))
        return self.file(url).read_text()


@contextmanager
def static_host(folder):
    host = Pages(folder)
    with mock_site(host.answer) as host.url:
        yield host
