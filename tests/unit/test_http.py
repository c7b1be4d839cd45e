import gzip
import os
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat

import pytest

from urlhygiene.support import files, retrying
from urlhygiene.support.http import FetchError, fetch
from urlhygiene.support.retrying import RetryingClient


@pytest.fixture(autouse=True)
def _no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@contextmanager
def serve(answer, tls=None):
    """A keep-alive server on loopback. `answer(request)` gives the raw pieces to send."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            for piece in answer(self):
                self.wfile.write(piece)

        def do_CONNECT(self):
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.handle_error = lambda *_: None  # a client that hangs up
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def reply(status, *headers, body=b"", length=None):
    lines = [f"HTTP/1.1 {status} X", f"Content-Length: {length or len(body)}", *headers, "", ""]
    return ["\r\n".join(lines).encode() + body]


def endless(status, *headers):
    return chain(reply(status, *headers, length=2**50), repeat(b"x" * 2**16))


def trickle(start, piece=b"1", pause=0.05):
    yield start
    for _ in range(200):
        time.sleep(pause)
        yield piece


def test_connections_are_reused_after_pages_redirects_and_errors():
    ports = set()

    def answer(request):
        ports.add(request.client_address[1])
        return reply(request.path[1:], "location: /200", body=b"text")

    with serve(answer) as address:
        found = [fetch(f"{address}/{status}", head=2**16) for status in (200, 301, 404, 200)]
    assert [each.body for each in found] == [b"text"] * 4
    assert found[0].headers.get("Location") == "/200"
    assert len(ports) == 1


def test_a_redirect_is_followed_without_reading_its_huge_body():
    def answer(request):
        is_new = request.path == "/%D0%BC"
        return reply(200, body=b"list") if is_new else endless(301, "Location: /м")

    with serve(answer) as address:
        assert fetch(address, time_limit=2).body == b"list"


def test_import_gives_up_on_a_loop_of_huge_redirects(mkdocs):
    mkdocs.configure({})
    mkdocs.page("a.md", "Apples")
    with serve(lambda _: endless(301, "Location: /")) as address:
        assert "redirects more than 10 times" in mkdocs.cli("import", address, code=2)


def test_a_redirect_cannot_lead_to_a_file(tmp_path):
    (tmp_path / "list").write_text("/a /b")
    with (
        serve(lambda _: reply(302, f"Location: {(tmp_path / 'list').as_uri()}")) as address,
        pytest.raises(FetchError),
    ):
        fetch(address)


@pytest.mark.parametrize(
    ("header", "piece"),
    [
        (b"Content-Length: 999", b"1"),
        (b"Connection: close", b"1"),
        (b"Transfer-Encoding: chunked", b"1\r\nx\r\n"),
    ],
)
def test_a_body_that_trickles_in_times_out(header, piece):
    assert_times_out(trickle(b"HTTP/1.1 200 OK\r\n%b\r\n\r\n" % header, piece))


def test_so_does_that_of_a_redirect():
    assert_times_out(trickle(*reply(301, "Location: /", length=999)))


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
    ],
)
def test_an_answer_that_stalls_times_out(start):
    assert_times_out(trickle(start, pause=4))


def assert_times_out(pieces):
    with serve(lambda _: pieces) as address:
        began = time.monotonic()
        with pytest.raises(FetchError, match=": timed out"):
            fetch(address, time_limit=0.3)
        assert time.monotonic() - began < 3


def test_a_body_is_limited_in_size(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with serve(lambda _: endless(200)) as address:
        assert 10 <= len(fetch(address, head=10).body) <= 2**17
        with pytest.raises(FetchError, match="the answer is over 1 MB"):
            fetch(address)


def test_a_body_that_is_cut_short_is_refused():
    def answer(request):
        request.close_connection = True
        return reply(200, body=b"half", length=8)

    with serve(answer) as address, pytest.raises(FetchError, match="the answer was cut short"):
        fetch(address)


def test_gzip_is_unpacked_up_to_the_limit(monkeypatch):
    packed = gzip.compress(bytes(2**20))
    with serve(lambda _: reply(200, "Content-Encoding: gzip", body=packed)) as address:
        assert fetch(address).body == bytes(2**20)
        monkeypatch.setattr(files, "MAX_BYTES", 2**19)
        with pytest.raises(FetchError, match="is over"):
            fetch(address)


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_each_hop_takes_the_proxy_that_the_environment_gives_it(monkeypatch, scheme):
    def relay(request):
        return reply(200, body=f"{request.path} {request.headers['Proxy-Authorization']}".encode())

    with (
        serve(relay) as proxy,
        serve(lambda _: reply(404)) as far,
        serve(lambda _: reply(302, f"Location: {far}/a")) as near,
    ):
        monkeypatch.setenv("http_proxy", proxy.replace("http://", f"{scheme}me:p%40ss@"))
        monkeypatch.setenv("no_proxy", near.removeprefix("http://"))
        assert fetch(near).body.decode() == f"{far}/a Basic bWU6cEBzcw=="


def test_https_goes_through_https_proxy(monkeypatch):
    with serve(lambda _: reply(407)) as proxy:
        monkeypatch.setenv("https_proxy", proxy)
        with pytest.raises(FetchError, match="Tunnel connection failed: 407"):
            fetch(proxy.replace("http:", "https:"))


def test_certificates_are_checked_against_those_of_the_system(tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serve(lambda _: reply(200, body=b"safe"), tls) as address:
        with pytest.raises(FetchError, match="certificate verify failed"):
            fetch(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        assert fetch(address).body == b"safe"


@pytest.mark.parametrize(
    ("status", "requests"), [(429, 3), (502, 3), (503, 3), (504, 3), (500, 1), (413, 1)]
)
def test_only_a_busy_server_is_asked_again(monkeypatch, status, requests):
    monkeypatch.setattr(retrying, "_LONGEST_WAIT", 0.01)
    seen = []
    with serve(lambda _: seen.append(1) or reply(status, "Retry-After: 1")) as address:
        assert RetryingClient(5, 2).ask(address).status == status
    assert len(seen) == requests


def test_a_body_that_stalls_is_asked_for_again():
    answers = iter([reply(200, length=9), reply(200, body=b"whole")])
    with serve(lambda _: next(answers)) as address:
        assert RetryingClient(0.5, 1).ask(address).body == b"whole"


@pytest.mark.parametrize(
    "value",
    ["Fri, 31 Dec 99999 23:59:59 GMT", "Fri, 31 Dec 9999 23:59:59 GMT", "9" * 5000, "soon"],
    ids=lambda value: value[:17],
)
def test_no_retry_after_outlasts_the_longest_wait(monkeypatch, value):
    monkeypatch.setattr(retrying, "_LONGEST_WAIT", 0.1)
    began = time.monotonic()
    with serve(lambda _: reply(429, f"Retry-After: {value}")) as address:
        assert RetryingClient(5, 1).ask(address).status == 429
    assert 0.1 <= time.monotonic() - began < 3


def test_a_429_holds_back_other_requests_until_the_client_stops():
    seen = []
    client = RetryingClient(5, 1)
    with (
        serve(lambda request: seen.append(request.path) or reply(429, "Retry-After: 20")) as site,
        ThreadPoolExecutor() as pool,
    ):
        first = pool.submit(client.ask, f"{site}/a")
        while not (client.has_had_answer or first.done()):
            time.sleep(0.01)
        time.sleep(0.2)
        second = pool.submit(client.ask, f"{site}/b")
        time.sleep(0.2)
        client.stop()
        assert all(isinstance(job.exception(3), FetchError) for job in (first, second))
    assert seen == ["/a"]


def test_the_command_line_starts_without_urllib3():
    code = "import sys, urlhygiene.cli.transfer; assert 'urllib3' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
