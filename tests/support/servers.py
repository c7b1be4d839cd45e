"""Real nginx and Netlify's real matcher, each behind the same `get`."""

import json
import re
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from support.tools import NODE_FOLDER, node, program


class Answer(NamedTuple):
    status: int
    location: str | None = None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def request(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response, response.read().decode(errors="replace")
    finally:
        connection.close()


class Server:
    """A web server on loopback."""

    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def get(self, path):
        response, _ = request(self.port, path)
        location = response.getheader("Location")
        return Answer(response.status, location and location.removeprefix(self.url))


class Nginx(Server):
    name = "nginx"


@contextmanager
def running(command, port, folder, **options):
    """A server's process, from when it listens. It logs to `folder/log`."""
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **options)
    try:
        wait_until(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, (folder / "log").read_text()
        yield process
    finally:
        process.kill()
        process.wait()


def mount(output, root, base):
    """Make `root` a document root that has `output` at the sub-path `base`."""
    link = Path(f"{root}{base}")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(output)
    return root


def nginx_command(prefix, http):
    temporary = "".join(
        f"{kind}_temp_path {prefix}/{kind};\n"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (prefix / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {prefix}/pid; error_log stderr warn; events {{}}\n"
        f"http {{ access_log off; default_type text/html;\n{temporary}\n{http}\n}}"
    )
    return [program("nginx"), "-p", str(prefix), "-e", "stderr", "-c", str(prefix / "nginx.conf")]


def nginx_test(http):
    """What `nginx -t` has to say besides that all is well."""
    with tempfile.TemporaryDirectory() as prefix:
        command = [*nginx_command(Path(prefix), http), "-t", "-q"]
        result = subprocess.run(command, capture_output=True, text=True)
    return result.stderr + ("failed" if result.returncode else "")


def server_block(port, includes, root, extra=""):
    return f"""
        include "{includes}/maps.conf";
        server {{
            listen 127.0.0.1:{port};
            root "{root}";
            include "{includes}/server.conf";
            location / {{ try_files $uri $uri.html $uri/ =404; }}
            {extra}
        }}"""


@contextmanager
def running_nginx(http, port):
    with tempfile.TemporaryDirectory() as name:
        prefix = Path(name)
        with running(nginx_command(prefix, http), port, prefix):
            assert not (prefix / "log").read_text()
            yield Nginx(port)


@contextmanager
def nginx(includes, output, base="", extra=""):
    """Serves `output` at the sub-path `base`."""
    with tempfile.TemporaryDirectory() as top:
        root, port = mount(output, Path(top) / "www", base), free_port()
        with running_nginx(server_block(port, includes, root, extra), port) as server:
            yield server


@cache
def _matcher():
    command = [node(), str(NODE_FOLDER / "match.js")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(**question):
    process = _matcher()
    print(json.dumps(question), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


class Netlify:
    """The matcher, with what Netlify documents around it: a file beats an unforced rule."""

    name = "Netlify"

    def __init__(self, output, base=""):
        self.output, self.base = output, base
        file = output / "_redirects"
        parsed = _ask(file=str(file), text=file.read_text())
        assert parsed["errors"] == []
        self.rules = parsed["rules"]

    def get(self, url):
        path, _, query = url.partition("?")
        rule, exists = _ask(path=path, query=query), self._has_file(path)
        if rule is None or (exists and not rule["force"]):
            return Answer(200 if exists else 404)
        if not 300 <= rule["status"] < 400:
            return Answer(rule["status"])
        target, mark, fragment = rule["to"].partition("#")
        passed = f"?{query}" if query and not rule["conditions"] and "?" not in target else ""
        return Answer(rule["status"], target + passed + mark + fragment)

    def _has_file(self, path):
        if not path.startswith(self.base):
            return False
        name = unquote(path).removeprefix(self.base).strip("/")
        names = (name, f"{name}/index.html".lstrip("/"), f"{name}.html")
        try:
            return any((self.output / each).is_file() for each in names)
        except OSError:  # too long for a file name
            return False


@contextmanager
def mock_site(answer, authorization=None):
    """A loopback server. `answer(path)` gives a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_refused = authorization not in (None, self.headers["Authorization"])
            status, headers, body = (401, {}, b"") if is_refused else answer(self.path)
            self.send_response_only(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that hangs up
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def refresh_target(file):
    return re.search(r'content="0; url=([^"]*)"', file.read_text())[1]
