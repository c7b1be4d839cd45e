"""A host that only serves files, as GitHub Pages does, and a visitor who follows any host."""

import mimetypes
import os
import re
from urllib.parse import unquote, urljoin, urlsplit

from support.servers import Answer


class PlainHost:
    def __init__(self, output):
        self.output = output

    def file(self, url):
        name = unquote(urlsplit(url).path)[1:]
        names = [f"{name}index.html"] if name[-1:] in "/" else [name, f"{name}.html"]
        return next((path for each in names if (path := self.output / each).is_file()), None)

    def get(self, url):
        if self.file(url):
            return Answer(200)
        return Answer(301, f"{url}/") if self.file(f"{url}/") else Answer(404)

    def answer(self, url):
        """For `mock_site`."""
        file = self.file(url)
        kind = {"Content-Type": (file and mimetypes.guess_type(file)[0]) or "text/plain"}
        return (200, kind, file.read_bytes()) if file else (404, kind, b"")


class HostWith404Page(PlainHost):
    """It serves only files and its `404.html`, under a sub-path and a policy if it has them."""

    def __init__(self, output, base="", policy=None):
        super().__init__(output)
        self.base, self.requests = base, []
        self.headers = {"Content-Security-Policy": policy} if policy else {}

    def file(self, url):
        name = unquote(url.partition("?")[0]).removeprefix(unquote(self.base))
        path = self.output / (name.lstrip("/") + "index.html" * name.endswith("/"))
        return path if url.startswith(f"{self.base}/") and os.path.isfile(path) else None  # noqa: PTH113

    def answer(self, url):
        self.requests.append(url)
        status, headers, body = super().answer(url)
        if status == 404:
            headers, body = {"Content-Type": "text/html"}, (self.output / "404.html").read_bytes()
        return status, headers | self.headers, body


def arrival(host, output, url):
    """Return the page, as `p0`, that a visitor with no JavaScript ends at, or a URL elsewhere."""
    for _ in range(6):
        status, location = host.get(url)
        if location and location.startswith(("/theirs", "https:")):
            return location
        if location:
            url = location
            continue
        assert status == 200, url
        file = PlainHost(output).file(url) or PlainHost(output).file(url.removesuffix("/"))
        text = (file or PlainHost(output).file(f"{url}/")).read_text()
        refresh = re.search(r'content="0; url=([^"]*)"', text)
        if not refresh:
            return re.search(r"p\d+$", text)[0]
        url = urljoin(url, refresh[1])
    raise AssertionError(f"{url} is in a loop")
