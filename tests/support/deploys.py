"""A static host on loopback, and CI that deploys to it from fresh clones."""

import shutil
from contextlib import contextmanager
from copy import copy
from urllib.parse import unquote, urljoin

from support.servers import mock_site, refresh_target

CI = {"CI": "true"}
PULL_REQUEST = {**CI, "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request"}


class Pages:
    """Like GitHub Pages: no redirect file, no dot-folder, and a cache that ignores headers."""

    def __init__(self, folder):
        self.folder, self.requests, self.outage = folder, [], None
        self._cache, self._runs = {}, 0

    def answer(self, target):
        self.requests.append(target)
        if self.outage:
            return self.outage
        file = self.file(target.partition("?")[0])
        found = (200, {}, file.read_bytes()) if file.is_file() else (404, {}, b"")
        return self._cache.setdefault(target, found)

    def file(self, url):
        return self.folder / (unquote(url[1:]) + "index.html" * url.endswith("/"))

    def checkout(self, site, *options):
        self._runs += 1
        clone = copy(site)
        clone.clone(self.folder.with_name(f"run-{self._runs}"), *options)
        return clone

    def deploy(self, site, code=0, env=CI):
        """Commit the sources, build a clone of depth 1, and upload it if it passes."""
        site.commit()
        self.last = self.checkout(site, "--depth", "1")
        result = self.last.build(code=code, env=env)
        if result.code == 0 and env == CI:
            shutil.rmtree(self.folder, ignore_errors=True)
            shutil.copytree(self.last.output, self.folder, ignore=shutil.ignore_patterns(".*"))
        return result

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
